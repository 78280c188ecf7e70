"""Finds a service's address, phone and hours, which boilerplate removal would throw out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from phonenumbers import PhoneNumberFormat, format_number, parse

from extractors.addresses import find_addresses, rules
from extractors.addresses.street.screening import MAX_NUMBERS
from extractors.details import find_phone
from extractors.details.hours import find_week
from extractors.details.hours.week import Week, to_osm
from extractors.html.lines import Line
from extractors.markup import read_markup
from extractors.page import Page
from extractors.reader.tree import Node
from extractors.results import FoundAddress
from gazetteer.lookup import Lookup
from gazetteer.names.formatting import format_address

MAX_CONTACTS = 3
"""More addresses than this are a list of places, and stay where they stand in the page."""
LINES_BEFORE_ADDRESS, LINES_AFTER_ADDRESS = 1, 3
MAX_FULL_SEARCH_CHARS = 3000
"""A longer page is searched only in part, or finding addresses would double the time to read it."""
MAX_ADDRESS_LINE_CHARS, MAX_NEARBY_LINE_CHARS = 300, 80
MAX_STREET_NAME_CHARS = 40
"""A street's name is looked for this far on either side of a number."""

_NUMBER = re.compile(r"[0-9]+(?:[.,:/-][0-9]+)*")
_YEAR = re.compile(r"20[0-3]\d")
_POSTCODE = re.compile(
    r"(?<=[A-Z]\d)[A-Z\d]? \d[A-Z][A-Z\d]\b|(?<=\b\d{5}) [A-ZÅÄÖÉ]|(?<=[A-Z] \d{5})\b"
    r"|(?<=\b\d{3}) \d\d [A-ZÅÄÖ]|(?<=[\n,] \d{4}) [A-ZÅÄÖ]|(?<=[A-Z]{2} \d{4})$",
    re.MULTILINE,
)
_STREET_WORDS = frozenset(
    word for types in (rules.TYPES_AFTER, rules.TYPES_BEFORE) for word in types if types[word].sure
)
_STREET_ENDINGS = tuple(rules.TYPE_ENDINGS)


@dataclass(frozen=True, slots=True)
class Contact:
    address: str | None
    phone: str | None
    week: Week | None
    country_code: str | None = None

    @property
    def written_phone(self) -> str | None:
        return self.phone and format_number(parse(self.phone), PhoneNumberFormat.INTERNATIONAL)

    @property
    def opening_hours(self) -> str | None:
        return to_osm(self.week) if self.week else None


@dataclass(frozen=True, slots=True)
class ContactCard:
    contacts: tuple[Contact, ...] = ()
    listed: tuple[range, ...] = ()
    """If there are too many places for the card, these are the lines of each."""

    def as_node(self) -> Node:
        rows: list[Node | str] = []
        for contact in self.contacts:
            phone = contact.written_phone
            phone_link = phone and Node("a", [phone], {"href": f"tel:{contact.phone}"})
            for detail in (contact.address, phone_link, contact.opening_hours):
                if detail:
                    rows.append(Node("p", [detail]))
        return Node("section" if rows else "div", rows)


def find_card(page: Page, lookup: Lookup) -> ContactCard:
    """Returns the contact details to show above the page's text."""
    addresses = _addresses(page, lookup)
    whole = range(len(page.lines))
    if len(addresses) > MAX_CONTACTS:
        listed = []
        for found in addresses:
            if found.mentions:
                lines = found.mentions[0]
                start = max(0, lines.start - LINES_BEFORE_ADDRESS)
                listed.append(whole[start : lines.stop + LINES_AFTER_ADDRESS])
        return ContactCard(listed=tuple(listed))
    if addresses:
        contacts = [_contact(page, found, addresses) for found in addresses]
        return ContactCard(_each_phone_once(contacts))
    is_small = len(page.text) <= MAX_FULL_SEARCH_CHARS
    if not (is_small or any(link.href.startswith("tel:") for link in page.links)):
        return ContactCard()
    phone, hours = find_phone(page, whole, None), find_week(page, whole)
    if not phone and not hours:
        return ContactCard()
    return ContactCard((Contact(None, phone, hours),))


def _each_phone_once(contacts: list[Contact]) -> tuple[Contact, ...]:
    """Keeps each phone number only on the first contact that has it.

    The site's number is also in its footer, where it may follow someone else's address.
    """
    seen = set()
    result = []
    for contact in contacts:
        if contact.phone in seen:
            contact = replace(contact, phone=None)
        seen.add(contact.phone)
        result.append(contact)
    return tuple(result)


