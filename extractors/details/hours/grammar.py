"""Pairs days with times: "Mon-Fri 9-5", "9-5 Mon-Fri", or a column of days beside one of times."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import dropwhile, groupby, zip_longest

from extractors.details.hours.tokens import HoursToken, TokenType
from extractors.details.hours.week import (
    BY_APPOINTMENT,
    HOLIDAY,
    AmbiguousHoursError,
    Hours,
    Span,
    Week,
    in_order,
)

Rule = tuple[list[int], Hours]
MAX_EXCEPTION_DAYS = 2
SATURDAY = 5


@dataclass(slots=True)
class _Cell:
    """Holds the days or the times that stand together on one line."""

    line: int
    days: list[int] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    lacks_times: bool = False
    """It says "closed" or "by appointment"."""
    is_appointment: bool = False


def read_week(tokens: list[HoursToken]) -> Week:
    """Reads a run of days and times. The week is empty if either is missing."""
    week: Week = {}
    days_in_rule: dict[int, int] = {}
    cells = list(_cells(tokens))
    closed_days = _only_closed_days(cells)
    if closed_days:
        # "Closed on Sundays" often leaves Saturday unsaid.
        is_clear = len(closed_days) <= MAX_EXCEPTION_DAYS and min(closed_days) < SATURDAY
        if not is_clear or tokens[0].kind is not TokenType.OPEN:
            raise AmbiguousHoursError
        cells.insert(0, _Cell(cells[0].line, days=list(range(7))))
    for days, hours in _rules(cells):
        for day in dict.fromkeys(days):
            # "Daily 10-18, Thursday 10-20" makes an exception; anything else contradicts itself.
            earlier_days = days_in_rule.get(day, 0)
            is_exception = len(days) <= MAX_EXCEPTION_DAYS and earlier_days > MAX_EXCEPTION_DAYS + 2
            if day in week and _is_second_sitting(week[day], hours):
                week[day] = in_order([*week[day], *hours])
                continue
            if week.get(day, hours) != hours and not is_exception:
                # "Mon-Fri 9-12, Mon-Fri by appointment" offers other times as well.
                if hours == BY_APPOINTMENT:
                    continue
                raise AmbiguousHoursError
            week[day], days_in_rule[day] = hours, len(days)
    return week


def _only_closed_days(cells: list[_Cell]) -> list[int]:
    """Returns the closed days, if the cells are as in "11-22, closed on Mondays"."""
    rest = list(dropwhile(lambda cell: bool(cell.spans), cells))
    if len(rest) != 2 or len(cells) == 2 or any(cell.spans or cell.is_appointment for cell in rest):
        return []
    # In "9-5 Mon-Fri, closed at Easter", the days are the open ones.
    if rest[0].lacks_times == rest[1].lacks_times or len(rest[0].days) > MAX_EXCEPTION_DAYS:
        return []
    return rest[0].days + rest[1].days


def _is_second_sitting(earlier: Hours, later: Hours) -> bool:
    """Tells whether a day that is named again opens again, as in "Wed 12-14, Wed 18-22"."""
    if not (earlier and later) or BY_APPOINTMENT in (earlier, later):
        return False
    return earlier[-1][1] <= later[0][0] or later[-1][1] <= earlier[0][0]


def _cells(tokens: list[HoursToken]) -> Iterator[_Cell]:
    cell: _Cell | None = None
    is_range = False
    for token in tokens:
        if token.kind is TokenType.DOUBT:
            raise AmbiguousHoursError
        if token.kind in (TokenType.UNTIL, TokenType.OPEN):
            is_range = token.kind is TokenType.UNTIL
            continue
        if cell is None or not _continues(cell, token, is_range):
            if cell:
                yield cell
            cell, is_range = _Cell(token.line), False
        if token.kind is TokenType.DAYS:
            if is_range:
                cell.days += _range(cell.days[-1], token.days)
            else:
                cell.days += token.days
        elif token.kind is TokenType.SPAN:
            cell.spans.append(token.span)
        else:
            cell.lacks_times, cell.is_appointment = True, token.kind is TokenType.APPOINTMENT
        is_range = False
    if cell:
        yield cell


def _continues(cell: _Cell, token: HoursToken, is_range: bool) -> bool:
    if token.kind is TokenType.DAYS:
        return bool(cell.days) and (token.line == cell.line or is_range)
    return token.kind is TokenType.SPAN and bool(cell.spans) and token.line == cell.line


def _range(first: int, last: tuple[int, ...]) -> tuple[int, ...]:
    """Returns the days after `first`, up to the last. "Sonn- und Feiertage" is no range."""
    if HOLIDAY in (first, *last) or len(last) > 1:
        return last
    days = []
    day = first
    while day != last[0]:
        day = (day + 1) % 7
        days.append(day)
    return tuple(days)


def _rules(cells: list[_Cell]) -> Iterator[Rule]:
    """Yields the days and hours of each rule.

    A "closed" may come before or after its days, whichever way round the other rules go.
    """
    others: list[_Cell] = []
    closures: list[Rule] = []
    for cell, following in zip_longest(cells, cells[1:]):
        if others and others[-1].lacks_times and _is_closed_on(others, cell):
            closures.append((cell.days, _hours([others.pop()])))
        elif cell.lacks_times and following and following.spans and following.line == cell.line:
            raise AmbiguousHoursError  # A break in the day.
        else:
            others.append(cell)
    yield from _pairs(others)
    yield from closures


def _is_closed_on(earlier: list[_Cell], cell: _Cell) -> bool:
    """Tells whether the "closed" that ends `earlier` belongs to this cell's days."""
    answers_days = len(earlier) > 1 and earlier[-2].days and earlier[0].days
    return bool(cell.days) and cell.line == earlier[-1].line and not answers_days


def _pairs(cells: list[_Cell]) -> Iterator[Rule]:
    """Pairs each group of days with the group of times beside it."""
    groups = [list(group) for _, group in groupby(cells, lambda cell: bool(cell.days))]
    if len(groups) > 2 and not groups[0][0].days and groups[0][-1].line != groups[1][0].line:
        starts_alone = len(groups) % 2 or groups[1][-1].line == groups[2][0].line
        if starts_alone:
            groups = groups[1:]
    if len(groups) % 2 and any(cell.spans for cell in groups[-1]) and len(groups) > 1:
        raise AmbiguousHoursError
    if _runs_across_lines(groups):
        raise AmbiguousHoursError
    for first, second in zip(groups[::2], groups[1::2], strict=False):
        days, times = first, second
        if not first[0].days:
            days, times = second, first
        if len(days) == 1:
            yield days[0].days, _hours(times)
        elif len(days) == len(times):
            for day, time in zip(days, times, strict=True):
                yield day.days, _hours([time])
        else:
            raise AmbiguousHoursError


def _runs_across_lines(groups: list[list[_Cell]]) -> bool:
    """Tells whether a pair spans two lines, of which the second also starts the next pair."""
    triples = zip(groups[::2], groups[1::2], groups[2::2], strict=False)
    for first, second, following in triples:
        line = second[0].line
        if first[-1].line != line and following[0].line == line:
            return True
    return False


def _hours(times: list[_Cell]) -> Hours:
    """Returns the hours that the cells give.

    A stray "closed" after the times is ignored: it is about something else, or says "closed now".
    """
    if times[0].lacks_times and len(times) > 1 and times[1].spans:
        raise AmbiguousHoursError
    spans = []
    for cell in times:
        spans += cell.spans
    if not spans:
        for cell in times:
            if cell.is_appointment and cell.line == times[0].line:
                return BY_APPOINTMENT
    return in_order(spans)
