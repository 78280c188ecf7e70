"""Finds the timetables in a page's text, and what their headings say they are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice

from extractors.details.guests import is_by_guest
from extractors.details.hours import remarks
from extractors.details.hours.clock import DASHES, SPAN, UNTIL
from extractors.details.hours.grammar import read_week
from extractors.details.hours.shorthand import spelt_out
from extractors.details.hours.tokens import HoursToken, TokenType, fold_line, rest_of_line, tokenise
from extractors.details.hours.week import ALL_DAY, HOLIDAY, AmbiguousHoursError, Week, open_days
from extractors.page import Page

MAX_TIMES = 60
"""A page with more spans of time for one service is a programme or a price list."""
MAX_LINE_CHARS = 400
MAX_LINES_ABOVE, MAX_LINES_BELOW = 9, 4
"""Above a span there may be a heading and a column of days, and below it the closed days."""
MAX_SHORT_LINE_CHARS = 60
MAX_LABEL_TOKENS = 7
"""A timetable's label may be this far before it, on its own line or the one above."""
MIN_UNLABELLED_DAYS = 3
"""Fewer, without a word such as "open", are an event or a class."""
MAX_UNLABELLED_LINE_CHARS = 140
MAX_LINES_TO_HEADING = 3
"""A meal's times may stand this far under the heading "Opening hours"."""

# This cheap test lets most of a page go unread. A match starts at the first time's last digit.
_MAY_BE_TIMES = re.compile(
    rf"""\d(?<!\d{{3}})(?:
        (?:\ ?[apuhn][.a-z]{{0,4}}|[⁰¹³⁴][⁰⁵])?\s?(?:[{DASHES}]{{1,2}}|{UNTIL}|à|až|a[\x80-\x9f])\s?
        (?:\d\d?(?!\d)|[nm][oi]|kl|go)
        | \ ?[ap]\.?m\b | (?<=24)\ ?(?:/\ ?7|h|stunden))""",
    re.VERBOSE | re.IGNORECASE,
)
_IN_TIMETABLE = frozenset(
    (
        TokenType.DAYS,
        TokenType.SPAN,
        TokenType.UNTIL,
        TokenType.CLOSED,
        TokenType.APPOINTMENT,
        TokenType.OPEN,
        TokenType.DOUBT,
    )
)


class Subject(Enum):
    """What a timetable gives the hours of."""

    DOOR = auto()
    MEAL = auto()
    """This is breakfast, lunch or the kitchen."""
    DINNER = auto()
    OTHER = auto()
    """This is a telephone line, a season or an exhibition."""


_SUBJECTS = {
    TokenType.OTHER_HOURS: Subject.OTHER,
    TokenType.DINNER: Subject.DINNER,
    TokenType.MEAL: Subject.MEAL,
}


@dataclass(slots=True)
class Timetable:
    week: Week | None
    """It is None if the timetable is in doubt."""
    first_line: int
    last_line: int
    is_labelled: bool
    """A word such as "open" marks it as opening hours."""
    subject: Subject


def timetables(page: Page, lines: range) -> Iterator[Timetable]:
    """Yields the timetables of a service's door and meals, in the page's order."""
    for passage in _passages(page, lines):
        for table in read_timetables(passage, page.language):
            if table.subject is Subject.OTHER or remarks.is_for_a_period(page, table.first_line):
                continue
            if table.is_labelled or table.subject is not Subject.DOOR:
                yield table
                continue
            is_prose = len(passage[table.first_line]) > MAX_UNLABELLED_LINE_CHARS
            is_for_calls = remarks.is_for_calls(page, table.first_line, table.last_line)
            if _looks_like_opening_hours(table) and not (is_prose or is_for_calls):
                yield table


def _looks_like_opening_hours(table: Timetable) -> bool:
    """Tells whether it looks like opening hours. Hours round the clock may be a help desk's."""
    week = table.week or {}
    return open_days(week) >= MIN_UNLABELLED_DAYS and set(week.values()) != {(ALL_DAY,)}


def read_timetables(lines: dict[int, str], language: str | None) -> list[Timetable]:
    tokens = spelt_out(tokenise(lines, language))
    tables: list[Timetable] = []
    for run in _runs(tokens):
        table = _timetable(tokens, run)
        if table is None:
            continue
        if tables and _continues(tables[-1], table):
            _join(tables[-1], table)
        else:
            tables.append(table)
    for table in tables:
        if table.week and _has_unread_rule(tokens, table, table.week):
            table.week = None
    return [table for table in tables if table.week is None or open_days(table.week)]


