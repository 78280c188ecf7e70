"""Finds the dates and times of day in a text, as far as the text itself gives them."""

import re
from dataclasses import dataclass, replace
from datetime import time
from functools import cache

from extractors.items import vocabulary
from extractors.items.vocabulary import DEADLINES
from gazetteer.locales import languages

_JOINER = rf"(?:{languages.any_as_written('items.date_joiners')}\.? )?"
_UNTIL = rf"(?:[-–—]|\b{languages.any_as_written('hours.until')}\b)"
_NAME = r"[^\W\d_]{2,13}"
_ORDINAL = rf"(?:{languages.any_as_written('text.ordinal_suffixes')}|er|:[ae])"
_YEAR = r"(?:,? ?(?P<year>20\d\d|['’]\d\d)(?![\d:]|\.\d))?"
_NO_TIME = r"(?!\w|[.:]\d| ?[ap]\.?m\b)"
_START = re.compile(r"(?<![\d$£€#])(?<!\d[,:])\d")
_NUMERIC_FORMS = [
    re.compile(r"(?P<year>20\d\d)-(?P<month>\d\d)-(?P<day>\d\d)(?![\dt])"),
    re.compile(r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>20\d\d)(?!\d)"),
    re.compile(r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>[123]\d)(?![\d:]|\.\d)"),
    re.compile(r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\.(?!\d{3})"),
    re.compile(r"(?P<either>\d\d?) ?([/-]) ?(?P<other>\d\d?) ?\2 ?(?P<year>20\d\d)(?!\d)"),
    re.compile(r"(?P<either>\d\d?)/(?P<other>\d\d?)/(?P<year>[123]\d)(?![\d/])"),
]
_DOUBTFUL_FORMS = [
    re.compile(r"(?P<day>\d\d?)\.(?P<month>\d\d?)(?![\d,]| ?[€$£])"),
    re.compile(r"(?P<either>\d\d?)/(?P<other>\d\d?)(?![\d/])"),
]
"""These are also prices, times and fractions, so they need a weekday or a range."""
_DAY_FIRST = re.compile(
    rf"(?P<day>\d\d?){_ORDINAL}?[./ -]{{0,2}}{_JOINER}(?P<month>{_NAME})\b\.? ?{_JOINER}{_YEAR}"
)
_DAY_LAST = re.compile(
    rf"(?P<day>\d\d?){_ORDINAL}?{_NO_TIME}"
    rf"(?: ?[-–] ?(?P<last>\d\d?){_ORDINAL}?{_NO_TIME})?{_YEAR}"
)
_NAME_BEFORE = re.compile(rf"\b({_NAME})[\s.,|:/·•–-]*{_JOINER}$")
_MONTH_BEFORE = re.compile(rf"\b({_NAME})\.? ?$")
_NAME_AFTER = re.compile(rf"[\s,|(/·•–-]*({_NAME})\b\.?\)?")
_FIRST_OF_RANGE = re.compile(rf"(?<![\d.:/])(\d\d?)(?:[./](\d\d?))?{_ORDINAL}?\.? ?{_UNTIL} ?$")
_RANGE_JOINT = re.compile(rf"[\s,.]*{_UNTIL}\s*")

_PREFIX = languages.any_as_written("hours.clock_prefixes")
_SUFFIX = languages.any_as_written("hours.clock_suffixes")
_TIME = re.compile(
    r"(?<![\d$£€/])(?<!\d[.,:])(?P<hour>\d\d?)(?:(?P<mark>[:.h])(?P<minute>[0-5]\d)(?::00)?)?"
    r"(?!\d|[.,]\d| ?[€$£%])(?: ?(?P<half>[ap])\.?m\b\.?)?"
    rf"(?: ?{_UNTIL} ?(?P<last>\d\d?)(?:[:.h][0-5]\d)?(?!\d)(?: ?(?P<last_half>[ap])\.?m\b\.?)?)?"
    rf"(?P<suffix> ?{_SUFFIX}\b)?",
    re.IGNORECASE,
)
_MAY_HAVE_TIME = re.compile(
    rf"\d(?:[:.h]\d| ?[ap]\.?m| ?{_SUFFIX}\b)|{_PREFIX}[.:]? ?\d", re.IGNORECASE
)
_TIME_PREFIX = re.compile(rf"\b{_PREFIX}[.:]? ?$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class WrittenDate:
    start: int
    end: int
    readings: tuple[tuple[int, int], ...]
    """Each is a month and a day. "3/4" has two, with the day first in the first."""
    year: int | None = None
    weekdays: frozenset[int] = frozenset()
    """These are the days that the name beside it may mean."""
    last: "WrittenDate | None" = None
    """This is the end of a range."""


def lower(text: str) -> str:
    """Returns the text in lower case, with the same offsets."""
    return text.replace("İ", "I").lower()


def find_dates(text: str, language: str | None = None) -> list[WrittenDate]:
    text = lower(text)
    dates: list[WrittenDate] = []
    taken = 0
    for digit in _START.finditer(text):
        if digit.start() < taken:
            continue
        found = _date_at(text, digit.start(), taken, vocabulary.months(language))
        if not found:
            continue
        if dates and not dates[-1].last and _RANGE_JOINT.fullmatch(text, taken, found.start):
            found = replace(dates.pop(), end=found.end, last=found)
        dates.append(found)
        taken = found.end
    return dates


def _date_at(text: str, start: int, taken: int, months: dict[str, int]) -> WrittenDate | None:
    found = _with_month_name(text, start, taken, months) or _in_numbers(text, start, _NUMERIC_FORMS)
    is_doubtful = not found
    found = found or _in_numbers(text, start, _DOUBTFUL_FORMS)
    if not found:
        return None
    is_padded = bool(re.fullmatch(r"\d\d/\d\d", text[: found.end]))
    first = _FIRST_OF_RANGE.search(text, max(taken, found.start - 14), found.start)
    if first and not found.last and (not is_doubtful or _is_date_range(first, found)):
        readings = tuple((int(first[2] or month), int(first[1])) for month, _ in found.readings)
        found = WrittenDate(first.start(), found.end, readings, last=found)
        is_doubtful = False
    found = _with_weekday(text, found, taken)
    if is_doubtful and not is_padded:
        is_time = "." in text[start : found.end] and _RANGE_JOINT.match(text, found.end)
        is_time = is_time and re.match(r"\W*\d\d?[.:](?:[03]0|[14]5)", text[found.end :])
        if is_time or not found.weekdays:
            return None
    return found


def _is_date_range(first: re.Match[str], last: WrittenDate) -> bool:
    """Tells "9.-13.3" and "9/3-13/3" from the times in "9.30-13.10"."""
    if not first[2]:
        return "." in first[0]
    return any(0 <= month - int(first[2]) <= 1 for month, _ in last.readings)


def _with_month_name(
    text: str, start: int, taken: int, months: dict[str, int]
) -> WrittenDate | None:
    match = _DAY_FIRST.match(text, start)
    if match and match["month"] in months:
        reading = (months[match["month"]], int(match["day"]))
        end = start + len(match[0].rstrip())
        return WrittenDate(start, end, (reading,), _year(match))
    name = _MONTH_BEFORE.search(text, max(taken, start - 15), start)
    if not name or name[1] not in months:
        return None
    match = _DAY_LAST.match(text, start)
    if not match:
        return None
    month = months[name[1]]
    found = WrittenDate(name.start(), match.end(), ((month, int(match["day"])),), _year(match))
    if match["last"] and int(match["last"]) > int(match["day"]):
        return replace(found, last=replace(found, readings=((month, int(match["last"])),)))
    return found


def _in_numbers(text: str, start: int, forms: list[re.Pattern[str]]) -> WrittenDate | None:
    if text[start - 1 : start] in (".", "/") and text[start - 2 : start - 1].isdigit():
        return None
    for form in forms:
        match = form.match(text, start)
        if not match:
            continue
        if "either" in form.groupindex:
            one, other = int(match["either"]), int(match["other"])
            candidates = [(other, one), (one, other)]
        else:
            candidates = [(int(match["month"]), int(match["day"]))]
        readings = []
        for month, day in dict.fromkeys(candidates):
            if 1 <= month <= 12 and 1 <= day <= 31:
                readings.append((month, day))
        if readings:
            return WrittenDate(start, match.end(), tuple(readings), _year(match))
    return None


def _year(match: re.Match[str]) -> int | None:
    written = match.groupdict().get("year")
    if not written:
        return None
    return 2000 + int(written[-2:])


def _with_weekday(text: str, found: WrittenDate, taken: int) -> WrittenDate:
    names = vocabulary.weekdays()
    before = _NAME_BEFORE.search(text, max(taken, found.start - 24), found.start)
    if before and before[1] in names and not (taken and _is_until(before[1])):
        return replace(found, start=before.start(), weekdays=names[before[1]])
    after = _NAME_AFTER.match(text, found.end)
    if after and after[1] in names and not found.last:
        is_full = len(after[1]) >= vocabulary.MIN_FULL_WEEKDAY_CHARS
        if is_full or not vocabulary.WORD.search(text, after.end()):
            return replace(found, end=after.end(), weekdays=names[after[1]])
    return found


@cache
def _is_until(word: str) -> bool:
    """The English "to" is also a Thursday."""
    return word in languages.phrases("hours.until")


@dataclass(frozen=True, slots=True)
class WrittenTime:
    start: int
    end: int
    value: time | None
    """It is None if nothing begins then, or if the half of the day is in doubt."""


def find_times(text: str, dots: bool = False) -> list[WrittenTime]:
    """Returns the times and spans of time. With `dots`, a bare "19.30" is one too."""
    times: list[WrittenTime] = []
    if not _MAY_HAVE_TIME.search(text):
        return times
    for match in _TIME.finditer(text):
        start = match.start()
        prefix = _TIME_PREFIX.search(text, max(0, start - 8), start)
        if prefix:
            start = prefix.start()
        is_marked = prefix or match["suffix"] or match["half"] or match["last_half"]
        is_dotted = match["mark"] == "." and (dots or match["last"])
        if int(match["hour"]) > 24 or not (is_marked or is_dotted or match["mark"] in (":", "h")):
            continue
        value = None
        if not DEADLINES.end(text[:start]):
            value = _clock(match, bool(is_marked))
        times.append(WrittenTime(start, match.end(), value))
    return times


def _clock(match: re.Match[str], is_marked: bool) -> time | None:
    hour = int(match["hour"])
    half = (match["half"] or match["last_half"] or "").lower()
    if half and hour <= 12:
        is_afternoon = half == "p"
        if not match["half"] and hour % 12 > int(match["last"]) % 12:
            is_afternoon = not is_afternoon  # This is "11-2pm".
        hour = hour % 12 + 12 * is_afternoon
    elif len(match["hour"]) == 1 and not is_marked:
        return None
    return time(hour % 24, int(match["minute"] or 0))
