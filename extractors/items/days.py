"""Finds the lines that name a day, and works out which day each means."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cache, lru_cache

from extractors.items import vocabulary
from extractors.items.layout import Layout
from extractors.items.vocabulary import (
    DEADLINES,
    EVERY,
    LUNCH,
    MIN_FULL_WEEKDAY_CHARS,
    NOT_EVENTS,
    TEXTS_REMEMBERED,
    WORD,
)
from extractors.items.written_dates import WrittenDate, find_dates, lower
from gazetteer.folding import fold
from gazetteer.locales import languages

MAX_DATED_CHARS = 220
"""A longer line is prose, and only its start is read."""
MAX_START_CHARS = 40
MAX_PIECE_CHARS = 16
MAX_DATED_LINES = 2_000
MAX_DAYS_BACK = 185
"""A date with neither year nor weekday lies in the twelve months that begin this long ago."""
MAX_DAYS_AHEAD = 330
"""A weekday that fits only a later date is that of some past year."""
MAX_DAYS_FROM_LAST = 75
"""A date this near to the one before it goes on with the same list."""
MIN_SHORT_NAMES = 4
MONTH_FIRST_COUNTRIES = ("US", "PH", "PR")

_NUMERIC = re.compile(
    r"\d(?:(?<=[a-zåö.] \d)\d?[./]\d|\. ?\d\d?\.|[./]\d{0,2} ?[-–] ?\d\d?[./]| ?/ ?\d|-\d\d?-|[A-Z][a-zä]{2}\b|(?<=[VvWwOoKka]\d)\d?\b)"
)
_SHORT_FIRST_WORD = re.compile(r"\n([^\W\d_]{2,4})(?![^\W\d_])")
_DIGIT = re.compile(r"\d")
_ORDINAL = re.compile(rf"(?<=\d){languages.any_as_written('text.ordinal_suffixes')}\b")
_WEEK_WORD = languages.any_as_written("items.week")
_WEEK = re.compile(
    rf"\b{_WEEK_WORD}[.:]? ?(?P<number>\d\d?)\b(?![.:]\d)(?:[,/ ]+(?P<year>20\d\d))?"
    rf"|\b(?P<ordinal>\d\d?)\. ?{_WEEK_WORD}\b"
)
_WEEK_OF = re.compile(rf"\b{_WEEK_WORD}\b")
_DAY_NUMBER = re.compile(r"(?:([^\W\d_]+)\W*)?(\d\d?)\W*(?:([^\W\d_]+)\W*)?")
_MONTH_HEADING = re.compile(r"\W*(?:[^\W\d_]+ )??([^\W\d_]+)\.?(?:\W+(20\d\d))?\W*")
_SECTION_NUMBER = re.compile(r"\d\d?\.\d\d?\.\d\b")
_UNTIL = languages.any_as_written("hours.until")
_SECOND_WEEKDAY = re.compile(rf"(\W*(?:{_UNTIL} )?)([^\W\d_]+)")
_TWELVE_HOURS = re.compile(r"\d ?[ap]\.?m\b")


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

    @property
    def is_known(self) -> bool:
        return self.first is not None or self.weekday is not None


def find_days(layout: Layout, today: date) -> list[Day]:
    """Returns the page's days in order. One that cannot be worked out is not `is_known`."""
    return _Reader(layout, today).read()


@lru_cache(TEXTS_REMEMBERED)
def _date_parts(text: str, language: str | None) -> frozenset[str]:
    """Returns which parts of a date the text has, or nothing if it has anything else."""
    kinds = set()
    for token in re.findall(r"[^\W\d_]+|\d+(?:[./:]\d+)*", _ORDINAL.sub("", text)):
        if token in vocabulary.months(language):
            kinds.add("month")
        elif token in vocabulary.weekdays():
            kinds.add("weekday")
        elif re.fullmatch(r"\d\d?", token):
            kinds.add("day")
        elif re.fullmatch(r"20\d\d", token):
            kinds.add("year")
        elif re.fullmatch(r"\d\d?[./](?:0?[1-9]|1[012])(?:[./]\d+)?|\d\d?/[\d/]+", token):
            kinds |= {"day", "month"}
        else:
            return frozenset()
    return frozenset(kinds)


