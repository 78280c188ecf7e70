"""Compares the CPU time of extraction with parsing alone, and shows how it grows with input.

python -m benchmarks.extraction_speed DATA [SET...] [--steps] [--growth]
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any

import django
from lxml import html
from w3lib.encoding import html_to_unicode
from warcio import ArchiveIterator

from extractors import assembly
from extractors import extract as extraction
from extractors.page import Page
from extractors.serialise import extraction_json
from extractors.site_names import share_site_names
from gazetteer.lookup import Lookup

STEPS = {
    extraction: "read_markup find_addresses find_entries choose_images name_clues rank_names "
    "classify find_date",
    assembly: "find_phone find_opening_hours",
}
SETS = ("modern", "europe", "reader")
USUAL_ENTRIES = 200
GROWTH = 10
REPETITIVE_TEXTS = {
    "180 KB of numbers": "1 " * 9,
    "10,000 dated lines": "<p>Updated 12 May 2024",
    "10,000 postcodes": "10115 Berlin, ",
}


def parse_only(warc: Path) -> int:
    pages = 0
    with warc.open("rb") as file:
        for record in ArchiveIterator(file):
            if record.rec_type == "response":
                body = record.content_stream().read()
                text = html_to_unicode(record.http_headers["Content-Type"], body)[1]
                html.document_fromstring(text.encode(), html.HTMLParser(encoding="utf-8"))
                pages += 1
    return pages


def extract_all(warc: Path, lookup: Lookup) -> None:
    """Does what the command does, in one process."""
    from mopsi.management.inputs import read_sources

    pages = read_sources([warc])
    found = (extraction.extract(p.parse(), lookup, load_image=p.load_image) for p in pages)
    for result in share_site_names(found):
        json.dumps(extraction_json(result))


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def run_command(*sources: Path) -> tuple[float, float, int]:
    """Returns the real command's CPU seconds, its elapsed seconds and its peak memory in MB."""
    command = [sys.executable, "-c", "from mopsi.cli import main; main()", "extract"]
    start = time.monotonic()
    process = subprocess.Popen([*command, *map(str, sources)], stdout=subprocess.DEVNULL)
    usage: resource.struct_rusage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, time.monotonic() - start, usage.ru_maxrss // 1024


def compare_with_parsing(warc: Path, scratch: Path) -> None:
    pages = parse_only(warc)
    one_page = scratch / "one.html"
    one_page.write_text(directory_html(1), encoding="utf-8")
    start_up = run_command(one_page)
    before = cpu_seconds(partial(parse_only, warc))
    cpu, clock, memory = run_command(warc)
    parsing = (before + cpu_seconds(partial(parse_only, warc))) / 2
    work = cpu - start_up[0]
    print(f"unpack, decode and parse  {1000 * parsing / pages:6.2f} ms a page")
    print(f"mopsi extract             {1000 * work / pages:6.2f} ms: {work / parsing:.1f} times")
    print(f"start-up {start_up[0]:.1f} s, {work / (clock - start_up[1]):.1f} cores, {memory} MB")


def time_steps(warc: Path, lookup: Lookup) -> None:
    spent: Counter[str] = Counter()

    def timed(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            start = time.process_time_ns()
            try:
                return function(*args, **kwargs)
            finally:
                spent[name] += time.process_time_ns() - start

        return wrapper

    for module, names in STEPS.items():
        for name in names.split():
            setattr(module, name, timed(name, getattr(module, name)))
    Page.parse = timed("parse", Page.parse)  # type: ignore[method-assign]
    pages = timed("(parsing alone)", parse_only)(warc)
    timed("(all)", extract_all)(warc, lookup)
    for name, nanoseconds in spent.most_common():
        print(f"{name:<24}{nanoseconds / pages / 1e6:6.2f} ms a page")


def directory_html(entries: int) -> str:
    rows = []
    for n in range(entries):
        rows.append(
            f"<b>Shop {n}</b><br>{n + 1} Alder Lane, Salem, OR 97301<br>(503) 555-0141<br>"
            f"Mon-Fri 9am-5pm<br><a href=/{n}><img src=/{n}.jpg></a>"
        )
    return f"<title>The best shops</title><div>{''.join(rows)}</div>"


def measure_growth(warc: Path, scratch: Path, lookup: Lookup) -> None:
    def extract_directory(entries: int) -> None:
        extraction.extract(Page.parse(directory_html(entries), "https://example.org/"), lookup)

    extract_directory(1)
    for entries in (USUAL_ENTRIES, GROWTH * USUAL_ENTRIES):
        seconds = cpu_seconds(partial(extract_directory, entries))
        tracemalloc.start()
        extract_directory(entries)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(f"a page of {entries:>5} entries  {seconds:6.2f} s  {peak:5.1f} MB")
    for name, piece in REPETITIVE_TEXTS.items():
        times = []
        for count in (10_000, 100_000):
            page = Page.parse(directory_html(1) + piece * count)
            times.append(cpu_seconds(partial(extraction.extract, page, lookup)))
        short, long = times
        print(f"{name:<24} {short:6.2f} s, and {long:.2f} s at ten times the size")
    for copies in (1, GROWTH):
        longer = scratch / "longer.warc.gz"
        with longer.open("wb") as file:
            file.writelines([warc.read_bytes()] * copies)
        cpu, _, memory = run_command(longer)
        print(f"the WARC file {copies:>2} times   {cpu:6.2f} s  {memory:5} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds pages/")
    parser.add_argument("sets", nargs="*", default=SETS, help="--steps and --growth take the first")
    parser.add_argument("--steps", action="store_true", help="time each extractor instead")
    parser.add_argument("--growth", action="store_true", help="try larger inputs instead")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mopsi.settings")
    django.setup()
    from gazetteer.current import current_gazetteer

    warcs = [options.data / "pages" / f"{name}.warc.gz" for name in options.sets]
    extraction.warm_up(current_gazetteer())
    with tempfile.TemporaryDirectory() as scratch:
        if options.steps:
            time_steps(warcs[0], current_gazetteer())
        elif options.growth:
            measure_growth(warcs[0], Path(scratch), current_gazetteer())
        else:
            for warc in warcs:
                print(warc.name)
                compare_with_parsing(warc, Path(scratch))


if __name__ == "__main__":
    main()
