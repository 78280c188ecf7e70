"""Scores how much a name and a number look like a street address."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from extractors.addresses import evidence, rules
from extractors.addresses.evidence import Clue
from extractors.addresses.rules import StreetType
from extractors.addresses.street.numbers import HouseNumber
from extractors.addresses.words import AddressWord, keys_of, written
from gazetteer.locales import languages
from gazetteer.lookup import Lookup
from gazetteer.names.keys import unclipped

MAX_NAME_WORDS = 7
MIN_LONG_NAME_WORDS = 5
MAX_CODE_LENGTH = 4
MIN_COMPOUND_STEM = 3
_ENDING = re.compile(rf".{{{MIN_COMPOUND_STEM},}}?({'|'.join(map(re.escape, rules.TYPE_ENDINGS))})")
_ENDINGS = tuple(rules.TYPE_ENDINGS)
_STREET_CASES = tuple(rules.STREET_CASES)
_SURE_ENDINGS = (
    *(ending for ending, kind in rules.TYPE_ENDINGS.items() if kind.sure),
    *map(rules.key_of, _STREET_CASES),
)
_AFTER_COMPASS_POINT = StreetType(frozenset({"en"}), sure=False)
_ORDINAL = re.compile(rf"\d+{languages.any_as_written('text.ordinal_suffixes', 'en')}")


@dataclass(frozen=True, slots=True)
class Street:
    name: str
    number: HouseNumber | None
    start: int
    end: int
    """`start` and `end` cover both the name and the number."""
    type: StreetType | None
    clues: tuple[Clue, ...]
    after_word: bool = False
    """This is true if a word directly precedes the number, which may then be a name's: Motel 6."""

    @property
    def is_sure(self) -> bool:
        return self.type is not None and self.type.sure

    @property
    def languages(self) -> frozenset[str]:
        """Returns the languages that use its street type."""
        if self.type is None:
            return frozenset()
        return self.type.languages

    @property
    def number_first(self) -> bool:
        return self.number is not None and self.number.start == self.start

    @property
    def is_bare(self) -> bool:
        """Returns whether it has no street type and is unknown to the gazetteer."""
        return self.type is None and evidence.KNOWN_STREET not in self.clues


@lru_cache(maxsize=4096)
def compound_type(key: str) -> StreetType | None:
    """Returns the street type that ends a compound word, such as the "katu" of "Torikatu"."""
    if not key.endswith(_ENDINGS):
        return None
    match = _ENDING.fullmatch(key)
    if not match:
        return None
    return rules.TYPE_ENDINGS[match[1]]


def ends_like_street(key: str) -> bool:
    return compound_type(key) is not None


@lru_cache(maxsize=4096)
def ends_like_sure_street(key: str) -> bool:
    """Returns whether the word ends in a sure street type, inflected or not."""
    return key.endswith(_SURE_ENDINGS)


def known_start(words: Sequence[str], lookup: Lookup, has_full_stop: bool = False) -> int | None:
    """Returns the index at which the longest known street that ends the words begins.

    With a full stop, the last word may be abbreviated: "Annank." is Annankatu.
    """
    spellings = [words]
    if has_full_stop:
        for expanded in unclipped(f"{' '.join(words)}."):
            spellings.append(expanded.split())
    starts = []
    for spelling in spellings:
        for start, stop in lookup.street_spans(spelling):
            if stop == len(spelling):
                starts.append(start)
    return min(starts, default=None)


def uninflected(word: AddressWord) -> AddressWord:
    """Returns the word without its case ending: "Torikadulla" becomes "Torikatu"."""
    lower = word.text.lower()
    if not lower.endswith(_STREET_CASES):
        return word
    ending = next(ending for ending in _STREET_CASES if lower.endswith(ending))
    text = word.text[: -len(ending)] + rules.STREET_CASES[ending]
    text = text.upper() if word.text.isupper() else word.text[0] + text[1:]
    return replace(word, text=text, key=rules.key_of(text))


def type_of(name: Sequence[AddressWord]) -> tuple[StreetType | None, Clue | None]:
    """Returns the name's street type, and the clue that it gives. A sure type wins."""
    core = without_suffixes(name)
    compound = compound_type(core[-1].key)
    if compound and compound.sure:
        return compound, evidence.COMPOUND_TYPE
    found = [compound]
    has_direction = core[0].key in rules.DIRECTIONS or core[-1].key in rules.DIRECTIONS
    if len(core) == 1 or (len(core) == 2 and has_direction):
        for word in core:
            found.append(rules.WHOLE_NAMES.get(word.key))
    if _has_compass_point(name):
        found.append(_AFTER_COMPASS_POINT)
    if len(core) > 1 and (core[-2].capitalised or core[-2].key not in rules.CONNECTORS):
        found.append(rules.TYPES_AFTER.get(core[-1].key))
    if len(name) > 1:
        found.append(rules.TYPES_BEFORE.get(name[0].key))
    if len(name) > 2 and _may_precede_type(name[0]):
        found.append(rules.TYPES_BEFORE.get(name[1].key))
    return _merged_type(found)


def _merged_type(found: Sequence[StreetType | None]) -> tuple[StreetType | None, Clue | None]:
    sure: list[frozenset[str]] = []
    weak: list[frozenset[str]] = []
    for kind in found:
        if kind and kind.sure:
            sure.append(kind.languages)
        elif kind:
            weak.append(kind.languages)
    if sure:
        return StreetType(frozenset().union(*sure), sure=True), evidence.SURE_TYPE
    if weak:
        return StreetType(frozenset().union(*weak), sure=False), evidence.WEAK_TYPE
    return None, None