def _passages(page: Page, lines: range) -> Iterator[dict[int, str]]:
    """Yields the lines that have times, with the short lines around them."""
    own = page.lines[lines.start : lines.stop]
    if not own:
        return
    matches = _MAY_BE_TIMES.finditer(page.text, own[0].start, own[-1].start + len(own[-1].text))
    timed, wanted = set(), set()
    for match in islice(matches, MAX_TIMES):
        line = page.line_at(match.start())
        timed.add(line.index)
        if len(line.text) <= MAX_LINE_CHARS and not is_by_guest(page, line.index):
            wanted.add(line.index)
    for number in sorted(wanted):
        above = range(number - 1, max(lines.start, number - MAX_LINES_ABOVE) - 1, -1)
        below = range(number + 1, min(own[-1].index, number + MAX_LINES_BELOW) + 1)
        for side in above, below:
            for near in side:
                if near in timed or len(page.lines[near].text) > MAX_SHORT_LINE_CHARS:
                    break
                wanted.add(near)
    passage: dict[int, str] = {}
    for number in sorted(wanted):
        passage[number] = page.lines[number].text
        if number + 1 not in wanted:
            yield _with_spans_joined(passage)
            passage = {}


def _with_spans_joined(passage: dict[int, str]) -> dict[int, str]:
    """Joins a span whose two times and dash are a table's cells. The later lines become empty."""
    for number, text in passage.items():
        if len(text) == 1 and text in DASHES and number - 1 in passage and number + 1 in passage:
            span = f"{passage[number - 1]} - {passage[number + 1]}"
            if SPAN.fullmatch(fold_line(span)):
                passage.update({number - 1: span, number: "", number + 1: ""})
    return passage


def _runs(tokens: list[HoursToken]) -> Iterator[range]:
    """Yields stretches of days and times. Any other word ends one, and so does a new heading."""
    start = 0
    for position, token in enumerate(tokens):
        if token.kind not in _IN_TIMETABLE:
            yield range(start, position)
            start = position + 1
        elif token.kind is TokenType.OPEN and _is_heading(tokens, position):
            yield range(start, position)
            start = position
    yield range(start, len(tokens))


def _is_heading(tokens: list[HoursToken], position: int) -> bool:
    """Tells whether "open" begins a timetable, as it does not in "Monday: open 9-5"."""
    after_days = position > 0 and tokens[position - 1].kind in (TokenType.DAYS, TokenType.UNTIL)
    return not after_days or tokens[position - 1].line != tokens[position].line


def _timetable(tokens: list[HoursToken], run: range) -> Timetable | None:
    run = _without_next_sentence(tokens, run)
    own = tokens[run.start : run.stop]
    content = [token for token in own if token.kind not in (TokenType.OPEN, TokenType.UNTIL)]
    if not content:
        return None
    first, last = content[0].line, content[-1].line
    before = tokens[max(0, run.start - MAX_LABEL_TOKENS) : run.start]
    label = _label([*before, *own[: own.index(content[0])]], first)
    after = [token.kind for token in tokens[run.stop : run.stop + 3] if token.line == last]
    kinds = {token.kind for token in own}
    is_labelled = TokenType.OPEN in label or TokenType.OPEN in kinds
    subject = _subject(label, _trailing_label(rest_of_line(tokens, run.stop, last)))
    if subject in (Subject.MEAL, Subject.DINNER):
        is_labelled = _is_under_heading(tokens[: run.start], first)
    if all(token.kind is TokenType.SPAN and token.span == ALL_DAY for token in content):
        is_always_open = label[-1:] == [TokenType.OPEN] and own[0].line == first and not after
        if not is_always_open:
            return None
        return Timetable(dict.fromkeys(range(7), (ALL_DAY,)), first, last, True, subject)
    if TokenType.DAYS not in kinds:
        return None
    try:
        if _is_cut_short(before, own, after):
            raise AmbiguousHoursError
        week = read_week(own)
    except AmbiguousHoursError:
        return Timetable(None, first, last, is_labelled, subject)
    if not week:
        return None
    return Timetable(week, first, last, is_labelled, subject)


def _subject(label: list[TokenType], trailing_label: list[TokenType]) -> Subject:
    for kind, subject in _SUBJECTS.items():
        if kind in label or kind in trailing_label:
            return subject
    return Subject.DOOR


def _trailing_label(rest: list[TokenType]) -> list[TokenType]:
    """Returns the words right after a timetable, unless they lead times of their own."""
    if TokenType.SPAN in rest:
        return []
    return rest[:2]


