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
# A delivery address or a person's home is not a place to visit.
_PRIVATE_ROLES = frozenset({"deliveryaddress", "billingaddress", "homelocation", "birthplace"})


class Declared(NamedTuple):
    address: Address
    owner: Thing | None
    """This is the business or venue that has the address."""


def declared_addresses(
    page: Page, things: Sequence[Thing], localities: LocalityReader
) -> Iterator[Declared]:
    """Yields the addresses in the page's schema.org markup, and then the one in its meta tags."""
    # A list of events declares its venue again with every event.
    from_fields = cache(lambda fields: _from_fields(dict(fields), localities))
    for thing in islice(filter(_has_address, things), MAX_ADDRESSES):
        if thing.role in _PRIVATE_ROLES:
            continue
        fields = _markup_fields(thing)
        is_address = thing.role == "address" or not _ADDRESS_TYPES.isdisjoint(thing.types)
        owner = thing.parent if is_address else thing
        if "street" in fields:
            address = from_fields(tuple(fields.items()))
            if address:
                yield Declared(address, owner)
        for written in _written_out(thing, "street" in fields):
            for mention in Scanner(written[:MAX_TEXT_LENGTH], localities).mentions():
                yield Declared(mention.address, owner)
    fields = _meta_fields(page)
    if "street" in fields:
        address = _from_fields(fields, localities)
        if address:
            yield Declared(address, None)


def _has_address(thing: Thing) -> bool:
    return thing.role == "address" or not _ADDRESS_PROPERTIES.isdisjoint(thing.properties)


def _written_out(thing: Thing, has_street: bool) -> Iterator[str]:
    """Yields the addresses given as plain text. A list holds several, or the lines of one."""
    for name in ("address", "location"):
        texts = [value for value in thing.properties.get(name, ()) if isinstance(value, str)]
        if texts:
            yield "\n".join(texts)
    if thing.role == "address" and not has_street:
        label = thing.text("name")
        if label:
            yield label


def _markup_fields(thing: Thing) -> dict[str, str]:
    fields = {}
    for field, names in _FIELDS.items():
        texts = []
        for name in names:
            texts += thing.texts(name)[:2]
        if texts:
            fields[field] = ", ".join(texts)[:MAX_FIELD_LENGTH]
    return fields


def _meta_fields(page: Page) -> dict[str, str]:
    fields = {}
    for field, name in _META_NAMES.items():
        for prefix in _META_PREFIXES:
            value = page.meta.get(prefix + name) or page.meta.get(prefix + name.replace("-", "_"))
            if value:
                fields[field] = value[:MAX_FIELD_LENGTH]
    return fields


def _from_fields(fields: dict[str, str], localities: LocalityReader) -> Address | None:
    """Builds an address from its declared fields.

    The street field often holds a building, a suite or the whole address, so it is parsed as text.
    """
    code = country_code(fields.get("country", ""))
    order = ["postcode", "city"]
    if "region" in fields:
        order = ["city", "region", "postcode"]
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
    """Returns whether the text is a street name and nothing else."""
    words = list(words_between(street, 0, len(street)))
    if not words:
        return False
    for word in words:
        if word.numeric or word.key in rules.BOXES or not word.joined:
            return False
    return type_of(words)[0] is not None
