"""Gathers the mentions of one address, in text, markup and map links, into one candidate."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, fields

from extractors.addresses import evidence
from extractors.addresses.declared.maps import MapPosition
from extractors.addresses.evidence import Clue
from extractors.markup import Thing
from gazetteer.lookup import Address, Pin, Precision
from gazetteer.names.comparison import house_number, may_be_same_street
from gazetteer.names.keys import house_keys, postcode_key, street_key, town_key

POSTCODE_WITHOUT_EXTENSION = 5
MAX_COMPARISONS = 50


@dataclass(slots=True, eq=False)
class AddressCandidate:
    address: Address
    clues: list[Clue]
    mentions: list[range] = field(default_factory=list)
    thing: Thing | None = None
    pin: Pin | None = None
    position: MapPosition | None = None
    """Where the page itself puts it."""

    @property
    def score(self) -> float:
        return evidence.total(self.clues)

    @property
    def is_accepted(self) -> bool:
        return self.score >= evidence.ACCEPTED


class Candidates:
    def __init__(self) -> None:
        self.all: list[AddressCandidate] = []
        self._by_house: defaultdict[object, list[AddressCandidate]] = defaultdict(list)

    def find(self, address: Address, any_town: bool = False) -> AddressCandidate | None:
        others = self._by_house[house_number(address)][-MAX_COMPARISONS:]
        return next(
            (other for other in others if _is_same_mention(address, other.address, any_town)), None
        )

    def add(self, address: Address, clues: list[Clue], any_town: bool = False) -> AddressCandidate:
        """The better-attested spelling stays, and the other fills its gaps.

        `any_town` is for markup, which may name the district where the text names the town.
        """
        candidate = self.find(address) or (self.find(address, any_town) if any_town else None)
        if candidate is None:
            candidate = AddressCandidate(address, clues)
            self.all.append(candidate)
            self._by_house[house_number(address)].append(candidate)
        elif evidence.total(clues) > candidate.score:
            candidate.address, candidate.clues = _filled(address, candidate.address), clues
        else:
            candidate.address = _filled(candidate.address, address)
        return candidate


def without_echoes(candidates: Sequence[AddressCandidate]) -> list[AddressCandidate]:
    """Without those that repeat another in a way that their words alone do not show."""
    numbered = {street_key(c.address.street or "") for c in candidates if c.address.housenumber}
    shown_towns = {town_key(c.address.city or "") for c in candidates if c.mentions}
    is_lone_markup = sum(not candidate.mentions for candidate in candidates) == 1
    doors: dict[object, AddressCandidate] = {}
    for candidate in candidates:
        address, pin, thing = candidate.address, candidate.pin, candidate.thing
        if not address.housenumber and street_key(address.street or "") in numbered:
            continue
        # A site's template outlives a move. The address that visitors see is the one kept up.
        is_template = is_lone_markup and not candidate.mentions and not (thing and thing.parent)
        if is_template and town_key(address.city or "") in shown_towns:
            continue
        # One door under its street's names in two languages.
        is_at_door = pin is not None and pin.precision is Precision.HOUSE
        first = doors.setdefault(
            (pin.point, address.housenumber) if pin and is_at_door else candidate, candidate
        )
        if first is not candidate:
            first.mentions = sorted([*first.mentions, *candidate.mentions], key=lambda m: m.start)
            first.thing = first.thing or candidate.thing
    return list(doors.values())


def _is_same_mention(one: Address, other: Address, any_town: bool) -> bool:
    """Whether two mentions with one house number are of one address."""
    first, second = one.street or "", other.street or ""
    if not may_be_same_street(first, second):
        return False
    letters = {key[1] for a in (one, other) for key in house_keys(a.housenumber or "")[:1]}
    if len(letters - {""}) > 1:
        return False
    if one.postcode and other.postcode:
        part, whole = sorted((postcode_key(one.postcode), postcode_key(other.postcode)), key=len)
        return whole.startswith(part[:POSTCODE_WITHOUT_EXTENSION]) or (
            street_key(first) == street_key(second) and _same_town(one, other)
        )
    return any_town or not (one.city and other.city) or _same_town(one, other)


def _same_town(one: Address, other: Address) -> bool:
    first, second = town_key(one.city or ""), town_key(other.city or "")
    return bool(first and second) and (first in second or second in first)


def _filled(address: Address, other: Address) -> Address:
    return Address(*(getattr(address, f.name) or getattr(other, f.name) for f in fields(Address)))