def _has_compass_point(name: Sequence[AddressWord]) -> bool:
    """Returns whether the name begins with a compass point.

    One that is spelt out begins many other names too, so little may follow it: "South Main".
    """
    if len(name) < 2 or name[0].key not in rules.COMPASS_POINTS or not name[0].capitalised:
        return False
    return len(name[0].key) <= 2 or len(name) == 2 or name[1].numeric


def is_false_street(name: Sequence[AddressWord]) -> bool:
    """Returns whether the name ends in a word that only looks like a street: "Parkplatz"."""
    keys = keys_of(name[-2:])
    return (len(name) == 1 and keys[0] in rules.NOT_STREETS) or " ".join(keys) in rules.NOT_STREETS


def _may_precede_type(word: AddressWord) -> bool:
    return word.key in rules.DIRECTIONS or word.numeric


def without_suffixes(name: Sequence[AddressWord]) -> Sequence[AddressWord]:
    """Returns the name without a direction or a route number after the type: "Hwy 30 W"."""
    if len(name) > 2 and name[-1].key in rules.DIRECTIONS:
        name = name[:-1]
    if len(name) > 2 and name[-1].numeric and name[-2].key in rules.ROUTES:
        name = name[:-1]
    return name


def scored_street(
    name: Sequence[AddressWord], number: HouseNumber | None, clues: Sequence[Clue]
) -> Street:
    """Returns the street of that name and number, with its own clues added to `clues`."""
    kind, type_clue = type_of(name)
    found = list(clues)
    if type_clue:
        found.append(type_clue)
    if not has_capitals(name):
        found.append(evidence.LOWER_CASE)
    if len(name) >= MIN_LONG_NAME_WORDS and not is_type(name[0]):
        found.append(evidence.LONG_NAME)
    if _may_be_two_streets(name):
        found.append(evidence.TWO_STREETS)
    if number is None:
        found.append(evidence.NO_NUMBER)
        return Street(written(name), None, name[0].start, name[-1].end, kind, tuple(found))
    found += _number_clues(name, number, kind, is_known=evidence.KNOWN_STREET in clues)
    start, end = min(number.start, name[0].start), max(number.end, name[-1].end)
    return Street(written(name), number, start, end, kind, tuple(found))


def _number_clues(
    name: Sequence[AddressWord], number: HouseNumber, kind: StreetType | None, is_known: bool
) -> list[Clue]:
    clues = []
    number_first = number.start < name[0].start
    nearest_word = name[0] if number_first else name[-1]
    if number_first and (_has_compass_point(name) or (kind and _ORDINAL.fullmatch(name[0].key))):
        clues.append(evidence.COMPASS_POINT)
    if kind and kind.languages.isdisjoint(rules.languages_with_order(number_first)):
        clues.append(evidence.UNUSUAL_ORDER)
    may_be_code = not kind and len(nearest_word.text) <= MAX_CODE_LENGTH
    if not is_known and _is_counted(name, number, kind, nearest_word.key):
        clues.append(evidence.COUNTED)
    elif may_be_code and all(word.text.isupper() for word in name[-2:]):
        clues.append(evidence.CODE)
    if number.may_be_year and not (number_first and not number.is_range and _is_formal(name, kind)):
        clues.append(evidence.YEAR)
    return clues


def _is_counted(
    name: Sequence[AddressWord], number: HouseNumber, kind: StreetType | None, key: str
) -> bool:
    """Returns whether the number is a quantity or a date, going by the word `key` beside it."""
    number_first = number.start < name[0].start
    if len(name) == 1 and (key in rules.COUNTERS or key in rules.COMPASS_POINTS):
        return True
    if number_first and len(name) > 1 and len(number.text) > 2 and key in rules.DATES:
        return False  # 1200 Sun Valley
    if kind:
        return key in rules.MEASURES
    return key in rules.NOT_NAMES


def _is_formal(name: Sequence[AddressWord], kind: StreetType | None) -> bool:
    """Returns whether it is written like "2014 Elm Street", and unlike "2014 Taking place"."""
    starts_well = not name[0].text.isalpha() or name[0].capitalised or is_type(name[0])
    return kind is not None and kind.sure and starts_well and not name[-1].text.islower()


def _may_be_two_streets(name: Sequence[AddressWord]) -> bool:
    """Returns whether the name goes on after a type that usually ends one, such as "Street"."""
    for word, following in pairwise(name[1:]):
        if word.key in rules.FINAL_TYPES and _continues_name(following):
            return True
    return False


def _continues_name(word: AddressWord) -> bool:
    return not (word.numeric or word.key in rules.DIRECTIONS or word.key in rules.TYPES_AFTER)


def has_capitals(name: Sequence[AddressWord]) -> bool:
    """Returns whether it is written as a name: "rue de la Paix" is, "ways to Main St" is not."""
    if not any(word.capitalised for word in name):
        return False
    return all(word.name_like or word.numeric or is_type(word) for word in name)


def is_type(word: AddressWord) -> bool:
    return word.key in rules.TYPES_AFTER or word.key in rules.TYPES_BEFORE
