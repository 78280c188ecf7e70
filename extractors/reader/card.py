"""Finds a service's address, phone and hours, which boilerplate removal would throw out."""

from dataclasses import dataclass, replace

from phonenumbers import NumberParseException, PhoneNumberFormat, format_number, parse

from extractors.details import find_phone
from extractors.details.hours import find_week
from extractors.details.hours.week import Week, to_osm
from extractors.page import Page
from extractors.reader.branches import Branches
from extractors.reader.quick_addresses import MAX_FULL_SEARCH_CHARS, quick_addresses
from extractors.reader.tree import Node
from extractors.results import FoundAddress
from gazetteer.lookup import Address, Lookup
from gazetteer.names.comparison import AddressMatch, compare_addresses
from gazetteer.names.formatting import format_address

MAX_CONTACTS = 3
"""More addresses than this are a list of places, and stay where they stand in the page."""
LINES_BEFORE_ADDRESS, LINES_AFTER_ADDRESS = 1, 3


@dataclass(frozen=True, slots=True)
class Contact:
    address: Address | None
    phone: str | None
    week: Week | None
    country_code: str | None = None
    name: str | None = None

    @property
    def has_details(self) -> bool:
        return bool(self.phone or self.week)

    @property
    def written_address(self) -> str | None:
        return format_address(self.address) if self.address else None

    @property
    def written_phone(self) -> str | None:
        try:
            return self.phone and format_number(parse(self.phone), PhoneNumberFormat.INTERNATIONAL)
        except NumberParseException:  # A map may give a number without its country.
            return self.phone

    @property
    def opening_hours(self) -> str | None:
        return to_osm(self.week) if self.week else None


@dataclass(frozen=True, slots=True)
class OpenedPlace:
    """Holds what the search showed of the place whose page is read."""

    contact: Contact
    lacks_phone: bool
    lacks_hours: bool
    """The page may fill in only what the place lacks, and not what an operator has removed."""


@dataclass(frozen=True, slots=True)
class ContactCard:
    contacts: tuple[Contact, ...] = ()
    listed: tuple[range, ...] = ()
    """These are the lines of each address that is not on the card."""

    @property
    def country_code(self) -> str | None:
        return self.contacts[0].country_code if self.contacts else None

    def as_node(self) -> Node:
        rows: list[Node | str] = []
        for contact in self.contacts:
            phone = contact.written_phone
            link = phone and Node("a", [phone], {"href": f"tel:{contact.phone}"})
            for detail in (contact.name, contact.written_address, link, contact.opening_hours):
                if detail:
                    rows.append(Node("p", [detail]))
        return Node("section" if rows else "div", rows)


def find_card(page: Page, lookup: Lookup, place: OpenedPlace | None = None) -> ContactCard:
    """Returns the contact details to show above the page's text: the place's, or the page's own."""
    addresses = quick_addresses(page, lookup)
    branches = Branches(page, addresses)
    if place:
        shown = [found for found in addresses if _is_at(found, place.contact.address)]
        contacts = []
        contact = _completed(place, _page_contact(page, shown, branches))
        if contact.address or contact.has_details:
            contacts.append(contact)
    elif not addresses:
        shown, contacts = [], []
        contact = _without_address(page)
        if contact.has_details:
            contacts.append(contact)
    else:
        shown, contacts = _own_contacts(page, branches)
    listed = []
    for found in addresses:
        if found.mentions and found not in shown:
            lines = found.mentions[0]
            start = max(0, lines.start - LINES_BEFORE_ADDRESS)
            listed.append(range(start, min(lines.stop + LINES_AFTER_ADDRESS, len(page.lines))))
    return ContactCard(tuple(contacts), tuple(listed))


def _is_at(found: FoundAddress, address: Address | None) -> bool:
    if address is None:
        return False
    postcodes = {(one.postcode or "").replace(" ", "") for one in (found.address, address)}
    is_same_town = len(postcodes - {""}) < 2 or found.address.city == address.city
    match = compare_addresses(found.address, address)
    return is_same_town and match in (AddressMatch.SAME, AddressMatch.SAME_STREET)


def _page_contact(page: Page, at_place: list[FoundAddress], branches: Branches) -> Contact:
    """Returns what the page says of the place. What stands by another address is not about it."""
    if not branches.addresses:
        return _without_address(page)
    if len(at_place) == 1:
        return _contact(page, at_place[0], branches)
    return Contact(None, None, None)


def _completed(place: OpenedPlace, written: Contact) -> Contact:
    contact = place.contact
    if place.lacks_phone:
        contact = replace(contact, phone=written.phone)
    if place.lacks_hours:
        contact = replace(contact, week=written.week)
    return contact


def _without_address(page: Page) -> Contact:
    is_small = len(page.text) <= MAX_FULL_SEARCH_CHARS
    if not (is_small or any(link.href.startswith("tel:") for link in page.links)):
        return Contact(None, None, None)
    whole = range(len(page.lines))
    return Contact(None, find_phone(page, whole, None), find_week(page, whole))


def _own_contacts(page: Page, branches: Branches) -> tuple[list[FoundAddress], list[Contact]]:
    """Returns the addresses that seem to be the site's own, and their contacts.

    One in a sentence is someone else's. So is one with no phone or hours after one with them.
    """
    if len(branches.addresses) > MAX_CONTACTS:
        return [], []
    has_plain_address = not all(map(branches.is_only_mentioned, branches.addresses))
    shown: list[FoundAddress] = []
    contacts: list[Contact] = []
    for found in branches.addresses:
        if has_plain_address and branches.is_only_mentioned(found):
            continue
        contact = _contact(page, found, branches)
        if any(contact.phone == earlier.phone for earlier in contacts):
            contact = replace(contact, phone=None)  # The site's number follows anyone's address.
        is_aside = found.mentions and any(earlier.has_details for earlier in contacts)
        is_sites = branches.is_in_frame(found) and not any(map(branches.is_in_frame, shown))
        if contact.has_details or is_sites or not is_aside:
            shown.append(found)
            contacts.append(contact)
    if len(contacts) > 1:
        for at, found in enumerate(shown):
            contacts[at] = replace(contacts[at], name=branches.name_of(found))
    return shown, contacts


def _contact(page: Page, found: FoundAddress, branches: Branches) -> Contact:
    country = found.address.country_code or None
    if not country and found.pin:
        country = found.pin.address.country_code
    phone = week = None
    for lines, address_line in branches.parts_about(found):
        phone = phone or find_phone(page, lines, country, found.thing, address_line)
        week = week or find_week(page, lines, found.thing, address_line)
    return Contact(found.address, phone, week, country)
