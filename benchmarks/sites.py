"""Measures what a search finds after a crawl of whole sites: dishes, hours and phones.

Usage: python -m benchmarks.sites DATA [--errors] [--home FOLDER]

A third of the sites are held out, and their mistakes are never listed. With `--home`, the crawl
is kept in that folder, and a later run only scores it.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

from benchmarks.everyday import MOMENT
from tests.support.installation import Installation


def is_held_out(site: str) -> bool:
    return zlib.crc32(json.loads(site)["host"].encode()) % 3 == 0


def read_sites(data: Path) -> list[str]:
    return (data / "sites/sites.jsonl").read_text(encoding="utf-8").splitlines()


def crawled_installation(data: Path, home: Path) -> Installation:
    """Returns an installation that has crawled the saved sites, with the archive as its web."""
    is_new = not home.exists()
    mopsi = Installation(home, MOPSI_PROVIDERS="none")
    mopsi.stop_clock(MOMENT)
    if is_new:
        mopsi.run("gazetteer", "load", data / "sites/sites.osm")
        mopsi.run("archive", "add", data / "sites/sites.warc.gz")
        mopsi.run("crawl")
    return mopsi


def score(data: Path, url: str, sites: list[str], errors: bool = False) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        labels = Path(folder, "sites.jsonl")
        labels.write_text("\n".join(sites), encoding="utf-8")
        command = [sys.executable, data.parent / "bin/score-sites", labels, "--url", url]
        if errors:
            command.append("--errors")
        output = subprocess.check_output(list(map(str, command)))
    return dict(json.loads(output))


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--errors", action="store_true")
    parser.add_argument("--home", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        mopsi = crawled_installation(given.data, given.home or Path(folder, "home"))
        with mopsi.serve("--no-jobs") as server:
            for held in (False, True):
                part = [site for site in read_sites(given.data) if is_held_out(site) == held]
                figures = score(given.data, server.url, part, given.errors and not held)
                print("held out" if held else "tuning", json.dumps(figures))


if __name__ == "__main__":
    main()
