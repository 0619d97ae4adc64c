"""A PostgreSQL server of the benchmark's own, which listens on a private socket only."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager


def program(name: str) -> str | None:
    """Debian keeps the server's programs off PATH, where pg_config finds them."""
    folder = subprocess.run("pg_config --bindir", shell=True, capture_output=True, text=True).stdout.strip()
    return shutil.which(name, path=folder) or shutil.which(name)


def is_installed() -> bool:
    return bool(program("initdb") and program("pg_ctl") and shutil.which("psql"))


@contextmanager
def private_server() -> Iterator[None]:
    user = "nobody" if os.getuid() == 0 else None  # The server refuses to run as root.
    with tempfile.TemporaryDirectory(prefix="rowstack-pg-") as folder:

        def run(name: str, *arguments: str) -> None:
            subprocess.run(
                [program(name) or name, "-D", "data", *arguments],
                cwd=folder,
                user=user,
                check=True,
                stdout=subprocess.DEVNULL,
            )

        if user:
            shutil.chown(folder, user)
        # No setting of the user's may point a client at another server.
        for name in [name for name in os.environ if name.startswith("PG")]:
            del os.environ[name]
        os.environ.update(PGHOST=folder, PGUSER="bench", PGDATABASE="postgres")
        run("initdb", "-U", "bench", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "--wait", "-l", "log", "-o", f"-h '' -k '{folder}'")
        try:
            yield
        finally:
            run("pg_ctl", "stop", "--wait", "-m", "immediate")
