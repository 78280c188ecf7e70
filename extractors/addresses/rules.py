"""The address rules from the files of countries and languages, indexed by word."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from gazetteer.folding import fold
from gazetteer.locales import languages
from gazetteer.locales.countries import CONVENTIONS, conventions, languages_of
from gazetteer.names.countries import countries

_CODE_END = r"(?:(?![\w@]|[-.,:/]\d)|(?=[A-Z][a-z]))"
_ANY_POSTCODE = r"\d{4,6}|\d{2}-\d{3}|\d{3}[- ]\d{2,4}|\d{4,5}-\d{3}|\d{3}"


def key_of(text: str) -> str:
    """Returns the text folded and without full stops, which is how the rules compare words."""
    return fold(text).replace(".", "")


@dataclass(frozen=True, slots=True)
class StreetType:
    languages: frozenset[str]
    sure: bool
    """This is false for a word that as often means something else, such as "Park"."""


@dataclass(frozen=True, slots=True, eq=False)
class CountryRules:
    code: str | None
    languages: tuple[str, ...]
    """The main language comes first."""
    postcode: re.Pattern[str]
    distinctive: bool
    prefixes: frozenset[str]
    town_first: bool
    unit_separator: str | None
    typed_streets: bool


def _keys(text: str) -> list[str]:
    return list(map(key_of, languages.listed(text)))


def _words(*lists: str, language: str | None = None) -> frozenset[str]:
    keys = set()
    for name in lists:
        for phrase in languages.phrases(f"address.{name}", language):
            keys.add(key_of(phrase))
    return frozenset(keys)


def _street_types(sure_list: str, *weak_lists: str) -> dict[str, StreetType]:
    used_in: defaultdict[str, set[str]] = defaultdict(set)
    for language in languages.CODES:
        for key in _words(sure_list, *weak_lists, language=language):
            used_in[key].add(language)
    sure = _words(sure_list)
    types = {}
    for key, codes in used_in.items():
        types[key] = StreetType(frozenset(codes), sure=key in sure)
    return types


def _languages_with(name: str, *values: object) -> frozenset[str]:
    given = languages.values(f"address.{name}")
    return frozenset(code for code, value in given.items() if value in values)


TYPES_AFTER = _street_types("after", "weak_after")
TYPES_BEFORE = _street_types("before", "weak_before")
TYPE_ENDINGS = _street_types("endings", "weak_endings")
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
NOT_REGIONS = frozenset(languages.phrases("address.not_regions"))
ONE_WORD_NAMES = tuple(_words("one_word_names"))
NUMBER_WORDS = dict(languages.pairs("address.number_words"))
STREET_CASES = dict(languages.pairs("address.street_cases"))
TOWN_CASES = dict(languages.pairs("address.town_cases"))
NUMBER_FIRST = _languages_with("number", "first", "either")
NUMBER_LAST = _languages_with("number", "last", "either")
COMMA_BEFORE_NUMBER = _languages_with("comma_before_number", True)
INTERNATIONAL = _languages_with("international", True)
BARE_NAMES = _languages_with("bare_names", True)
LONG_COMPOUNDS = _languages_with("long_compounds", True)


def languages_with_order(number_first: bool) -> frozenset[str]:
    """Returns the languages that write the house number on that side of the street."""
    if number_first:
        return NUMBER_FIRST
    return NUMBER_LAST


@cache
def country_of(code: str | None) -> CountryRules:
    own = conventions(code)
    spoken: Sequence[str] = ()
    if own.postcode:  # Languages alone are not enough to recognise a country's addresses.
        spoken = _keys(own.street_languages) or languages_of(code)
    return CountryRules(
        code,
        tuple(spoken),
        re.compile(rf"(?:{own.postcode or _ANY_POSTCODE}){_CODE_END}"),
        own.distinctive_postcode,
        frozenset(_keys(own.postcode_prefixes)),
        own.town_first,
        own.unit_separator or None,
        own.typed_streets,
    )


def _regions() -> dict[str, dict[str, str]]:
    regions: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for country, own in CONVENTIONS.items():
        spellings = [item.split(">") for item in languages.listed(own.region_spellings)]
        for code, name in countries()[country].regions.items():
            spellings += [[code, code], [name, code]]
        for spelling, code in spellings:
            regions[key_of(spelling)][country] = code
    return dict(regions)


def _postal_districts() -> list[tuple[CountryRules, str, re.Pattern[str]]]:
    districts = []
    for code, own in CONVENTIONS.items():
        for town, shape in own.districts.items():
            pattern = re.compile(rf"\.?,? ({shape})(?=[,;.)\n]|$| [-–|·•(])")
            districts.append((country_of(code), town, pattern))
    return districts


def _country_names() -> dict[str, str]:
    codes = {}
    for code, country in countries().items():
        for key in (key_of(country.name), *_keys(conventions(code).names)):
            codes[key] = code
    return codes


ANY_COUNTRY = country_of(None)
COUNTRIES = {code: country_of(code) for code in CONVENTIONS}
POSTAL_DISTRICTS = _postal_districts()
"""Each item has a country, a town, and the pattern of the town's district codes after a street."""
COUNTRY_NAMES = _country_names()
"""The three-letter codes are left out, since many of them are words: AND, ARE, CAN."""
REGIONS = _regions()
"""This maps each spelling to the region's code by country: "wa" is in both US and AU."""
