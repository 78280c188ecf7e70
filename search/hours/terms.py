"""Index terms for the hours of the week, so that a search reads only places that may be open."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import lru_cache

from search.hours.days import Days
from search.hours.rules import DAY_MINUTES, Span, parse_rules

WEEK_HOURS = 7 * 24
MAX_HOUR_TERMS = 140
"""A place that may be open for more hours of the week has one term for them all."""
MAX_ASKED_HOURS = 48
HAS_HOURS_TERM = "_hours"
_ANY_HOUR_TERM = "_hany"
_ONLY_WEEKDAYS = re.compile(r"(?:Mo|Tu|We|Th|Fr|Sa|Su|[-, ])+")
_SOME_MONDAY = date(2024, 1, 1)
_HOUR = timedelta(hours=1)


@lru_cache(maxsize=4096)
def open_terms(hours: str) -> str:
    """Returns a term for each hour of the week in which the place is open in some week."""
    open_hours = set()
    for rule in parse_rules(hours):
        if not rule.is_open:
            continue
        for weekday in _weekdays(rule.days):
            for span in rule.spans:
                for hour in _hours_of(span):
                    open_hours.add((24 * weekday + hour) % WEEK_HOURS)
    if not open_hours:
        return ""
    if len(open_hours) > MAX_HOUR_TERMS:
        return f"{HAS_HOURS_TERM} {_ANY_HOUR_TERM}"
    return " ".join([HAS_HOURS_TERM, *map(_hour_term, sorted(open_hours))])


def terms_between(spans: Iterable[tuple[datetime, datetime]]) -> set[str]:
    """Returns terms of which a place has one if it is open at any of these local times."""
    terms = {_ANY_HOUR_TERM}
    for start, end in spans:
        moment = start.replace(minute=0, second=0, microsecond=0)
        while moment < end:
            terms.add(_hour_term(24 * moment.weekday() + moment.hour))
            if len(terms) > MAX_ASKED_HOURS:
                return {HAS_HOURS_TERM}
            moment += _HOUR
    return terms


def _hour_term(hour: int) -> str:
    return f"_h{hour}"


def _weekdays(days: Days) -> Iterable[int]:
    """Returns the days of the week on which a rule may hold. A date or a holiday may be any."""
    names_holidays = days.holiday_offsets or days.in_school_holidays
    if names_holidays or not _ONLY_WEEKDAYS.fullmatch(days.dates):
        return range(7)
    weekdays = []
    for weekday in range(7):
        if days.include(_SOME_MONDAY + timedelta(weekday), lambda _day: False, False):
            weekdays.append(weekday)
    return weekdays


def _hours_of(span: Span) -> range:
    """Returns the hours that a span may touch, counted from its day's midnight."""
    last = span.end or span.start
    if span.start.sun_event or last.sun_event:
        return range(WEEK_HOURS)
    end = last.minutes
    if span.end and end <= span.start.minutes:
        end += DAY_MINUTES
    return range(span.start.minutes // 60, (end + 59) // 60)
