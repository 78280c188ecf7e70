"""A time that was asked for, by the clock where the place is. Its datetimes have no time zone."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from enum import StrEnum, auto

from search.query.days import YearlyDay

MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)
DAWN = time(5)
"""The hours before this belong to the night of the day before."""
SATURDAY = 5
# The API writes times in these words, whatever the user's language.
_DAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday".split()
_COMING_DAYS = ("today", "tomorrow")
_CLOCK = r"\d\d?[:.]\d\d(?::\d\d)?"
_WRITTEN = re.compile(
    rf"(?:(?P<name>{'|'.join([*_DAY_NAMES, *_COMING_DAYS])}|weekend)|(?P<date>2\d\d\d-\d\d-\d\d))?"
    r"[t ]?(?P<part>morning|afternoon|evening|night)? ?"
    rf"(?:(?P<bound>after|before|until)? ?(?P<clock>{_CLOCK})(?:-(?P<end>{_CLOCK}))?)?",
    re.ASCII,
)


class Part(StrEnum):
    MORNING = auto()
    AFTERNOON = auto()
    EVENING = auto()
    NIGHT = auto()


class Bound(StrEnum):
    AFTER = auto()
    BEFORE = auto()
    UNTIL = auto()


# The hours that a part of the day means, counted from the day's start.
_HOURS_MEANT = {
    None: (0, 24),
    Part.MORNING: (5, 12),
    Part.AFTERNOON: (12, 18),
    Part.EVENING: (17, 29),
    Part.NIGHT: (21, 29),
}
# A place must be open within these. One that closes at six is not "open tonight".
_HOURS_OPEN = {
    None: (5, 24),
    Part.MORNING: (6, 11),
    Part.AFTERNOON: (14, 18),
    Part.EVENING: (20, 29),
    Part.NIGHT: (23, 29),
}


@dataclass(frozen=True, slots=True)
class When:
    """With nothing set, it is now."""

    day: date | int | YearlyDay | None = None
    """A number is the next such day of the week, where Monday is 0."""
    days_ahead: int | None = None
    """Beside a day of the week, it is the fewest days until then: 1 for "next Monday"."""
    clock: time | None = None
    always: bool = False
    is_weekend: bool = False
    part: Part | None = None
    bound: Bound | None = None
    """It tells how `clock` is meant, if not as "at"."""
    end: time | None = None
    """Any time from `clock` to this is meant."""
    minutes_ahead: int = 0

    @property
    def names_a_day(self) -> bool:
        return self.day is not None or self.days_ahead is not None or self.is_weekend

    @property
    def is_only_a_day(self) -> bool:
        return self.names_a_day and not (self.clock or self.part or self.always)

    def dates(self, now: datetime) -> list[date]:
        """Returns the days that are meant. A night counts for the day on which it began."""
        today = now.date()
        if self.is_weekend:
            ahead = today + (self.days_ahead or 0) * DAY
            sunday = ahead + (6 - ahead.weekday()) * DAY
            return [day for day in (sunday - DAY, sunday) if day >= today]
        if isinstance(self.day, YearlyDay):
            return [self.day.next_from(today)]
        if isinstance(self.day, date):
            return [self.day]
        if self.always or self._is_relative or (self.days_ahead and self.day is None):
            return [(now + self.minutes_ahead * MINUTE).date() + (self.days_ahead or 0) * DAY]
        if self.day is not None:
            first = today + (self.days_ahead or 0) * DAY
            first += (self.day - first.weekday()) % 7 * DAY
            choices = [first, first + 7 * DAY]
        elif self.days_ahead == 0:
            choices = [today - DAY, today]
        else:
            choices = [today - DAY, today, today + DAY]
        for day in choices:
            if self._on(day, _HOURS_MEANT)[1] > now:
                return [day]
        return choices[-1:]

    def window(self, now: datetime) -> tuple[datetime, datetime]:
        """Returns from and until when is meant, for things that happen at a time."""
        if self.always or self._is_relative:
            return self.spans(now)[0]
        days = self.dates(now)
        meant = self
        if self.bound is Bound.UNTIL:
            meant = replace(self, bound=Bound.BEFORE)
        return meant._on(days[0], _HOURS_MEANT)[0], meant._on(days[-1], _HOURS_MEANT)[1]

    def spans(self, now: datetime) -> list[tuple[datetime, datetime]]:
        """Returns the times within which a place should be open, one for each day."""
        if self.always and not self.names_a_day:
            return [(now, now + 7 * DAY)]
        if self._is_relative:
            start = now + self.minutes_ahead * MINUTE
            return [(start, start + MINUTE)]
        spans = []
        for day in self.dates(now):
            start, end = self._on(day, _HOURS_MEANT if self.always else _HOURS_OPEN)
            if start < now < end:
                start = now
            spans.append((start, end))
        return spans

    def dated(self, now: datetime) -> "When":
        """Returns the same time in a form that `str` can write: a holiday becomes its date."""
        if self.minutes_ahead:
            moment = now + self.minutes_ahead * MINUTE
            return When(moment.date(), clock=moment.time())
        is_next = self.days_ahead and (self.day is not None or self.is_weekend)
        if isinstance(self.day, YearlyDay) or is_next or (self.days_ahead or 0) > 1:
            return replace(self, day=self.dates(now)[0], days_ahead=None, is_weekend=False)
        return self

    def __str__(self) -> str:
        """Writes a `dated` time for the API: "now", "sunday evening", "2027-01-03 after 22:00"."""
        if self.always:
            return "always"
        day: object = self.day
        if self.is_weekend:
            day = "weekend"
        elif isinstance(self.day, int):
            day = _DAY_NAMES[self.day]
        elif self.days_ahead in (0, 1):
            day = _COMING_DAYS[self.days_ahead]
        clocks = "-".join(f"{clock:%H:%M}" for clock in (self.clock, self.end) if clock)
        return " ".join(map(str, filter(None, [day, self.part, self.bound, clocks]))) or "now"

    @property
    def _is_relative(self) -> bool:
        return self == When(minutes_ahead=self.minutes_ahead)

    def _on(
        self, day: date, hours: dict[Part | None, tuple[int, int]]
    ) -> tuple[datetime, datetime]:
        midnight = datetime.combine(day, time())
        if self.clock is None:
            first, last = hours[self.part]
            return midnight + timedelta(hours=first), midnight + timedelta(hours=last)
        moment, dawn = datetime.combine(day, self.clock), datetime.combine(day, DAWN)
        if self.clock < DAWN and (self.bound or self.part in (Part.EVENING, Part.NIGHT)):
            moment += DAY
        if self.end:
            length = (datetime.combine(day, self.end) - moment) % DAY
            return moment, moment + (length or DAY)
        if self.bound is Bound.AFTER:
            return moment, dawn + DAY
        if self.bound is Bound.BEFORE:
            return min(dawn, moment - MINUTE), moment
        if self.bound is Bound.UNTIL:
            return moment - MINUTE, moment
        return moment, moment + MINUTE


NOW = When()


def written_time(text: str) -> When | None:
    """Reads what `str` writes, in lower case. It also takes ISO 8601's "T" and seconds."""
    if text in ("now", "always"):
        return When(always=text == "always")
    found = _WRITTEN.fullmatch(text)
    if not found or not any(found.groups()):
        return None
    try:
        when = When(clock=_written_clock(found["clock"]), end=_written_clock(found["end"]))
        if found["date"]:
            when = replace(when, day=date.fromisoformat(found["date"]))
    except ValueError:
        return None
    if found["part"]:
        when = replace(when, part=Part(found["part"]))
    if found["bound"]:
        when = replace(when, bound=Bound(found["bound"]))
    name = found["name"]
    if name in _COMING_DAYS:
        return replace(when, days_ahead=_COMING_DAYS.index(name))
    if name in _DAY_NAMES:
        return replace(when, day=_DAY_NAMES.index(name))
    return replace(when, is_weekend=name == "weekend")


def _written_clock(text: str | None) -> time | None:
    if not text:
        return None
    hour, minute, *_seconds = re.split("[:.]", text)
    return time(int(hour), int(minute))
