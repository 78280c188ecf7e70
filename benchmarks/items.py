"""Scores the items that `mopsi extract` reads from whole sites, and measures what they cost.

Usage: python -m benchmarks.items DATA [--errors] [--speed]

A third of the sites are held out, and their mistakes are never listed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import django
from django.utils import timezone

from benchmarks.sites import is_held_out, read_sites
from extractors.items import find_items
from tests.support.installation import Installation

WARC = "sites/sites.warc.gz"
TIMED_WARCS = (WARC, "pages/modern.warc.gz", "pages/business.warc.gz")


def score(data: Path, output: str, sites: list[str], errors: bool = False) -> dict[str, float]:
    """Returns the figures that the labels' scorer gives to the output of `mopsi extract`."""
    with tempfile.TemporaryDirectory() as folder:
        labels, answers = Path(folder, "sites.jsonl"), Path(folder, "answers.jsonl")
        labels.write_text("\n".join(sites), encoding="utf-8")
        answers.write_text(output, encoding="utf-8")
        command = [sys.executable, data.parent / "bin/score-sites", labels, "--items", answers]
        if errors:
            command.append("--errors")
        printed = subprocess.check_output(list(map(str, command)))
    return dict(json.loads(printed))


def added_time(warc: Path) -> float:
    """Returns the CPU time of reading items, as a share of that of the rest of `understand`."""
    from extractors import extract
    from extractors.page import PageError
    from gazetteer.current import current_gazetteer
    from mopsi.management.inputs import read_sources
    from search.sources.web.understanding import PageTask, understand

    extract.warm_up(current_gazetteer())
    whole = items = 0.0
    for source in read_sources([warc], pdfs=True):
        task = PageTask(source.document, now=source.captured or timezone.now())
        with suppress(PageError), patch.object(extract, "find_items", _Timed(find_items)) as timed:
            start = time.process_time()
            understand(task)
            whole += time.process_time() - start
            items += timed.seconds
    return items / (whole - items)


class _Timed:
    def __init__(self, function: Callable[..., object]) -> None:
        self._function = function
        self.seconds = 0.0

    def __call__(self, *arguments: object) -> object:
        start = time.process_time()
        result = self._function(*arguments)
        self.seconds += time.process_time() - start
        return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--errors", action="store_true", help="list the tuning sites' mistakes")
    parser.add_argument("--speed", action="store_true", help="with the gazetteer in MOPSI_HOME")
    given = parser.parse_args()
    if given.speed:
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mopsi.settings")
        django.setup()
        for name in TIMED_WARCS:
            print(f"{name}: items add {added_time(given.data / name):.2f}")
        return
    with tempfile.TemporaryDirectory() as folder:
        output = Installation(Path(folder, "home")).run("extract", given.data / WARC).stdout
    for held in (False, True):
        part = [site for site in read_sites(given.data) if is_held_out(site) == held]
        figures = score(given.data, output, part, given.errors and not held)
        print("held out" if held else "tuning", json.dumps(figures))


if __name__ == "__main__":
    main()
