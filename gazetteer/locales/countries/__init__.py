"""Tells how each country writes addresses, from the files here or else from two libraries."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from i18naddress import load_validation_data

from gazetteer.locales import languages

FOLDER = Path(__file__).parent
MAX_LOST_ZEROS = 4


@dataclass(frozen=True, slots=True)
class Conventions:
    """The keys of a country's file, of which any may be left out. Commas separate list items."""

    names: str = ""
    """These are its names other than the English one."""
    languages: str = ""
    """The main language comes first. The default is the official languages."""
    street_languages: str = ""
    """Streets are named in these languages, if they differ from `languages`."""
    number_first: bool = False
    """The house number is written before the street."""
    postal_country: str = ""
    """A territory's addresses often name this country, which runs its post."""
    postcode: str = ""
    """This regular expression finds a postcode in running text."""
    postcode_first_part: str = ""
    """If lists hold only a postcode's first part, this pattern's group takes it from a full one."""
    distinctive_postcode: bool = False
    """Hardly any other text looks like one of its postcodes."""
    postcode_prefixes: str = ""
    """These letters may come before a postcode, as in D-10115."""
    town_first: bool = False
    """On its pages, the town stands before the postcode."""
    town_line: str = ""
    """This template formats what follows the street, if that includes a state or province."""
    unit_separator: str = ""
    """It separates a unit's number from the house number after it: 101-5811, 3/45."""
    typed_streets: bool = False
    """A name without a street type is likelier a firm's: 5 Star Plumbing."""
    districts: dict[str, str] = field(default_factory=dict)
    """Each pattern matches short postcodes that replace a town's name: Frith Street, W1."""
    region_spellings: str = ""
    """Further spellings of its states or provinces, each with its code after a ">"."""
    divisions: dict[str, list[str]] = field(default_factory=dict)
    """This maps GeoNames' number for a state or province to its abbreviation and name."""


CONVENTIONS = {
    path.stem.upper(): Conventions(**tomllib.loads(path.read_text(encoding="utf-8")))
    for path in sorted(FOLDER.glob("*.toml"))
}
_DEFAULTS = Conventions()


def conventions(code: str | None) -> Conventions:
    return CONVENTIONS.get(code or "", _DEFAULTS)


@cache
def languages_of(code: str | None) -> tuple[str, ...]:
    """Returns a country's languages that have a language file, the main one first."""
    from babel.languages import get_official_languages  # Most commands need none of its tables.

    spoken = languages.listed(conventions(code).languages) or get_official_languages(
        code or "", de_facto=True
    )
    return tuple(language for language in spoken if language in languages.CODES)


@cache
def town_line(code: str | None) -> str:
    """Returns a template for the part of an address that follows the street."""
    if conventions(code).town_line:
        return conventions(code).town_line
    layout = _postal_rules(code).get("fmt", "")
    if layout.find("%C") < layout.find("%Z"):
        return "{city} {postcode}"
    return "{postcode} {city}"


def with_leading_zeros(postcode: str, code: str | None) -> str:
    """Restores the zeros that a spreadsheet dropped when it took the postcode for a number."""
    if not postcode.isdigit():
        return postcode
    shape = _postal_rules(code).get("zip")
    if shape:
        for zeros in range(MAX_LOST_ZEROS + 1):
            padded = "0" * zeros + postcode
            if re.fullmatch(shape, padded):
                return padded
    return postcode


@cache
def _postal_rules(code: str | None) -> dict[str, str]:
    try:
        return dict(load_validation_data(code)[code]) if code else {}
    except (ValueError, KeyError):
        return {}
