"""Defines a week of opening hours, and writes it in OpenStreetMap's syntax."""

from itertools import pairwise

DAY = 24 * 60
HOLIDAY = 7
"""Public holidays follow Sunday among the days, which start with Monday as 0."""
DAY_NAMES = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su", "PH")

Span = tuple[int, int]
"""A span is in minutes from midnight. A night that runs into the next day ends past `DAY`."""
Hours = tuple[Span, ...]
"""These are one day's spans. A day with none is closed."""
Week = dict[int, Hours]
ALL_DAY: Span = (0, DAY)
BY_APPOINTMENT: Hours = ((0, 0),)
"""An empty span marks a day that has no fixed hours, yet is not closed."""
APPOINTMENT_COMMENT = "by appointment"
"""This is OpenStreetMap's usual comment for such a day. It is translated where it is shown."""


class AmbiguousHoursError(Exception):
    """The hours can be read in more than one way, or not whole."""


def in_order(spans: list[Span]) -> Hours:
    """Returns the spans sorted. Raises AmbiguousHoursError if they overlap."""
    ordered = sorted(set(spans))
    for (_, earlier_end), (later_start, _) in pairwise(ordered):
        if earlier_end > later_start:
            raise AmbiguousHoursError
    return tuple(ordered)


def joined(weeks: list[Week]) -> Week:
    """Returns the week that is open whenever one of these is."""
    spans_by_day: dict[int, list[Span]] = {}
    for week in weeks:
        for day, hours in week.items():
            spans_by_day.setdefault(day, []).extend(hours)
    whole: Week = {}
    for day, spans in spans_by_day.items():
        merged: list[Span] = []
        for start, end in sorted(set(spans) - set(BY_APPOINTMENT)):
            if merged and start <= merged[-1][1]:
                start, earlier_end = merged.pop()
                end = max(end, earlier_end)
            merged.append((start, end))
        whole[day] = tuple(merged or spans[:1])
    return whole


def open_days(week: Week) -> int:
    """Counts the weekdays that have fixed hours."""
    count = 0
    for day in range(7):
        hours = week.get(day)
        if hours and hours != BY_APPOINTMENT:
            count += 1
    return count


def to_osm(week: Week, otherwise: str = "") -> str:
    """Writes the week. `otherwise` is the state at other times, except on days that are closed."""
    if not otherwise:
        return _rules(week)
    open_week = {day: hours for day, hours in week.items() if hours}
    unsaid = [day for day in range(7) if week.get(day) != ()]
    days = f"{_day_ranges(unsaid)} " if len(unsaid) < 7 else ""
    return f"{_rules(open_week)} || {days}{otherwise}"


def _rules(week: Week) -> str:
    if week == dict.fromkeys(range(7), (ALL_DAY,)):
        return "24/7"
    days_by_hours: dict[Hours, list[int]] = {}
    has_nights = False
    for day in sorted(week.keys() - {HOLIDAY}):
        days_by_hours.setdefault(week[day], []).append(day)
        for _, end in week[day]:
            if end > DAY:
                has_nights = True
    rules: list[str] = []
    for hours, days in days_by_hours.items():
        # A rule for a whole day, or any rule after a semicolon, wipes out the night before it.
        if has_nights and hours == BY_APPOINTMENT:
            rules.insert(0, _rule(days, hours))
        elif hours or not has_nights:
            rules.append(_rule(days, hours))
    separator = ", " if has_nights else "; "
    text = separator.join(rules)
    if HOLIDAY in week:
        text += f"; {_rule([HOLIDAY], week[HOLIDAY])}"
    return text


def _rule(days: list[int], hours: Hours) -> str:
    if hours == BY_APPOINTMENT:
        return f'{_day_ranges(days)} unknown "{APPOINTMENT_COMMENT}"'
    times = ",".join(f"{_clock(start)}-{_clock(end)}" for start, end in hours)
    return f"{_day_ranges(days)} {times or 'off'}"


def _day_ranges(days: list[int]) -> str:
    """Writes sorted days as in "Mo-We,Fr"."""
    text = ""
    for day in days:
        if day - 1 not in days:
            text += f",{DAY_NAMES[day]}"
        elif day + 1 not in days:
            text += f"-{DAY_NAMES[day]}"
    return text.removeprefix(",")


def _clock(minutes: int) -> str:
    if minutes > DAY:
        minutes -= DAY
    return f"{minutes // 60:02}:{minutes % 60:02}"
