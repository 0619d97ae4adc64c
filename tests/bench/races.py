"""rowstack against the other tools."""

import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass

import postgres
from harness import Bench, Data, Line, duration, heading, megabytes, ratio, row, shell
from peers import duckdb, polars, qsv, scan

SAME, DRIFT = Data("same"), Data("drift")
MANY = Data("drift", 1500, 60, scaled=False)
ORDERS = Data("same", files=1, rows=600_000)
NAMES = "id placed store customer product units amount zip status channel note".split()
FILES = [f"{number:05}.csv" for number in range(SAME.files)]
BY_NAME = "union_by_name=true"
CAT = Line("cat", "cat *.csv > ../out/o.csv", show=None)


@dataclass(frozen=True)
class Race:
    name: str
    title: str
    data: Data
    ours: Line
    peers: Sequence[Line]
    goal: str  # times as fast as the fastest peer
    prepare: str | None = None  # turns the folder's CSV into the input


def stack(options: str = "") -> Line:
    return Line("rowstack", f"rowstack . {options} -o ../out/o.csv")


def by_name(each: str = "scan(f)") -> list[Line]:
    return duckdb(f"FROM {scan(BY_NAME)}") + polars(each, "diagonal") + qsv("cat rowskey *.csv")


def tagged(drifts: bool) -> list[Line]:
    """--source file, with a value for a column that some files lack, or that all do."""
    named = scan("filename='file'" + (f", {BY_NAME}" if drifts else ""), FILES)
    source = "qsv select 2-,1 ../out/o.csv"
    each = "scan(f, include_file_paths='file')"
    if drifts:
        return (
            duckdb(f"SELECT * REPLACE (coalesce(channel, 'web') AS channel) FROM {named}")
            + polars(each, "diagonal", ".with_columns(pl.col('channel').fill_null('web'))")
            + qsv("cat rowskey --group fname *.csv | qsv fill --default web channel", source)
        )
    return (
        duckdb(f"SELECT * EXCLUDE (file), 'shop' AS origin, file FROM {named}")
        + polars(each, then=".select(pl.exclude('file'), pl.lit('shop').alias('origin'), 'file')")
        + qsv("cat rowskey --group fname *.csv | qsv enum --constant shop --new-column origin", source)
    )


def standard_dates() -> list[Line]:
    spellings = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y"]
    respelt = [f"* REPLACE (strptime(placed, '{spelling}')::DATE AS placed)" for spelling in spellings]
    parts = [f"SELECT {respelt[i % 3] if i % 3 else '*'} FROM {scan(files=file)}" for i, file in enumerate(FILES)]
    each = f"scan(f).with_columns(pl.col('placed').str.to_date({spellings}[i % 3]))"
    return duckdb(" UNION ALL ".join(parts)) + polars(each)


def text_races() -> list[Race]:
    plain = duckdb(f"FROM {scan()}") + polars() + qsv("cat rows *.csv")
    spring = "--date-column placed --from 2025-04-01 --to 2025-06-30"
    return [
        Race("same", "same headers", SAME, stack(), plain, "6x"),
        Race(
            "same-tagged",
            "same headers, `--source`, `--fill`",
            SAME,
            stack(f"--columns {','.join(NAMES)},origin --fill origin=shop --source file"),
            tagged(False),
            "6x",
        ),
        Race("drift", "reordered and missing columns", DRIFT, stack(), by_name(), "6x"),
        Race(
            "drift-tagged",
            "the same, `--source`, `--fill`",
            DRIFT,
            stack("--fill channel=web --source file"),
            tagged(True),
            "6x",
        ),
        Race(
            "wide", "400 numeric columns, shuffled", Data("numeric", rows=17_000, columns=400), stack(), by_name(), "5x"
        ),
        # Here Polars is far quicker when it is not lazy.
        Race("many", "1,500 files of 5 KB", MANY, stack(), by_name("pl.read_csv(f, infer_schema=False)"), "5x"),
        Race("quoted", "every field quoted, CRLF", Data("quoted", rows=260_000), stack(), by_name(), "4x"),
        Race(
            "range",
            "a date range",
            SAME,
            stack(spring),
            duckdb(f"FROM {scan()} WHERE placed BETWEEN '2025-04-01' AND '2025-06-30'")
            + polars(then=".filter(pl.col('placed').is_between(pl.lit('2025-04-01'), pl.lit('2025-06-30')))")
            + qsv("cat rows *.csv | qsv search --select placed '^2025-0[4-6]'"),
            "5x",
        ),
        Race(
            "distinct",
            "`--distinct`, a third repeats",
            Data("repeats"),
            stack("--distinct"),
            duckdb(f"SELECT DISTINCT * FROM {scan()}", any_order=True)
            + polars(then=".unique()", any_order=True)
            + qsv("cat rows *.csv | qsv extdedup"),
            "4x",
        ),
        Race("dates", "dates standardised", Data("dates"), stack(), standard_dates(), "2x"),
        Race(
            "position",
            "by position",
            Data("renamed"),
            stack("--by position --yes"),
            duckdb(f"FROM {scan(f'names={NAMES}')}") + polars(f"scan(f, new_columns={NAMES})") + qsv("cat rows *.csv"),
            "2x",
        ),
        # Polars takes the quote to open a field.
        Race(
            "stray",
            "a stray quote every 10,000 rows",
            Data("stray"),
            stack(),
            [line for line in plain if line.name != "Polars"],
            "2x",
        ),
    ]


