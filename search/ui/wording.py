"""A place's kind, address, phone and snippet, as a person would want to read them."""

import re
from collections.abc import Iterator

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from gazetteer.current import current_gazetteer
from gazetteer.lookup import Precision
from search.places.place import Place
from search.query.kinds import kinds_label
from search.query.parser import Query
from search.query.terms import index_terms


def kind_label(place: Place) -> str:
    return kinds_label(place.tags, get_language() or "en")


def address_line(place: Place) -> str:
    """Many places on the map have no address of their own, and the town alone is no help."""
    if place.address.street or place.precision is not Precision.HOUSE:
        return place.address_text
    nearest = current_gazetteer().reverse(place.point)
    if not nearest.address.street:
        return place.address_text
    return _("Near %(address)s") % {"address": nearest.label}


def spaced_phone(phone: str) -> str:
    import phonenumbers

    if not re.fullmatch(r"\+\d+", phone):
        return phone
    try:
        number = phonenumbers.parse(phone)
    except phonenumbers.NumberParseException:
        return phone
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.INTERNATIONAL)


def without_name(text: str, name: str) -> str:
    """A block often starts with its heading, which the card has shown already."""
    return re.sub(rf"^{re.escape(name)}(?: · |$)", "", text)


def marked(text: str, query: Query) -> Iterator[tuple[str, bool]]:
    """The text in pieces, each with whether it is a word that was searched for."""
    wanted = query.text_terms
    for piece in re.split(r"(\w+)", text):
        yield piece, not wanted.isdisjoint(index_terms(piece, query.languages).split())
