"""Finds when a page says that it was last changed. Copyright years and events do not count."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from itertools import islice

from extractors.markup import Thing
from extractors.page import Page
from gazetteer.folding import fold
from gazetteer.locales import languages

MIN_DATE = date(1995, 1, 1)
META_TAGS = """article:modified_time og:updated_time last-modified dcterms.modified dc.date.modified
    revised article:published_time date dc.date dcterms.date dc.date.issued pubdate""".split()
EMBEDDED_TYPES = frozenset("review comment answer imageobject videoobject".split())
TIME_TAG_WORDS = ("updated", "modified", "published", "entry-date", "pubdate")
MAX_YEAR_MENTIONS = 60
"""Only this many years in the text are checked for a label such as "Updated"."""
MAX_LABEL_CHARS = 50
MAX_DATELINE_CHARS = 80
MAX_LINES_TO_DATELINE = 3


def _month_numbers() -> dict[str, int]:
    """Returns each month's number by the start of its name. The names come in sets of twelve."""
    numbers = {}
    for index, start in enumerate(languages.phrases("dates.months")):
        numbers[fold(start)] = index % 12 + 1
    return numbers


_MONTHS = _month_numbers()
_MONTH_STARTS = "|".join(sorted(_MONTHS, key=len, reverse=True))
_MONTH = rf"(?P<month>{_MONTH_STARTS})[a-z]*\.?"
_ANY_MONTH = rf"(?:{_MONTH_STARTS})[a-z]{{0,6}}"
_ORDINAL = languages.any_of("text.ordinal_suffixes")
_DAY = rf"(?P<day>\d\d?){_ORDINAL}?"
_OF = rf"(?:{languages.any_of('dates.joining_words')} )?"
_FORMS = [
    re.compile(form)
    for form in (
        r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?!\d)",
        r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})",
        r"(?P<either>\d\d?)[-/](?P<other>\d\d?)[-/](?P<year>\d{4})",
        rf"{_DAY}[. -]{{1,2}}{_OF}{_MONTH}[, -]{{1,2}}{_OF}(?P<year>\d{{4}})",
        rf"{_MONTH} {_DAY},? (?P<year>\d{{4}})",
    )
]
DAY_OR_TIME = re.compile(
    rf"(?:[a-z]{{2,11}}\.?,? )?"
    rf"(?:\d\d?(?:\. ?\d\d?\.|:\d\d\b|(?:{_ORDINAL}|\.)? ?{_ANY_MONTH}\b)|{_ANY_MONTH} \d\d?\b)"
)
"""This matches the start of a folded line in a list of events: "sa 11.07.", "fri, 3 may"."""
_WEEKDAY = re.compile(r"[a-z]{3,10}, ")
_LABEL = re.compile(
    rf"\b{languages.any_of('dates.labels')}\b(?: {languages.any_of('dates.prepositions')})?\W*"
)
_YEAR = re.compile(r"20[0-4]\d(?!\d)")
_IN_URL = re.compile(r"/(20\d\d[-/]\d\d[-/]\d\d)[-/]")


def find_date(page: Page, things: list[Thing], has_service: bool) -> date | None:
    """Returns the latest date in the markup. On a page with a service, the text is the fallback."""
    found = _latest(_declared(page, things))
    if found or not has_service:
        return found
    for source in (_in_time_tags, _labelled, _in_url, _datelines):
        found = _latest(source(page))
        if found:
            return found
    return None


def _latest(texts: Iterable[str]) -> date | None:
    tomorrow = datetime.now(UTC).date() + timedelta(days=1)  # Some time zones are a day ahead.
    days = []
    for text in set(texts):
        day = _read_date(text)
        if day and MIN_DATE <= day <= tomorrow:
            days.append(day)
    return max(days, default=None)


def _declared(page: Page, things: list[Thing]) -> Iterator[str]:
    yield from filter(None, map(page.meta.get, META_TAGS))
    for thing in things:
        if thing.types.isdisjoint(EMBEDDED_TYPES):
            yield from thing.texts("datemodified") + thing.texts("datepublished")


def _in_time_tags(page: Page) -> Iterator[str]:
    for tag in page.tags("time"):
        marks = f"{tag.get('class')} {tag.get('itemprop')} {' '.join(tag.keys())}".lower()
        if any(word in marks for word in TIME_TAG_WORDS):
            yield tag.get("datetime") or tag.text or ""


def _labelled(page: Page) -> Iterator[str]:
    for year in islice(_YEAR.finditer(page.text), MAX_YEAR_MENTIONS):
        around = fold(
            page.text[max(0, year.start() - MAX_LABEL_CHARS) : year.end() + len("-12-31")]
        )
        for label in _LABEL.finditer(around):
            yield around[label.end() :]


def _in_url(page: Page) -> list[str]:
    return _IN_URL.findall(page.url)


def _datelines(page: Page) -> Iterator[str]:
    """Yields the short lines by the heading, from each word on, since a post has its date there.

    A line with a time of day is about an event, and is skipped.
    """
    heading = page.main_heading
    if not heading:
        return
    for line in page.lines[
        max(0, heading.start - MAX_LINES_TO_DATELINE) : heading.stop + MAX_LINES_TO_DATELINE
    ]:
        if (
            len(line.text) <= MAX_DATELINE_CHARS
            and _YEAR.search(line.text)
            and ":" not in line.text
        ):
            words = line.text.split()
            for first in range(len(words)):
                yield " ".join(words[first:])


def _read_date(text: str) -> date | None:
    """Returns the date that the text begins with, or None if it is ambiguous, as 3/4/2026 is."""
    text = fold(text[:MAX_LABEL_CHARS]).strip()
    weekday = _WEEKDAY.match(text)
    if weekday:
        text = text[weekday.end() :]
    for form in _FORMS:
        match = form.match(text)
        if match:
            break
    else:
        return None
    if "either" in match.groupdict():
        month, day = sorted((int(match["either"]), int(match["other"])))
        if month != day and day <= 12:
            return None
    else:
        month, day = _MONTHS.get(match["month"]) or int(match["month"]), int(match["day"])
    with suppress(ValueError):
        return date(int(match["year"]), month, day)
    return None