def format_races() -> list[Race]:
    # Tools choose different types, so tables are compared by sums over every column.
    sums = (
        "SELECT count(*), sum(id), min(placed), max(placed), sum(store), count(DISTINCT customer), "
        "sum(length(product)), sum(units), sum(CAST(round(amount * 100) AS bigint)), min(zip), "
        "sum(length(status || channel)), sum(length(note)) FROM "
    )
    table = (
        "CREATE TABLE t (id bigint, placed date, store bigint, customer text, product text, units bigint, "
        "amount numeric(18,2), zip text, status text, channel text, note text)"
    )
    in_parquet = "duckdb -csv -c " + shlex.quote(sums + "'../out/o.parquet'")
    in_sqlite = "sqlite3 ../out/o.db " + shlex.quote(sums + "t")
    in_postgres, drop = "psql -XAt -c " + shlex.quote(sums + "t"), "psql -Xq -c 'DROP TABLE IF EXISTS t' 2>/dev/null"
    sqlite = Line("sqlite3", f"sqlite3 ../out/o.db '{table}' '.import --csv --skip 1 00000.csv t'", in_sqlite)
    psql = Line("psql", f"psql -Xq -1 -c '{table}' -c '\\copy t FROM 00000.csv CSV HEADER'", in_postgres, drop)
    return [
        Race(
            "gzip",
            "gzip to CSV",
            Data("drift", rows=200_000),
            stack(),
            duckdb(f"FROM {scan(BY_NAME, '*.gz')}") + polars(how="diagonal", files="*.gz"),
            "3x",
            "gzip -1 *.csv",
        ),
        Race(
            "to-parquet",
            "CSV to Parquet",
            ORDERS,
            Line("rowstack", "rowstack . -o ../out/o.parquet", in_parquet if shutil.which("duckdb") else None),
            duckdb("FROM read_csv('*.csv')", "o.parquet", in_parquet),
            "1x to 1.5x",
        ),
        Race(
            "to-sqlite",
            "CSV to SQLite",
            ORDERS,
            Line("rowstack", "rowstack . -o ../out/o.db::t", in_sqlite if shutil.which("sqlite3") else None),
            [sqlite] if shutil.which("sqlite3") else [],
            "1.5x",
        ),
        Race(
            "to-postgres",
            "CSV to PostgreSQL",
            ORDERS,
            Line("rowstack", "rowstack . -o postgresql:///postgres::t", in_postgres, drop),
            [psql],
            "0.77x",
        ),
        Race(
            "from-parquet",
            "Parquet to CSV",
            ORDERS,
            stack(),
            duckdb("FROM 'in.parquet'"),
            "1x",
            "rowstack 00000.csv -o in.parquet && rm *.csv",
        ),
        # Without the amounts, whose last zeros a workbook holds only as a format.
        Race(
            "from-xlsx",
            "xlsx to CSV",
            Data("same", files=1, rows=100_000),
            stack(),
            qsv("excel in.xlsx"),
            "1x",
            "rowstack 00000.csv --drop amount -o in.xlsx && rm *.csv",
        ),
    ]


def run_text(bench: Bench, races: Sequence[Race]) -> None:
    tools = ["cat", "DuckDB", "Polars", "qsv"]
    heading(
        "CSV to CSV, in memory", "work", "input", "rowstack", *tools, "times as fast", "goal", "against cat", "memory"
    )
    for race in races:
        with bench.folder(race.data) as folder:
            results = bench.race(race.name, folder, [race.ours, CAT, *race.peers])
            ours, peers = results["rowstack"], [results[line.name] for line in race.peers]
            best = min((peer for peer in peers if not peer.fault), key=lambda peer: peer.seconds, default=None)
            row(
                race.title,
                f"{megabytes(folder):.0f} MB",
                duration(ours),
                *(duration(results.get(t)) for t in tools),
                ratio(best, ours),
                race.goal,
                ratio(ours, results["cat"]),
                f"{ours.megabytes:.0f} MB",
            )


def run_format(bench: Bench, race: Race) -> None:
    tenth = Data(race.data.shape, race.data.files, race.data.rows // 10)
    with bench.folder(tenth) as folder:
        shell(folder, race.prepare or ":")
        small = bench.race(race.name, folder, [race.ours])["rowstack"]
    with bench.folder(race.data) as folder:
        size = megabytes(folder)
        shell(folder, race.prepare or ":")
        results = bench.race(race.name, folder, [race.ours, *race.peers])
    ours = results.pop("rowstack")
    best = min(
        (name for name in results if not results[name].fault), key=lambda name: results[name].seconds, default=""
    )
    row(
        race.title,
        f"{size:.0f} MB",
        duration(ours),
        f"{best} {duration(results.get(best))}".strip(),
        ratio(results.get(best), ours),
        race.goal,
        f"{ours.megabytes:.0f} MB",
        f"{small.megabytes:.0f} MB",
    )


def run_formats(bench: Bench, races: Sequence[Race]) -> None:
    heading(
        "Other formats",
        "work",
        "as CSV",
        "rowstack",
        "fastest peer",
        "times as fast",
        "goal",
        "memory",
        "on a tenth of the rows",
    )
    for race in races:
        if race.name != "to-postgres":
            run_format(bench, race)
        elif postgres.is_installed():
            with postgres.private_server():
                run_format(bench, race)
