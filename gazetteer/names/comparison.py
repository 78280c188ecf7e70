"""Compares two street addresses, however each is spelt."""

from enum import Enum, auto
from functools import lru_cache
from typing import Protocol

from rapidfuzz import fuzz

from gazetteer.names.keys import house_keys, street_key, words_of

MIN_SPELLING_SIMILARITY = 88
"""On rapidfuzz's scale of 100, this allows one typo in nine letters."""


class StreetAddress(Protocol):
    @property
    def street(self) -> str | None: ...
    @property
    def housenumber(self) -> str | None: ...


class AddressMatch(Enum):
    SAME = auto()
    SAME_STREET = auto()
    """At least one of them has no house number."""
    UNKNOWN = auto()
    OTHER_NUMBER = auto()
    OTHER_STREET = auto()
    SAME_NUMBER = auto()
    """The streets' names differ, though they may be one street's names in two languages."""

    @property
    def differs(self) -> bool:
        return self not in (AddressMatch.SAME, AddressMatch.SAME_STREET, AddressMatch.UNKNOWN)


def compare_addresses(a: StreetAddress, b: StreetAddress) -> AddressMatch:
    """Compares what two sources say, either of which may have shortened or misspelt the street."""
    if not (a.street and b.street):
        return AddressMatch.UNKNOWN
    same_street = may_be_same_street(a.street, b.street)
    first, second = _house_numbers(a), _house_numbers(b)
    if not (first and second):
        return AddressMatch.SAME_STREET if same_street else AddressMatch.UNKNOWN
    if first.isdisjoint(second):
        return AddressMatch.OTHER_NUMBER if same_street else AddressMatch.OTHER_STREET
    return AddressMatch.SAME if same_street else AddressMatch.SAME_NUMBER


def is_same_address(a: StreetAddress, b: StreetAddress) -> bool:
    """Whether only the spelling or the flat differs. This is stricter than `AddressMatch.SAME`."""
    return is_same_street(a.street, b.street) and house_number(a) == house_number(b)


def is_same_street(first: str | None, second: str | None) -> bool:
    """Whether two names differ only by abbreviations or a typo."""
    first, second = first or "", second or ""
    if street_key(first) == street_key(second):
        return True
    for word in _word_keys(first) ^ _word_keys(second):
        # "5th Avenue" is no typo for "6th Avenue", nor "N Main" for "S Main".
        if len(word) == 1 or not word.isalpha():
            return False
    return fuzz.ratio(street_key(first), street_key(second)) >= MIN_SPELLING_SIMILARITY


def may_be_same_street(first: str, second: str) -> bool:
    """This also lets one name leave out words, as "Main St" does of "North Main Street"."""
    fewer, more = sorted((_word_keys(first), _word_keys(second)), key=len)
    return (bool(fewer) and fewer <= more) or is_same_street(first, second)


def house_number(address: StreetAddress) -> int | None:
    """Returns the first house number, without its letter, stair or flat."""
    houses = house_keys(address.housenumber or "")
    return houses[0][0] if houses else None


def _house_numbers(address: StreetAddress) -> set[int]:
    return {number for number, _letter in house_keys(address.housenumber or "")}


@lru_cache(maxsize=10_000)
def _word_keys(street: str) -> frozenset[str]:
    return frozenset(map(street_key, words_of(street)))
