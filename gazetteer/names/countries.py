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
    """The latitude and longitude of its capital or largest town."""
    regions: dict[str, str]
    """Names by postal abbreviation, in the countries whose addresses have one."""
    seats: dict[str, list[float]]
    """The latitude and longitude of each region's largest town."""


@cache
def countries() -> dict[str, Country]:
    rows = json.loads(COUNTRIES_FILE.read_text(encoding="utf-8"))
    return {code: Country(**country) for code, country in rows.items()}


@cache
def _codes_by_name() -> dict[str, str]:
    return {
        town_key(name): code
        for code, country in countries().items()
        for name in (code, country.name, country.alpha3, *listed(conventions(code).names))
        if name
    }


@cache
def _regions_by_name() -> dict[str, dict[str, str]]:
    regions: dict[str, dict[str, str]] = {}
    for country_code, country in countries().items():
        for code, name in country.regions.items():
            for key in (town_key(code), town_key(name), " ".join(code.lower())):
                regions.setdefault(key, {})[country_code] = code
    return regions


def country_name(code: str | None) -> str | None:
    """The English name for an ISO 3166 code."""
    country = countries().get(code or "")
    return country.name if country else None


def country_code(name: str) -> str | None:
    """The ISO 3166 code for a name or a code: "Suomi", "finland" and "FIN" give "FI"."""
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
    """The postal abbreviation of a state or province, in that country or, with None, in any."""
    codes = _regions_by_name().get(town_key(name), {}) if name else {}
    return codes.get(country) if country else next(iter(codes.values()), None)


def regions_called(name: str) -> dict[str, str]:
    """The postal abbreviation by country, of each state or province that has this full name."""
    key = town_key(name)
    codes = _regions_by_name().get(key, {})
    return {c: code for c, code in codes.items() if town_key(countries()[c].regions[code]) == key}


def region_name(code: str | None, country: str | None) -> str | None:
    known = countries().get(country or "")
    return known.regions.get(code or "") if known else None


def region_of_division(country: str, division: str) -> str:
    """The postal abbreviation for GeoNames' code of a first-level division, else empty."""
    numbered = conventions(country).divisions
    return numbered[division][0] if division in numbered else region_code(division, country) or ""
