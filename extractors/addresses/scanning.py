"""Scans a text from left to right, and keeps the best parse of each address in it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from extractors.addresses import evidence, rules
from extractors.addresses.context import context_clues
from extractors.addresses.evidence import Clue
from extractors.addresses.locality.parser import Locality, LocalityReader, postal_district
from extractors.addresses.locality.phrases import Tail
from extractors.addresses.street.candidates import StreetFinder
from extractors.addresses.street.scoring import Street
from extractors.addresses.street.screening import FOOTER_CHARS
from extractors.addresses.street.unnumbered import unnumbered_street
from extractors.addresses.words import runs, words_before
from gazetteer.lookup import Address

MAX_ADDRESSES = 5_000
MAX_DOUBTFUL = 1_000
"""Every parse of a doubtful address is tried, so after this many only the text's end is read."""
MAX_LEADING_TOWN_CHARS = 50
# The context of an address that scores this much cannot change the outcome.
MIN_CERTAIN_SCORE = evidence.MIN_ACCEPTED_SCORE + 1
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
        self._streets = StreetFinder(text, localities.lookup)

    def mentions(self, trusted: bool = False) -> list[AddressMention]:
        """Returns the possible addresses, in order and without overlaps.

        A `trusted` text is known to be an address: every number is tried, and every result is kept.
        """
        numbered = list(islice(self._streets.numbered_streets(trusted), MAX_ADDRESSES))
        borders = sorted(set(self._borders(numbered)))
        found: list[AddressMention] = []
        doubtful, footer_start = 0, len(self._text) - FOOTER_CHARS
        for streets in numbered:
            if doubtful >= MAX_DOUBTFUL and streets[0].start < footer_start:
                continue
            taken = 0
            if found:
                last = found[-1]
                taken = last.end
                if (
                    streets[0].start < taken
                    and last.score >= MIN_CERTAIN_SCORE
                    and last.street.is_sure
                ):
                    streets = [street for street in streets if street.is_sure]
            parses = self._parses(streets, borders, taken)
            best = max(parses, key=lambda mention: mention.score, default=None)
            if best and (trusted or best.score >= evidence.MIN_POSSIBLE_SCORE):
                _add(found, best)
            if not (best and best.street.is_sure and best.score >= MIN_CERTAIN_SCORE):
                doubtful += 1
        return _overlaid(found, list(self._unnumbered(found)))

    def _borders(self, numbered: Sequence[Sequence[Street]]) -> Iterator[int]:
        """Yields the offsets where an address surely begins, and so the one before it has ended."""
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
        """Returns whether they are one street in two languages: "Rue Haute 12 / Hoogstraat 12"."""
        same = first.number and second.number and first.number.text == second.number.text
        return bool(same and _BETWEEN_LANGUAGES.fullmatch(self._text, first.end, second.start))

    def _parses(
        self, streets: Sequence[Street], borders: Sequence[int], taken: int
    ) -> Iterator[AddressMention]:
        """Yields an address for each street, likeliest first, and stops at one that is certain."""
        for street in sorted(streets, key=lambda street: -evidence.total(street.clues)):
            mention = self._read(street, self._next(borders, street.end), taken)
            yield mention
            is_whole = evidence.WHOLE_NAME in street.clues and mention.address.city
            if is_whole and mention.score >= MIN_CERTAIN_SCORE:
                return

    def _unnumbered(self, numbered: Sequence[AddressMention]) -> Iterator[AddressMention]:
        """Yields the addresses without a house number, found by looking back from postcodes.

        A postcode is tried if no street has claimed it, or only a unit in a business park has.
        """
        settled = []
        for mention in numbered:
            if (
                mention.score >= evidence.MIN_ACCEPTED_SCORE
                and evidence.UNIT_NUMBER not in mention.clues
            ):
                settled.append(mention)
        starts = [mention.start for mention in settled]
        taken = 0
        for postcode in self._streets.screen.postcodes[:MAX_ADDRESSES]:
            earliest = taken
            before = bisect_right(starts, postcode)
            if before:
                earliest = max(taken, settled[before - 1].end)
            if postcode <= earliest:
                continue
            street = unnumbered_street(self._text, postcode, earliest)
            if street is None:
                continue
            mention = self._read(street, self._next(starts, postcode), len(self._text))
            clues = set(mention.clues)
            is_proven = clues & _PROOFS_OF_POSTCODE or clues >= _PLAIN_POSTCODE_AND_TOWN
            if (
                is_proven
                and mention.address.postcode
                and mention.score >= evidence.MIN_ACCEPTED_SCORE
            ):
                taken = mention.end
                yield mention

    def _next(self, places: Sequence[int], after: int) -> int:
        """Returns the first of the offsets from `after` on, or else the end of the text."""
        index = bisect_left(places, after)
        if index < len(places):
            return places[index]
        return len(self._text)

    def _read(self, street: Street, stop: int, taken: int) -> AddressMention:
        """Returns the street with its locality. Text before `taken` is the previous address's."""
        tail = Tail(self._text, street.end, stop, any_case=street.name.islower())
        locality = self._locality(street, tail, taken, stop)
        start = street.start
        if locality.clues:
            start = min(start, locality.start)
        end = max(street.end, locality.end)
        clues = [*street.clues, *locality.clues]
        if any(name.key in rules.PLACEHOLDERS for name in tail.place_names):
            clues.append(evidence.PLACEHOLDER)
        if tail.has_unit and street.is_sure and not locality.postcode:
            clues.append(evidence.UNIT)
        if evidence.total(clues) < MIN_CERTAIN_SCORE and (locality.clues or not street.is_bare):
            clues += context_clues(self._text, start, end, tail, bool(locality.postcode))
        country = locality.country
        number = None
        if street.number:
            number = street.number.in_country(country)
        town = (locality.postcode, locality.city, locality.region, country.code)
        return AddressMention(Address(street.name, number, *town), street, start, end, tuple(clues))

    def _locality(self, street: Street, tail: Tail, taken: int, stop: int) -> Locality:
        """Returns the locality after the street, or the one before it if that is likelier."""
        trailing = self._localities.read(tail, street)
        if not trailing.clues:
            district = postal_district(self._text, street)
            if district:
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
        """Returns the town before the street, as in "1010 Wien, Graben 5" or in a subheading."""
        text = self._text
        is_above = text[street.start - 1 : street.start] == "\n"
        earliest = max(taken, street.start - MAX_LEADING_TOWN_CHARS)
        earliest = max(earliest, text.rfind("\n", earliest, street.start - 1))
        if earliest >= street.start - 2 or (is_above and not (may_be_above and street.is_sure)):
            return Locality()
        parts = runs(words_before(text, street.start, street.start - earliest))
        if not parts or not parts[-1][-1].capitalised:
            return Locality()
        words = parts[-1]
        first = 0
        for index, word in enumerate(words):
            if word.numeric:
                first = index
        if first > 0 and words[first - 1].numeric:  # A postcode may have two groups of digits.
            first -= 1
        found = self._localities.read(Tail(text, words[first].start, street.start), street)
        is_whole_part = found.start == words[0].start and not words[0].joined
        is_plain = evidence.KNOWN_TOWN in found.clues and is_whole_part
        is_enough = found.postcode or is_plain or not (is_above or street.number_first)
        if is_enough and found.end == words[-1].end:
            return found
        return Locality()


def _add(found: list[AddressMention], mention: AddressMention) -> None:
    """Appends the mention. If it overlaps the last one, the better of the two is kept."""
    if not found or mention.start >= found[-1].end:
        found.append(mention)
    elif mention.score > found[-1].score:
        found[-1] = mention


def _overlaid(
    below: Sequence[AddressMention], above: Sequence[AddressMention]
) -> list[AddressMention]:
    """Returns the mentions `above`, and those `below` that they do not overlap, in order."""
    ends = [mention.end for mention in above]
    uncovered = []
    for mention in below:
        index = bisect_right(ends, mention.start)
        if index == len(above) or above[index].start >= mention.end:
            uncovered.append(mention)
    return sorted([*uncovered, *above], key=lambda mention: mention.start)
