"""Helpers for the benchmarks of a running `mopsi serve`. They read /proc, so they need Linux."""

import json
import os
import random
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from tests.support.installation import Installation, Server, processes_of

CLIENTS = 16
JITTER_DEGREES = 0.005
"""Each search is made from a new position, up to this far from its own."""


@contextmanager
def loaded_installation(data: Path, home: Path | None = None) -> Iterator[Installation]:
    """Yields an installation with all the maps and postcodes, or else a copy of `home`."""
    with tempfile.TemporaryDirectory() as scratch:
        workers = os.environ.get("MOPSI_WORKERS", "")
        mopsi = Installation(Path(scratch, "home"), MOPSI_CRAWL="0", MOPSI_WORKERS=workers)
        if home:
            shutil.copytree(home, mopsi.home, symlinks=True)
        else:
            mopsi.run("gazetteer", "load", *data.glob("postcodes/*.zip"), *data.glob("osm/*.pbf"))
        yield mopsi


def everyday_searches(data: Path) -> Iterator[str]:
    """Yields the everyday searches' paths without end, each from a new position."""
    rows = [json.loads(row) for row in (data / "places/everyday.jsonl").read_bytes().splitlines()]
    rng = random.Random(1)
    while True:
        for row in rows:
            lat = row["lat"] + rng.uniform(-1, 1) * JITTER_DEGREES
            lon = row["lon"] + rng.uniform(-1, 1) * JITTER_DEGREES
            yield "/api/v1/search?" + urlencode({"q": row["q"], "lat": lat, "lon": lon})


def rate(url: str, next_path: Callable[[], str], count: int, clients: int = CLIENTS) -> float:
    """Returns the replies a second. Any status but 200 ends the benchmark."""
    paths = iter([next_path() for _ in range(count)])

    def client(_number: int) -> None:
        connection = HTTPConnection(urlsplit(url).netloc, timeout=60)
        for path in paths:
            connection.request("GET", path)
            reply = connection.getresponse()
            body = reply.read()
            assert reply.status == 200, body

    started = time.monotonic()
    with ThreadPoolExecutor(clients) as threads:
        list(threads.map(client, range(clients)))
    return count / (time.monotonic() - started)


def megabytes_each(server: Server) -> list[float]:
    """Returns the PSS of each of the server's processes, which counts shared memory once."""
    sizes = []
    for text in _of_each_process(server, "smaps_rollup"):
        if text:
            kilobytes = int(text.partition("Pss:")[2].split()[0])
            sizes.append(kilobytes / 1024)
    return sizes


def megabytes(server: Server) -> float:
    return sum(megabytes_each(server))


def cpu_seconds(server: Server) -> float:
    ticks = 0
    for text in _of_each_process(server, "stat"):
        fields = text.rpartition(")")[2].split()
        ticks += sum(map(int, fields[11:15]))  # User and system time, with the children's.
    return ticks / os.sysconf("SC_CLK_TCK")


@contextmanager
def sampling_memory(server: Server, seconds: float = 0.2) -> Iterator[list[float]]:
    samples, done = [megabytes(server)], threading.Event()

    def sample() -> None:
        while not done.wait(seconds):
            samples.append(megabytes(server))

    with ThreadPoolExecutor(1) as meanwhile:
        meanwhile.submit(sample)
        try:
            yield samples
        finally:
            done.set()


def _of_each_process(server: Server, name: str) -> Iterator[str]:
    for pid in processes_of(server.process):
        with suppress(OSError):
            yield Path(f"/proc/{pid}/{name}").read_text()
