"""Measures a whole server's memory: after searches of known places, and during web searches.

Usage: python -m benchmarks.memory DATA_FOLDER [HOME]

HOME is a data folder to copy, in place of loading the maps and postcodes. It may hold the model.
"""

import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from io import BytesIO
from itertools import count, cycle, pairwise
from pathlib import Path
from typing import Any

import requests
from PIL import Image

from benchmarks import real_server
from benchmarks.real_server import megabytes, megabytes_each, sampling_memory
from benchmarks.scratch import scratch_home
from tests.support.searxng import Searxng
from tests.support.sites import Reply, Site

NEW_SEARCHES = (400, 2_000, 4_000, 6_000)
ROUNDS, SEARCHES_AT_ONCE, PAGES = 6, 12, 20
LARGE_PICTURE = (4000, 3000)


def real_pages(data: Path) -> list[Reply]:
    from mopsi.management.inputs import read_sources

    pages = []
    for source in read_sources([data / "pages" / "modern.warc.gz"]):
        pages.append(Reply(source.document.body, source.document.content_type or "text/html"))
    return pages


def new_results(sites: list[Site], pages: Iterator[Reply], numbers: Iterator[int]) -> list[str]:
    """Serves the next pages at URLs that no cache has, and returns those URLs."""
    path = f"/{next(numbers)}"
    for site in sites:
        site.pages[path] = next(pages)
    return [site.url + path for site in sites]


def large_webp() -> Reply:
    file = BytesIO()
    Image.linear_gradient("L").resize(LARGE_PICTURE).convert("RGB").save(file, "WEBP", method=0)
    return Reply(file.getvalue(), "image/webp")


def main(data: Path, home: Path | None) -> None:
    pages, numbers = cycle(real_pages(data)), count()
    with ExitStack() as running:
        mopsi = running.enter_context(real_server.loaded_installation(data, home))
        with mopsi.serve() as server:
            print(f"At the start: {megabytes(server):.0f} MB")
            searches = real_server.everyday_searches(data)
            for before, total in pairwise((0, *NEW_SEARCHES)):
                real_server.rate(server.url, lambda: next(searches), total - before, clients=4)
                each = " + ".join(f"{one:.0f}" for one in megabytes_each(server))
                print(f"After {total} new searches: {megabytes(server):.0f} MB ({each})")

        sites = []
        for number in range(1, PAGES + 1):
            sites.append(running.enter_context(Site({}, 0.1, f"127.0.1.{number}")))
        engine = running.enter_context(Searxng(lambda _: new_results(sites, pages, numbers)))
        mopsi.settings |= {"MOPSI_SEARXNG_URL": engine.url, "MOPSI_DEADLINE": "120"}
        server = running.enter_context(mopsi.serve())

        def search(words: str) -> Any:
            asked = {"q": words, "near": "Helsinki"}
            return requests.get(f"{server.url}/api/v1/search", asked, timeout=300).json()

        for number in range(ROUNDS):
            with sampling_memory(server) as samples, ThreadPoolExecutor(SEARCHES_AT_ONCE) as users:
                words = (f"service x{number}x{n}" for n in range(SEARCHES_AT_ONCE))
                whole = sum(answer["complete"] for answer in users.map(search, words))
            print(
                f"{SEARCHES_AT_ONCE} web searches, {whole} complete:"
                f" peak {max(samples):.0f} MB, then {megabytes(server):.0f} MB"
            )

        sites[0].pages["/large.webp"] = large_webp()
        code = f"from search.thumbnails import *; print(thumbnail_url('{sites[0].url}/large.webp'))"
        path = mopsi.run("shell", "-v", "0", "-c", code).stdout.strip()
        with sampling_memory(server, 0.02) as samples:
            assert requests.get(server.url + path).headers["Content-Type"] == "image/webp"
        print(
            f"A large WebP thumbnail: {samples[0]:.0f} MB before,"
            f" peak {max(samples):.0f} MB, then {megabytes(server):.0f} MB"
        )


if __name__ == "__main__":
    with scratch_home():
        main(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else None)
