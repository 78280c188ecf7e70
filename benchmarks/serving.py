"""How many searches of known places `mopsi serve` answers, and whether its memory stays flat.

Usage: python -m benchmarks.serving

It reads the server's memory from /proc, so it needs Linux.
"""

import os
import random
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from benchmarks.country import Country
from benchmarks.known_places import store
from benchmarks.scratch import scratch_home
from tests.support.installation import Installation

PLACES, CLIENTS = 100_000, 16
USUAL_SEARCHES = 32
STEPS, SEARCHES_A_STEP = 5, 2_000


def rate(url: str, next_path: Callable[[], str], count: int) -> float:
    """Replies a second. Any reply but 200 ends the benchmark."""

    def client(paths: list[str]) -> None:
        connection = HTTPConnection(urlsplit(url).netloc, timeout=60)
        for path in paths:
            connection.request("GET", path)
            reply = connection.getresponse()
            body = reply.read()
            assert reply.status == 200, body

    shares = [[next_path() for _ in range(count // CLIENTS)] for _ in range(CLIENTS)]
    started = time.monotonic()
    with ThreadPoolExecutor(CLIENTS) as clients:
        list(clients.map(client, shares))
    return sum(map(len, shares)) / (time.monotonic() - started)


def megabytes(session: int) -> float:
    """All the server's processes together, with what they share counted once."""
    folders = (path for path in Path("/proc").glob("[0-9]*") if path.exists())
    ours = [folder for folder in folders if os.getsid(int(folder.name)) == session]
    lines = (line for folder in ours for line in (folder / "smaps_rollup").read_text().splitlines())
    return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024


def main() -> None:
    country = Country()

    def new_search() -> str:
        point, word = country.somewhere(), random.choice([country.common_word, country.rare_word])
        return "/api/v1/search?" + urlencode({"q": word(), "lat": point.lat, "lon": point.lon})

    random.seed(1)
    with scratch_home() as home:
        store(country, PLACES)
        usual = [new_search() for _ in range(USUAL_SEARCHES)]
        with Installation(home, MOPSI_PROVIDERS="archive").serve() as server:
            rate(server.url, new_search, 500)
            for label, next_path, count in [
                (f"{USUAL_SEARCHES} searches, repeated", lambda: random.choice(usual), 4_000),
                ("each with a new word and position", new_search, 1_000),
            ]:
                constant = rate(server.url, lambda: "/healthz", 8_000)
                found = rate(server.url, next_path, count)
                print(f"{label}: {found:.0f}/s, {found / constant:.2f} of {constant:.0f}/s")
            for step in range(1, STEPS + 1):
                rate(server.url, new_search, SEARCHES_A_STEP)
                used = megabytes(server.process.pid)
                print(f"After {step * SEARCHES_A_STEP:,} more searches: {used:.0f} MB")


if __name__ == "__main__":
    main()
