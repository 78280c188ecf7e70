"""Reads a text from left to right, and keeps the best reading of each address in it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from extractors.addresses import evidence
from extractors.addresses.anchors import numbered_streets, postcode_places, unnumbered_street
from extractors.addresses.evidence import Clue
from extractors.addresses.localities import Locality, LocalityReader
from extractors.addresses.streets import Street
from extractors.addresses.surroundings import surroundings
from extractors.addresses.tails import Tail
from extractors.addresses.words import runs, words_before
from gazetteer.lookup import Address, Lookup

LEADING_TOWN_REACH = 50
# Without a street type, it takes a postcode, or a town after a comma, to make an address.
_MAY_CONFIRM = re.compile(r"(?:[^\n]{0,60}\n){0,3}?[^\n]{0,70}?(?:\d{3} ?\d\d|\d{4} [A-Z]|[A-Z] \d{4}|\d[A-Z]{2}\b|\d[A-Z]\d)|,\s[^\W\d_a-z]")


@dataclass(frozen=True, slots=True)
class Mention:
    address: Address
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
        """The readings that score at least that much, in order and without overlaps."""
        anchors = list(numbered_streets(text, self._lookup))
        borders = sorted({s.start for streets in anchors for s in streets if _is_border(s, text)})
        found: list[Mention] = []
        for streets in anchors:
            taken = found[-1].end if found else 0
            readings = [
                self._read(text, street, _next(borders, street.end, len(text)), taken)
                for street in streets
                if street.is_sure or not street.is_bare or least < 0
                or _MAY_CONFIRM.match(text, street.end)
            ]  # fmt: skip
            best = max(readings, key=lambda mention: mention.score, default=None)
            if best and best.score >= least:
                _add(found, best)
        return sorted([*found, *self._unnumbered(text, found)], key=lambda mention: mention.start)

    def _unnumbered(self, text: str, numbered: Sequence[Mention]) -> Iterator[Mention]:
        accepted = [mention for mention in numbered if mention.score >= evidence.ACCEPTED]
        starts, taken = [mention.start for mention in accepted], 0
        for place in postcode_places(text):
            following = bisect_left(starts, place)
            floor = max(taken, accepted[following - 1].end if following else 0)
            if place > floor and (street := unnumbered_street(text, place, floor)):
                mention = self._read(text, street, _next(starts, place, len(text)), len(text))
                if mention.address.postcode and mention.score >= evidence.ACCEPTED:
                    taken = mention.end
                    yield mention

    def _read(self, text: str, street: Street, stop: int, taken: int) -> Mention:
        tail = Tail(text, street.end, stop, any_case=street.name.islower())
        locality = self.localities.read(tail, street)
        on_later_line = "\n" in text[street.end : locality.start]
        if (not locality.postcode and not locality.city) or on_later_line:
            leading = self._leading_locality(text, street, taken)
            if leading.postcode or (leading.city and not locality.clues):
                locality = leading
        start = min(street.start, locality.start) if locality.clues else street.start
        end = max(street.end, locality.end)
        clues = [*street.clues, *locality.clues]
        if not locality.postcode:
            clues += [evidence.UNIT] if tail.has_unit and street.is_sure else []
            clues += surroundings(text, start, end, tail.has_unit)
        number = street.number.in_country(locality.country) if street.number else None
        address = Address(
            street.name, number, locality.postcode, locality.city, locality.region, locality.country.code
        )
        return Mention(address, start, end, tuple(clues))

    def _leading_locality(self, text: str, street: Street, taken: int) -> Locality:
        """The town before the street on its line: "1010 Wien, Graben 5", "Tallinn, Vene 18"."""
        floor = max(taken, street.start - LEADING_TOWN_REACH)
        floor = max(floor, text.rfind("\n", floor, street.start))
        if floor >= street.start - 2 or street.is_bare and not street.number:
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


def _is_border(street: Street, text: str) -> bool:
    """Whether an address surely begins here, so that the one before has ended."""
    doubtful = {evidence.UNIT_NUMBER, evidence.LOWER_CASE, evidence.UNUSUAL_ORDER, evidence.SPLIT}
    if not street.is_sure or not doubtful.isdisjoint(street.clues):
        return False
    before = text[max(0, street.start - 4) : street.start]
    return not (street.number_first and re.fullmatch(r"\W[A-Z]{2} ", before))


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
