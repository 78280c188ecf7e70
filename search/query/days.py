"""Days that come back each year: a date without its year, and a holiday."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

import holidays
from dateutil.easter import EASTER_ORTHODOX, EASTER_WESTERN, easter

from gazetteer.locales import languages
from search.query.scanner import Phrases

MAX_YEARS_AHEAD = 8
"""This reaches the next 29 February."""
NAMES_YEAR = 2027
"""The names of a country's holidays are taken from this year's calendar."""
MAX_NAME_WORDS = 6
_FIXED_FEASTS = {
    "new_year": (1, 1),
    "epiphany": (1, 6),
    "may_day": (5, 1),
    "assumption": (8, 15),
    "halloween": (10, 31),
    "christmas_eve": (12, 24),
    "christmas": (12, 25),
    "boxing_day": (12, 26),
    "new_years_eve": (12, 31),
}
_DAYS_FROM_EASTER = {
    "maundy_thursday": -3,
    "good_friday": -2,
    "easter_eve": -1,
    "easter": 0,
    "easter_monday": 1,
    "ascension": 39,
    "pentecost": 49,
    "whit_monday": 50,
    "corpus_christi": 60,
}
_ORTHODOX_EASTER = frozenset("BG BY CY GE GR MD ME MK RO RS RU UA".split())


class YearlyDay:
    def dates_in(self, year: int) -> list[date]:
        raise NotImplementedError

    def next_from(self, today: date) -> date:
        """Returns the first such day that is not past."""
        for year in range(today.year, today.year + MAX_YEARS_AHEAD + 1):
            for day in self.dates_in(year):
                if day >= today:
                    return day
        return today


@dataclass(frozen=True)
class DayOfYear(YearlyDay):
    month: int
    day: int

    def dates_in(self, year: int) -> list[date]:
        with suppress(ValueError):
            return [date(year, self.month, self.day)]
        return []


@dataclass(frozen=True)
class EasterDay(YearlyDay):
    days_from_easter: int
    is_orthodox: bool = False

    def dates_in(self, year: int) -> list[date]:
        sunday = easter(year, EASTER_ORTHODOX if self.is_orthodox else EASTER_WESTERN)
        return [sunday + timedelta(days=self.days_from_easter)]


@dataclass(frozen=True)
class CountryHoliday(YearlyDay):
    country_code: str
    name: str = ""
    """This is its English name. Without one, any public holiday is meant."""

    def dates_in(self, year: int) -> list[date]:
        if not self.name:
            return sorted(holidays.country_holidays(self.country_code, years=year))
        calendar = _calendar(self.country_code, year, "en_US")
        return sorted(day for day, names in calendar.items() if self.name in names)


@lru_cache(maxsize=64)
def holiday_names(language: str, country_code: str | None) -> Phrases[YearlyDay]:
    """Returns the holidays of a country's own calendar, and the feasts that are known anywhere."""
    names: dict[str, YearlyDay] = {}
    for feast, (month, day) in _FIXED_FEASTS.items():
        names |= _named(feast, language, DayOfYear(month, day))
    for feast, days in _DAYS_FROM_EASTER.items():
        names |= _named(feast, language, EasterDay(days, country_code in _ORTHODOX_EASTER))
    if country_code:
        names |= _country_holidays(language, country_code)
    return Phrases(names.items())


def _named(key: str, language: str, day: YearlyDay) -> dict[str, YearlyDay]:
    return dict.fromkeys(languages.phrases(f"holidays.{key}", language), day)


def _country_holidays(language: str, country_code: str) -> dict[str, YearlyDay]:
    english = _calendar(country_code, NAMES_YEAR, "en_US")
    if not english:
        return {}
    pairs = languages.pairs("holidays.local", language)
    for day, names in _calendar(country_code, NAMES_YEAR, language).items():
        # Two holidays of one day are sorted by name, so their translations cannot be paired.
        if len(names) == len(english[day]) == 1:
            pairs.append((names[0], english[day][0]))
    known = set()
    for names in english.values():
        known.update(names)
    if language == "en":
        pairs += zip(known, known, strict=True)
    found = _named("any", language, CountryHoliday(country_code))
    for name, english_name in pairs:
        if english_name in known and len(name.split()) <= MAX_NAME_WORDS:
            found[name.lower()] = CountryHoliday(country_code, english_name)
    return found


@lru_cache(maxsize=128)
def _calendar(country_code: str, year: int, language: str) -> dict[date, list[str]]:
    """Returns each holiday's names, or nothing if the library lacks the country or the language."""
    try:
        country = holidays.country_holidays(country_code)
    except NotImplementedError:
        return {}
    tags = [tag for tag in country.supported_languages or ["en_US"] if tag.startswith(language)]
    if not tags:
        return {}
    categories = [one for one in country.supported_categories if one not in ("school", "half_day")]
    days = holidays.country_holidays(
        country_code, years=year, observed=False, language=tags[0], categories=categories
    )
    return {day: days.get_list(day) for day in days}
