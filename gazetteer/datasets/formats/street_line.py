"""Finds the street and the house number in a business's address line."""

import re

from gazetteer.geocode.parser import street_and_number

_UNIT = re.compile(
    r"(?:^|\s)(?:#|(?:ste|suite|unit|apt|shop|fl|floor|level|bldg|rm|room|spc|loja|sala|local)\b\.?)"
    r" ?#?(?:[\w-]*\d[\w/-]*|[a-z])\b|\s\d+(?:st|nd|rd|th) fl(?:oor)?\b|\(.*",
    re.IGNORECASE,
)
_NUMBER_ALONE = re.compile(
    r"(?:n[or.º°]* ?)?(\d{1,5}(?: ?(?:bis|ter|[a-z])\b)?(?:[-/]\d{0,5}[a-z]?\b)?)(?: - .*)?",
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
