"""A week of opening hours, and how OpenStreetMap writes it."""

from itertools import groupby, pairwise

DAY = 24 * 60
HOLIDAY = 7
"""Follows Sunday among the days, which start with Monday as 0."""
DAY_NAMES = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su", "PH")

Span = tuple[int, int]
"""Minutes from the day's midnight. A night that runs into the next day ends past `DAY`."""
Hours = tuple[Span, ...]
"""A day's. None at all means closed."""
Week = dict[int, Hours]
ALL_DAY: Span = (0, DAY)
BY_APPOINTMENT: Hours = ((0, 0),)
"""An empty span marks a day that has no fixed hours, yet is not closed."""
APPOINTMENT_COMMENT = "by appointment"
"""OpenStreetMap's usual comment for such a day. It is translated where it is shown."""


class DoubtError(Exception):
    """The hours can be read in more than one way, or not whole."""


def in_order(spans: list[Span]) -> Hours:
    ordered = sorted(set(spans))
    if any(earlier[1] > later[0] for earlier, later in pairwise(ordered)):
        raise DoubtError
    return tuple(ordered)


def open_days(week: Week) -> int:
    return sum(bool(hours) for day, hours in week.items() if day != HOLIDAY)


def to_osm(week: Week) -> str:
    if all(week.get(day) == (ALL_DAY,) for day in range(7)) and HOLIDAY not in week:
        return "24/7"
    days_by_hours: dict[Hours, list[int]] = {}
    for day in sorted(week.keys() - {HOLIDAY}):
        days_by_hours.setdefault(week[day], []).append(day)
    # After a semicolon, a rule wipes out the small hours that the day before left it.
    has_nights = any(end > DAY for hours in days_by_hours for _, end in hours)
    rules = [_rule(days, hours) for hours, days in days_by_hours.items() if hours or not has_nights]
    text = (", " if has_nights else "; ").join(rules)
    return f"{text}; {_rule([HOLIDAY], week[HOLIDAY])}" if HOLIDAY in week else text


def _rule(days: list[int], hours: Hours) -> str:
    runs = ([day for _, day in run] for _, run in groupby(enumerate(days), lambda p: p[1] - p[0]))
    names = (DAY_NAMES[run[0]] + f"-{DAY_NAMES[run[-1]]}" * (len(run) > 1) for run in runs)
    times = (f"{_clock(start)}-{_clock(end if end <= DAY else end - DAY)}" for start, end in hours)
    return f"{','.join(names)} {','.join(times) or 'off'}"


def _clock(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"
