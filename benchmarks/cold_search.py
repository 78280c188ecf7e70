"""Measures how soon a search that has nothing cached streams its first result, and its last.

Usage: python -m benchmarks.cold_search DATA_FOLDER

Each page is a site of its own on loopback, which delays its robots.txt and its page alike. Each
round has a new installation behind `mopsi serve`.
"""

import gc
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import requests

from benchmarks.scratch import scratch_home
from tests.support.events import events
from tests.support.installation import Installation
from tests.support.searxng import Searxng
from tests.support.sites import Reply, Site

WORD = "service"
PROVIDER_SECONDS = 0.2
DELAYS = [0.1 + 1.4 * number / 19 for number in range(20)]
ROUNDS = 5
SEARCH = {"q": WORD, "near": "Chicago", "radius": "20000000", "limit": "100"}


class Round(NamedTuple):
    first: float
    last: float
    places: int


def real_pages(warc: Path) -> Iterator[Reply]:
    """Yields the pages that have the word and give a place, so that each is a result."""
    from mopsi.management.inputs import read_sources
    from search.sources.web.listings import listings_of
    from search.sources.web.understanding import PageTask, read_record

    for source in read_sources([warc]):
        document = source.document
        listings = listings_of(read_record(PageTask(document)))
        if any(WORD in one.passages.lower().split() for one in listings):
            yield Reply(document.body, document.content_type or "text/html")


def search_once(pages: Sequence[Reply], delays: Sequence[float], provider_seconds: float) -> Round:
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as running:
        sites = []
        for number, (page, delay) in enumerate(zip(pages, delays, strict=True), 1):
            sites.append(running.enter_context(Site({"/": page}, delay, f"127.0.1.{number}")))
        engine = Searxng([f"{site.url}/" for site in sites], delay=provider_seconds)
        running.enter_context(engine)
        settings = {"MOPSI_SEARXNG_URL": engine.url, "MOPSI_DEADLINE": "10"}
        server = running.enter_context(Installation(Path(scratch, "home"), **settings).serve())
        time.sleep(5)  # The job process starts after the server has begun to answer.
        started = time.monotonic()
        stream = requests.get(f"{server.url}/api/v1/search/stream", SEARCH, stream=True, timeout=30)
        times = []
        for name, data in events_of(stream):
            times.append((name, data, time.monotonic() - started))
    _, summary, last = times[-1]
    assert summary["complete"], summary["problems"]
    first = next(at for name, _, at in times if name == "place")
    return Round(first, last, len(summary["ids"]))


def events_of(stream: requests.Response) -> Iterator[tuple[str, Any]]:
    yield from events(stream.iter_lines(chunk_size=None))


def median_round(pages: Sequence[Reply], delays: Sequence[float], provider_seconds: float) -> Round:
    """Returns the median of rounds in which the pages, of very unequal size, take turns first."""
    rounds = []
    for start in range(0, len(pages), len(pages) // ROUNDS):
        rotated = [*pages[start:], *pages[:start]]
        rounds.append(search_once(rotated[: len(delays)], delays, provider_seconds))
    first, last, places = zip(*rounds, strict=True)
    return Round(median(first), median(last), min(places))


def main(data: Path) -> None:
    with scratch_home():
        pages = list(islice(real_pages(data / "pages" / "modern.warc.gz"), len(DELAYS)))
    gc.freeze()  # The sites run in this process, so its pauses would count as Mopsi's.
    found = median_round(pages, DELAYS, PROVIDER_SECONDS)
    size = median(len(page.body) for page in pages) / 1000
    print(f"{len(pages)} pages (median {size:.0f} KB) gave {found.places} places.")
    for label, took, delay in ("first", found.first, DELAYS[0]), ("last", found.last, DELAYS[-1]):
        least = PROVIDER_SECONDS + 2 * delay
        print(f"  {label:5} {took:.2f} s, {took / least:.2f} times the {least:.2f} s of waiting")
    first = median_round(pages, [0.2, 3], provider_seconds=0).first
    print(f"Sites of 0.2 and 3 s: first result at {first:.2f} s, {first / 3:.2f} of the slower.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