def _is_under_heading(before: list[HoursToken], line: int) -> bool:
    """Tells whether "open" stands just above the line, with no days or times in between."""
    for token in reversed(before):
        is_rule = token.kind in (TokenType.DAYS, TokenType.SPAN, TokenType.NUMBER)
        if is_rule or token.line < line - MAX_LINES_TO_HEADING:
            return False
        if token.kind is TokenType.OPEN:
            return True
    return False


def _has_unread_rule(tokens: list[HoursToken], table: Timetable, week: Week) -> bool:
    """Tells whether a line in or beside the table gives a time for a day that the week lacks.

    That day would otherwise be shown as closed.
    """
    for line in range(table.first_line - 1, table.last_line + 2):
        own = [token for token in tokens if token.line == line]
        if not own or own[0].kind is not TokenType.DAYS or week.keys() >= set(own[0].days):
            continue
        if all(token.kind in (TokenType.DAYS, TokenType.UNTIL) for token in own):
            own += [token for token in tokens if token.line == line + 1]
        kinds = {token.kind for token in own}
        has_time = TokenType.SPAN in kinds or (TokenType.NUMBER in kinds and _is_short(own))
        if has_time and kinds.isdisjoint(_SUBJECTS) and HOLIDAY not in own[0].days:
            return True
    return False


def _is_short(line: list[HoursToken]) -> bool:
    """Tells whether the line has at most one other word, as "Sunday from 11" has."""
    return sum(token.kind is TokenType.WORD for token in line) <= 1


def _without_next_sentence(tokens: list[HoursToken], run: range) -> range:
    """Drops a last line that only begins like a rule, such as "Friday specials"."""
    following = tokens[run.stop : run.stop + 1]
    if not following or following[0].kind is TokenType.NUMBER:
        return run
    tail_length = 0
    kinds = set()
    has_times = False
    for token in tokens[run.start : run.stop]:
        if token.line == following[0].line:
            tail_length += 1
            kinds.add(token.kind)
            if token.kind is TokenType.SPAN and token.span != ALL_DAY:
                has_times = True
    kinds.discard(TokenType.UNTIL)
    is_rule = has_times or len(kinds) > 1 or TokenType.DOUBT in kinds
    if is_rule or tail_length == len(run):
        return run
    return range(run.start, run.stop - tail_length)


def _label(before: list[HoursToken], line: int) -> list[TokenType]:
    """Returns the words between the previous time and a timetable, from at most two lines."""
    label: list[TokenType] = []
    first_line = line - 1
    for token in reversed(before):
        if token.kind is TokenType.SPAN or token.line < first_line:
            break
        if token.kind is TokenType.OPEN:
            first_line = token.line
        label.append(token.kind)
    return label[::-1]


def _is_cut_short(before: list[HoursToken], own: list[HoursToken], after: list[TokenType]) -> bool:
    """Tells whether one of its days or times was not understood: "T-F 9-5", "Sat from 10"."""
    kinds = [token.kind for token in own]
    if TokenType.SPAN not in kinds:
        return False
    follows_word = before and before[-1].line == own[0].line and before[-1].kind is TokenType.WORD
    starts_with_until = kinds[:3] == [TokenType.UNTIL, TokenType.DAYS, TokenType.SPAN]
    if follows_word and starts_with_until and len(own[1].days) == 1:
        return True  # The first day is missing.
    is_days_first = TokenType.DAYS in kinds[: kinds.index(TokenType.SPAN)]
    if is_days_first and kinds[-1] is TokenType.DAYS and after[:1] == [TokenType.NUMBER]:
        return True  # The last days have no times.
    return kinds[-1] is TokenType.SPAN and after[:2] == [TokenType.WORD, TokenType.SPAN]


def _continues(table: Timetable, following: Timetable) -> bool:
    """Tells whether `following` continues the table after a remark such as "(ring the bell)"."""
    if following.first_line - table.last_line > 2 or following.is_labelled:
        return False
    if following.subject is not Subject.DOOR:
        # "Sunday brunch 10-14" may be the only line about its day.
        is_meal = table.subject is Subject.DOOR and following.subject is not Subject.OTHER
        if not (is_meal and table.week and following.week):
            return False
    return table.week is None or table.week.keys().isdisjoint(following.week or {})


def _join(table: Timetable, following: Timetable) -> None:
    if table.week is None or following.week is None:
        table.week = None
    else:
        table.week = table.week | following.week
    table.last_line = following.last_line