def _addresses(page: Page, lookup: Lookup) -> list[FoundAddress]:
    if len(page.text) <= MAX_FULL_SEARCH_CHARS:
        return find_addresses(page, read_markup(page), lookup)
    numbers = _likely_address_lines(page)
    is_declared = _declares_address(page)
    if not (numbers or is_declared):
        return []
    excerpt = Page.of_lines((page.lines[number].text for number in numbers), page.url)
    things = read_markup(page) if is_declared else ()
    addresses = []
    for found in find_addresses(excerpt, things, lookup):
        mentions = []
        for lines in found.mentions:  # These count the excerpt's lines, not the page's.
            mentions.append(range(numbers[lines[0]], numbers[lines[-1]] + 1))
        addresses.append(replace(found, mentions=tuple(mentions)))
    return addresses


def _declares_address(page: Page) -> bool:
    for script in page.tags("script"):
        if "ld+" in script.get("type", "") and "streetAddress" in (script.text or ""):
            return True
    return False


def _likely_address_lines(page: Page) -> list[int]:
    """Returns the lines with a postcode or a house number, and the short lines near them."""
    found = set()
    for line, number in islice(_numbers_from_bottom(page), MAX_NUMBERS):
        if _may_be_in_address(page.text, number):
            for near in page.lines[max(0, line.index - 2) : line.index + 3]:
                if near is line or len(near.text) <= MAX_NEARBY_LINE_CHARS:
                    found.add(near.index)
    return sorted(found)


def _numbers_from_bottom(page: Page) -> Iterator[tuple[Line, re.Match[str]]]:
    """Yields each number with its line. An address is likelier below a huge table than in it."""
    text = page.text
    for line in reversed(page.lines):
        # An address in the middle of a long paragraph is kept with that paragraph.
        if len(line.text) <= MAX_ADDRESS_LINE_CHARS:
            for number in _NUMBER.finditer(text, line.start, line.start + len(line.text)):
                yield line, number


def _may_be_in_address(text: str, number: re.Match[str]) -> bool:
    start, end = number.span()
    if _POSTCODE.match(text, end):
        return True
    if _YEAR.match(number[0]):
        return False
    return _street_follows(text, end) or _street_precedes(text, start)


def _street_follows(text: str, end: int) -> bool:
    """Tells whether the words from `end` on name a street, as in "12 High Street"."""
    after = text[end : end + MAX_STREET_NAME_CHARS].partition("\n")[0].split()[:4]
    if not after:
        return False
    first = after[0]
    if not (first.istitle() or first.isupper() or first in _STREET_WORDS):
        return False
    for word in after:
        may_be_name = word is first or not word.islower()
        if may_be_name and word.rstrip(".,").lower() in _STREET_WORDS:
            return True
    return False


def _street_precedes(text: str, start: int) -> bool:
    """Tells whether the words before `start` name a street, as in "Hauptstraße 12"."""
    before = text[max(0, start - MAX_STREET_NAME_CHARS) : start].rpartition("\n")[2].split()[-3:]
    if not before or before[-1].islower():
        return False
    if rules.key_of(before[-1]).endswith(_STREET_ENDINGS):
        return True
    return not _STREET_WORDS.isdisjoint(map(str.lower, before))


def _lines_of_place(line: int, addresses: list[FoundAddress], line_count: int) -> range:
    """Returns the lines from the address on `line` to the next. The first also has those above."""
    start, stop = 0, line_count
    for other in addresses:
        if not other.mentions:
            continue
        other_line = other.mentions[0].start
        if other_line < line:
            start = line
        elif other_line > line:
            stop = min(stop, other_line)
    return range(start, stop)


def _contact(page: Page, found: FoundAddress, addresses: list[FoundAddress]) -> Contact:
    line = None
    lines = range(len(page.lines))
    if found.mentions:
        line = found.mentions[0].start
        lines = _lines_of_place(line, addresses, len(page.lines))
    country = found.address.country_code or None
    if not country and found.pin:
        country = found.pin.address.country_code
    return Contact(
        format_address(found.address),
        find_phone(page, lines, country, found.thing, near_line=line),
        find_week(page, lines, found.thing, near_line=line),
        country,
    )
