"""Reads a service's phone and hours as people type them."""

from extractors.details.hours.text import read_timetables
from extractors.details.hours.tokens import TokenType, tokenise
from extractors.details.hours.week import to_osm
from search.hours import is_valid

_REMARKS = (TokenType.WORD, TokenType.NUMBER, TokenType.OTHER_HOURS)


def international_phone(written: str, country_code: str | None) -> str:
    """Listings are matched by this form. What is no ordinary number stays as it is."""
    import phonenumbers

    try:
        number = phonenumbers.parse(written, country_code)
    except phonenumbers.NumberParseException:
        return written
    if number.extension or not phonenumbers.is_valid_number(number):
        return written
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def osm_hours(written: str) -> str | None:
    """In OpenStreetMap's syntax, or None where they can't be read with certainty."""
    if is_valid(written):
        return written
    # A page's reader passes over remarks such as "closed in July". The operator's must not be lost.
    if any(token.kind in _REMARKS for token in tokenise({0: written}, None)):
        return None
    tables = read_timetables({0: written}, None)
    return to_osm(tables[0].week) if len(tables) == 1 and tables[0].week else None
