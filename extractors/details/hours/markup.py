"""Reads opening hours from schema.org's `openingHoursSpecification` and `openingHours`."""

from collections import defaultdict
from collections.abc import Iterator

from extractors.details.hours.text import read_timetables
from extractors.details.hours.week import AmbiguousHoursError, Span, Week, in_order, open_days
from extractors.markup import Thing

MAX_RULES, MAX_RULE_CHARS = 30, 400
DEFAULT_WEEK: Week = dict.fromkeys(range(7), ((9 * 60, 17 * 60),))
"""Site builders fill these hours in, and owners leave them as they are."""


def declared_week(thing: Thing) -> Week | None:
    rules = list(_specifications(thing)) or thing.texts("openinghours")
    spans: dict[int, list[Span]] = defaultdict(list)
    for rule in rules[:MAX_RULES]:
        for table in read_timetables({0: f"Open {rule[:MAX_RULE_CHARS]}"}, "en"):
            if table.week is None:
                return None
            for day, hours in table.week.items():
                spans[day] += hours
    week: Week = {}
    for day, day_spans in spans.items():
        try:
            week[day] = in_order(day_spans)
        except AmbiguousHoursError:
            return None
    if not open_days(week) or week == DEFAULT_WEEK:
        return None
    return week


def _specifications(thing: Thing) -> Iterator[str]:
    """Yields each rule as a line of text, since sites write its days and times just as freely."""
    for rule in thing.things("openinghoursspecification"):
        days = [day.rpartition("/")[2] for day in rule.texts("dayofweek")]
        opens, closes = _time(rule.text("opens")), _time(rule.text("closes"))
        # Opening and closing at once means closed. A rule with an end is a holiday's or a season's.
        if opens and closes and opens != closes and not rule.text("validthrough"):
            yield f"{','.join(days).replace('PublicHolidays', 'PH')} {opens}-{closes}"


def _time(value: str | None) -> str | None:
    """Drops the zone, and adds the leading zero that marks a 24-hour clock."""
    time = (value or "").removeprefix("T").partition("+")[0].partition("-")[0].removesuffix("Z")
    if time[1:2] == ":" and time[-1].isdigit():
        return f"0{time}"
    return time
