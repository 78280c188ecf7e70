"""Converts a service's phone number and opening hours from typed text to standard forms."""

from search.hours import is_valid, to_osm_syntax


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
    return to_osm_syntax(text)
