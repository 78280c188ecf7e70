"""Prepares text from pages for showing: phone numbers, and text that a format cannot escape."""

import re

_FIRST_NUMBER = re.compile(r"\+?[\d ().\-–]{3,}")


def printable(text: str) -> str:
    """Replaces control characters with spaces. XML cannot hold them, and a terminal obeys them."""
    return "".join(c if c.isprintable() else " " for c in text)


def spaced_phone(phone: str) -> str:
    import phonenumbers

    if not re.fullmatch(r"\+\d+", phone):
        return phone
    try:
        number = phonenumbers.parse(phone)
    except phonenumbers.NumberParseException:
        return phone
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.INTERNATIONAL)


def phone_link(phone: str) -> str | None:
    """Returns a link that calls the first number in the text."""
    number = _FIRST_NUMBER.search(phone)
    return number and "tel:" + re.sub(r"\(0\)|[^+\d]", "", number[0])
