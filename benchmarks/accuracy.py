"""Scores `mopsi extract` on the labelled pages: on all sites, and on those kept out of tuning.

python -m benchmarks.accuracy DATA [SET...] [--errors]

It runs the real command, so the gazetteer is what MOPSI_HOME holds.
"""

import argparse
import hashlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

SETS = ("business", "modern", "europe", "images", "undeclared-images")
HELD_OUT_ONE_IN = 3


def is_held_out(url: str) -> bool:
    host = (urlsplit(url).hostname or "").removeprefix("www.")
    return hashlib.sha256(host.encode()).digest()[0] % HELD_OUT_ONE_IN == 0


PARTS: dict[str, Callable[[str], bool]] = {
    "all": lambda url: True,
    "tuning": lambda url: not is_held_out(url),
    "held out": is_held_out,
}


def extract(data: Path, page_set: str) -> str:
    command = [sys.executable, "-c", "from mopsi.cli import main; main()", "extract"]
    warc = data / "pages" / f"{page_set}.warc.gz"
    return subprocess.check_output([*command, warc], encoding="utf-8")


def score(
    data: Path, page_set: str, output: str, part: str = "all", errors: bool = False
) -> dict[str, float]:
    """Returns the figures of the scorer that comes with the labels, in DATA/../bin."""
    # A label may hold U+2028, at which `splitlines` would break it.
    rows = (data / "pages" / f"{page_set}.jsonl").read_text(encoding="utf-8").split("\n")
    kept = []
    for row in rows:
        if row.strip() and PARTS[part](json.loads(row)["url"]):
            kept.append(row)
    with tempfile.TemporaryDirectory() as scratch:
        labels, answers = Path(scratch, "labels"), Path(scratch, "answers")
        labels.write_text("\n".join(kept), encoding="utf-8")
        answers.write_text(output, encoding="utf-8")
        command = [sys.executable, str(data / ".." / "bin" / "score"), str(labels), str(answers)]
        if errors:
            command.append("--errors")
        printed = subprocess.check_output(command)
    figures: dict[str, float] = json.loads(printed)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds pages/")
    parser.add_argument("sets", nargs="*", default=SETS, help="by default, all")
    parser.add_argument("--errors", action="store_true", help="list the tuning sites' mistakes")
    options = parser.parse_args()
    for page_set in options.sets:
        output = extract(options.data, page_set)
        columns = []
        for part in PARTS:
            list_errors = options.errors and part == "tuning"
            columns.append(score(options.data, page_set, output, part, list_errors))
        print(f"{page_set:<26}", *(f"{part:>9}" for part in PARTS))
        for measure in columns[0]:
            print(f"  {measure:<24}", *(f"{column.get(measure, '-'):>9}" for column in columns))


if __name__ == "__main__":
    main()
