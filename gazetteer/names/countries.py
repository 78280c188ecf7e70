"""Countries, and the regions that postal addresses name."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gazetteer.geometry import Point
from gazetteer.locales.countries import conventions
from gazetteer.locales.languages import listed
from gazetteer.names.keys import town_key

COUNTRIES_FILE = Path(__file__).parents[1] / "data" / "countries.json"


class Country(NamedTuple):
    name: str
    alpha3: str
    capital: list[float] | None
    """This is the latitude and longitude of its capital or largest town."""
    regions: dict[str, str]
    """This gives their names by postal abbreviation, where addresses have one."""
    seats: dict[str, list[float]]
    """This gives the latitude and longitude of each region's largest town."""


@cache
def countries() -> dict[str, Country]:
    rows = json.loads(COUNTRIES_FILE.read_text(encoding="utf-8"))
    return {code: Country(**country) for code, country in rows.items()}


@cache
def _codes_by_name() -> dict[str, str]:
    codes = {}
    for code, country in countries().items():
        for name in (code, country.name, country.alpha3, *listed(conventions(code).names)):
            if name:
                codes[town_key(name)] = code
    return codes


@cache
def _regions_by_name() -> dict[str, dict[str, str]]:
    regions: dict[str, dict[str, str]] = {}
    for country_code, country in countries().items():
        for code, name in country.regions.items():
            for key in (town_key(code), town_key(name), " ".join(code.lower())):
                regions.setdefault(key, {})[country_code] = code
    return regions


def country_name(code: str | None) -> str | None:
    """Returns the English name for an ISO 3166 code."""
    country = countries().get(code or "")
    return country.name if country else None


def country_code(name: str) -> str | None:
    """Returns the ISO 3166 code for a name or a code: "Suomi", "finland" and "FIN" give "FI"."""
    return _codes_by_name().get(town_key(name))


def country_point(code: str) -> Point | None:
    capital = countries()[code].capital
    return Point(*capital) if capital else None


def region_point(code: str, country: str) -> Point:
    return Point(*countries()[country].seats[code])


def same_country(one: str, other: str) -> bool:
    one, other = one.upper(), other.upper()
    return (conventions(one).postal_country or one) == (conventions(other).postal_country or other)


def region_code(name: str, country: str | None) -> str | None:
    """Returns the postal abbreviation of a state or province. With no country, any will do."""
    if not name:
        return None
    codes = _regions_by_name().get(town_key(name), {})
    if country:
        return codes.get(country)
    return next(iter(codes.values()), None)


def regions_called(name: str) -> dict[str, str]:
    """Returns, by country, the postal abbreviation of each region that has this full name."""
    key = town_key(name)
    found = {}
    for country, code in _regions_by_name().get(key, {}).items():
        if town_key(countries()[country].regions[code]) == key:
            found[country] = code
    return found


def region_name(code: str | None, country: str | None) -> str | None:
    known = countries().get(country or "")
    return known.regions.get(code or "") if known else None


def region_of_division(country: str, division: str) -> str:
    """Returns the postal abbreviation for GeoNames' code of a division, or an empty text."""
    numbered = conventions(country).divisions
    if division in numbered:
        return numbered[division][0]
    return region_code(division, country) or ""
