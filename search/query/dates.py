"""Reads a day: "sunday", "next friday", "24 December", "24.12.", "new year's eve"."""

import re
from contextlib import suppress
from datetime import date
from functools import cache

from babel.dates import get_day_names, get_month_names

from gazetteer.locales import languages
from search.query.days import DayOfYear, holiday_names
from search.query.numbers import take_number
from search.query.scanner import Phrases, Scanner, grouped
from search.query.when import When

LEAP_YEAR = 2028
MONTH_FIRST_COUNTRIES = frozenset({"US", "PR", "GU", "VI", "PH", "CA"})
_ISO_DATE = re.compile(r"(20\d\d)-(\d\d)-(\d\d)")
_DATE_IN_DIGITS = re.compile(r"(\d\d?)([./])(\d\d?)(?:\2(20\d\d|\d\d))?")
_YEAR = re.compile(r"20[2-9]\d")


def take_weekday(scanner: Scanner, is_expected: bool) -> When | None:
    """Takes a day of the week. A short form such as "sun" counts only where a day is expected."""
    weekday = scanner.choose(_weekdays(scanner.language, is_expected))
    if weekday is None:
        return None
    return When(weekday)


def take_holiday(scanner: Scanner) -> When | None:
    day = scanner.choose(holiday_names(scanner.language, scanner.sentence.country_code))
    if day is None:
        return None
    return When(day)


def take_date(scanner: Scanner, is_expected: bool) -> When | None:
    start = scanner.at
    if _follows_street_type(scanner):
        return None
    for read in (_day_and_month, _month_and_day):
        scanner.at = start
        found = read(scanner)
        if found:
            year = scanner.match(_YEAR)
            return _date(*found, year and year[0])
    scanner.at = start
    return _date_in_digits(scanner, is_expected)


def day_words(language: str, country_code: str | None) -> set[str]:
    """Returns words of which every day has one, unless it has a number."""
    holidays = holiday_names(language, country_code)
    weekdays = _weekdays(language, True)
    return {*weekdays.beginnings, *holidays.beginnings, *_ordinals(language).beginnings}


def _date_in_digits(scanner: Scanner, is_expected: bool) -> When | None:
    iso = scanner.match(_ISO_DATE)
    if iso:
        return _date(int(iso[2]), int(iso[3]), iso[1])
    found = scanner.match(_DATE_IN_DIGITS)
    if not found or found[0] == "24/7":
        return None
    first, sign, second, year = found.groups()
    # "21.10" may be an hour or a price, and "1/2" a half.
    is_sure = year or (sign == "." and scanner.sign_after == ".")
    if not is_sure and not (is_expected and (sign == "/" or int(first) > 23)):
        return None
    day, month = int(first), int(second)
    is_month_first = sign == "/" and scanner.sentence.country_code in MONTH_FIRST_COUNTRIES
    if month > 12 or (is_month_first and day <= 12):
        day, month = month, day
    return _date(month, day, year)


def _day_and_month(scanner: Scanner) -> tuple[int, int] | None:
    day = _day_number(scanner)
    scanner.take("times.date_joints")
    month = day and scanner.choose(_months(scanner.language))
    if day and month:
        return month, day
    return None


def _month_and_day(scanner: Scanner) -> tuple[int, int] | None:
    month = scanner.choose(_months(scanner.language))
    scanner.take("times.date_joints")
    day = month and _day_number(scanner)
    if day and month:
        return month, day
    return None


def _day_number(scanner: Scanner) -> int | None:
    number = scanner.choose(_ordinals(scanner.language)) or take_number(scanner)
    if number is None or number not in range(1, 32):
        return None
    scanner.take("times.ordinal_endings")
    return int(number)


def _date(month: int, day: int, year: str | None) -> When | None:
    with suppress(ValueError):
        if year:
            return When(date(2000 + int(year) % 100, month, day))
        date(LEAP_YEAR, month, day)
        return When(DayOfYear(month, day))
    return None


def _follows_street_type(scanner: Scanner) -> bool:
    """Tells whether a date is a street's name, as in "Rue du 4 Septembre"."""
    before = scanner.texts[max(0, scanner.at - 2) : scanner.at]
    return not _street_types().isdisjoint(before)


@cache
def _street_types() -> frozenset[str]:
    return languages.words("address.before") | languages.words("address.endings")


@cache
def _ordinals(language: str) -> Phrases[int]:
    ordinals = grouped("times.ordinals", language)
    return Phrases((word, int(number)) for word, number in ordinals.items())


@cache
def _months(language: str) -> Phrases[int]:
    names = []
    for months in (
        get_month_names("wide", "format", language),
        get_month_names("wide", "stand-alone", language),
        get_month_names("abbreviated", "format", language),
    ):
        names += [(name, number) for number, name in months.items()]
    return Phrases(names)


@cache
def _weekdays(language: str, with_short_forms: bool) -> Phrases[int]:
    names = [(name, number) for number, name in get_day_names("wide", "format", language).items()]
    keys = ["times.days"]
    if with_short_forms:
        keys.append("times.short_days")
    for key in keys:
        for number, forms in enumerate(languages.phrases(key, language)):
            names += [(form, number) for form in forms.split()]
    return Phrases(names)
