"""Gathers the mentions of one address, in text, markup and map links, into one candidate."""

from collections import defaultdict
from dataclasses import dataclass, field, fields

from extractors.addresses import evidence
from extractors.addresses.evidence import Clue
from extractors.addresses.maps import Position
from extractors.markup import Thing
from gazetteer.keys import house_keys, postcode_key, street_key, town_key
from gazetteer.lookup import Address

# "Main Street" and "Main Street West" at one number are one address, written with less care.
MIN_SHARED_NAME = 4
POSTCODE_WITHOUT_EXTENSION = 5
MAX_COMPARISONS = 50


@dataclass(slots=True, eq=False)
class Candidate:
    address: Address
    clues: list[Clue]
    mentions: list[range] = field(default_factory=list)
    thing: Thing | None = None
    position: Position | None = None

    @property
    def score(self) -> float:
        return evidence.total(self.clues)


class Candidates:
    def __init__(self) -> None:
        self.all: list[Candidate] = []
        self._by_house: defaultdict[object, list[Candidate]] = defaultdict(list)

    def find(self, address: Address) -> Candidate | None:
        others = self._by_house[_house(address)][-MAX_COMPARISONS:]
        return next((other for other in others if _same(address, other.address)), None)

    def add(self, address: Address, clues: list[Clue]) -> Candidate:
        """The better-attested spelling stays, and the other fills its gaps."""
        candidate = self.find(address)
        if candidate is None:
            candidate = Candidate(address, clues)
            self.all.append(candidate)
            self._by_house[_house(address)].append(candidate)
        elif evidence.total(clues) > candidate.score:
            candidate.address, candidate.clues = _filled(address, candidate.address), clues
        else:
            candidate.address = _filled(candidate.address, address)
        return candidate


def _house(address: Address) -> object:
    houses = house_keys(address.housenumber or "")
    return houses[0][0] if houses else None


def _same(one: Address, other: Address) -> bool:
    shorter, longer = sorted((street_key(a.street or "") for a in (one, other)), key=len)
    if shorter != longer and (len(shorter) < MIN_SHARED_NAME or shorter not in longer):
        return False
    letters = {key[1] for a in (one, other) for key in house_keys(a.housenumber or "")[:1]}
    if len(letters - {""}) > 1:
        return False
    if one.postcode and other.postcode:
        codes = {postcode_key(a.postcode or "")[:POSTCODE_WITHOUT_EXTENSION] for a in (one, other)}
        return len(codes) == 1 or (shorter == longer and _same_town(one, other))
    return not (one.city and other.city) or _same_town(one, other)


def _same_town(one: Address, other: Address) -> bool:
    first, second = town_key(one.city or ""), town_key(other.city or "")
    return bool(first and second) and (first in second or second in first)


def _filled(address: Address, other: Address) -> Address:
    return Address(*(getattr(address, f.name) or getattr(other, f.name) for f in fields(Address)))
