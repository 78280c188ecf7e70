"""A service's address, phone and hours, which boilerplate removal would otherwise throw out."""

from dataclasses import dataclass

from extractors.addresses import find_addresses
from extractors.details import find_opening_hours, find_phone
from extractors.markup import read_markup
from extractors.page import Page
from extractors.reader.tree import Node
from extractors.results import FoundAddress
from gazetteer.formatting import format_address
from gazetteer.lookup import Lookup

MOST_CONTACTS = 3
"""More addresses than this are a list of places, and stay where they stand in the page."""
LINES_BEFORE_ADDRESS, LINES_AFTER_ADDRESS = 1, 3


@dataclass(frozen=True, slots=True)
class Contact:
    address: str | None
    phone: str | None
    opening_hours: str | None


@dataclass(frozen=True, slots=True)
class Card:
    contacts: tuple[Contact, ...] = ()
    listed: tuple[range, ...] = ()
    """The lines of each place in a list too long for the card."""

    def as_node(self) -> Node:
        rows: list[Node | str] = []
        for contact in self.contacts:
            call = contact.phone and Node("a", [contact.phone], {"href": f"tel:{contact.phone}"})
            details = (contact.address, call, contact.opening_hours)
            rows += [Node("p", [detail]) for detail in details if detail]
        return Node("section" if rows else "div", rows)


def find_card(page: Page, lookup: Lookup) -> Card:
    addresses = find_addresses(page, read_markup(page), lookup)
    whole = range(len(page.lines))
    if len(addresses) > MOST_CONTACTS:
        mentions = (found.mentions[0] for found in addresses if found.mentions)
        listed = (
            whole[max(0, lines.start - LINES_BEFORE_ADDRESS) : lines.stop + LINES_AFTER_ADDRESS]
            for lines in mentions
        )
        return Card(listed=tuple(listed))
    if addresses:
        return Card(tuple(_contact(page, found, addresses) for found in addresses))
    phone, hours = find_phone(page, whole, None), find_opening_hours(page, whole)
    return Card((Contact(None, phone, hours),) if phone or hours else ())


def _contact(page: Page, found: FoundAddress, addresses: list[FoundAddress]) -> Contact:
    line = found.mentions[0].start if found.mentions else None
    lines = range(len(page.lines))
    if line is not None:  # What follows another address is that place's.
        starts = [other.mentions[0].start for other in addresses if other.mentions]
        following = min((start for start in starts if start > line), default=len(lines))
        lines = lines[line if min(starts) < line else 0 : following]
    country = found.address.country_code or (found.pin and found.pin.address.country_code)
    return Contact(
        format_address(found.address),
        find_phone(page, lines, country, found.thing, near_line=line),
        find_opening_hours(page, lines, found.thing, near_line=line),
    )
