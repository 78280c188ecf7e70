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

BASE_POSTCODE_LENGTH = 5
MAX_COMPARISONS = 50


@dataclass(slots=True, eq=False)
class AddressCandidate:
    address: Address
    clues: list[Clue]
    mentions: list[range] = field(default_factory=list)
    thing: Thing | None = None
    pin: Pin | None = None
    position: MapPosition | None = None
    """This is where the page's own map or markup puts the address."""

    @property
    def score(self) -> float:
        return evidence.total(self.clues)

    @property
    def is_accepted(self) -> bool:
        return self.score >= evidence.MIN_ACCEPTED_SCORE

    @property
    def has_house_pin(self) -> bool:
        return self.pin is not None and self.pin.precision is Precision.HOUSE


class Candidates:
    def __init__(self) -> None:
        self.all: list[AddressCandidate] = []
        self._by_house: defaultdict[object, list[AddressCandidate]] = defaultdict(list)

    def find(self, address: Address, any_town: bool = False) -> AddressCandidate | None:
        """Returns the candidate that the address is another mention of, if there is one."""
        for other in self._by_house[house_number(address)][-MAX_COMPARISONS:]:
            if _is_same_mention(address, other.address, any_town):
                return other
        return None

    def add(self, address: Address, clues: list[Clue], any_town: bool = False) -> AddressCandidate:
        """Adds a mention. The better-scoring spelling is kept, and the other fills its gaps.

        `any_town` is for markup, which may name the district where the text names the town.
        """
        candidate = self.find(address)
        if candidate is None and any_town:
            candidate = self.find(address, any_town)
        if candidate is None:
            candidate = AddressCandidate(address, clues)
            self.all.append(candidate)
            self._by_house[house_number(address)].append(candidate)
        elif evidence.total(clues) > candidate.score:
            candidate.address, candidate.clues = _filled(address, candidate.address), clues
        else:
            candidate.address = _filled(candidate.address, address)
        return candidate


def without_duplicates(candidates: Sequence[AddressCandidate]) -> list[AddressCandidate]:
    """Drops the candidates that repeat another one, though they are written differently."""
    numbered_streets, shown_towns = set(), set()
    markup_only = 0
    for candidate in candidates:
        if candidate.address.housenumber:
            numbered_streets.add(street_key(candidate.address.street or ""))
        if candidate.mentions:
            shown_towns.add(town_key(candidate.address.city or ""))
        else:
            markup_only += 1
    kept: dict[object, AddressCandidate] = {}
    for candidate in candidates:
        address, pin, thing = candidate.address, candidate.pin, candidate.thing
        if not address.housenumber and street_key(address.street or "") in numbered_streets:
            continue
        # After a move, the markup in a site's template often keeps the old address.
        is_template = markup_only == 1 and not candidate.mentions and not (thing and thing.parent)
        if is_template and town_key(address.city or "") in shown_towns:
            continue
        key: object = candidate
        if pin and candidate.has_house_pin:  # One house may have street names in two languages.
            key = (pin.point, address.housenumber)
        first = kept.setdefault(key, candidate)
        if first is not candidate:
            mentions = [*first.mentions, *candidate.mentions]
            first.mentions = sorted(mentions, key=lambda lines: lines.start)
            first.thing = first.thing or candidate.thing
    return list(kept.values())


def _is_same_mention(one: Address, other: Address, any_town: bool) -> bool:
    """Returns whether two mentions with the same house number are the same address."""
    first, second = one.street or "", other.street or ""
    if not may_be_same_street(first, second):
        return False
    letter, other_letter = _house_letter(one), _house_letter(other)
    if letter and other_letter and letter != other_letter:
        return False
    if one.postcode and other.postcode:
        part, whole = sorted((postcode_key(one.postcode), postcode_key(other.postcode)), key=len)
        if whole.startswith(part[:BASE_POSTCODE_LENGTH]):
            return True
        return street_key(first) == street_key(second) and _same_town(one, other)
    return any_town or not (one.city and other.city) or _same_town(one, other)


def _house_letter(address: Address) -> str:
    keys = house_keys(address.housenumber or "")
    if not keys:
        return ""
    return keys[0][1]


def _same_town(one: Address, other: Address) -> bool:
    first, second = town_key(one.city or ""), town_key(other.city or "")
    return bool(first and second) and (first in second or second in first)


def _filled(address: Address, other: Address) -> Address:
    """Returns the address with its empty fields taken from the other."""
    values = {}
    for part in fields(Address):
        values[part.name] = getattr(address, part.name) or getattr(other, part.name)
    return Address(**values)
