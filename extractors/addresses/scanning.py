"""Reads a text from left to right, and keeps the best reading of each address in it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from extractors.addresses import evidence
from extractors.addresses.anchors import Anchors, unnumbered_street
from extractors.addresses.evidence import Clue
from extractors.addresses.localities import Locality, LocalityReader
from extractors.addresses.streets import Street
from extractors.addresses.surroundings import surroundings
from extractors.addresses.tails import Tail
from extractors.addresses.words import runs, words_before
from gazetteer.lookup import Address, Lookup

LEADING_TOWN_REACH = 50
# What stands around an address that scores this much cannot change the outcome.
BEYOND_DOUBT = evidence.ACCEPTED + 1
_STATE_BEFORE = re.compile(r"\W[A-Z]{2} ")
_BETWEEN_LANGUAGES = re.compile(r" ?[/(–-] ?")


@dataclass(frozen=True, slots=True)
class Mention:
    address: Address
    street: Street
    start: int
    end: int
    clues: tuple[Clue, ...]

    @property
    def score(self) -> float:
        return evidence.total(self.clues)


class Scanner:
    def __init__(self, lookup: Lookup, site_country: str | None = None) -> None:
        self._lookup = lookup
        self.localities = LocalityReader(lookup, site_country)

    def scan(self, text: str, least: float = evidence.POSSIBLE) -> list[Mention]:
        """The readings that score at least that much, in order and without overlaps.

        Below zero, the text is taken to be an address, and every number in it is tried.
        """
        anchors = Anchors(text, self._lookup)
        numbered = list(anchors.numbered_streets(trusted=least < 0))
        borders = sorted(set(_borders(text, numbered)))
        found: list[Mention] = []
        for streets in numbered:
            taken = found[-1].end if found else 0
            if streets[0].start < taken and found[-1].score >= BEYOND_DOUBT:
                streets = [s for s in streets if s.is_sure or not found[-1].street.is_sure]
            readings = self._readings(text, streets, borders, taken)
            best = max(readings, key=lambda mention: mention.score, default=None)
            if best and best.score >= least:
                _add(found, best)
        return self._with_unnumbered(text, anchors.screen.postcodes, found)

    def _readings(
        self, text: str, streets: Sequence[Street], borders: Sequence[int], taken: int
    ) -> Iterator[Mention]:
        """The likeliest first, and no more once one leaves nothing in doubt."""
        for street in sorted(streets, key=lambda street: -evidence.total(street.clues)):
            mention = self._read(text, street, _next(borders, street.end, len(text)), taken)
            yield mention
            is_whole = evidence.WHOLE_NAME in street.clues and mention.address.city
            if is_whole and mention.score >= BEYOND_DOUBT:
                return

    def _with_unnumbered(
        self, text: str, postcodes: Sequence[int], numbered: Sequence[Mention]
    ) -> list[Mention]:
        """Looks back from each postcode that no street has, or only a unit in a business park."""
        settled = [
            mention
            for mention in numbered
            if mention.score >= evidence.ACCEPTED and evidence.UNIT_NUMBER not in mention.clues
        ]
        starts = [mention.start for mention in settled]
        added: list[Mention] = []
        for place in postcodes:
            before = bisect_right(starts, place)
            floor = max(added[-1].end if added else 0, settled[before - 1].end if before else 0)
            if place > floor and (street := unnumbered_street(text, place, floor)):
                mention = self._read(text, street, _next(starts, place, len(text)), len(text))
                if mention.address.postcode and mention.score >= evidence.ACCEPTED:
                    added.append(mention)
        ends = [mention.end for mention in added]
        kept = [
            mention
            for mention in numbered
            if (index := bisect_right(ends, mention.start)) == len(added)
            or added[index].start >= mention.end
        ]
        return sorted([*kept, *added], key=lambda mention: mention.start)

    def _read(self, text: str, street: Street, stop: int, taken: int) -> Mention:
        tail = Tail(text, street.end, stop, any_case=street.name.islower())
        locality = self.localities.read(tail, street)
        if not locality.city or "\n" in text[street.end : locality.start]:
            locality = _either(self._leading_locality(text, street, taken), locality)
        start = min(street.start, locality.start) if locality.clues else street.start
        end = max(street.end, locality.end)
        clues = [*street.clues, *locality.clues]
        if tail.has_unit and street.is_sure and not locality.postcode:
            clues.append(evidence.UNIT)
        if evidence.total(clues) < BEYOND_DOUBT and (locality.clues or not street.is_bare):
            clues += surroundings(text, start, end, tail.has_unit, bool(locality.postcode))
        country = locality.country
        number = street.number.in_country(country) if street.number else None
        town = (locality.postcode, locality.city, locality.region, country.code)
        return Mention(Address(street.name, number, *town), street, start, end, tuple(clues))

    def _leading_locality(self, text: str, street: Street, taken: int) -> Locality:
        """The town before the street on its line: "1010 Wien, Graben 5", "Tallinn, Vene 18"."""
        floor = max(taken, street.start - LEADING_TOWN_REACH)
        floor = max(floor, text.rfind("\n", floor, street.start))
        if floor >= street.start - 2:
            return Locality()
        parts = runs(words_before(text, street.start, street.start - floor))
        if not parts or not parts[-1][-1].capitalised:
            return Locality()
        words = parts[-1]
        first = max((i for i, word in enumerate(words) if word.numeric), default=0)
        first -= first > 0 and words[first - 1].numeric
        tail = Tail(text, words[first].start, street.start)
        locality = self.localities.read(tail, street)
        if locality.end != words[-1].end or (street.number_first and not locality.postcode):
            return Locality()
        return locality


def _either(leading: Locality, trailing: Locality) -> Locality:
    """A town before the street beats one on a later line only with its postcode."""
    if leading.postcode or not trailing.clues:
        return leading
    if leading.city and not trailing.city:
        clues = (*leading.clues, evidence.POSTCODE)
        return replace(leading, postcode=trailing.postcode, end=trailing.end, clues=clues)
    return trailing


def _borders(text: str, numbered: Sequence[Sequence[Street]]) -> Iterator[int]:
    """Where an address surely begins, so that the one before it has ended."""
    doubts = {evidence.UNIT_NUMBER, evidence.LOWER_CASE, evidence.UNUSUAL_ORDER, evidence.SPLIT}
    for previous, streets in pairwise(numbered):
        for street in streets:
            is_zip = street.number_first and _STATE_BEFORE.fullmatch(
                text, street.start - 4, street.start
            )
            if street.is_sure and doubts.isdisjoint(street.clues) and not is_zip:
                if not any(_is_translation(text, other, street) for other in previous):
                    yield street.start


def _is_translation(text: str, first: Street, second: Street) -> bool:
    """As in "Rue Haute 12 / Hoogstraat 12"."""
    same_number = first.number and second.number and first.number.text == second.number.text
    return bool(same_number and _BETWEEN_LANGUAGES.fullmatch(text, first.end, second.start))


def _next(places: Sequence[int], after: int, default: int) -> int:
    index = bisect_left(places, after)
    return places[index] if index < len(places) else default


def _add(found: list[Mention], mention: Mention) -> None:
    """Of two readings that share words, the better stays."""
    if found and mention.start < found[-1].end:
        if mention.score > found[-1].score:
            found[-1] = mention
    else:
        found.append(mention)
