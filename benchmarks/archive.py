"""Measures how well the archive provider finds businesses, and how adding a file scales.

Usage: python -m benchmarks.archive DATA_FOLDER
"""

import gzip
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from benchmarks.scratch import scratch_home

MOPSI = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]


def measure_adding(pages: bytes, copies: int, home: Path) -> None:
    """Adds a WARC that holds every page `copies` times, each copy on sites of its own."""
    path = home.with_suffix(".warc.gz")
    with gzip.open(path, "wb", compresslevel=1) as file:
        for copy in range(copies):
            file.write(pages.replace(b"Target-URI: http://", b"Target-URI: http://%d." % copy))
    environment = os.environ | {"MOPSI_HOME": str(home)}
    subprocess.run([*MOPSI, "archive", "list"], env=environment, capture_output=True, check=True)
    started = time.monotonic()
    process = subprocess.Popen([*MOPSI, "archive", "add", path], env=environment)
    usage = os.wait4(process.pid, 0)[2]
    print(
        f"  {copies} times: {time.monotonic() - started:.1f} s,"
        f" CPU {usage.ru_utime + usage.ru_stime:.1f} s,"
        f" largest process {usage.ru_maxrss / 1024:.0f} MB"
    )


def measure_finding(data: Path) -> None:
    from extractors.html.urls import site_of
    from extractors.page import Page
    from extractors.terms import terms
    from gazetteer.current import current_gazetteer
    from gazetteer.geometry import Point
    from search.archive import writing
    from search.fetching import fetch_page
    from search.providers import Question, ask
    from search.providers.archive import ArchiveProvider
    from search.runtime.deadline import Deadline

    def has_every_word(url: str, keyword: str) -> bool:
        saved = fetch_page(url, Deadline(60), archive_only=True)
        page = Page.parse(saved.body, url, saved.content_type)
        text = " ".join([page.title, page.text, *page.meta.values()])
        return set(terms(keyword)) <= set(terms(text))

    writing.add([data / "pages" / "business.warc.gz"])
    lines = (data / "pages" / "searches.jsonl").read_text().splitlines()
    found, matching, seconds = 0, 0, []
    for search in map(json.loads, lines):
        town = current_gazetteer().reverse(Point(search["lat"], search["lon"])).town
        assert town
        question = Question(search["q"], town.name, town.country_code, "en")
        started = time.process_time()
        hits = ask(ArchiveProvider(), question, Deadline(60)).hits
        seconds.append(time.process_time() - started)
        ours = [hit for hit in hits if f".{site_of(hit.url)}".endswith(f".{search['host']}")]
        found += bool(ours)
        matching += any(has_every_word(hit.url, search["q"]) for hit in ours)
    print(f"Of {len(lines)} searches, the business is among the hits in {found};")
    print(f"with a page that has every word in {matching}. Median {median(seconds) * 1000:.0f} ms.")


def main(data: Path) -> None:
    with scratch_home() as home:
        pages = gzip.decompress((data / "pages" / "business.warc.gz").read_bytes())
        for copies in (1, 10):
            measure_adding(pages, copies, home.with_name(f"home{copies}"))
        measure_finding(data)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
