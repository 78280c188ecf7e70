"""A service's opening hours, in OpenStreetMap's syntax."""

from opening_hours import validate

from extractors.markup import Thing
from extractors.page import Page


def find_opening_hours(page: Page, lines: range, thing: Thing | None = None) -> str | None:
    declared = "; ".join(thing.texts("openinghours")) if thing else ""
    return declared if declared and validate(declared) else None
