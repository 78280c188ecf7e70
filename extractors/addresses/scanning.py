"""Reads a text from left to right, and keeps the best reading of each address in it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from extractors.addresses import evidence, rules
from extractors.addresses.context import surroundings
from extractors.addresses.evidence import Clue
from extractors.addresses.locality.parser import Locality, LocalityReader, postal_district
from extractors.addresses.locality.phrases import Tail
from extractors.addresses.street.candidates import Anchors
from extractors.addresses.street.scoring import Street
from extractors.addresses.street.screening import FOOT_CHARACTERS
from extractors.addresses.street.unnumbered import unnumbered_street
from extractors.addresses.words import runs, words_before
from gazetteer.lookup import Address

MAX_ADDRESSES = 5_000
MAX_DOUBTFUL = 1_000
"""Each reading of a doubtful address is tried. After so many, only the text's foot is read."""
LEADING_TOWN_REACH = 50
# What stands around an address that scores this much cannot change the outcome.
BEYOND_DOUBT = evidence.ACCEPTED + 1
_STATE_BEFORE = re.compile(r"\W[A-Z]{2} ")
_BETWEEN_LANGUAGES = re.compile(r" ?[/(–-] ?")
_DOUBTS = {evidence.UNIT_NUMBER, evidence.LOWER_CASE, evidence.UNUSUAL_ORDER, evidence.SPLIT}
_PROOFS_OF_POSTCODE = {
    evidence.POSTCODE_IN_TOWN,
    evidence.DISTINCTIVE_POSTCODE,
    evidence.REGION,
    evidence.COUNTRY,
}
_PLAIN_POSTCODE_AND_TOWN = {
    evidence.KNOWN_TOWN,
    evidence.POSTCODE_BESIDE_TOWN,
    evidence.LOCAL_LANGUAGE,
}


@dataclass(frozen=True, slots=True)
class AddressMention:
    address: Address
    street: Street
    start: int
    end: int
    clues: tuple[Clue, ...]

    @property
    def score(self) -> float:
        return evidence.total(self.clues)


