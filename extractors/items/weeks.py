"""Follows the headings that name a week, so that a bare weekday gets its date."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from extractors.items.layout import Layout
from gazetteer.locales import languages

MAX_HEADING_CHARS = 110
FRIDAY = 4

_WEEK_WORD = languages.any_as_written("items.week")
_WEEK = re.compile(
    rf"\b{_WEEK_WORD}[.:]? ?(?P<number>\d\d?)\b(?![.:]\d)(?:[,/ ]+(?P<year>20\d\d))?"
    rf"|\b(?P<ordinal>\d\d?)\. ?{_WEEK_WORD}\b"
)
WEEK_WORD = re.compile(rf"\b{_WEEK_WORD}\b")


@dataclass(slots=True)
class Week:
    monday: date
    is_link: bool
    yearless_days: range | None = None
    """These weekdays are those of a range without a year, if it is meant for this year."""
    is_stale: bool = False
    """The list has other weekdays than those, so it is of some past year."""
    is_only_numbered: bool = False
    """The page gives the week's number, and no year."""

    def day(self, weekday: int) -> date:
        return self.monday + timedelta(days=weekday)


class Weeks:
    def __init__(self, layout: Layout, today: date) -> None:
        self._layout = layout
        self._today = today
        self.named: list[Week] = []
        self._waiting: list[Week] = []
        """The first is being read. Several wait where tabs name the weeks above them all."""
        self._weekdays: dict[str, int] = {}
        """These have been read in that week, by their names."""

    @property
    def next_weekday(self) -> int:
        return max(self._weekdays.values(), default=-1) + 1

    def note_number(self, text: str, line: int) -> date | None:
        """Notes a heading such as "week 11", in lower case, and returns its Monday."""
        match = _WEEK.search(text)
        if not match or len(text) > MAX_HEADING_CHARS:
            return None
        number = int(match["number"] or match["ordinal"])
        years = [self._today.year - 1, self._today.year, self._today.year + 1]
        if match["year"]:
            years = [int(match["year"])]
        mondays = []
        for year in years:
            with suppress(ValueError):
                mondays.append(date.fromisocalendar(year, number, 1))
        monday = min(mondays, key=lambda monday: abs(monday - self._today), default=None)
        if monday:
            self.begin(monday, line).is_only_numbered = not match["year"]
        return monday

    def note_range(self, first: date, last: date, is_sure: bool, line: int) -> None:
        if not 2 <= (last - first).days <= 7:
            return
        middle = first + (last - first) / 2
        week = self.begin(middle - timedelta(days=middle.weekday()), line)
        if not is_sure:
            week.yearless_days = range((first - week.monday).days, (last - week.monday).days + 1)

    def begin(self, monday: date, line: int) -> Week:
        """Begins a week. Links to other weeks do not displace one that a heading has named."""
        week = Week(monday, self._layout.is_link(line))
        self.named.append(week)
        if self._weekdays or not week.is_link or not self._waiting:
            self._waiting, self._weekdays = [week], {}
        elif self._waiting[-1].is_link and self._waiting[-1].monday != monday:
            self._waiting.append(week)
        return week

    def week_of(self, name: str, weekday: int) -> Week | None:
        """Returns the week of the next bare weekday on the page."""
        if len(self._waiting) > 1:
            self._choose(name, weekday)
        self._weekdays[name] = weekday
        if not self._waiting:
            return None
        week = self._waiting[0]
        if week.yearless_days and weekday <= FRIDAY and weekday not in week.yearless_days:
            week.is_stale |= weekday < week.yearless_days.start or week.yearless_days.start < 0
        return week

    def _choose(self, name: str, weekday: int) -> None:
        if name in self._weekdays and weekday < self.next_weekday - 1:
            self._waiting.pop(0)
            self._weekdays = {}
        elif not self._weekdays and self._layout.page.lower_text.count(name) == 1:
            # The links lead to other pages, and this one shows a single week.
            current = [week for week in self._waiting if week.day(6) >= self._today]
            self._waiting = current[:1] or self._waiting[-1:]


def a_year_earlier(day: date) -> date | None:
    """Returns the same weekday of the week that had this number the year before, if one had."""
    year, number, weekday = day.isocalendar()
    with suppress(ValueError):
        return date.fromisocalendar(year - 1, number, weekday)
    return None
