"""Measures how often a harder search gives a right list, by the data's own scorer.

Usage: python -m benchmarks.errands DATA [--model FOLDER] [--errors]

FOLDER is what `mopsi model download` made. Every third search was set aside before tuning, and
its mistakes are never listed.
"""

import argparse
import json
import tempfile
from pathlib import Path

from benchmarks.everyday import MOMENT, score
from tests.support.installation import Installation

POSTCODES = "AU CA DE DK FI GB SE US".split()


def maps(data: Path) -> list[Path]:
    return [*sorted(data.glob("osm/*")), *sorted(data.glob("osm-more/*"))]


def read_parts(data: Path) -> dict[str, list[str]]:
    searches = (data / "places/errands.jsonl").read_text(encoding="utf-8").splitlines()
    tuning = [search for number, search in enumerate(searches) if number % 3 != 2]
    return {"tuning": tuning, "set aside": searches[2::3]}


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--errors", action="store_true")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        mopsi = Installation(Path(folder, "home"))
        postcodes = [given.data / f"postcodes/{country}.zip" for country in POSTCODES]
        mopsi.run("gazetteer", "load", *maps(given.data), *postcodes)
        if given.model:
            (mopsi.home / "model").symlink_to(given.model.resolve())
        mopsi.stop_clock(MOMENT)
        with mopsi.serve("--no-jobs") as server:
            for name, part in read_parts(given.data).items():
                figures = score(given.data, server.url, part, given.errors and name == "tuning")
                print(name, json.dumps(figures))


if __name__ == "__main__":
    main()
