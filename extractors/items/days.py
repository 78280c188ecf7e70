"""Finds the lines that name a day, and works out which day each means."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import cache

from extractors.items import vocabulary
from extractors.items.layout import Layout
from extractors.items.split_dates import MAX_PIECE_CHARS, ORDINAL, date_lines, grid_numbers
from extractors.items.vocabulary import (
    DEADLINES,
    EVERY,
    LUNCH,
    MIN_FULL_WEEKDAY_CHARS,
    NOT_EVENTS,
    WORD,
)
from extractors.items.weeks import WEEK_WORD, Week, Weeks
from extractors.items.written_dates import WrittenDate, find_dates, lower
from extractors.items.years import DateResolver
from gazetteer.folding import fold
from gazetteer.locales import languages

MAX_DATED_CHARS = 220
"""A longer line is prose, and only its start is read."""
MAX_START_CHARS = 40
MAX_DATED_LINES = 2_000
MIN_SHORT_NAMES = 4

_NUMERIC = re.compile(
    r"""\d(?: (?<=[a-zåö.]\ \d)\d?[./]\d | \.\ ?\d\d?\. | \ ?/\ ?\d | -\d\d?-  # 9.3. and the like
    | [./]\d{0,2}\ ?[-–]\ ?\d\d?[./]  # a range
    | [A-Z][a-zä]{2}\b | (?<=[VvWwOoKka]\d)\d?\b  # 09Mar and KW11
    )""",
    re.VERBOSE,
)
"""This is a quick test for the lines whose date has no word to find it by."""
_SHORT_FIRST_WORD = re.compile(r"\n(?:\d\d?\.? )?([^\W\d_]{2,4})(?![^\W\d_])")
_RUN_TOGETHER = re.compile(r"\n([A-ZÀ-Ž][a-zß-ž]{4,11})(?=[A-ZÀ-Þ])")
_DIGIT = re.compile(r"\d")
_DAY_NUMBER = re.compile(r"(?:([^\W\d_]+)\W*)?(\d\d?)\W*(?:([^\W\d_]+)\W*)?")
_MONTH_HEADING = re.compile(r"\W*(?:[^\W\d_]+ )??([^\W\d_]+)\.?(?:\W+(20\d\d))?\W*")
_SECTION_NUMBER = re.compile(r"\d\d?\.\d\d?\.\d\b")
_UNTIL = languages.any_as_written("hours.until")
_SECOND_WEEKDAY = re.compile(rf"(\W*(?:{_UNTIL} )?)([^\W\d_]+)")


@dataclass(slots=True)
class Day:
    """A day that a line, or a few lines together, name."""

    lines: range
    before: str = ""
    after: str = ""
    first: date | None = None
    last: date | None = None
    """This is the end of a range."""
    others: list[date] = field(default_factory=list)
    """These are the further days that the line lists."""
    weekday: int | None = None
    is_bare: bool = False
    """The line gives only a weekday. Any date comes from a heading that names the week."""
    is_sure: bool = False
    """A year or a weekday bears the date out."""
    is_weekly: bool = False
    """The line says "every Friday"."""
    is_by_week_number: bool = False
    """The date comes from a week's number without a year."""

    @property
    def is_known(self) -> bool:
        return self.first is not None or self.weekday is not None


def first_lines(days: list[Day]) -> list[int]:
    return [day.lines.start for day in days]


def find_days(layout: Layout, today: date) -> list[Day]:
    """Returns the page's days in order. One that cannot be worked out is not `is_known`."""
    return _Reader(layout, today).read()


@cache
def _calendar_words(language: str | None) -> frozenset[bytes]:
    """Returns the words that make a line worth reading. Short weekdays count only at its start."""
    names = [*vocabulary.months(language), *languages.phrases("items.week")]
    names += [name for name in vocabulary.weekdays() if len(name) >= MIN_FULL_WEEKDAY_CHARS]
    return frozenset(name.encode() for name in names)


