"""Weighs each candidate against the whole page: its markup, its maps and its other addresses."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from extractors.addresses import evidence
from extractors.addresses.declared.maps import MapLink, map_links, marked_position
from extractors.addresses.declared.markup import declared_addresses
from extractors.addresses.locality.page_town import page_town, site_country
from extractors.addresses.locality.parser import LocalityReader
from extractors.addresses.merging import AddressCandidate, Candidates, without_echoes
from extractors.addresses.placing import pin_address, share_out_positions, sharpened
from extractors.addresses.scanning import Scanner
from extractors.markup import Thing
from extractors.page import Page
from extractors.results import FoundAddress
from gazetteer.geometry import Point
from gazetteer.lookup import Address, Lookup, Pin, Precision

MIN_LIST_LENGTH = 3
MAX_MAP_LINK_LINES = 4
_HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
# Replaced one for one, so that offsets hold.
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
        accepted = without_echoes([c for c in self._candidates.all if c.is_accepted])
        if not all(c.pin and c.pin.precision is Precision.HOUSE for c in accepted):
            share_out_positions(self._page, accepted, links)
        return [_result(candidate) for candidate in accepted]

    def _read_text(self, links: Sequence[MapLink]) -> None:
        page = self._page
        linked = {line for link in links for line in link.lines[:MAX_MAP_LINK_LINES]}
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
                candidate.position = candidate.position or marked_position(owner)

    def _read_maps(self, links: Sequence[MapLink]) -> None:
        """A map's query completes an address in the text, or is the only one that a page gives."""
        has_address = any(candidate.is_accepted for candidate in self._candidates.all)
        for query, link in {link.query: link for link in links if link.query}.items():
            for mention in Scanner(query, self._localities).mentions():
                is_whole = mention.score >= evidence.ACCEPTED and mention.address.housenumber
                if is_whole and (not has_address or self._candidates.find(mention.address)):
                    candidate = self._candidates.add(mention.address, list(mention.clues))
                    candidate.position = candidate.position or link.position

    def _support_lists(self) -> None:
        """In a list of places, a street and number that stand apart need no town."""
        listed = [
            candidate
            for candidate in self._candidates.all
            if candidate.score + evidence.AMONG_ADDRESSES.weight >= evidence.ACCEPTED
            and not {evidence.SURE_TYPE, evidence.COMPOUND_TYPE}.isdisjoint(candidate.clues)
            and (candidate.is_accepted or evidence.STARTS_PART in candidate.clues)
        ]
        ranks = [str(rank) for rank in range(1, MIN_LIST_LENGTH + 1)]
        is_ranking = [c.address.housenumber for c in listed[:MIN_LIST_LENGTH]] == ranks
        for candidate in listed if len(listed) >= MIN_LIST_LENGTH and not is_ranking else ():
            candidate.clues.append(evidence.AMONG_ADDRESSES)

    def _pin(self, candidate: AddressCandidate) -> None:
        address, near = candidate.address, self._near
        if not address.city and not address.postcode and (town := self._town):
            address = replace(town, street=address.street, housenumber=address.housenumber)
        if not address.postcode and not address.region:
            near = self._centre or near
        candidate.pin = pin_address(address, self._lookup, near)
        if candidate.pin and candidate.pin.precision is Precision.HOUSE:
            candidate.clues.append(evidence.KNOWN_HOUSE)

    @cached_property
    def _addresses(self) -> list[Address]:
        return [candidate.address for candidate in self._candidates.all if candidate.is_accepted]

    @cached_property
    def _town(self) -> Address | None:
        return page_town(self._page.title, self._addresses, self._localities)

    @cached_property
    def _centre(self) -> Point | None:
        """Where the page's first full address is. It tells which Chelsea another one means."""
        full = next((address for address in self._addresses if address.postcode), None)
        pin = full and self._lookup.pin(full, self._near)
        return pin.point if pin else None


def _result(candidate: AddressCandidate) -> FoundAddress:
    address, position = _completed(candidate.address, candidate.pin), candidate.position
    clues = dict.fromkeys(candidate.clues)
    reasons = [clue.reason for clue in clues if clue.weight >= 0]
    doubts = tuple(clue.reason for clue in clues if clue.weight < 0)
    pin = sharpened(candidate.pin, address, position)
    if position and pin is not candidate.pin:
        reasons.append(f"placed by {position.source}")
    score = round(candidate.score / (candidate.score + evidence.ACCEPTED), 2)
    mentions = tuple(candidate.mentions)
    return FoundAddress(address, pin, mentions, candidate.thing, score, tuple(reasons), doubts)


def _completed(address: Address, pin: Pin | None) -> Address:
    known = pin.address if pin else address
    country_code = address.country_code or known.country_code
    return replace(address, city=address.city or known.city, country_code=country_code)
