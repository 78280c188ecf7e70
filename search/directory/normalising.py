"""Converts a service's phone number and opening hours from typed text to standard forms."""

from extractors.details.hours.text import read_timetables
from extractors.details.hours.tokens import TokenType, tokenise
from extractors.details.hours.week import to_osm
from search.hours import is_valid

_REMARKS = (TokenType.WORD, TokenType.NUMBER, TokenType.OTHER_HOURS)


def international_phone(text: str, country_code: str | None) -> str:
    """Return the number in E.164 form, by which listings are matched.

    A number that is invalid or has an extension is returned unchanged.
    """
    import phonenumbers

    try:
        number = phonenumbers.parse(text, country_code)
    except phonenumbers.NumberParseException:
        return text
    if number.extension or not phonenumbers.is_valid_number(number):
        return text
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def osm_hours(text: str) -> str | None:
    """Return the hours in OpenStreetMap's syntax, or None if they cannot be read with certainty."""
    if is_valid(text):
        return text
    # The parser skips remarks such as "closed in July", but the operator's remarks must be kept.
    if any(token.kind in _REMARKS for token in tokenise({0: text}, None)):
        return None
    tables = read_timetables({0: text}, None)
    if len(tables) == 1 and tables[0].week:
        return to_osm(tables[0].week)
    return None
