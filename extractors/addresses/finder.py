"""Weighs each candidate against the whole page: its markup, its maps and its other addresses."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from extractors.addresses import evidence, rules
from extractors.addresses.declared import declared_addresses
from extractors.addresses.maps import (
    MapLink,
    map_links,
    map_widgets,
    marked_position,
    tagged_position,
)
from extractors.addresses.merging import Candidate, Candidates
from extractors.addresses.placing import pin_address, sharpened
from extractors.addresses.scanning import Scanner
from extractors.addresses.words import runs, words_between, written
from extractors.markup import Thing
from extractors.page import Page
from extractors.results import FoundAddress
from extractors.urls import site_of
from gazetteer.geometry import Point
from gazetteer.lookup import Address, Lookup, Pin, Precision

MIN_LIST_LENGTH = 3
MAP_REACH_LINES = 6
# A title names a town on purpose only if the town is large: Best and Mobile are towns too.
MIN_TITLE_TOWN_POPULATION = 50_000
MAX_TOWN_WORDS = 3
# Replaced one for one, so that offsets hold.
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff]")


class Finder:
    def __init__(self, page: Page, lookup: Lookup, near: Point | None) -> None:
        self._page, self._lookup, self._near = page, lookup, near
        self._scanner = Scanner(lookup, _site_country(page.url))
        self._candidates = Candidates()

    def find(self, things: Sequence[Thing]) -> list[FoundAddress]:
        links = list(map_links(self._page))
        self._read_text(links)
        for declared in declared_addresses(self._page, things, self._scanner):
            candidate = self._candidates.add(declared.address, [])
            if evidence.MARKUP not in candidate.clues:
                candidate.clues.append(evidence.MARKUP)
            if declared.owner:
                candidate.thing = candidate.thing or declared.owner
                candidate.position = candidate.position or marked_position(declared.owner)
        self._read_maps(links)
        self._support_lists()
        pins = {c: self._pin(c) for c in self._candidates.all if _may_pass(c)}
        accepted = [candidate for candidate in pins if candidate.score >= evidence.ACCEPTED]
        if any(not pins[c] or pins[c].precision is not Precision.HOUSE for c in accepted):
            self._share_out_positions(accepted, [*links, *map_widgets(self._page)])
        return [_result(candidate, pins[candidate]) for candidate in accepted]

    def _read_text(self, links: Sequence[MapLink]) -> None:
        page = self._page
        marked = {line for link in links for line in link.lines[:MAP_REACH_LINES]}
        for mention in self._scanner.scan(_INVISIBLE.sub(" ", page.text)):
            first, last = page.line_at(mention.start), page.line_at(mention.end - 1)
            clues = list(mention.clues)
            if first.index in marked or first.element.tag == "address":
                clues.append(evidence.ADDRESS_ELEMENT)
            candidate = self._candidates.add(mention.address, clues)
            candidate.mentions.append(range(first.index, last.index + 1))

    def _read_maps(self, links: Sequence[MapLink]) -> None:
        """A map's query completes an address in the text, or is the only one that a page gives."""
        has_address = any(c.score >= evidence.ACCEPTED for c in self._candidates.all)
        for query, link in {link.query: link for link in links if link.query}.items():
            for mention in self._scanner.scan(query, evidence.ACCEPTED):
                if not has_address or self._candidates.find(mention.address):
                    candidate = self._candidates.add(mention.address, list(mention.clues))
                    candidate.position = candidate.position or link.position

    def _support_lists(self) -> None:
        """In a list of places, a street and number on a line of their own are enough."""
        listed = [
            candidate
            for candidate in self._candidates.all
            if candidate.score + evidence.AMONG_ADDRESSES.weight >= evidence.ACCEPTED
            and evidence.STANDS_ALONE in candidate.clues
            and not {evidence.SURE_TYPE, evidence.COMPOUND_TYPE}.isdisjoint(candidate.clues)
        ]
        for candidate in listed if len(listed) >= MIN_LIST_LENGTH else ():
            candidate.clues.append(evidence.AMONG_ADDRESSES)

    def _pin(self, candidate: Candidate) -> Pin | None:
        address = candidate.address
        if not address.city and not address.postcode and self._page_town:
            town = self._page_town
            address = replace(
                address, city=town.city, region=town.region, country_code=town.country_code
            )
        pin = pin_address(address, self._lookup, self._near)
        if pin and pin.precision is Precision.HOUSE:
            candidate.clues.append(evidence.KNOWN_HOUSE)
        return pin

    @cached_property
    def _page_town(self) -> Address | None:
        """For an address without a town: that of the page's other addresses, or of its title."""
        addresses = [c.address for c in self._candidates.all if c.score >= evidence.ACCEPTED]
        towns = Counter(
            Address(None, None, None, a.city, a.region, a.country_code) for a in addresses if a.city
        )
        if len({town.city for town in towns}) == 1:
            return towns.most_common(1)[0][0]
        return self._title_town()

    def _title_town(self) -> Address | None:
        title = self._page.title[:200]
        named = [
            town
            for run in runs(list(words_between(title, 0, len(title))))
            for start in range(len(run))
            for stop in range(start + 1, min(start + MAX_TOWN_WORDS, len(run)) + 1)
            if run[start].capitalised and run[stop - 1].capitalised
            for towns in self._scanner.localities.towns(written(run[start:stop]))[1].values()
            for town in towns
            if town.population >= MIN_TITLE_TOWN_POPULATION
        ]
        town = max(named, key=lambda town: town.population, default=None)
        return town and Address(city=town.name, region=town.region, country_code=town.country_code)

    def _share_out_positions(self, accepted: Sequence[Candidate], maps: Sequence[MapLink]) -> None:
        """A lone address gets any position on the page; one of several, only that of its own map."""
        positioned = [(link.lines.start, link.position) for link in maps if link.position]
        positioned.sort(key=lambda each: not each[1].exact)
        if len(accepted) == 1 and len({position.point for _, position in positioned}) <= 2:
            options = [
                accepted[0].position,
                *(p for _, p in positioned),
                tagged_position(self._page),
            ]
            accepted[0].position = next(filter(None, options), None)
            return
        mentions = sorted(((m, c) for c in accepted for m in c.mentions), key=lambda e: e[0].start)
        for line, position in positioned:
            index = bisect_right(mentions, line, key=lambda each: each[0].start) - 1
            if index >= 0 and line < mentions[index][0].stop + MAP_REACH_LINES:
                mentions[index][1].position = mentions[index][1].position or position


def _may_pass(candidate: Candidate) -> bool:
    in_reach = evidence.KNOWN_HOUSE.weight if evidence.KNOWN_STREET in candidate.clues else 0
    return candidate.score + in_reach >= evidence.ACCEPTED


def _result(candidate: Candidate, found: Pin | None) -> FoundAddress:
    address, position = candidate.address, candidate.position
    reasons = [clue.reason for clue in dict.fromkeys(candidate.clues)]
    if found:
        address = replace(
            address,
            city=address.city or found.address.city,
            country_code=address.country_code or found.address.country_code,
        )
    pin = sharpened(found, address, position)
    if position and pin is not found:
        reasons.append(f"placed by {position.source}")
    score = round(candidate.score / (candidate.score + evidence.ACCEPTED), 2)
    return FoundAddress(
        address, pin, tuple(candidate.mentions), candidate.thing, score, tuple(reasons)
    )


def _site_country(url: str) -> str | None:
    ending = site_of(url).rpartition(".")[2].upper()
    code = "GB" if ending == "UK" else ending
    return code if code in rules.COUNTRIES else None
