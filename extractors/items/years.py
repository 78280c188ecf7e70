"""Works out the year of a date that gives none, and whether its day or its month comes first."""

import re
from contextlib import suppress
from datetime import date
from functools import cached_property

from extractors.items.layout import Layout
from extractors.items.written_dates import WrittenDate

MAX_DAYS_BACK = 185
"""A date with neither year nor weekday lies in the twelve months that begin this long ago."""
MAX_DAYS_AHEAD = 330
"""A weekday that fits only a later date is that of some past year."""
MAX_DAYS_FROM_LAST = 75
"""A date this near to the one before it goes on with the same list."""
MONTH_FIRST_COUNTRIES = ("US", "PH", "PR")
_TWELVE_HOURS = re.compile(r"\d ?[ap]\.?m\b")


class DateResolver:
    """Resolves a page's dates in order, since each is likely to lie near the one before."""

    def __init__(self, layout: Layout, today: date) -> None:
        self._layout = layout
        self._today = today
        self.previous: date | None = None
        self._sure: dict[tuple[int, int], date] = {}
        """These dates came with a year or a weekday. The page may name them again without."""

    def note(self, day: date, is_sure: bool) -> None:
        self.previous = day
        if is_sure:
            self._sure[day.month, day.day] = day

    def resolve(self, written: WrittenDate) -> date | None:
        found = []
        for month, day in written.readings:
            resolved = self._in_year(written, month, day)
            if resolved:
                found.append(resolved)
        if len(found) < 2:
            return next(iter(found), None)
        if self._is_month_first is None:
            return None
        return found[self._is_month_first]

    def resolve_range(
        self, head: WrittenDate, tail: WrittenDate
    ) -> tuple[date | None, date | None]:
        last = self.resolve(tail)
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

    def _in_year(self, written: WrittenDate, month: int, day: int) -> date | None:
        years = {self._today.year - 1, self._today.year, self._today.year + 1}
        if self.previous:
            years |= {self.previous.year - 1, self.previous.year, self.previous.year + 1}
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
            if self.previous and abs((option - self.previous).days) <= MAX_DAYS_FROM_LAST:
                return option
        earliest, latest = -MAX_DAYS_BACK, 365 - MAX_DAYS_BACK
        if has_weekday:
            earliest, latest = -365, MAX_DAYS_AHEAD
        for option in options:
            if earliest <= (option - self._today).days <= latest:
                return option
        return None

    @cached_property
    def _is_month_first(self) -> bool | None:
        """Judges by the country, the language, the currency and the clock. None is doubt."""
        layout = self._layout
        if layout.country:
            return layout.country in MONTH_FIRST_COUNTRIES
        if layout.language not in ("en", None) or "£" in layout.page.text:
            return False
        if "$" in layout.page.text or _TWELVE_HOURS.search(layout.page.lower_text):
            return True
        return None
