"""Writes overture-parents.tsv from the table of categories in Overture's documentation.

    python -m gazetteer.data.make_overture_parents CATEGORIES.csv

Each line has a kind, and the kinds that fall back on it: its children, and its former names.
"""

import csv
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from gazetteer.datasets.formats.overture_kinds import PARENTS


def parents(rows: Sequence[dict[str, str]]) -> dict[str, str]:
    found: dict[str, str] = {}
    for row in rows:
        *above, kind = row["New Primary Hierarchy"].split(" > ")
        parent = row["PC Redirect To"] or next(reversed(above), "")
        if parent:
            found[kind] = parent
    current = {row["New Primary Category"] for row in rows}
    for row in rows:
        old = row["Old Primary Category"]
        if old and old not in current:
            found[old] = row["New Primary Category"]
    return {kind: parent for kind, parent in found.items() if kind != parent}


def main(table: Path) -> None:
    with table.open(encoding="utf-8-sig", newline="") as file:
        children = defaultdict(list)
        for kind, parent in sorted(parents(list(csv.DictReader(file))).items()):
            children[parent].append(kind)
    lines = (f"{parent}\t{' '.join(kinds)}\n" for parent, kinds in sorted(children.items()))
    PARENTS.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
