"""rowstack against itself: growth, outputs, threads, recipes and the screen."""

import shlex
import subprocess
from collections.abc import Callable
from dataclasses import replace

from harness import Bench, Data, Line, Result, duration, heading, ratio, row, shell
from races import DRIFT, MANY, stack

Figure = Callable[[Bench], None]


def alone(bench: Bench, case: str, data: Data, options: str = "") -> Result:
    with bench.folder(data) as folder:
        return bench.race(case, folder, [replace(stack(options), show=None)])["rowstack"]


def growth(bench: Bench) -> None:
    heading("Growth", "ten times the", "before", "after", "time", "memory before", "after")
    rows, files = Data("drift", rows=60_000), MANY
    columns = Data("numeric", rows=3000, columns=400)
    for title, small, large in [
        ("rows", rows, replace(rows, rows=10 * rows.rows)),
        ("files, from 1,500", files, replace(files, files=10 * files.files)),
        ("columns, from 400", columns, replace(columns, columns=10 * columns.columns)),
    ]:
        before, after = alone(bench, "growth", small), alone(bench, "growth", large)
        row(
            title,
            duration(before),
            duration(after),
            ratio(after, before),
            f"{before.megabytes:.0f} MB",
            f"{after.megabytes:.0f} MB",
        )


def start(bench: Bench) -> None:
    result = alone(bench, "start", Data("drift", 2, 3, scaled=False))
    row("two small files, with the shell that starts it", duration(result), "10 ms")


def distinct_memory(bench: Bench) -> None:
    plain, distinct = (alone(bench, "distinct-memory", DRIFT, options) for options in ("", "--distinct"))
    added = (distinct.megabytes - plain.megabytes) * 1e6 / (DRIFT.files * bench.rows(DRIFT))
    row("`--distinct`, memory per distinct row", f"{added:.0f} bytes", "40 bytes")


def compare(bench: Bench, case: str, title: str, ours: Line, other: Line, prepare: str = ":") -> None:
    with bench.folder(DRIFT) as folder:
        shell(folder, prepare)
        results = bench.race(case, folder, [ours, other])
    ours_took, other_took = results[ours.name], results[other.name]
    row(title, f"{duration(ours_took)}, {ratio(ours_took, other_took)} the time of {other.name}", "")


def pipe(bench: Bench) -> None:
    compare(
        bench,
        "pipe",
        "output to a pipe",
        Line("rowstack", "rowstack . | cat > /dev/null", None),
        Line("`cat`", "cat *.csv | cat > /dev/null", None),
    )


def disk(bench: Bench) -> None:
    target = shlex.quote(str(bench.disk / "o.csv"))
    compare(
        bench,
        "disk",
        "output to disk",
        Line("rowstack", f"rowstack . -o {target}", None),
        Line("`cat`", f"cat *.csv > {target}", None),
    )


def threads(bench: Bench) -> None:
    compare(bench, "threads", "one thread", stack("--threads 1"), replace(stack(), name="all threads"))


def recipe(bench: Bench) -> None:
    compare(
        bench,
        "recipe",
        "`rowstack run`, with its history",
        Line("rowstack", "rowstack run r.yaml"),
        replace(stack(), name="batch"),
        "printf 'version: 1\\ninputs: [.]\\noutput: ../out/o.csv\\n' > r.yaml",
    )


def screen(bench: Bench) -> None:
    with bench.folder(Data("drift", 60, 620_000), "large") as large, bench.folder(MANY, "many") as many:
        done = subprocess.run(
            [bench.build / "tests/screen/bench_screen", large, many], stdout=subprocess.PIPE, text=True
        )
    if done.returncode != 0:
        bench.faults.append("screen: failed")
    for line in done.stdout.splitlines():
        row(*f"screen: {line}".split("\t"))


SINGLE_FIGURES: dict[str, Figure] = {
    "start": start,
    "distinct-memory": distinct_memory,
    "pipe": pipe,
    "disk": disk,
    "threads": threads,
    "recipe": recipe,
    "screen": screen,
}
