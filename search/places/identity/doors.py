"""How two street addresses agree."""

from enum import Enum, auto
from functools import lru_cache
from typing import Protocol

from rapidfuzz import fuzz

from gazetteer.names.keys import house_keys, street_key, words_of

SAME_SPELLING = 88
"""On rapidfuzz's scale of 100."""


class Addressed(Protocol):
    street: str
    housenumber: str


class Doors(Enum):
    SAME = auto()
    SAME_STREET = auto()
    """One of them has no number."""
    UNKNOWN = auto()
    OTHER_NUMBER = auto()
    OTHER_STREET = auto()
    SAME_NUMBER = auto()
    """On another street, or on one street by its name in another language."""

    @property
    def differ(self) -> bool:
        return self in (Doors.OTHER_NUMBER, Doors.OTHER_STREET, Doors.SAME_NUMBER)


def compare_doors(a: Addressed, b: Addressed) -> Doors:
    if not (a.street and b.street):
        return Doors.UNKNOWN
    first, second = ({number for number, _ in house_keys(one.housenumber)} for one in (a, b))
    same_street = a.street == b.street or _is_same_street(a.street, b.street)
    if not (first and second):
        return Doors.SAME_STREET if same_street else Doors.UNKNOWN
    if same_street:
        return Doors.SAME if first & second else Doors.OTHER_NUMBER
    return Doors.SAME_NUMBER if first & second else Doors.OTHER_STREET


def _is_same_street(first: str, second: str) -> bool:
    """One may leave out words, as "Main St" does of "North Main Street"."""
    keys = street_key(first), street_key(second)
    shorter, longer = sorted((_parts(first), _parts(second)), key=len)
    if keys[0] == keys[1] or (shorter and shorter <= longer):
        return True
    # "5th Avenue" and "6th Avenue", or "N Main" and "S Main", are no slips of the pen.
    odd = shorter ^ longer
    is_marked = any(len(part) == 1 or not part.isalpha() for part in odd)
    return not is_marked and fuzz.ratio(*keys) >= SAME_SPELLING


@lru_cache(maxsize=10_000)
def _parts(street: str) -> frozenset[str]:
    return frozenset(map(street_key, words_of(street)))
