"""How each country writes its addresses: the files here, and two libraries for all the others."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from i18naddress import load_validation_data

from gazetteer.locales import languages

FOLDER = Path(__file__).parent
MOST_LOST_ZEROS = 4


@dataclass(frozen=True, slots=True)
class Conventions:
    """The keys of a country's file, of which any may be left out. Lists are parted by commas."""

    names: str = ""
    """Beside its English one."""
    languages: str = ""
    """The main one first. By default, its official ones."""
    street_languages: str = ""
    """Those in which its streets are named, if not the same."""
    number_first: bool = False
    """The house number is written before the street."""
    postal_country: str = ""
    """For a territory whose addresses often name the country that runs its post."""
    postcode: str = ""
    """A regular expression that finds one in running text."""
    postcode_first_part: str = ""
    """Where lists hold only a code's first part: a whole code, with that part as its group."""
    distinctive_postcode: bool = False
    """Hardly anything else is shaped like it."""
    postcode_prefixes: str = ""
    """They may stand before it: D-10115."""
    town_first: bool = False
    """On its pages, the town stands before the postcode."""
    town_line: str = ""
    """How we write what follows the street, where that names a state or province."""
    unit_separator: str = ""
    """It parts a unit's number from the house number after it: 101-5811, 3/45."""
    typed_streets: bool = False
    """A name without a street type is likelier a firm's: 5 Star Plumbing."""
    districts: dict[str, str] = field(default_factory=dict)
    """By town, the shape of the short postcodes that are written in its place: Frith Street, W1."""
    region_spellings: str = ""
    """Further spellings of its states or provinces, each with its code after a ">"."""
    divisions: dict[str, list[str]] = field(default_factory=dict)
    """Their postal codes and names, where GeoNames knows them by number."""


CONVENTIONS = {
    path.stem.upper(): Conventions(**tomllib.loads(path.read_text(encoding="utf-8")))
    for path in sorted(FOLDER.glob("*.toml"))
}
_USUAL = Conventions()


def conventions(code: str | None) -> Conventions:
    return CONVENTIONS.get(code or "", _USUAL)


@cache
def languages_of(code: str | None) -> tuple[str, ...]:
    """A country's languages that have a file, the main one first."""
    from babel.languages import get_official_languages  # Most commands need none of its tables.

    spoken = languages.listed(conventions(code).languages) or get_official_languages(
        code or "", de_facto=True
    )
    return tuple(language for language in spoken if language in languages.CODES)


def town_line(code: str | None) -> str:
    """A template for what follows the street."""
    layout = _postal_rules(code).get("fmt", "")
    is_town_first = layout.find("%C") < layout.find("%Z")
    usual = "{city} {postcode}" if is_town_first else "{postcode} {city}"
    return conventions(code).town_line or usual


def with_leading_zeros(postcode: str, code: str | None) -> str:
    """Puts back what a spreadsheet dropped, taking the postcode for a number."""
    if postcode.isdigit() and (shape := _postal_rules(code).get("zip")):
        for zeros in range(MOST_LOST_ZEROS + 1):
            if re.fullmatch(shape, padded := "0" * zeros + postcode):
                return padded
    return postcode


@cache
def _postal_rules(code: str | None) -> dict[str, str]:
    try:
        return dict(load_validation_data(code)[code]) if code else {}
    except (ValueError, KeyError):
        return {}
