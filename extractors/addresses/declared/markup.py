"""Addresses that a page declares in schema.org markup or Open Graph tags."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import NamedTuple

from extractors.addresses import rules
from extractors.addresses.locality.parser import LocalityReader
from extractors.addresses.scanning import MAX_ADDRESSES, Scanner
from extractors.addresses.street.scoring import type_of
from extractors.addresses.words import words_between
from extractors.markup import Thing
from extractors.page import Page
from gazetteer.lookup import Address
from gazetteer.names.countries import country_code

MAX_FIELD_LENGTH = 200
MAX_TEXT_LENGTH = 1_000
_FIELDS = {
    "street": ("streetaddress", "street-address"),
    "postcode": ("postalcode", "postal-code"),
    "city": ("addresslocality", "locality"),
    "region": ("addressregion", "region"),
    "country": ("addresscountry", "country-name"),
}
_ADDRESS_PROPERTIES = frozenset({*_FIELDS["street"], "address", "location"})
_ADDRESS_TYPES = frozenset({"postaladdress", "address"})
_META_PREFIXES = ("og:", "business:contact_data:", "restaurant:contact_info:")
_META_NAMES = {
    "street": "street-address",
    "postcode": "postal-code",
    "city": "locality",
    "region": "region",
    "country": "country-name",
}
# Where a parcel goes or a person lives is no place to visit.
_PRIVATE_ROLES = frozenset({"deliveryaddress", "billingaddress", "homelocation", "birthplace"})


class Declared(NamedTuple):
    address: Address
    owner: Thing | None
    """The business or venue."""


def declared_addresses(
    page: Page, things: Sequence[Thing], localities: LocalityReader
) -> Iterator[Declared]:
    # A programme declares its venue again with every event.
    from_fields = cache(lambda fields: _from_fields(dict(fields), localities))
    with_address = (
        thing
        for thing in things
        if thing.role == "address" or not _ADDRESS_PROPERTIES.isdisjoint(thing.properties)
    )
    for thing in islice(with_address, MAX_ADDRESSES):
        if thing.role in _PRIVATE_ROLES:
            continue
        fields = {
            field: value[:MAX_FIELD_LENGTH]
            for field, names in _FIELDS.items()
            if (value := ", ".join([text for name in names for text in thing.texts(name)[:2]]))
        }
        is_address = thing.role == "address" or not _ADDRESS_TYPES.isdisjoint(thing.types)
        owner = thing.parent if is_address else thing
        if "street" in fields and (address := from_fields(tuple(fields.items()))):
            yield Declared(address, owner)
        for written in _written_out(thing, "street" in fields):
            for mention in Scanner(written[:MAX_TEXT_LENGTH], localities).mentions():
                yield Declared(mention.address, owner)
    fields = _meta_fields(page)
    if "street" in fields and (address := _from_fields(fields, localities)):
        yield Declared(address, None)


def _written_out(thing: Thing, has_street: bool) -> Iterator[str]:
    """Addresses given as plain text. A list holds either several, or the lines of one."""
    for name in ("address", "location"):
        if texts := [value for value in thing.properties.get(name, ()) if isinstance(value, str)]:
            yield "\n".join(texts)
    if thing.role == "address" and not has_street and (label := thing.text("name")):
        yield label


def _meta_fields(page: Page) -> dict[str, str]:
    return {
        field: value[:MAX_FIELD_LENGTH]
        for field, name in _META_NAMES.items()
        for prefix in _META_PREFIXES
        if (value := page.meta.get(prefix + name) or page.meta.get(prefix + name.replace("-", "_")))
    }


def _from_fields(fields: dict[str, str], localities: LocalityReader) -> Address | None:
    """The street field often holds a building, a suite or the whole address, so it is scanned."""
    code = country_code(fields.get("country", ""))
    order = ("city", "region", "postcode") if "region" in fields else ("postcode", "city")
    town = " ".join(fields[field] for field in order if field in fields)
    mentions = Scanner(f"{fields['street']}\n{town}", localities).mentions(trusted=True)
    in_street = [mention for mention in mentions if mention.start < len(fields["street"])]
    if in_street:
        read = max(in_street, key=lambda mention: mention.score).address
    elif _is_plain_name(fields["street"]) and town:
        read = Address(fields["street"])
    else:
        return None
    regions = rules.REGIONS.get(rules.key_of(fields.get("region", "")), {})
    code = code or read.country_code
    return replace(
        read,
        postcode=read.postcode or fields.get("postcode"),
        city=fields.get("city", "").partition(",")[0] or read.city,
        region=regions.get(code or "") or read.region,
        country_code=code,
    )


def _is_plain_name(street: str) -> bool:
    """Whether it is a street's name and no more."""
    words = list(words_between(street, 0, len(street)))
    if not words or any(w.numeric or w.key in rules.BOXES or not w.joined for w in words):
        return False
    return type_of(words)[0] is not None
