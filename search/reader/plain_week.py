"""Reads hours in OpenStreetMap's syntax as the week that the reader's card shows."""

import re
from datetime import date, timedelta

from extractors.details.hours.week import DAY, HOLIDAY, Week, joined
from search.hours.rules import WHOLE_DAY, Rule, parse_rules

_ANY_MONDAY = date(2001, 1, 1)
_WEEKDAYS = re.compile(r"(?:mo|tu|we|th|fr|sa|su|[ ,-])*", re.IGNORECASE)


def plain_week(hours: str) -> Week | None:
    """Returns None for hours with seasons, dates or remarks, which the card has no room for."""
    week: Week = {}
    for rule in parse_rules(hours):
        if rule.is_fallback and rule.is_open is None:
            continue  # The days that are not named are left out anyway.
        if not _is_plain(rule):
            return None
        spans = []
        for span in rule.spans if rule.is_open else ():
            assert span.end
            opens, closes = span.start.minutes, span.end.minutes
            spans.append((opens, closes if closes > opens else closes + DAY))
        ruled = dict.fromkeys(_days_of(rule), tuple(spans))
        week = week | ruled if rule.replaces_earlier or not spans else joined([week, ruled])
    return week or None


def _is_plain(rule: Rule) -> bool:
    days = rule.days
    if rule.comment or rule.is_fallback or rule.is_open is None:
        return False
    if days.in_school_holidays or days.needs_both or any(days.holiday_offsets):
        return False
    for span in rule.spans:
        if not span.end or span.has_open_end or span.start.sun_event or span.end.sun_event:
            return False
    is_break = not rule.is_open and rule.spans != (WHOLE_DAY,)
    return not is_break and bool(_WEEKDAYS.fullmatch(days.dates + days.weekdays))


def _days_of(rule: Rule) -> list[int]:
    days = [HOLIDAY] * bool(rule.days.holiday_offsets)
    for weekday in range(HOLIDAY):
        if rule.days.include(_ANY_MONDAY + timedelta(weekday), lambda _: False, False):
            days.append(weekday)
    return days
