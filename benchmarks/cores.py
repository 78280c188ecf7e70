"""Measures searches of known places: how many one core and all answer, and one as a command.

Usage: python -m benchmarks.cores DATA_FOLDER [HOME]

HOME is a data folder to copy, in place of loading the maps and postcodes.
"""

import os
import resource
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.real_server import cpu_seconds, everyday_searches, loaded_installation, rate
from tests.support.installation import Installation

SEARCHES, ROUNDS, CLIENTS = 408, 3, 8
"""A round goes through the everyday searches once."""


def searches_a_second(mopsi: Installation, data: Path, workers: int) -> float:
    mopsi.settings["MOPSI_WORKERS"] = str(workers)
    with mopsi.serve() as server:
        run = partial(rate, server.url, partial(next, everyday_searches(data)), SEARCHES, CLIENTS)
        run()
        before = cpu_seconds(server)
        found = median(run() for _ in range(ROUNDS))
        each = (cpu_seconds(server) - before) / (ROUNDS * SEARCHES)
    print(f"MOPSI_WORKERS={workers}: {found:.0f} a second, {each * 1000:.1f} ms of CPU each")
    return found


def cpu_of(command: list[str], environment: dict[str, str]) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return used() - before


def main(data: Path, home: Path | None) -> None:
    with loaded_installation(data, home) as mopsi:
        commands = (
            [*mopsi.command, "search", "cafe", "--near", "Helsinki"],
            [sys.executable, "-c", "import django.contrib.admin"],
        )
        runs = []
        for _ in range(7):
            runs.append([cpu_of(command, mopsi.environment) for command in commands])
        ours, admin = map(median, zip(*runs, strict=True))
        print(f"mopsi search: {ours:.2f} s, {ours / admin:.1f} times importing Django's admin")
        one = searches_a_second(mopsi, data, 1)
        all_cores = searches_a_second(mopsi, data, len(os.sched_getaffinity(0)))
        print(f"{all_cores / one:.2f} times")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else None)
