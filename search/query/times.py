"""When a place should be open: "now", "late", "on Sunday", "at 22"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import chain

from gazetteer.locales import languages as language_files
from search.query.lexicon import Role, grammar_phrases
from search.query.phrases import Phrase

LATE, EARLY = time(22), time(7)
_SATURDAY = 5
_BEFORE_NOON = language_files.words("query.before_noon")
_AFTER_NOON = language_files.words("query.after_noon")
_HALVES_OF_DAY = _BEFORE_NOON | _AFTER_NOON
_SUFFIXES = "|".join(sorted(_HALVES_OF_DAY | language_files.words("query.clock_suffixes")))
_SEPARATORS = language_files.any_of("query.clock_separators")
_CLOCK = re.compile(rf"(\d\d?)(?:(?: |{_SEPARATORS})?([0-5]\d))? ?({_SUFFIXES})?(?: |$)")
# The API writes times in these words, whatever the user's language.
_DAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday".split()
_COMING_DAYS = ("today", "tomorrow")
_WRITTEN = re.compile(
    r"(?:([a-z]+)|(2\d{3}-\d\d-\d\d))?[t ]?(?:(\d\d?)[:.](\d\d)(?::\d\d)?)?", re.ASCII
)


@dataclass(frozen=True, slots=True)
class When:
    """By the clock where the place is. With nothing set, it is now."""

    day: date | int | None = None
    """A date, or the next such day of the week, where Monday is 0."""
    days_ahead: int | None = None
    clock: time | None = None
    """Without it, any time of the day will do."""
    always: bool = False

    def span(self, now: datetime) -> tuple[datetime, datetime]:
        """From and until when, given the local time."""
        if self.always:
            return now, now + timedelta(days=7)
        if self == NOW:
            return now, now + timedelta(minutes=1)
        day = now.date() + timedelta(days=self.days_ahead or 0)
        if isinstance(self.day, int):
            day += timedelta(days=(self.day - day.weekday()) % 7)
        elif self.day:
            day = self.day
        # What closes at two at night is not therefore open on the next day.
        start = datetime.combine(day, self.clock or time(5), now.tzinfo)
        return start, start + (timedelta(minutes=1) if self.clock else timedelta(hours=19))

    def __str__(self) -> str:
        """As the API gives it: "now", "always", "sunday", "22:00", "2027-01-03 22:00"."""
        day = _DAY_NAMES[self.day] if isinstance(self.day, int) else self.day
        ahead = None if self.days_ahead is None else _COMING_DAYS[self.days_ahead]
        parts = [day or ahead, self.clock and f"{self.clock:%H:%M}", self.always and "always"]
        return " ".join(str(part) for part in parts if part) or "now"


NOW = When()


def written_time(text: str) -> When | None:
    """The inverse of `str`, in lower case. It also takes ISO 8601's "T" and seconds."""
    if text in ("now", "always"):
        return When(always=text == "always")
    if not (found := _WRITTEN.fullmatch(text)) or not any(found.groups()):
        return None
    name, day, hour, minute = found.groups()
    try:
        clock = time(int(hour), int(minute)) if hour else None
        if name in _COMING_DAYS:
            return When(days_ahead=_COMING_DAYS.index(name), clock=clock)
        return When(
            date.fromisoformat(day) if day else _DAY_NAMES.index(name) if name else None,
            clock=clock,
        )
    except ValueError:
        return None


def time_asked(
    typed: Sequence[str], phrases: Sequence[Phrase], languages: tuple[str, ...]
) -> tuple[When | None, set[int]]:
    """With the positions of the words that say it."""
    timely = [phrase for phrase in phrases if phrase.role is Role.TIME]
    if not timely:
        return None, set()
    said = {phrase.meanings[0].meaning for phrase in timely}
    positions = {at for phrase in timely for at in phrase.positions}
    clock, spent = _clock(typed, positions, languages)
    days = [int(name) for name in sorted(said) if name.isdigit()]
    when = When(
        day=days[0] if days else _SATURDAY if "weekend" in said else None,
        days_ahead=1 if "tomorrow" in said else 0 if "today" in said else None,
        clock=clock or (LATE if "late" in said else EARLY if "early" in said else None),
    )
    return When(always=True) if "always" in said else when, positions.union(spent)


def _clock(
    typed: Sequence[str], timely: set[int], languages: tuple[str, ...]
) -> tuple[time | None, range]:
    """After a word such as "at", or with its minutes straight after a day: "sunday 21:30"."""
    for before in (*chain(*grammar_phrases("clock", languages).values()), ()):
        for start in range(len(typed)):
            after = start + len(before)
            found = tuple(typed[start:after]) == before and _CLOCK.match(" ".join(typed[after:]))
            if not found or (hour := int(found[1])) > 24 or after in timely:
                continue
            if before or (start - 1 in timely and (found[2] or found[3])):
                if found[3] in _HALVES_OF_DAY:
                    hour = hour % 12 + 12 * (found[3] in _AFTER_NOON)
                stop = after + len(found[0].split())
                return time(hour % 24, int(found[2] or 0)), range(start, stop)
    return None, range(0)
