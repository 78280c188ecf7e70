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


def street_and_door(line: str) -> tuple[str, str]:
    """Leaves out suites, buildings and districts. With no number, the street is the first part."""
    parts = [part for text in _UNIT.sub("", line).split(",") if (part := text.strip())]
    for at, part in enumerate(parts):
        if number := _NUMBER_ALONE.fullmatch(part):  # "Via Roma, 8", or "8, rue de Rivoli"
            return (parts[at - 1], number[1]) if at else (next(iter(parts[1:]), ""), number[1])
        if at + 1 < len(parts) and not part[0].isdigit() and _NUMBER_ALONE.fullmatch(parts[at + 1]):
            continue
        street, door = street_and_number(part)
        if door:
            return street, door
    return next(iter(parts), ""), ""
