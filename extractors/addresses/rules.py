"""The rules of countries.toml and languages.toml, arranged for look-up by word."""

import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from gazetteer.folding import fold
from gazetteer.locales import languages
from gazetteer.names.countries import countries

Table = dict[str, Any]
_CODE_END = r"(?:(?![\w@]|[-.,:/]\d)|(?=[A-Z][a-z]))"
_PAIR = re.compile(r"(\w+)>(\w*)")


def key_of(text: str) -> str:
    """Words as the rules compare them."""
    return fold(text).replace(".", "")


@dataclass(frozen=True, slots=True)
class StreetType:
    languages: frozenset[str]
    sure: bool
    """False for a word that as often means something else, such as "Park"."""


@dataclass(frozen=True, slots=True, eq=False)
class CountryRules:
    code: str | None
    languages: tuple[str, ...]
    """The main one first."""
    postcode: re.Pattern[str]
    distinctive: bool
    prefixes: frozenset[str]
    town_first: bool
    unit_separator: str | None
    typed_streets: bool


def _read(name: str) -> dict[str, Table]:
    return tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))


def _keys(listed: str) -> list[str]:
    return [key_of(" ".join(item.split())) for item in listed.split(",") if item.strip()]


_LANGUAGES = {code: languages.table(code, "address") for code in languages.CODES}
_COUNTRIES = _read("countries.toml")
_GENERIC = _COUNTRIES.pop("generic")


def _words(*lists: str) -> frozenset[str]:
    tables = _LANGUAGES.values()
    return frozenset(
        key for table in tables for name in lists for key in _keys(table.get(name, ""))
    )


def _street_types(name: str) -> dict[str, StreetType]:
    used_in: defaultdict[str, set[str]] = defaultdict(set)
    for language, table in _LANGUAGES.items():
        for key in _keys(f"{table.get(name, '')}, {table.get(f'weak_{name}', '')}"):
            used_in[key].add(language)
    sure = _words(name)
    return {key: StreetType(frozenset(found), key in sure) for key, found in used_in.items()}


def _pairs(name: str) -> dict[str, str]:
    listed = ",".join(table.get(name, "") for table in _LANGUAGES.values())
    return dict(_PAIR.findall(listed))


def _languages_with(name: str, *values: object) -> frozenset[str]:
    return frozenset(code for code, table in _LANGUAGES.items() if table.get(name) in values)


TYPES_AFTER = _street_types("after")
TYPES_BEFORE = _street_types("before")
TYPE_ENDINGS = _street_types("endings")
SURE_TYPES_BEFORE = _words("before")
SURE_TYPES = _words("before", "after")
FINAL_TYPES = _words("final")
ROUTES = _words("routes")
DIRECTIONS = _words("directions")
QUALIFIERS = _words("qualifiers")
CONNECTORS = _words("connectors")
UNITS = _words("units")
FLOORS = _words("floors")
PREMISES = _words("premises")
BOXES = _words("boxes")
NUMBER_SIGNS = _words("number_signs")
NUMBER_ENDINGS = _words("number_endings")
MEASURES = _words("measures")
DATES = _words("dates")
NOT_NAMES = _words("measures", "boxes", "dates", "numbered")
NOT_STREETS = _words("not_streets")
WHOLE_NAMES = _street_types("whole_names")
COUNTERS = _words("counters", "dates")
BEFORE_YEARS = _words("before_years")
COMPASS_POINTS = _words("compass_points")
PLACEHOLDERS = _words("placeholders")
FIELD_NAMES = _words("field_names")
LABELS = _words("labels")
PREPOSITIONS = _words("prepositions")
CONTACTS = _words("contacts")
ONE_WORD_NAMES = tuple(_words("one_word_names"))
NUMBER_WORDS = _pairs("number_words")
STREET_CASES = _pairs("street_cases")
TOWN_CASES = _pairs("town_cases")
NUMBER_FIRST = _languages_with("number", "first", "either")
NUMBER_LAST = _languages_with("number", "last", "either")
COMMA_BEFORE_NUMBER = _languages_with("comma_before_number", True)
INTERNATIONAL = _languages_with("international", True)
BARE_NAMES = _languages_with("bare_names", True)
LONG_COMPOUNDS = _languages_with("long_compounds", True)


def _country(code: str | None, table: Table) -> CountryRules:
    return CountryRules(
        code,
        tuple(_keys(table.get("languages", ""))),
        re.compile(rf"(?:{table.get('postcode', _GENERIC['postcode'])}){_CODE_END}"),
        table.get("distinctive", False),
        frozenset(_keys(table.get("prefixes", ""))),
        table.get("town_first", False),
        table.get("unit_separator"),
        table.get("typed_streets", False),
    )


def _country_names() -> dict[str, str]:
    """Without the three-letter codes, of which many are words: AND, ARE, CAN."""
    names = {
        key_of(name): code
        for code, country in countries().items()
        for name in (country.name, *country.other_names)
        if not re.fullmatch("[A-Z]{3}", name)
    }
    for code, table in _COUNTRIES.items():
        names |= dict.fromkeys(_keys(table.get("names", "")), code)
    return names


def _regions() -> dict[str, dict[str, str]]:
    regions: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for country, table in _COUNTRIES.items():
        spellings = _PAIR.findall(table.get("regions", ""))
        for code, name in countries()[country].regions.items():
            spellings += [(code, code), (name, code)]
        for spelling, code in spellings:
            regions[key_of(spelling)][country] = code
    return dict(regions)


ANY_COUNTRY = _country(None, {})
COUNTRIES = {code: _country(code, table) for code, table in _COUNTRIES.items()}
POSTAL_DISTRICTS = [
    (COUNTRIES[code], town, re.compile(rf"\.?,? ({shape})(?=[,;.)\n]|$| [-–|·•(])"))
    for code, table in _COUNTRIES.items()
    for town, shape in table.get("districts", {}).items()
]
"""The country and town that a district's code stands for, where it follows a street."""
COUNTRY_NAMES = _country_names()
REGIONS = _regions()
"""For each spelling, the region's code by country: "wa" is in both US and AU."""


@cache
def country_of(code: str | None) -> CountryRules:
    return COUNTRIES.get(code) or _country(code, {}) if code else ANY_COUNTRY
