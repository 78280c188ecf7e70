"""When a page was last changed, by its own word. A copyright year or an event's day is not that."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from itertools import islice

from extractors.markup import Thing
from extractors.page import Page
from gazetteer.folding import fold
from gazetteer.locales import languages

EARLIEST = date(1995, 1, 1)
META_TAGS = """article:modified_time og:updated_time last-modified dcterms.modified dc.date.modified
    revised article:published_time date dc.date dcterms.date dc.date.issued pubdate""".split()
NOT_THE_PAGE = frozenset("review comment answer imageobject videoobject".split())
TIME_TAG_WORDS = ("updated", "modified", "published", "entry-date", "pubdate")
MOST_YEARS = 60
"""Mentions of a year that are looked at for a label."""
LABEL_REACH, LONGEST_DATELINE = 50, 80
"""In characters."""
DATELINE_REACH = 3

_MONTHS = {fold(start): n % 12 + 1 for n, start in enumerate(languages.phrases("dates.months"))}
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
"""How a programme's folded line begins: "sa 11.07.", "fri, 3 may", "19:30"."""
_WEEKDAY = re.compile(r"[a-z]{3,10}, ")
_LABEL = re.compile(
    rf"\b{languages.any_of('dates.labels')}\b(?: {languages.any_of('dates.prepositions')})?\W*"
)
_YEAR = re.compile(r"20[0-4]\d(?!\d)")
_IN_URL = re.compile(r"/(20\d\d[-/]\d\d[-/]\d\d)[-/]")


def find_date(page: Page, things: list[Thing], has_service: bool) -> date | None:
    """The latest date in the markup. A page with a service is worth searching the text of, too."""
    found = _latest(_declared(page, things))
    if found or not has_service:
        return found
    sources = (_in_time_tags, _labelled, _in_url, _datelines)
    return next(filter(None, (_latest(source(page)) for source in sources)), None)


def _latest(texts: Iterable[str]) -> date | None:
    tomorrow = datetime.now(UTC).date() + timedelta(days=1)  # It is that already, somewhere.
    days = filter(None, map(_read_date, set(texts)))
    return max((day for day in days if EARLIEST <= day <= tomorrow), default=None)


def _declared(page: Page, things: list[Thing]) -> Iterator[str]:
    yield from filter(None, map(page.meta.get, META_TAGS))
    for thing in things:
        if thing.types.isdisjoint(NOT_THE_PAGE):
            yield from thing.texts("datemodified") + thing.texts("datepublished")


def _in_time_tags(page: Page) -> Iterator[str]:
    for tag in page.tags("time"):
        marks = f"{tag.get('class')} {tag.get('itemprop')} {' '.join(tag.keys())}".lower()
        if any(word in marks for word in TIME_TAG_WORDS):
            yield tag.get("datetime") or tag.text or ""


def _labelled(page: Page) -> Iterator[str]:
    for year in islice(_YEAR.finditer(page.text), MOST_YEARS):
        around = fold(page.text[max(0, year.start() - LABEL_REACH) : year.end() + len("-12-31")])
        yield from (around[label.end() :] for label in _LABEL.finditer(around))


def _in_url(page: Page) -> list[str]:
    return _IN_URL.findall(page.url)


def _datelines(page: Page) -> Iterator[str]:
    """Short lines by the heading, where a post has its date. One with an hour is an event's."""
    heading = next((span for h1 in page.tags("h1") if (span := page.span(h1))), None)
    if heading is None:
        return
    for line in page.lines[max(0, heading.start - DATELINE_REACH) : heading.stop + DATELINE_REACH]:
        if len(line.text) <= LONGEST_DATELINE and _YEAR.search(line.text) and ":" not in line.text:
            words = line.text.split()
            yield from (" ".join(words[first:]) for first in range(len(words)))


def _read_date(text: str) -> date | None:
    """The date that the text begins with. 3/4/2026 is none, being March here and April there."""
    text = fold(text[:LABEL_REACH]).strip()
    if weekday := _WEEKDAY.match(text):
        text = text[weekday.end() :]
    match = next(filter(None, (form.match(text) for form in _FORMS)), None)
    if match is None:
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
