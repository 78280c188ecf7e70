"""Reads what the lines around a timetable say about it."""

import re
from contextlib import suppress

from extractors.details.hours.clock import DASHES, SPAN, UNTIL, read_span
from extractors.details.hours.tokens import fold_line
from extractors.details.hours.week import AmbiguousHoursError, Span, Week
from extractors.page import Page
from gazetteer.locales import languages

MAX_LINES_TO_DATES = 2
MAX_LINES_TO_LONGER_HOURS = 2
MAX_LINES_TO_ADDRESS = 4
MAX_REMARK_CHARS = 200

_MONTH = rf"{languages.any_of('dates.months')}[a-z]{{0,6}}\.?"
_DATE = rf"(?:\d\d?\.\ ?\d\d?\.|\d\d?\.?\ {_MONTH}|\b{_MONTH}\ \d\d?,?|\d\d?/\d\d?/)"
_PERIOD = re.compile(rf"(?:[{DASHES}]|\b(?:{UNTIL})) ?{_DATE} ?20\d\d\b")
"""It matches the end of a period, such as "to 23 August 2026"."""
_CLOSED = re.compile(rf"\b(?:{languages.any_of('hours.closed')}|{languages.any_of('hours.leave')})")
_PHONE_THEN_TIMES = re.compile(r"\d[\d /-]{5,16}\d,? ?\([^()]{0,30}\d[^()]{0,40}\)")
_PHONE = re.compile(r"(?:\d[ ()/-]{0,2}){7}")
_ADDRESS_NUMBER = re.compile(r"[a-z][.,]* \d{1,5}[a-z]?\b|\b\d{1,5}[a-z]?,? [a-z]")
"""It matches a house number or a postcode beside a word."""
_APPOINTMENT = languages.any_of("hours.appointment")
_OTHERWISE = re.compile(
    rf"\b{languages.any_of('hours.otherwise')}\W+(?:{_APPOINTMENT}|"
    rf"{languages.any_of('hours.appointment_only')})\W*$"
)
_CANTEEN = re.compile(rf"\b{languages.any_of('hours.canteens')}\b")


def is_for_a_period(page: Page, first_line: int) -> bool:
    """Tells whether the timetable stands under dates, as an exhibition's does."""
    for text in _folded(page, first_line - MAX_LINES_TO_DATES, first_line):
        if _PERIOD.search(text) and not _CLOSED.search(text):
            return True
    return False


def is_for_calls(page: Page, first_line: int, last_line: int) -> bool:
    """Tells whether the times stand in brackets after a telephone number, or right under one.

    With an address too, the lines are the place's contact details, and the hours are its door's.
    """
    if _PHONE_THEN_TIMES.search(page.lines[first_line].text):
        return True
    if not any(map(_has_phone, _folded(page, first_line - 1, first_line - 1))):
        return False
    above = _folded(page, first_line - 1 - MAX_LINES_TO_ADDRESS, first_line - 1)
    below = _folded(page, last_line + 1, last_line + MAX_LINES_TO_ADDRESS)
    return not any(map(_may_have_address, above + below))


def _has_phone(text: str) -> bool:
    return bool(_PHONE.search(SPAN.sub("", text)))


def _may_have_address(text: str) -> bool:
    before_phone = _PHONE.split(SPAN.sub("", text))[0]
    return bool(_ADDRESS_NUMBER.search(before_phone))


def offers_other_times(page: Page, first_line: int, last_line: int) -> bool:
    """Tells whether the timetable ends as in "other times by appointment"."""
    return any(map(_OTHERWISE.search, _folded(page, max(first_line, last_line - 1), last_line + 1)))


def has_longer_hours(page: Page, first_line: int, last_line: int, meals: Week) -> bool:
    """Tells whether a span beside the meals' times outlasts them all: "Restaurant 8-15"."""
    spans: list[Span] = []
    for hours in meals.values():
        spans += hours
    reach = MAX_LINES_TO_LONGER_HOURS
    for match in SPAN.finditer("\n".join(_folded(page, first_line - reach, last_line + reach))):
        with suppress(AmbiguousHoursError):
            start, end = read_span(match, twelve_hour_clock=False)
            covers_all = all(start <= opens and closes <= end for opens, closes in spans)
            if covers_all and (start, end) not in spans:
                return True
    return False


def is_canteen(page: Page) -> bool:
    """Tells whether the page's title or heading calls the place a lunch restaurant."""
    heading = page.text_of(page.main_heading)[:MAX_REMARK_CHARS]
    return bool(_CANTEEN.search(fold_line(f"{page.title[:MAX_REMARK_CHARS]} | {heading}")))


def _folded(page: Page, first_line: int, last_line: int) -> list[str]:
    lines = page.lines[max(0, first_line) : last_line + 1]
    return [fold_line(line.text) for line in lines if len(line.text) <= MAX_REMARK_CHARS]
