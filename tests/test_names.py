"""A word has one meaning across the project."""

import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
SAME_EVERYWHERE = {"Command", "DatabaseWrapper", "Migration", "Service"}
"""Django asks for the first three by name. A page and the directory both give services."""


def test_no_two_classes_share_a_name():
    packages = ("extractors", "gazetteer", "mopsi", "search")
    files = (path for package in packages for path in (ROOT / package).rglob("*.py"))
    names = Counter(
        name
        for path in files
        for name in re.findall(r"^class (\w+)", path.read_text("utf-8"), re.M)
    )
    assert {name for name, count in names.items() if count > 1} == SAME_EVERYWHERE
