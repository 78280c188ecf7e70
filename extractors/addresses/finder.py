"""Finds a page's addresses, using its text, its markup and its maps together."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from extractors.addresses import evidence
from extractors.addresses.declared.maps import MapLink, map_links, markup_position
from extractors.addresses.declared.markup import declared_addresses
from extractors.addresses.locality.page_town import page_town, site_country
from extractors.addresses.locality.parser import LocalityReader
from extractors.addresses.merging import AddressCandidate, Candidates, without_duplicates
from extractors.addresses.pinning import assign_map_positions, pin_address, refined_pin
from extractors.addresses.scanning import Scanner
from extractors.markup import Thing
from extractors.page import Page
from extractors.results import FoundAddress
from gazetteer.geometry import Point
from gazetteer.lookup import Address, Lookup, Pin

MIN_LIST_LENGTH = 3
MAX_MAP_LINK_LINES = 4
_HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
# These are replaced by the same number of characters, so that offsets stay valid.
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff]")
_GARBLED_SEPARATOR = re.compile("â€[¢“”]")  # A bullet or dash in UTF-8, taken for Windows-1252.


class Finder:
    def __init__(self, page: Page, lookup: Lookup, near: Point | None) -> None:
        self._page, self._lookup, self._near = page, lookup, near
        self._localities = LocalityReader(lookup, site_country(page.url))
        self._candidates = Candidates()

    def find(self, things: Sequence[Thing]) -> list[FoundAddress]:
        links = list(map_links(self._page))
        self._read_text(links)
        self._read_markup(things)
        self._read_maps(links)
        self._support_lists()
        for candidate in self._candidates.all:
            if candidate.is_accepted or evidence.KNOWN_STREET in candidate.clues:
                self._pin(candidate)
        accepted = without_duplicates(self._accepted())
        if not all(candidate.has_house_pin for candidate in accepted):
            assign_map_positions(self._page, accepted, links)
        return [_result(candidate) for candidate in accepted]

    def _accepted(self) -> list[AddressCandidate]:
        return [candidate for candidate in self._candidates.all if candidate.is_accepted]

    def _read_text(self, links: Sequence[MapLink]) -> None:
        page = self._page
        linked: set[int] = set()
        for link in links:
            linked.update(link.lines[:MAX_MAP_LINK_LINES])
        text = page.text
        if not text.isascii():
            text = _GARBLED_SEPARATOR.sub("|||", _INVISIBLE.sub(" ", text))
        scanner = Scanner(text, self._localities, self._is_heading)
        for mention in scanner.mentions():
            first, last = page.line_at(mention.street.start), page.line_at(mention.end - 1)
            clues = list(mention.clues)
            if first.index in linked or first.element.tag == "address":
                clues.append(evidence.ADDRESS_ELEMENT)
            candidate = self._candidates.add(mention.address, clues)
            candidate.mentions.append(range(first.index, last.index + 1))

    def _is_heading(self, offset: int) -> bool:
        return self._page.line_at(offset).element.tag in _HEADINGS

    def _read_markup(self, things: Sequence[Thing]) -> None:
        for address, owner in declared_addresses(self._page, things, self._localities):
            candidate = self._candidates.add(address, [], any_town=True)
            if evidence.MARKUP not in candidate.clues:
                candidate.clues.append(evidence.MARKUP)
            if owner:
                candidate.thing = candidate.thing or owner
                candidate.position = candidate.position or markup_position(owner)

    def _read_maps(self, links: Sequence[MapLink]) -> None:
        """Uses each map's query to complete a known address, or as the address if there is none."""
        has_address = bool(self._accepted())
        links_by_query = {link.query: link for link in links if link.query}
        for query, link in links_by_query.items():
            for mention in Scanner(query, self._localities).mentions():
                is_whole = (
                    mention.score >= evidence.MIN_ACCEPTED_SCORE and mention.address.housenumber
                )
                if is_whole and (not has_address or self._candidates.find(mention.address)):
                    candidate = self._candidates.add(mention.address, list(mention.clues))
                    candidate.position = candidate.position or link.position

    def _support_lists(self) -> None:
        """Adds a clue to the addresses of a list, where a street and number need no town."""
        listed = [candidate for candidate in self._candidates.all if _may_be_list_item(candidate)]
        if len(listed) < MIN_LIST_LENGTH:
            return
        first = enumerate(listed[:MIN_LIST_LENGTH], start=1)
        if all(candidate.address.housenumber == str(rank) for rank, candidate in first):
            return  # The numbers are those of a ranking: 1, 2, 3.
        for candidate in listed:
            candidate.clues.append(evidence.AMONG_ADDRESSES)

    def _pin(self, candidate: AddressCandidate) -> None:
        address, near = candidate.address, self._near
        if not address.city and not address.postcode and self._town:
            address = replace(self._town, street=address.street, housenumber=address.housenumber)
        if not address.postcode and not address.region:
            near = self._centre or near
        candidate.pin = pin_address(address, self._lookup, near)
        if candidate.has_house_pin:
            candidate.clues.append(evidence.KNOWN_HOUSE)

    @cached_property
    def _addresses(self) -> list[Address]:
        return [candidate.address for candidate in self._accepted()]

    @cached_property
    def _town(self) -> Address | None:
        return page_town(self._page.title, self._addresses, self._localities)

    @cached_property
    def _centre(self) -> Point | None:
        """Returns where the first address with a postcode is, to tell towns of one name apart."""
        for address in self._addresses:
            if address.postcode:
                pin = self._lookup.pin(address, self._near)
                if pin is None:
                    return None
                return pin.point
        return None


def _may_be_list_item(candidate: AddressCandidate) -> bool:
    if candidate.score + evidence.AMONG_ADDRESSES.weight < evidence.MIN_ACCEPTED_SCORE:
        return False
    has_type = evidence.SURE_TYPE in candidate.clues or evidence.COMPOUND_TYPE in candidate.clues
    return has_type and (candidate.is_accepted or evidence.STARTS_PART in candidate.clues)


def _result(candidate: AddressCandidate) -> FoundAddress:
    address, position = _completed(candidate.address, candidate.pin), candidate.position
    reasons, doubts = [], []
    for clue in dict.fromkeys(candidate.clues):
        if clue.weight >= 0:
            reasons.append(clue.reason)
        else:
            doubts.append(clue.reason)
    pin = refined_pin(candidate.pin, address, position)
    if position and pin is not candidate.pin:
        reasons.append(f"placed by {position.source}")
    score = round(candidate.score / (candidate.score + evidence.MIN_ACCEPTED_SCORE), 2)
    mentions = tuple(candidate.mentions)
    return FoundAddress(
        address, pin, mentions, candidate.thing, score, tuple(reasons), tuple(doubts)
    )


def _completed(address: Address, pin: Pin | None) -> Address:
    """Returns the address with a missing town or country taken from its pin."""
    if pin is None:
        return address
    known = pin.address
    country_code = address.country_code or known.country_code
    return replace(address, city=address.city or known.city, country_code=country_code)