class Scanner:
    def __init__(
        self,
        text: str,
        localities: LocalityReader,
        is_heading: Callable[[int], bool] = lambda offset: False,
    ) -> None:
        self._text, self._localities, self._is_heading = text, localities, is_heading
        self._anchors = Anchors(text, localities.lookup)

    def mentions(self, trusted: bool = False) -> list[AddressMention]:
        """The possible addresses, in order and without overlaps.

        A `trusted` text is said to be an address: all its numbers are tried, and all results kept.
        """
        numbered = list(islice(self._anchors.numbered_streets(trusted), MAX_ADDRESSES))
        borders = sorted(set(self._borders(numbered)))
        found: list[AddressMention] = []
        doubtful, foot = 0, len(self._text) - FOOT_CHARACTERS
        for streets in numbered:
            if doubtful >= MAX_DOUBTFUL and streets[0].start < foot:
                continue
            last = found[-1] if found else None
            if last and streets[0].start < last.end and last.score >= BEYOND_DOUBT:
                streets = [s for s in streets if s.is_sure or not last.street.is_sure]
            readings = self._readings(streets, borders, last.end if last else 0)
            best = max(readings, key=lambda mention: mention.score, default=None)
            if best and (trusted or best.score >= evidence.POSSIBLE):
                _add(found, best)
            doubtful += not (best and best.street.is_sure and best.score >= BEYOND_DOUBT)
        return _overlaid(found, list(self._unnumbered(found)))

    def _borders(self, numbered: Sequence[Sequence[Street]]) -> Iterator[int]:
        """Where an address surely begins, so that the one before it has ended."""
        for previous, streets in pairwise(numbered):
            for street in streets:
                state = _STATE_BEFORE.fullmatch(self._text, street.start - 4, street.start)
                if (
                    street.is_sure
                    and _DOUBTS.isdisjoint(street.clues)
                    and not (state and street.number_first)
                    and not any(self._is_translation(other, street) for other in previous)
                ):
                    yield street.start

    def _is_translation(self, first: Street, second: Street) -> bool:
        """As in "Rue Haute 12 / Hoogstraat 12"."""
        same = first.number and second.number and first.number.text == second.number.text
        return bool(same and _BETWEEN_LANGUAGES.fullmatch(self._text, first.end, second.start))

    def _readings(
        self, streets: Sequence[Street], borders: Sequence[int], taken: int
    ) -> Iterator[AddressMention]:
        """The likeliest first, and no more once one leaves nothing in doubt."""
        for street in sorted(streets, key=lambda street: -evidence.total(street.clues)):
            mention = self._read(street, self._next(borders, street.end), taken)
            yield mention
            is_whole = evidence.WHOLE_NAME in street.clues and mention.address.city
            if is_whole and mention.score >= BEYOND_DOUBT:
                return

    def _unnumbered(self, numbered: Sequence[AddressMention]) -> Iterator[AddressMention]:
        """Looks back from each postcode that no street has, or only a unit in a business park."""
        settled = [
            mention
            for mention in numbered
            if mention.score >= evidence.ACCEPTED and evidence.UNIT_NUMBER not in mention.clues
        ]
        starts, taken = [mention.start for mention in settled], 0
        for place in self._anchors.screen.postcodes[:MAX_ADDRESSES]:
            before = bisect_right(starts, place)
            floor = max(taken, settled[before - 1].end if before else 0)
            if place > floor and (street := unnumbered_street(self._text, place, floor)):
                mention = self._read(street, self._next(starts, place), len(self._text))
                clues = set(mention.clues)
                is_proven = clues & _PROOFS_OF_POSTCODE or clues >= _PLAIN_POSTCODE_AND_TOWN
                if is_proven and mention.address.postcode and mention.score >= evidence.ACCEPTED:
                    taken = mention.end
                    yield mention

    def _next(self, places: Sequence[int], after: int) -> int:
        index = bisect_left(places, after)
        return places[index] if index < len(places) else len(self._text)

    def _read(self, street: Street, stop: int, taken: int) -> AddressMention:
        """The street with its town. The text up to `taken` belongs to the address before."""
        tail = Tail(self._text, street.end, stop, any_case=street.name.islower())
        locality = self._locality(street, tail, taken, stop)
        start = min(street.start, locality.start) if locality.clues else street.start
        end = max(street.end, locality.end)
        clues = [*street.clues, *locality.clues]
        if any(name.key in rules.PLACEHOLDERS for name in tail.place_names):
            clues.append(evidence.PLACEHOLDER)
        if tail.has_unit and street.is_sure and not locality.postcode:
            clues.append(evidence.UNIT)
        if evidence.total(clues) < BEYOND_DOUBT and (locality.clues or not street.is_bare):
            clues += surroundings(self._text, start, end, tail, bool(locality.postcode))
        country = locality.country
        number = street.number.in_country(country) if street.number else None
        town = (locality.postcode, locality.city, locality.region, country.code)
        return AddressMention(Address(street.name, number, *town), street, start, end, tuple(clues))

    def _locality(self, street: Street, tail: Tail, taken: int, stop: int) -> Locality:
        trailing = self._localities.read(tail, street)
        if not trailing.clues and (district := postal_district(self._text, street)):
            return district
        is_below = "\n" in self._text[street.end : trailing.start]
        if trailing.city and not is_below:
            return trailing
        if is_below and not trailing.postcode and self._is_heading(trailing.start):
            trailing = Locality()
        # The line above may be a firm that is named after a town. The line below may be the
        # next branch's subheading, but only if that branch follows.
        heads_next = stop < len(self._text) and self._text.count("\n", trailing.end, stop) <= 2
        is_firm = bool(trailing.postcode or trailing.region or (trailing.city and not heads_next))
        leading = self._leading_locality(street, taken, may_be_above=not is_firm)
        if leading.postcode or (leading.city and not is_firm):
            return leading
        if leading.city and not trailing.city:
            clues = (*leading.clues, evidence.POSTCODE)
            return replace(leading, postcode=trailing.postcode, end=trailing.end, clues=clues)
        return trailing

    def _leading_locality(self, street: Street, taken: int, may_be_above: bool) -> Locality:
        """The town before the street: "1010 Wien, Graben 5", or a branch list's subheading."""
        text = self._text
        is_above = text[street.start - 1 : street.start] == "\n"
        floor = max(taken, street.start - LEADING_TOWN_REACH)
        floor = max(floor, text.rfind("\n", floor, street.start - 1))
        if floor >= street.start - 2 or (is_above and not (may_be_above and street.is_sure)):
            return Locality()
        parts = runs(words_before(text, street.start, street.start - floor))
        if not parts or not parts[-1][-1].capitalised:
            return Locality()
        words = parts[-1]
        first = max((index for index, word in enumerate(words) if word.numeric), default=0)
        first -= first > 0 and words[first - 1].numeric
        found = self._localities.read(Tail(text, words[first].start, street.start), street)
        is_whole_part = found.start == words[0].start and not words[0].joined
        is_plain = evidence.KNOWN_TOWN in found.clues and is_whole_part
        is_enough = found.postcode or is_plain or not (is_above or street.number_first)
        return found if is_enough and found.end == words[-1].end else Locality()


def _add(found: list[AddressMention], mention: AddressMention) -> None:
    """Of two readings that share words, the better stays."""
    if not found or mention.start >= found[-1].end:
        found.append(mention)
    elif mention.score > found[-1].score:
        found[-1] = mention


def _overlaid(
    below: Sequence[AddressMention], above: Sequence[AddressMention]
) -> list[AddressMention]:
    ends = [mention.end for mention in above]
    uncovered = [
        mention
        for mention in below
        if (index := bisect_right(ends, mention.start)) == len(above)
        or above[index].start >= mention.end
    ]
    return sorted([*uncovered, *above], key=lambda mention: mention.start)
