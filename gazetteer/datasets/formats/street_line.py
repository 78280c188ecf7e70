"""Finds the street and the house number in a business's address line."""

import re

from gazetteer.geocode.parser import street_and_number
from gazetteer.locales import languages
from gazetteer.names.keys import HOUSE_LETTERS

_UNITS = languages.any_of("streets.units")
_FLOORS = languages.any_of("streets.floors")
_ORDINAL = languages.any_as_written("text.ordinal_suffixes")
_UNIT = re.compile(
    rf"(?:^|\s)(?:#|{_UNITS}\b\.?) ?#?(?:[\w-]*\d[\w/-]*|[a-z])\b"
    rf"|\s\d+{_ORDINAL} {_FLOORS}\b|\(.*",
    re.IGNORECASE,
)
_NUMBER_ALONE = re.compile(
    rf"(?:n[or.º°]* ?)?(\d{{1,5}}(?: ?(?:{HOUSE_LETTERS}|[a-z])\b)?"
    r"(?:[-/]\d{0,5}[a-z]?\b)?)(?: - .*)?",
    re.IGNORECASE,
)
_DOUBLED = re.compile(r"(.{4,}?)[ ,]+\1(?=[ ,]|$)", re.IGNORECASE)
_REGION_AND_POSTCODE = re.compile(r"(?:,? [A-Z]{2}(?= |$))?(?:,? \d{4,5}(?:-\d{4})?)?")


def without_repeats(line: str, town: str) -> str:
    """Returns an address line without a second copy of itself, or the town that follows it."""
    doubled = _DOUBLED.match(line)
    # A street may be called Walla Walla, so the copy must include the number.
    if doubled and any(map(str.isdigit, doubled[1])):
        line = doubled[1] + line[doubled.end() :]
    if not town:
        return line
    street, _, rest = line.rpartition(f" {town}")
    # With nothing after it, the town may be a part of the street's name: "8 Rue de Lyon".
    if street and rest and _REGION_AND_POSTCODE.fullmatch(rest):
        return street
    return line


def parse_street_line(line: str) -> tuple[str, str]:
    """Returns the street and house number, without suites, buildings and districts.

    If there is no number, the first part of the line is taken for the street.
    """
    pieces = _UNIT.sub("", line).split(",")
    parts = [piece.strip() for piece in pieces if piece.strip()]
    for at, part in enumerate(parts):
        following = parts[at + 1] if at + 1 < len(parts) else ""
        alone = _NUMBER_ALONE.fullmatch(part)
        if alone and at == 0:  # "8, rue de Rivoli"
            return following, alone[1]
        if alone:  # "Via Roma, 8"
            return parts[at - 1], alone[1]
        if not part[0].isdigit() and _NUMBER_ALONE.fullmatch(following):
            continue
        street, number = street_and_number(part)
        if number:
            return street, number
    return next(iter(parts), ""), ""
