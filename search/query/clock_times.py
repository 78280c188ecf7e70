"""Reads a time of day: "at 9:30", "after midnight", "halb acht", "between 6 and 8 pm"."""

import re
from dataclasses import dataclass
from datetime import time
from functools import cache

from gazetteer.locales import languages
from search.query.amounts import take_quantity
from search.query.numbers import take_number
from search.query.scanner import Phrases, Scanner, grouped
from search.query.when import Bound, Part, When

_DIGITS = re.compile(r"(\d\d?)(?:[:.]([0-5]\d))?|([01]\d|2[0-4])([03]0)")
_MINUTES = re.compile(r"[0-5]\d")
_BOUNDS = {"times.after": Bound.AFTER, "times.before": Bound.BEFORE, "times.until": Bound.UNTIL}
_BOUNDS_BEHIND = {f"{key}_behind": bound for key, bound in _BOUNDS.items()}
_HALVES = {"times.before_noon": 0, "times.after_noon": 12}
_EVENING_HOURS = range(4, 13)
"""Nobody asks for a place that is open until, or after, these hours of the morning."""
_AFTERNOON_HOURS = range(1, 6)
"""On a clock of twelve hours, "at 3" is in the afternoon."""


@dataclass(slots=True)
class _Hour:
    hour: int
    minutes: int = 0
    """They may be negative, as in "quarter to"."""
    is_sure: bool = False
    """It cannot be anything but a time of day."""
    knows_half: bool = False
    """It tells whether it is before or after noon."""
    is_twelve_hour: bool = False
    needs_context: bool = True
    """With no other word of time it may be a name or a price: "Midnight Sun", "9.50"."""

    @property
    def clock(self) -> time:
        return time(*divmod((self.hour * 60 + self.minutes) % (24 * 60), 60))

    def prefer_evening(self, hours: range) -> None:
        if not self.knows_half and self.hour in hours:
            self.hour += 12


def take_clock(scanner: Scanner, is_expected: bool) -> When | None:
    """Takes a time of day. A bare number counts only after a word such as "at"."""
    start = scanner.at
    when = _take_range(scanner, is_expected)
    if when:
        return when
    scanner.at = start
    lead = scanner.take("times.at", *_BOUNDS)
    hour = _take_hour(scanner)
    if hour is None:
        return None
    behind = scanner.take(*_BOUNDS_BEHIND)
    bound = _BOUNDS_BEHIND.get(behind or "") or _BOUNDS.get(lead or "")
    if lead or behind:
        is_time = hour.is_sure or is_expected or scanner.is_at_end
    else:
        is_time = hour.is_sure and (is_expected or not hour.needs_context)
    if not is_time:
        return None
    if bound in (Bound.AFTER, Bound.UNTIL):
        hour.prefer_evening(_EVENING_HOURS)
    elif languages.values("hours.twelve_hour_clock", scanner.language):
        hour.prefer_evening(_AFTERNOON_HOURS)
    if hour.clock == time() and bound is None:  # Friday's midnight is at its end.
        return When(clock=hour.clock, part=Part.NIGHT)
    return When(clock=hour.clock, bound=bound)


def hour_words(language: str) -> set[str]:
    """Returns words of which every time of day has one, unless it has a number."""
    return {*_named_hours(language).beginnings, *_hours_at(language).beginnings}


def _take_range(scanner: Scanner, is_expected: bool) -> When | None:
    lead = scanner.take("times.between")
    first = _take_hour(scanner)
    last = first and scanner.take("times.to") and _take_hour(scanner)
    if not first or not last:
        return None
    if not (first.is_sure or last.is_sure or is_expected or (lead and scanner.is_at_end)):
        return None
    if first.hour + 12 < last.hour and last.is_twelve_hour:  # "6 to 8 pm"
        first.prefer_evening(range(1, 12))
    if languages.values("hours.twelve_hour_clock", scanner.language):
        first.prefer_evening(_AFTERNOON_HOURS)
    if last.hour <= first.hour < last.hour + 12:  # "9 to 5"
        last.prefer_evening(range(1, 12))
    return When(clock=first.clock, end=last.clock)


def _take_hour(scanner: Scanner) -> _Hour | None:
    has_clock_word = bool(scanner.take("times.clock_words"))
    minutes = scanner.choose(_minutes("times.minutes_before", scanner.language)) or 0
    hour = _named_hour(scanner) or _numbered_hour(scanner, has_clock_word)
    if hour is None:
        return None
    minutes += scanner.choose(_minutes("times.minutes_after", scanner.language)) or 0
    hour.minutes += minutes
    if scanner.take("times.clock_suffixes") or has_clock_word:
        hour.is_sure, hour.needs_context = True, False
    half = scanner.take(*_HALVES)
    if half and 1 <= hour.hour <= 12:
        hour.hour = hour.hour % 12 + _HALVES[half]
        hour.is_sure = hour.knows_half = hour.is_twelve_hour = True
        hour.needs_context = False
    hour.is_sure |= bool(minutes)
    return hour


def _named_hour(scanner: Scanner) -> _Hour | None:
    number = scanner.choose(_hours_at(scanner.language))
    if number is not None:
        return _Hour(number, is_sure=True, needs_context=False)
    number = scanner.choose(_named_hours(scanner.language))
    if number is None:
        return None
    is_noon_or_midnight = number % 12 == 0
    return _Hour(number, is_sure=is_noon_or_midnight, knows_half=is_noon_or_midnight)


def _numbered_hour(scanner: Scanner, has_clock_word: bool) -> _Hour | None:
    start = scanner.at
    if not has_clock_word and _is_other_quantity(scanner):
        return None
    scanner.at = start
    found = scanner.match(_DIGITS)
    if not found:
        number = None if scanner.next.isdigit() else take_number(scanner)
        if number is None or not 1 <= number <= 24:
            return None
        return _Hour(int(number), round(number % 1 * 60), is_sure=number % 1 > 0)
    digits, minutes = found[1] or found[3], found[2] or found[4]
    if int(digits) > 24:
        return None
    hour = _Hour(int(digits), int(minutes or 0), bool(found[2]), knows_half=digits[0] == "0")
    hour.needs_context = ":" not in found[0]
    end = scanner.at
    if scanner.take("times.clock_separators"):
        more = scanner.match(_MINUTES)
        if more:
            return _Hour(hour.hour, int(more[0]), is_sure=True, needs_context=False)
        scanner.at = end
    return hour


def _is_other_quantity(scanner: Scanner) -> bool:
    """Tells whether a unit follows that is not the clock's: "5 minutes", but not "5 uur"."""
    quantity = take_quantity(scanner)
    if not quantity or not quantity[1]:
        return False
    scanner.at -= 1
    return not scanner.sees("times.clock_suffixes")


@cache
def _minutes(key: str, language: str) -> Phrases[int]:
    return Phrases((phrase, int(minutes)) for phrase, minutes in languages.pairs(key, language))


@cache
def _named_hours(language: str) -> Phrases[int]:
    pairs = languages.pairs("times.named_hours", language)
    return Phrases((phrase, time.fromisoformat(clock).hour) for phrase, clock in pairs)


@cache
def _hours_at(language: str) -> Phrases[int]:
    return Phrases((word, int(hour)) for word, hour in grouped("times.hours_at", language).items())
