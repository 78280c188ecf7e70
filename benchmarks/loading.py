"""Measures a whole server's memory while it loads files as jobs, and afterwards.

Usage: python -m benchmarks.loading FILE...

The files are uploaded in the admin, all at once, and the server is searched meanwhile.
"""

import os
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import requests

from benchmarks.real_server import cpu_seconds, megabytes, megabytes_each, sampling_memory
from benchmarks.scratch import scratch_home

SECONDS_BETWEEN_SEARCHES = 3
SECONDS_TO_SETTLE = 15
QUERIES = ("pizza", "cafe", "hairdresser", "pharmacy", "hotel", "bar")


def active_job(home: Path) -> str | None:
    """Returns the title and stage of the job that is running, or else of one that waits."""
    query = """SELECT title || ': ' || stage FROM jobs_job
        WHERE state IN ('running', 'waiting') ORDER BY state LIMIT 1"""
    with closing(sqlite3.connect(home / "mopsi.sqlite3")) as database:
        row = database.execute(query).fetchone()
    return row[0] if row else None


def next_stage(home: Path) -> str | None:
    """Waits a little if no job is active, since a load is followed by the drawing of its map."""
    if active_job(home) is None:
        time.sleep(SECONDS_TO_SETTLE)
    return active_job(home)


def search(url: str, number: int) -> None:
    asked = {"q": QUERIES[number % len(QUERIES)], "lat": f"60.17{number:03}", "lon": "24.94"}
    requests.get(f"{url}/api/v1/search", asked, timeout=120).raise_for_status()


def main(files: list[Path], scratch: Path) -> None:
    from tests.support.installation import Installation
    from tests.support.operating import Person

    workers = os.environ.get("MOPSI_WORKERS", "2")
    mopsi = Installation(scratch / "home", MOPSI_CRAWL="0", MOPSI_WORKERS=workers)
    mopsi.settings["MOPSI_PROVIDERS"] = "none"
    mopsi.run("gazetteer", "list")
    code = "from tests.support.people import *; add_user('olga', is_staff=True, is_superuser=True)"
    mopsi.run("shell", "-c", code)
    with mopsi.serve() as server:
        operator = Person(server, "olga")
        for number in range(20):
            search(server.url, number)
        print(f"Before: {megabytes(server):.0f} MB", flush=True)
        started = cpu_seconds(server)
        for path in files:
            assert operator.upload_map(path).status_code == 302
        while stage := next_stage(mopsi.home):
            each = ""
            with sampling_memory(server, 0.5) as samples:
                while active_job(mopsi.home) == stage:
                    number += 1
                    search(server.url, number)
                    each = " + ".join(f"{one:.0f}" for one in megabytes_each(server))
                    time.sleep(SECONDS_BETWEEN_SEARCHES)
            spent = cpu_seconds(server) - started
            print(f"{stage}: peak {max(samples):.0f} MB ({each}), CPU {spent:.0f} s", flush=True)
        print(f"Afterwards: {megabytes(server):.0f} MB")
    print(mopsi.run("gazetteer", "list").stdout)
    print(f"The database: {(mopsi.home / 'mopsi.sqlite3').stat().st_size >> 20} MB")


if __name__ == "__main__":
    with scratch_home(), tempfile.TemporaryDirectory() as folder:
        main([Path(name) for name in sys.argv[1:]], Path(folder))
