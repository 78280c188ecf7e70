"""Reads one span of time, such as "9am-5pm", "10.30–14" or "de 9h à 12h30"."""

import re
from dataclasses import dataclass

from extractors.details.hours.week import DAY, AmbiguousHoursError, Span
from gazetteer.locales import languages

HALF_DAY = DAY // 2
MAX_NIGHT_MINUTES = 20 * 60
"""A longer span past midnight is more likely a typo, as in "9am-5am"."""
MIN_BARE_MORNING_MINUTES = 6 * 60
"""On a twelve-hour clock, "6-2" starts in the morning, but "5-2" could be a bar's night."""

DASHES = "-–—‑‐−~→"
NAMED_TIMES = dict.fromkeys(languages.words("hours.noon"), 12) | dict.fromkeys(
    languages.words("hours.midnight"), 24
)
UNTIL = "|".join(sorted(languages.words("hours.until")))
_PREFIX = languages.any_of("hours.clock_prefixes")
SUFFIX = languages.any_of("hours.clock_suffixes")
_TIME = rf"""(?: (?:12\ ?)?({"|".join(NAMED_TIMES)})
    | (\d\d?) (?:(?:[:.]|\ ?h\ ?)([0-5]\d)(?::00)?)? (?!\d)
      (?: \ ?([ap])(?:\.?\ ?m\b\.?|\b(?<!\ a)) | \ ?(?:{SUFFIX})\b )? )"""
SPAN = re.compile(
    rf"""(?<![\d$€£#]) (?<!\d[.,:/-]) {_TIME} \ ?(?:[{DASHES}]{{1,2}}|(?:{UNTIL})(?![a-z]))\ ?
    (?:{_PREFIX}\.?\ )? {_TIME} (?![.,:]\d(?!\d[:.]\d\d) | \ ?[%€$£] | [-/]\d{{3}})""",
    re.VERBOSE,
)
"""It matches folded text, and leaves alone dates, prices and the inside of telephone numbers."""
CLOSING_TIME = re.compile(
    rf"""\b(?:{"|".join(word for word in UNTIL.split("|") if len(word) > 2)})\ (?:{_PREFIX}\.?\ )?
    {_TIME} (?![.,:]\d | \.?\ ?[%€$£] | \.\ ?\w)""",
    re.VERBOSE,
)
"""It matches "until 13.00". Shorter words for "until" are also days and articles."""


@dataclass(frozen=True, slots=True)
class _Time:
    minutes: int
    is_certain: bool
    """It is true if the half of the day is known."""


def read_span(match: re.Match[str], twelve_hour_clock: bool) -> Span:
    """Returns the span that `SPAN` matched. Raises AmbiguousHoursError if it is unclear."""
    opens, closes = _time(*match.groups()[:4]), _time(*match.groups()[4:])
    start, end = opens.minutes % DAY, closes.minutes
    opens_am_pm, closes_am_pm = match[4], match[8]
    has_am_pm = bool(opens_am_pm or closes_am_pm)
    if has_am_pm or twelve_hour_clock:
        start, end = _infer_am_pm(opens, closes, has_am_pm)
    if end == DAY - 1:
        end = DAY
    if end <= start:
        end += DAY
    is_typo = end > DAY and end - start >= MAX_NIGHT_MINUTES
    # Doors open on the five minutes; "03.02 - 07.02" are dates.
    is_date = start % 5 or end % 5
    opens_at_12_am = start == 0 and opens_am_pm and end < DAY  # Noon may have been meant.
    if is_typo or is_date or opens_at_12_am:
        raise AmbiguousHoursError
    return start, end


def read_closing_time(match: re.Match[str]) -> int | None:
    """Returns the minutes of what `CLOSING_TIME` matched, or None if they are not sure."""
    try:
        time = _time(*match.groups())
    except AmbiguousHoursError:
        return None
    if not time.is_certain or time.minutes % 5:
        return None
    return time.minutes


def _time(name: str | None, hour: str, minute: str | None, half: str | None) -> _Time:
    if name:
        return _Time(NAMED_TIMES[name] * 60, is_certain=True)
    minutes = int(hour) * 60 + int(minute or 0)
    if minutes > DAY:
        raise AmbiguousHoursError
    if half and int(hour) <= 12:
        return _Time(minutes % HALF_DAY + HALF_DAY * (half == "p"), is_certain=True)
    return _Time(minutes, is_certain=int(hour) > 12 or hour.startswith("0"))


def _infer_am_pm(opens: _Time, closes: _Time, has_am_pm: bool) -> Span:
    """Supplies "am" and "pm" where they were left out, as in "9-5" and "5-10pm"."""
    start, end = opens.minutes % DAY, closes.minutes
    if not closes.is_certain:
        is_morning_or_all_day = start < end < HALF_DAY and not has_am_pm
        if not opens.is_certain and (start < MIN_BARE_MORNING_MINUTES or is_morning_or_all_day):
            raise AmbiguousHoursError
        return start, start + ((end - start) % HALF_DAY or HALF_DAY)
    if not opens.is_certain and has_am_pm:
        # "9-9pm" is a whole day, and "8-10pm" an evening.
        return (end - ((end - start) % HALF_DAY or HALF_DAY)) % DAY, end
    return start, end
