"""Measures how often an everyday search gives a right first result, by the data's own scorer.

Usage: python -m benchmarks.everyday DATA [--model FOLDER] [--archive] [--errors]

FOLDER is what `mopsi model download` made. `--archive` adds all the saved pages. A third of the
searches are held out, and their mistakes are never listed.
"""

import argparse
import hashlib
import json
import subprocess
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from tests.support.installation import Installation

POSTCODES = "DE DK FI GB MC US".split()
MOMENT = datetime(2027, 5, 12, 14, tzinfo=UTC)
"""Open places rank higher, so the clock is stopped: on a Wednesday, by day on every map."""


def is_held_out(search: str) -> bool:
    words = json.loads(search)["q"].casefold()
    return int(hashlib.sha256(words.encode()).hexdigest(), 16) % 3 == 0


def score(data: Path, url: str, searches: list[str], errors: bool = False) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        labels = Path(folder, "searches.jsonl")
        labels.write_text("\n".join(searches), encoding="utf-8")
        command = [sys.executable, data.parent / "bin/score-search", labels, "--url", url]
        if errors:
            command.append("--errors")
        output = subprocess.check_output(list(map(str, command)))
    return dict(json.loads(output))


def read_searches(data: Path) -> list[str]:
    return (data / "places/everyday.jsonl").read_text(encoding="utf-8").splitlines()


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--archive", action="store_true")
    parser.add_argument("--errors", action="store_true")
    given = parser.parse_args()
    searches = read_searches(given.data)
    with tempfile.TemporaryDirectory() as folder:
        mopsi = Installation(Path(folder, "home"))
        postcodes = (given.data / f"postcodes/{country}.zip" for country in POSTCODES)
        mopsi.run("gazetteer", "load", *sorted(given.data.glob("osm/*")), *postcodes)
        if given.archive:
            mopsi.run("archive", "add", *sorted(given.data.glob("pages/*.warc.gz")))
        if given.model:
            (mopsi.home / "model").symlink_to(given.model.resolve())
        mopsi.stop_clock(MOMENT)
        with mopsi.serve("--no-jobs") as server:
            for held in (False, True):
                part = [search for search in searches if is_held_out(search) == held]
                figures = score(given.data, server.url, part, given.errors and not held)
                print("held out" if held else "tuning", json.dumps(figures))


if __name__ == "__main__":
    main()
