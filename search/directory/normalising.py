"""Reads a service's address, phone and hours as people type them."""

from dataclasses import replace
from functools import partial

from extractors.details.hours.text import read_timetables
from extractors.details.hours.tokens import TokenType, tokenise
from extractors.details.hours.week import to_osm
from gazetteer.geocode.parser import AddressQuery, queries_in, street_and_number
from gazetteer.lookup import Address, Lookup

_REMARKS = (TokenType.WORD, TokenType.NUMBER, TokenType.OTHER_HOURS)


def split_address(lookup: Lookup, typed: Address, is_placed: bool) -> Address:
    """The street's field may hold the number too, or the whole address.

    Where the place is known otherwise, only a comma starts a town: Street is one in Somerset.
    """
    line = typed.street
    if not line or typed.housenumber:
        return typed
    readings = queries_in(line) if "," in line or not is_placed else ()
    with_area = [query for query in readings if _names_an_area(lookup, query)]
    whole = max(with_area, key=partial(_fullness, lookup), default=None)
    if whole is None:
        street, number = street_and_number(line)
        return replace(typed, street=street, housenumber=number or None)
    read = whole.address
    return replace(
        read,
        postcode=typed.postcode or read.postcode,
        city=typed.city or read.city,
        region=typed.region or read.region,
        country_code=typed.country_code or read.country_code,
    )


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
    from opening_hours import validate

    if validate(written):
        return written
    # A page's reader passes over remarks such as "closed in July". The operator's must not be lost.
    if any(token.kind in _REMARKS for token in tokenise({0: written}, None)):
        return None
    tables = read_timetables({0: written}, None)
    return to_osm(tables[0].week) if len(tables) == 1 and tables[0].week else None


def _names_an_area(lookup: Lookup, query: AddressQuery) -> bool:
    address = query.address
    is_whole = not query.skipped and (query.is_clear or not address.street)
    return is_whole and (
        _has_known_town(lookup, address) or bool(address.city and address.postcode)
    )


def _fullness(lookup: Lookup, query: AddressQuery) -> tuple[bool, ...]:
    address = query.address
    parts = (address.housenumber, address.postcode, address.region, address.country_code)
    return _has_known_town(lookup, address), *map(bool, parts)


def _has_known_town(lookup: Lookup, address: Address) -> bool:
    return bool(address.city and lookup.towns(address.city))
