"""Measures the server's CPU for each sort of request, as ratios within one run.

Usage: python -m benchmarks.search_cost DATA_FOLDER [HOME [CITY]]

HOME is a data folder to copy, in place of loading the maps and postcodes. CITY keeps to the
everyday searches of one city, for a home that has only that. Each request has a new position.
"""

import json
import random
import sys
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from benchmarks.real_server import JITTER_DEGREES, cpu_seconds, loaded_installation, rate

ROUNDS, REQUESTS = 6, 68
"""The sorts take turns, so that all meet the same load. In all, each is asked 408 times."""
COMMON_KINDS = ("restaurant", "cafe", "hairdresser", "bar", "clothes", "shop")
"""Their lists are long, and many of their places have hours."""
SEARCH = "/api/v1/search"
COMPARED_WITH = {
    "everyday search": "/healthz",
    "common kind": "/healthz",
    "open now": "common kind",
    "open on tuesday at 03:00": "common kind",
    "offset=500": "common kind",
    "completions": "everyday search",
    "suggest": "everyday search",
}

Row = dict[str, Any]


def requests(path: str, rows: list[Row], **parameters: object) -> Iterator[str]:
    chance = random.Random(1)
    for row in cycle(rows):
        lat = row["lat"] + chance.uniform(-1, 1) * JITTER_DEGREES
        lon = row["lon"] + chance.uniform(-1, 1) * JITTER_DEGREES
        yield f"{path}?" + urlencode({"q": row["q"], "lat": lat, "lon": lon} | parameters)


def sorts_of_request(data: Path, city: str) -> dict[str, Iterator[str]]:
    chance = random.Random(1)
    everyday, kinds, typed = [], [], []
    for line in (data / "places/everyday.jsonl").read_bytes().splitlines():
        row = json.loads(line)
        if city in ("", row["city"]):
            everyday.append(row)
            kinds.append(row | {"q": chance.choice(COMMON_KINDS)})
            typed.append(row | {"q": row["q"][: chance.randint(3, 8)]})
    for rows in (kinds, typed):
        chance.shuffle(rows)
    return {
        "/healthz": cycle(["/healthz"]),
        "everyday search": requests(SEARCH, everyday),
        "common kind": requests(SEARCH, kinds),
        "open now": requests(SEARCH, kinds, open_now="true"),
        "open on tuesday at 03:00": requests(SEARCH, kinds, open_at="tuesday 03:00"),
        "offset=500": requests(SEARCH, kinds, offset=500),
        "completions": requests("/search/completions", typed),
        "suggest": requests("/api/v1/suggest", typed),
    }


def main(data: Path, home: Path | None, city: str) -> None:
    sorts = sorts_of_request(data, city)
    milliseconds = dict.fromkeys(sorts, 0.0)
    with loaded_installation(data, home) as mopsi, mopsi.serve("--no-jobs") as server:
        for name, paths in sorts.items():  # This loads the words of each language.
            count = ROUNDS * REQUESTS if name == "everyday search" else REQUESTS
            rate(server.url, paths.__next__, count, clients=1)
        for _ in range(ROUNDS):
            for name, paths in sorts.items():
                count = 5 * REQUESTS if name == "/healthz" else REQUESTS
                before = cpu_seconds(server)
                rate(server.url, paths.__next__, count, clients=1)
                milliseconds[name] += (cpu_seconds(server) - before) * 1000 / (ROUNDS * count)
    print(f"/healthz: {milliseconds['/healthz']:.2f} ms")
    for name, other in COMPARED_WITH.items():
        ratio = milliseconds[name] / milliseconds[other]
        print(f"{name}: {milliseconds[name]:.1f} ms, {ratio:.2f} times {other}")


if __name__ == "__main__":
    folder, home_folder, only_city = [*sys.argv[1:], "", ""][:3]
    main(Path(folder), Path(home_folder) if home_folder else None, only_city)
