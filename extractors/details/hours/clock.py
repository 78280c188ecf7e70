"""Reads one span of time, such as "9am-5pm", "10.30–14" or "de 9h à 12h30"."""

import re
from dataclasses import dataclass

from extractors.details.hours.week import DAY, DoubtError, Span
from gazetteer.locales import languages

HALF_DAY = DAY // 2
MAX_NIGHT_MINUTES = 20 * 60
"""A longer span past midnight is more likely a typo, as in "9am-5am"."""
MIN_BARE_MORNING_MINUTES = 6 * 60
"""On a twelve-hour clock, "6-2" starts in the morning, but "5-2" could be a bar's night."""

DASHES = "-–—‑‐−~"
NAMED_TIMES = dict.fromkeys(languages.words("hours.noon"), 12) | dict.fromkeys(
    languages.words("hours.midnight"), 24
)
UNTIL = "|".join(sorted(languages.words("hours.until")))
_PREFIX = languages.any_of("hours.clock_prefixes")
_SUFFIX = languages.any_of("hours.clock_suffixes")
_TIME = rf"""(?: (?:12\ ?)?({"|".join(NAMED_TIMES)})
    | (\d\d?) (?:(?:[:.]|\ ?h\ ?)([0-5]\d)(?::00)?)? (?!\d)
      (?: \ ?([ap])(?:\.?\ ?m\b\.?|\b(?<!\ a)) | \ ?(?:{_SUFFIX})\b )? )"""
SPAN = re.compile(
    rf"""(?<![\d$€£#]) (?<!\d[.,:/-]) {_TIME} \ ?(?:[{DASHES}]{{1,2}}|(?:{UNTIL})(?![a-z]))\ ?
    (?:{_PREFIX}\.?\ )? {_TIME} (?![.,:]\d(?!\d[:.]\d\d) | \ ?[%€$£] | [-/]\d{{3}})""",
    re.VERBOSE,
)
"""It matches folded text, and leaves alone dates, prices and the inside of telephone numbers."""


@dataclass(frozen=True, slots=True)
class _Time:
    minutes: int
    is_certain: bool
    """Whether the half of the day is known."""


def read_span(match: re.Match[str], twelve_hour_clock: bool) -> Span:
    opens, closes = _time(*match.groups()[:4]), _time(*match.groups()[4:])
    start, end = opens.minutes % DAY, closes.minutes
    if match[4] or match[8] or twelve_hour_clock:
        start, end = _settle_halves(opens, closes, has_marks=bool(match[4] or match[8]))
    if end == DAY - 1:
        end = DAY
    if end <= start:
        end += DAY
    is_typo = end > DAY and end - start >= MAX_NIGHT_MINUTES
    # Doors open on the five minutes; "03.02 - 07.02" are dates.
    if is_typo or start % 5 or end % 5 or (start == 0 and match[4] and end < DAY):
        raise DoubtError
    return start, end


def _time(name: str | None, hour: str, minute: str | None, half: str | None) -> _Time:
    if name:
        return _Time(NAMED_TIMES[name] * 60, is_certain=True)
    minutes = int(hour) * 60 + int(minute or 0)
    if minutes > DAY:
        raise DoubtError
    if half and int(hour) <= 12:
        return _Time(minutes % HALF_DAY + HALF_DAY * (half == "p"), is_certain=True)
    return _Time(minutes, is_certain=int(hour) > 12 or hour.startswith("0"))


def _settle_halves(opens: _Time, closes: _Time, has_marks: bool) -> Span:
    """Supplies "am" and "pm" where they were left out, as in "9-5" and "5-10pm"."""
    start, end = opens.minutes % DAY, closes.minutes
    if not closes.is_certain:
        is_morning_or_all_day = start < end < HALF_DAY and not has_marks
        if not opens.is_certain and (start < MIN_BARE_MORNING_MINUTES or is_morning_or_all_day):
            raise DoubtError
        return start, start + ((end - start) % HALF_DAY or HALF_DAY)
    if not opens.is_certain and has_marks:
        # "9-9pm" is a whole day, and "8-10pm" an evening.
        return (end - ((end - start) % HALF_DAY or HALF_DAY)) % DAY, end
    return start, end