def _grid_numbers(layout: Layout) -> dict[int, int]:
    """Returns the lines that count the days in a table, each with -1, 0 or 1 for its month."""
    runs: list[list[tuple[int, int]]] = [[]]
    for line in layout.lines:
        if len(line.text) > 2 or not (line.text.isascii() and line.text.isdigit()):
            continue
        day, last = int(line.text), runs[-1][-1][1] if runs[-1] else 0
        if day != last + 1 and not (day == 1 and last >= 28):
            runs.append([])
        runs[-1].append((line.index, day))
    months = {}
    for run in runs:
        if len(run) < 7 or not _has_weekday_row(layout, run[0][0]):
            continue
        offset = -1 if run[0][1] > 20 and len(run) > 28 else 0
        for place, (number, day) in enumerate(run):
            offset += day == 1 and place > 0
            months[number] = offset
    return months


def _has_weekday_row(layout: Layout, start: int) -> bool:
    above = lower(layout.page.text_of(range(max(0, start - 8), start)))
    return sum(word in vocabulary.weekdays() for word in WORD.findall(above)) >= 5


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
        self._today = today
        self._months = vocabulary.months(layout.language)
        self._weekdays = vocabulary.weekdays()
        self._sure: dict[tuple[int, int], date] = {}
        """These dates came with a year or a weekday. The page may name them again without."""
        self._short_names: set[str] = set()
        """These are the styles in which several lines begin with a weekday's short name."""
        self._previous: date | None = None
        self._month: tuple[int, int | None] | None = None
        self._all_mondays: set[date] = set()
        self._mondays: list[date] = []
        """The first is the week being read. Others wait, as the tabs above several weeks do."""
        self._week_days: dict[str, int] = {}
        """These are the weekdays that have been read in that week, by their names."""

    def read(self) -> list[Day]:
        days = []
        taken = 0
        grid = _grid_numbers(self._layout)
        candidates = sorted({*self._candidates(), *grid})
        self._note_short_names(candidates)
        for number in candidates:
            if number < taken:
                continue
            lines = self._pieces(number, taken)
            day = self._in_grid(number, grid[number]) if number in grid else self._read(lines)
            if not day and len(lines) > 1:
                day = self._read(range(number, number + 1))
            if day:
                days.append(day)
                taken = day.lines.stop
        if len(self._all_mondays) == 1:  # The week may be named below its days.
            [monday] = self._all_mondays
            for day in days:
                if day.is_bare and not day.is_weekly and not day.first and day.weekday is not None:
                    day.first = monday + timedelta(days=day.weekday)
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

    def _pieces(self, number: int, taken: int) -> range:
        """Returns the lines of one date, which a calendar's leaf may print as "Fri", "3", "May"."""
        kinds = self._piece_kinds(number)
        start, stop = number, number + 1
        if not kinds:
            return range(start, stop)
        if start > taken and self._piece_kinds(start - 1) == {"day"} and "day" not in kinds:
            is_own = self._layout.closeness(start - 1, start) >= self._layout.closeness(start, stop)
            if is_own or self._piece_kinds(stop) != {"day"}:
                kinds |= {"day"}
                start -= 1
        while (more := self._piece_kinds(stop)) and more.isdisjoint(kinds):
            is_apart = self._layout.closeness(stop - 1, stop) < self._layout.closeness(
                stop, stop + 1
            )
            if is_apart and self._piece_kinds(stop + 1) & kinds:
                break
            kinds |= more
            stop += 1
        return range(start, stop)

    def _piece_kinds(self, number: int) -> frozenset[str]:
        lines = self._layout.lines
        if number >= len(lines) or len(lines[number].text) > MAX_PIECE_CHARS:
            return frozenset()
        return _date_parts(lower(lines[number].text), self._layout.language)

    def _read(self, lines: range) -> Day | None:
        text = self._layout.page.text_of(lines).replace("\n", " ")
        read = text
        if len(text) > MAX_DATED_CHARS:
            read = text[:MAX_START_CHARS].rpartition(" ")[0]
        if _DIGIT.search(read):
            self._note_week_number(lower(read))
            written = find_dates(read, self._layout.language) or self._in_month(read)
            if written:
                return self._dated(lines, text, written)
        elif _WEEK_OF.fullmatch(lower(read)):  # The number is on the next line.
            both = self._layout.page.text_of(range(lines.start, lines.stop + 1))
            self._note_week_number(lower(both).replace("\n", " "))
        if len(text) <= MAX_START_CHARS:
            self._note_month(lower(text))
        if len(lines) > 1:
            return None
        return self._weekday(lines, text)

    def _note_month(self, text: str) -> None:
        match = _MONTH_HEADING.fullmatch(text)
        if match and match[1] in self._months:
            year = int(match[2]) if match[2] else None
            self._month = (self._months[match[1]], year)
            if year:
                self._previous = date(year, self._months[match[1]], 15)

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
        match = _DAY_NUMBER.fullmatch(_ORDINAL.sub("", lower(text)))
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
            day.first, day.last = self._range(head, head.last)
        else:
            day.first = self._resolve(head)
        if not day.first:
            return day
        self._previous = day.first
        day.is_sure = bool(head.weekdays or head.year or (head.last and head.last.year))
        if day.is_sure:
            self._sure[day.first.month, day.first.day] = day.first
        end = head.end
        for further in written[1:]:
            if len(text[end : further.start].strip(" ,&+")) > len("and"):
                break
            end = further.end
            day.after = text[end:].strip()
            other = self._resolve(further)
            if other and other > day.first:
                day.others.append(other)
        if not NOT_EVENTS.occur_in(text):
            self._note_dates(day, bool(head.weekdays))
        return day

    def _range(self, head: WrittenDate, tail: WrittenDate) -> tuple[date | None, date | None]:
        last = self._resolve(tail)
        if not last:
            return None, None
        starts = []
        for month, day in head.readings:
            for year in (head.year or last.year, head.year or last.year - 1):
                with suppress(ValueError):
                    starts.append(date(year, month, day))
        first = max((start for start in starts if start <= last), default=None)
        if not first or (head.weekdays and first.weekday() not in head.weekdays):
            return None, None
        return first, last

    def _resolve(self, written: WrittenDate) -> date | None:
        found = []
        for month, day in written.readings:
            resolved = self._in_year(written, month, day)
            if resolved:
                found.append(resolved)
        if len(found) < 2:
            return next(iter(found), None)
        country = self._layout.country
        if country:
            return found[country in MONTH_FIRST_COUNTRIES]
        if self._layout.language not in ("en", None):
            return found[0]
        if "$" in self._layout.page.text or _TWELVE_HOURS.search(self._layout.page.lower_text):
            return found[1] if "£" not in self._layout.page.text else found[0]
        return None

    def _in_year(self, written: WrittenDate, month: int, day: int) -> date | None:
        years = {self._today.year - 1, self._today.year, self._today.year + 1}
        if self._previous:
            years |= {self._previous.year - 1, self._previous.year, self._previous.year + 1}
        options = []
        for year in [written.year] if written.year else sorted(years):
            with suppress(ValueError):
                options.append(date(year, month, day))
        if written.weekdays and not (written.year and len(written.readings) == 1):
            options = [option for option in options if option.weekday() in written.weekdays]
        if written.year:
            return next(iter(options), None)
        if self._sure.get((month, day)) in options:
            return self._sure[month, day]
        return self._likeliest(options, bool(written.weekdays))

    def _likeliest(self, options: list[date], has_weekday: bool) -> date | None:
        for option in options:
            if self._previous and abs((option - self._previous).days) <= MAX_DAYS_FROM_LAST:
                return option
        earliest, latest = -MAX_DAYS_BACK, 365 - MAX_DAYS_BACK
        if has_weekday:
            earliest, latest = -365, MAX_DAYS_AHEAD
        for option in options:
            if earliest <= (option - self._today).days <= latest:
                return option
        return None

    def _note_week_number(self, text: str) -> None:
        match = _WEEK.search(text)
        if not match or len(text) > MAX_DATED_CHARS // 2:
            return
        years = [self._today.year - 1, self._today.year, self._today.year + 1]
        mondays = []
        for year in [int(match["year"])] if match["year"] else years:
            with suppress(ValueError):
                mondays.append(
                    date.fromisocalendar(year, int(match["number"] or match["ordinal"]), 1)
                )
        if mondays:
            self._begin_week(min(mondays, key=lambda monday: abs(monday - self._today)))

    def _note_dates(self, day: Day, has_weekday: bool) -> None:
        """Notes the week that a range, or a date in a lunch list's title, stands for."""
        if not day.first:
            return
        monday = day.first - timedelta(days=day.first.weekday())
        if day.last:
            if 2 <= (day.last - day.first).days <= 7:
                middle = day.first + (day.last - day.first) / 2
                self._begin_week(middle - timedelta(days=middle.weekday()), overrules=True)
        elif day.first == monday and _WEEK_OF.search(lower(day.before)):
            self._begin_week(monday)
        elif has_weekday:
            day.weekday = day.first.weekday()
        elif day.first == monday and LUNCH.search(fold(day.before)):
            self._begin_week(monday)

    def _begin_week(self, monday: date, overrules: bool = False) -> None:
        if self._week_days:
            self._mondays, self._week_days = [], {}
        if overrules and self._mondays and abs((monday - self._mondays[-1]).days) > 300:
            self._mondays = []  # The week's number came without the year.
        if monday not in self._mondays:
            self._mondays.append(monday)
        self._all_mondays.add(monday)
        self._previous = monday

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
                is_heading = is_full and not WORD.search(after) and LUNCH.search(fold(before))
            else:
                is_heading = is_full or self._layout.style(lines.start) in self._short_names
            if not (is_heading or is_weekly):
                continue
            if is_weekly:
                before = before.rpartition(" ")[0]
            day = Day(lines, before, after, is_bare=True, is_weekly=is_weekly)
            following = max(self._week_days.values(), default=-1) + 1
            day.weekday = following if following in options else min(options)
            if not is_weekly:
                self._place_in_week(day, word[0])
            self._read_second_weekday(day)
            return day
        return None

    def _read_second_weekday(self, day: Day) -> None:
        """Reads the rest of "Monday to Friday", or the same day in another language."""
        match = _SECOND_WEEKDAY.match(lower(day.after))
        options = match and self._weekdays.get(match[2])
        if not match or not options or (len(match[2]) <= 3 and not match[1].strip()):
            return
        day.after = day.after[match.end() :].strip()
        if day.weekday is None or day.weekday in options:
            return
        length = min(options) - day.weekday
        is_whole = length == 1 or (length == 2 and match[1].strip() in ("-", "–"))
        if day.first and is_whole:
            day.last = day.first + timedelta(days=length)
        else:
            day.first = None
        day.weekday = None

    def _place_in_week(self, day: Day, name: str) -> None:
        assert day.weekday is not None
        is_again = name in self._week_days and day.weekday < max(self._week_days.values())
        if is_again and len(self._mondays) > 1:
            self._mondays.pop(0)
            self._week_days = {}
        self._week_days[name] = day.weekday
        if self._mondays:
            day.first = self._mondays[0] + timedelta(days=day.weekday)