class _Reader:
    """Reads down the page, since headings and earlier dates give the year, month and week."""

    def __init__(self, layout: Layout, today: date) -> None:
        self._layout = layout
        self._months = vocabulary.months(layout.language)
        self._weekdays = vocabulary.weekdays()
        self._dates = DateResolver(layout, today)
        self._weeks = Weeks(layout, today)
        self._bare: list[tuple[Day, Week | None, int]] = []
        """Each bare weekday comes with its week, and with how many more days it spans."""
        self._month: tuple[int, int | None] | None = None
        self._short_names: set[str] = set()
        """These are the styles in which several lines begin with a weekday's short name."""

    def read(self) -> list[Day]:
        days = []
        taken = 0
        grid = grid_numbers(self._layout)
        candidates = sorted({*self._candidates(), *grid})
        self._note_short_names(candidates)
        for number in candidates:
            if number < taken:
                continue
            lines = date_lines(self._layout, number, taken)
            day = self._in_grid(number, grid[number]) if number in grid else self._read(lines)
            if not day and len(lines) > 1:
                day = self._read(range(number, number + 1))
            if day:
                days.append(day)
                taken = day.lines.stop
        self._date_bare_days()
        return days

    def _candidates(self) -> list[int]:
        page = self._layout.page
        numbers = set()
        for line in page.lines_with(_calendar_words(self._layout.language)):
            numbers.add(line.index)
        for match in _NUMERIC.finditer(page.text):
            numbers.add(page.line_at(match.start()).index)
        for match in _SHORT_FIRST_WORD.finditer(f"\n{page.lower_text}"):
            if match[1] in self._weekdays:
                numbers.add(page.line_at(match.start()).index)
        for match in _RUN_TOGETHER.finditer(page.text):
            numbers.add(page.line_at(match.end()).index)
        return sorted(numbers)[:MAX_DATED_LINES]

    def _note_short_names(self, candidates: list[int]) -> None:
        names: dict[str, set[str]] = {}
        for number in candidates:
            word = WORD.match(lower(self._layout.text(number)[:MAX_PIECE_CHARS]))
            if word and len(word[0]) < MIN_FULL_WEEKDAY_CHARS and word[0] in self._weekdays:
                names.setdefault(self._layout.style(number), set()).add(word[0])
        for style, own in names.items():
            if len(own) >= MIN_SHORT_NAMES:
                self._short_names.add(style)

    def _read(self, lines: range) -> Day | None:
        text = self._layout.page.text_of(lines).replace("\n", " ")
        text = self._parted(text)
        read = text
        if len(text) > MAX_DATED_CHARS:
            read = text[:MAX_START_CHARS].rpartition(" ")[0]
        if _DIGIT.search(read):
            self._note_week_number(read, lines.start)
            written = find_dates(read, self._layout.language) or self._in_month(read)
            if written:
                return self._dated(lines, text, written)
        elif WEEK_WORD.fullmatch(lower(read)):  # The number is on the next line.
            both = self._layout.page.text_of(range(lines.start, lines.stop + 1))
            self._note_week_number(both.replace("\n", " "), lines.start)
        if len(text) <= MAX_START_CHARS:
            self._note_month(lower(text))
        if len(lines) > 1:
            return None
        return self._weekday(lines, text)

    def _parted(self, text: str) -> str:
        """Parts "MondayFish soup", which only a style sheet sets on two lines."""
        match = _RUN_TOGETHER.match(f"\n{text}")
        if match and match[1].lower() in self._weekdays:
            return f"{match[1]} {text[len(match[1]) :]}"
        return text

    def _note_month(self, text: str) -> None:
        match = _MONTH_HEADING.fullmatch(text)
        if match and match[1] in self._months:
            year = int(match[2]) if match[2] else None
            self._month = (self._months[match[1]], year)
            if year:
                self._dates.previous = date(year, self._months[match[1]], 15)

    def _in_grid(self, number: int, months_on: int) -> Day | None:
        """Reads the bare number in a cell of a month's calendar."""
        if not self._month or not self._month[1]:
            return None
        year, month = divmod(self._month[1] * 12 + self._month[0] - 1 + months_on, 12)
        with suppress(ValueError):
            first = date(year, month + 1, int(self._layout.text(number)))
            return Day(range(number, number + 1), first=first, is_sure=True)
        return None

    def _in_month(self, text: str) -> list[WrittenDate]:
        """Reads "Fri 9" under a heading that names the month. The weekday must bear it out."""
        match = _DAY_NUMBER.fullmatch(ORDINAL.sub("", lower(text)))
        if not match or not self._month or bool(match[1]) == bool(match[3]):
            return []
        weekdays = self._weekdays.get(match[1] or match[3])
        if not weekdays:
            return []
        month, year = self._month
        return [WrittenDate(0, len(text), ((month, int(match[2])),), year, weekdays)]

    def _dated(self, lines: range, text: str, written: list[WrittenDate]) -> Day:
        head = written[0]
        day = Day(lines, text[: head.start].strip(), text[head.end :].strip())
        if DEADLINES.end(day.before) or _SECTION_NUMBER.match(text):
            return day
        if head.last:
            day.first, day.last = self._dates.resolve_range(head, head.last)
        else:
            day.first = self._dates.resolve(head)
        day.is_sure = bool(head.weekdays or head.year or (head.last and head.last.year))
        if not day.first:
            return day
        self._dates.note(day.first, day.is_sure)
        if head.weekdays and not day.last:
            day.weekday = day.first.weekday()
        end = head.end
        for further in written[1:]:
            if len(text[end : further.start].strip(" ,&+")) > len("and"):
                break
            end = further.end
            day.after = text[end:].strip()
            other = self._dates.resolve(further)
            if other and other > day.first:
                day.others.append(other)
        if not NOT_EVENTS.occur_in(text):
            self._note_week(day, day.first)
        return day

    def _weekday(self, lines: range, text: str) -> Day | None:
        """Reads a line that begins with a weekday, or has one after "every" or "lunch"."""
        for word in WORD.finditer(lower(text[:MAX_START_CHARS])):
            options = self._weekdays.get(word[0])
            if not options:
                continue
            before, after = text[: word.start()].strip(), text[word.end() :].strip()
            is_full = len(word[0]) >= MIN_FULL_WEEKDAY_CHARS
            is_weekly = is_full and EVERY.end(before)
            if WORD.search(before):
                is_heading = is_full and not WORD.search(after) and bool(LUNCH.search(fold(before)))
            else:
                is_heading = is_full or self._layout.style(lines.start) in self._short_names
            if not (is_heading or is_weekly):
                continue
            if is_weekly:
                before = before.rpartition(" ")[0]
            day = Day(lines, before, after, is_bare=True, is_weekly=is_weekly)
            following = self._weeks.next_weekday
            day.weekday = following if following in options else min(options)
            if not is_weekly:
                week = self._weeks.week_of(word[0], day.weekday)
                self._bare.append((day, week, self._read_second_weekday(day)))
            return day
        return None

    def _read_second_weekday(self, day: Day) -> int:
        """Reads the rest of "Monday to Tuesday", and returns how many more days that is."""
        match = _SECOND_WEEKDAY.match(lower(day.after))
        options = match and self._weekdays.get(match[2])
        if not match or not options or (len(match[2]) <= 3 and not match[1].strip()):
            return 0
        day.after = day.after[match.end() :].strip()
        if day.weekday is None or day.weekday in options:
            return 0  # It is the same day in another language.
        length = min(options) - day.weekday
        if length == 1 or (length == 2 and match[1].strip() in ("-", "–")):
            return length
        day.weekday = None
        return 0

    def _date_bare_days(self) -> None:
        named = self._weeks.named
        only = None
        if len({week.monday for week in named}) == 1:  # It may be named below its days.
            only = named[0]
        for day, own, length in self._bare:
            week = own or only
            if week and not week.is_stale and day.weekday is not None:
                day.first = week.day(day.weekday)
                day.is_by_week_number = week.is_only_numbered
                if length:
                    day.last = week.day(day.weekday + length)
            if length or (week and week.is_stale):
                day.weekday = None

    def _note_week(self, day: Day, first: date) -> None:
        """Notes the week that a range, or a Monday in a list's title, stands for."""
        line = day.lines.start
        if day.last:
            self._weeks.note_range(first, day.last, day.is_sure, line)
        elif first.weekday() == 0:
            is_title = LUNCH.search(fold(day.before)) and day.weekday is None
            if is_title or WEEK_WORD.search(lower(day.before)):
                self._weeks.begin(first, line)

    def _note_week_number(self, text: str, line: int) -> None:
        monday = self._weeks.note_number(lower(text), line)
        if monday:
            self._dates.previous = monday
