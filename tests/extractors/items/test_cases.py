"""Each folder in cases/ has a page, and the items that it gives on Monday 9 March 2026.

A line of expected.txt is "name | price | day, time and whether it is an event | diets".
The region in the page's `lang` is its country.
"""

from datetime import date
from pathlib import Path

import pytest

from extractors.items import find_items
from extractors.markup import read_markup
from extractors.page import Page
from extractors.serialise import WEEKDAYS

TODAY = date(2026, 3, 9)
CASES = sorted((Path(__file__).parent / "cases").iterdir())


def written(item):
    price = f"{item.price:g} {item.currency}" if item.price else ""
    day = "..".join(str(day) for day in (item.date, item.end_date) if day)
    if not day and item.weekday is not None:
        day = WEEKDAYS[item.weekday]
    when = f"{day} {item.time.isoformat('minutes') if item.time else ''} {'event' * item.event}"
    return " ".join(f"{item.name} | {price} | {when} | {' '.join(item.diets)}".split()).rstrip(" |")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case):
    page = Page.parse((case / "page.html").read_text("utf-8"), "https://place.example/")
    country = page.root.get("lang").partition("-")[2] or None
    items = find_items(page, read_markup(page), TODAY, country).items
    assert list(map(written, items)) == (case / "expected.txt").read_text("utf-8").splitlines()
