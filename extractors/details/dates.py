"""When a page was last changed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime

from extractors.markup import Thing
from extractors.page import Page

EARLIEST = date(1995, 1, 1)
META_TAGS = """article:modified_time og:updated_time last-modified dcterms.modified dc.date.modified
    revised article:published_time date dc.date dcterms.date dc.date.issued pubdate""".split()
NOT_THE_PAGE = frozenset("review comment answer imageobject videoobject".split())
_ISO_DATE = re.compile(r"(\d{4})[-/](\d\d)[-/](\d\d)")


def find_date(page: Page, things: list[Thing], thorough: bool) -> date | None:
    today = datetime.now(UTC).date()
    return max((day for day in _declared(page, things) if EARLIEST <= day <= today), default=None)


def _declared(page: Page, things: list[Thing]) -> Iterator[date]:
    values = [page.meta.get(name, "") for name in META_TAGS]
    for thing in things:
        if thing.types.isdisjoint(NOT_THE_PAGE):
            values += thing.texts("datemodified") + thing.texts("datepublished")
    for match in filter(None, map(_ISO_DATE.match, values)):
        with suppress(ValueError):
            yield date(*map(int, match.groups()))
