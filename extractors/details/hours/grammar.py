"""Pairs days with times: "Mon-Fri 9-5", "9-5 Mon-Fri", or a column of days beside one of times."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, zip_longest

from extractors.details.hours.tokens import HoursToken, TokenType
from extractors.details.hours.week import (
    BY_APPOINTMENT,
    HOLIDAY,
    DoubtError,
    Hours,
    Span,
    Week,
    in_order,
)

Rule = tuple[list[int], Hours]
MAX_EXCEPTION_DAYS = 2


@dataclass(slots=True)
class _Cell:
    """Days or times that stand together on one line."""

    line: int
    days: list[int] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    lacks_times: bool = False
    """It says "closed" or "by appointment"."""
    is_appointment: bool = False


def read_week(tokens: list[HoursToken]) -> Week:
    """Reads a run of days and times. The week is empty if either is missing."""
    week: Week = {}
    breadth: dict[int, int] = {}
    for days, hours in _rules(list(_cells(tokens))):
        for day in days:
            # "Daily 10-18, Thursday 10-20" makes an exception; anything else contradicts itself.
            is_exception = len(days) <= MAX_EXCEPTION_DAYS < breadth.get(day, 0) - 2
            if week.get(day, hours) != hours and not is_exception:
                # "Mon-Fri 9-12, Mon-Fri by appointment" offers other times as well.
                if hours == BY_APPOINTMENT:
                    continue
                raise DoubtError
            week[day], breadth[day] = hours, len(days)
    return week


def _cells(tokens: list[HoursToken]) -> Iterator[_Cell]:
    cell: _Cell | None = None
    is_range = False
    for token in tokens:
        if token.kind is TokenType.DOUBT:
            raise DoubtError
        if token.kind in (TokenType.UNTIL, TokenType.OPEN):
            is_range = token.kind is TokenType.UNTIL
            continue
        if cell is None or not _continues(cell, token, is_range):
            if cell:
                yield cell
            cell, is_range = _Cell(token.line), False
        if token.kind is TokenType.DAYS:
            cell.days += _range(cell.days[-1], token.days) if is_range else token.days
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
    return tuple((first + step) % 7 for step in range(1, (last[0] - first) % 7 + 1))


def _rules(cells: list[_Cell]) -> Iterator[Rule]:
    """A "closed" may come before or after its days, whichever way round the other rules go."""
    others: list[_Cell] = []
    closures: list[Rule] = []
    for cell, following in zip_longest(cells, cells[1:]):
        if others and others[-1].lacks_times and _is_closed_on(others, cell):
            closures.append((cell.days, _hours([others.pop()])))
        elif cell.lacks_times and following and following.spans and following.line == cell.line:
            raise DoubtError  # A break in the day.
        else:
            others.append(cell)
    yield from _pairs(others)
    yield from closures


def _is_closed_on(earlier: list[_Cell], cell: _Cell) -> bool:
    """Tells whether the "closed" that ends `earlier` belongs to this cell's days."""
    answers_days = len(earlier) > 1 and earlier[-2].days and earlier[0].days
    return bool(cell.days) and cell.line == earlier[-1].line and not answers_days


def _pairs(cells: list[_Cell]) -> Iterator[Rule]:
    groups = [list(group) for _, group in groupby(cells, lambda cell: bool(cell.days))]
    if len(groups) > 2 and not groups[0][0].days and groups[0][-1].line != groups[1][0].line:
        starts_alone = len(groups) % 2 or groups[1][-1].line == groups[2][0].line
        if starts_alone:
            groups = groups[1:]
    if len(groups) % 2 and any(cell.spans for cell in groups[-1]) and len(groups) > 1:
        raise DoubtError
    if _runs_across_lines(groups):
        raise DoubtError
    for first, second in zip(groups[::2], groups[1::2], strict=False):
        days, times = (first, second) if first[0].days else (second, first)
        if len(days) == 1:
            yield days[0].days, _hours(times)
        elif len(days) == len(times):
            for day, time in zip(days, times, strict=True):
                yield day.days, _hours([time])
        else:
            raise DoubtError


def _runs_across_lines(groups: list[list[_Cell]]) -> bool:
    """Tells whether a pair spans two lines, of which the second also starts the next pair."""
    triples = zip(groups[::2], groups[1::2], groups[2::2], strict=False)
    return any(a[-1].line != b[0].line == c[0].line for a, b, c in triples)


def _hours(times: list[_Cell]) -> Hours:
    """A stray "closed" after the times is about something else, or says "closed now"."""
    if times[0].lacks_times and len(times) > 1 and times[1].spans:
        raise DoubtError
    spans = []
    for cell in times:
        spans += cell.spans
    if not spans and any(cell.is_appointment and cell.line == times[0].line for cell in times):
        return BY_APPOINTMENT
    return in_order(spans)
