"""A service's address, phone and hours, which boilerplate removal would otherwise throw out."""

import re
from dataclasses import dataclass, replace
from itertools import islice

from phonenumbers import PhoneNumberFormat, format_number, parse

from extractors.addresses import find_addresses, rules
from extractors.addresses.street.screening import MAX_NUMBERS
from extractors.details import find_phone
from extractors.details.hours import find_week
from extractors.details.hours.week import Week, to_osm
from extractors.markup import read_markup
from extractors.page import Page
from extractors.reader.tree import Node
from extractors.results import FoundAddress
from gazetteer.lookup import Lookup
from gazetteer.names.formatting import format_address

MOST_CONTACTS = 3
"""More addresses than this are a list of places, and stay where they stand in the page."""
LINES_BEFORE_ADDRESS, LINES_AFTER_ADDRESS = 1, 3
LARGEST_PAGE_SEARCHED_WHOLE = 3000
"""In characters. Looking for addresses all over a long article would double the time to read it."""
LONGEST_ADDRESS_LINE, LONGEST_PART = 300, 80
NAME_REACH = 40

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
    """The lines of each place in a list too long for the card."""

    def as_node(self) -> Node:
        rows: list[Node | str] = []
        for contact in self.contacts:
            phone = contact.written_phone
            call = phone and Node("a", [phone], {"href": f"tel:{contact.phone}"})
            details = (contact.address, call, contact.opening_hours)
            rows += [Node("p", [detail]) for detail in details if detail]
        return Node("section" if rows else "div", rows)


def find_card(page: Page, lookup: Lookup) -> ContactCard:
    addresses = _addresses(page, lookup)
    whole = range(len(page.lines))
    if len(addresses) > MOST_CONTACTS:
        mentions = (found.mentions[0] for found in addresses if found.mentions)
        listed = (
            whole[max(0, lines.start - LINES_BEFORE_ADDRESS) : lines.stop + LINES_AFTER_ADDRESS]
            for lines in mentions
        )
        return ContactCard(listed=tuple(listed))
    if addresses:
        return ContactCard(
            _each_phone_once([_contact(page, found, addresses) for found in addresses])
        )
    is_small = len(page.text) <= LARGEST_PAGE_SEARCHED_WHOLE
    if not (is_small or any(link.href.startswith("tel:") for link in page.links)):
        return ContactCard()
    phone, hours = find_phone(page, whole, None), find_week(page, whole)
    return ContactCard((Contact(None, phone, hours),) if phone or hours else ())


def _each_phone_once(contacts: list[Contact]) -> tuple[Contact, ...]:
    """The site's number stands in its footer too, where it may follow someone else's address."""
    phones = [contact.phone for contact in contacts]
    return tuple(
        replace(contact, phone=None) if contact.phone in phones[:number] else contact
        for number, contact in enumerate(contacts)
    )


def _addresses(page: Page, lookup: Lookup) -> list[FoundAddress]:
    if len(page.text) <= LARGEST_PAGE_SEARCHED_WHOLE:
        return find_addresses(page, read_markup(page), lookup)
    numbers = _excerpt(page)
    scripts = (script for script in page.tags("script") if "ld+" in script.get("type", ""))
    is_declared = any("streetAddress" in (script.text or "") for script in scripts)
    if not (numbers or is_declared):
        return []
    excerpt = Page.of_lines((page.lines[number].text for number in numbers), page.url)
    return [
        replace(a, mentions=tuple(range(numbers[m[0]], numbers[m[-1]] + 1) for m in a.mentions))
        for a in find_addresses(excerpt, read_markup(page) if is_declared else (), lookup)
    ]


def _excerpt(page: Page) -> list[int]:
    """The lines with a postcode, or a number by a kind of street; and the short lines near them."""
    text, found = page.text, set()
    # An address in the middle of a long paragraph is kept with that paragraph.
    numbers = (
        (line, number)
        for line in reversed(page.lines)  # Of a huge table, the foot is likeliest to have one.
        if len(line.text) <= LONGEST_ADDRESS_LINE
        for number in _NUMBER.finditer(text, line.start, line.start + len(line.text))
    )
    for line, number in islice(numbers, MAX_NUMBERS):
        start, end = number.span()
        if _POSTCODE.match(text, end) or (
            not _YEAR.match(number[0]) and _by_street(text, start, end)
        ):
            near = page.lines[max(0, line.index - 2) : line.index + 3]
            found |= {n.index for n in near if n is line or len(n.text) <= LONGEST_PART}
    return sorted(found)


def _by_street(text: str, start: int, end: int) -> bool:
    before = text[max(0, start - NAME_REACH) : start].rpartition("\n")[2].split()[-3:]
    after = text[end : end + NAME_REACH].partition("\n")[0].split()[:4]
    if after and (after[0].istitle() or after[0].isupper() or after[0] in _STREET_WORDS):
        names = (
            word.rstrip(".,").lower() for word in after if word is after[0] or not word.islower()
        )
        if not _STREET_WORDS.isdisjoint(names):
            return True
    if not before or before[-1].islower():
        return False
    return rules.key_of(before[-1]).endswith(_STREET_ENDINGS) or not _STREET_WORDS.isdisjoint(
        map(str.lower, before)
    )


def _contact(page: Page, found: FoundAddress, addresses: list[FoundAddress]) -> Contact:
    line = found.mentions[0].start if found.mentions else None
    lines = range(len(page.lines))
    if line is not None:  # What follows another address is that place's.
        starts = [other.mentions[0].start for other in addresses if other.mentions]
        following = min((start for start in starts if start > line), default=len(lines))
        lines = lines[line if min(starts) < line else 0 : following]
    country = found.address.country_code or (found.pin.address.country_code if found.pin else None)
    return Contact(
        format_address(found.address),
        find_phone(page, lines, country, found.thing, near_line=line),
        find_week(page, lines, found.thing, near_line=line),
        country,
    )
