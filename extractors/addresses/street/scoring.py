"""A street's name with its number, and how much it looks like one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from extractors.addresses import evidence, rules
from extractors.addresses.evidence import Clue
from extractors.addresses.rules import StreetType
from extractors.addresses.street.numbers import HouseNumber
from extractors.addresses.words import AddressWord, written
from gazetteer.locales import languages
from gazetteer.lookup import Lookup
from gazetteer.names.keys import unclipped

MAX_NAME_WORDS = 7
LONG_NAME_WORDS = 5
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
    """Of the name and the number together."""
    type: StreetType | None
    clues: tuple[Clue, ...]
    after_word: bool = False
    """Whether a word leads straight to its number, which may then be part of a name: Motel 6."""

    @property
    def is_sure(self) -> bool:
        return self.type is not None and self.type.sure

    @property
    def number_first(self) -> bool:
        return self.number is not None and self.number.start == self.start

    @property
    def is_bare(self) -> bool:
        """Nothing in the name says that it is a street's."""
        return self.type is None and evidence.KNOWN_STREET not in self.clues


@lru_cache(maxsize=4096)
def compound_type(key: str) -> StreetType | None:
    match = _ENDING.fullmatch(key) if key.endswith(_ENDINGS) else None
    return rules.TYPE_ENDINGS[match[1]] if match else None


def ends_like_street(key: str) -> bool:
    return compound_type(key) is not None


@lru_cache(maxsize=4096)
def ends_like_sure_street(key: str) -> bool:
    """Also when inflected."""
    return key.endswith(_SURE_ENDINGS)


def known_start(words: Sequence[str], lookup: Lookup, has_full_stop: bool = False) -> int | None:
    """Where the longest known street that ends with the words begins. "Annank." is Annankatu."""
    longer = unclipped(f"{' '.join(words)}.") if has_full_stop else []
    return min(
        (
            start
            for spelling in (words, *map(str.split, longer))
            for start, stop in lookup.street_spans(spelling)
            if stop == len(spelling)
        ),
        default=None,
    )


def uninflected(word: AddressWord) -> AddressWord:
    """Gives "Torikatu" for "Torikadulla"."""
    lower = word.text.lower()
    if not lower.endswith(_STREET_CASES):
        return word
    ending = next(ending for ending in _STREET_CASES if lower.endswith(ending))
    text = word.text[: -len(ending)] + rules.STREET_CASES[ending]
    text = text.upper() if word.text.isupper() else word.text[0] + text[1:]
    return replace(word, text=text, key=rules.key_of(text))


def type_of(name: Sequence[AddressWord]) -> tuple[StreetType | None, Clue | None]:
    """The surest street type in its proper place in the name."""
    core = without_suffixes(name)
    compound = compound_type(core[-1].key)
    if compound and compound.sure:
        return compound, evidence.COMPOUND_TYPE
    found = [compound]
    if len(core) == 1 or (len(core) == 2 and not rules.DIRECTIONS.isdisjoint(w.key for w in core)):
        found += [rules.WHOLE_NAMES.get(word.key) for word in core]
    if _has_compass_point(name):
        found.append(_AFTER_COMPASS_POINT)
    if len(core) > 1 and (core[-2].capitalised or core[-2].key not in rules.CONNECTORS):
        found.append(rules.TYPES_AFTER.get(core[-1].key))
    if len(name) > 1:
        lead = name[1] if len(name) > 2 and _may_precede_type(name[0]) else name[0]
        found += [rules.TYPES_BEFORE.get(word.key) for word in (name[0], lead)]
    types = [kind for kind in found if kind]
    if not types:
        return None, None
    sure = [kind for kind in types if kind.sure]
    languages = frozenset().union(*[kind.languages for kind in sure or types])
    return StreetType(languages, bool(sure)), evidence.SURE_TYPE if sure else evidence.WEAK_TYPE


def _has_compass_point(name: Sequence[AddressWord]) -> bool:
    """Spelt out, it also begins many other names, so little may follow: "South Main"."""
    if len(name) < 2 or name[0].key not in rules.COMPASS_POINTS or not name[0].capitalised:
        return False
    return len(name[0].key) <= 2 or len(name) == 2 or name[1].numeric


def is_no_street(name: Sequence[AddressWord]) -> bool:
    """Whether it ends in an everyday word that only looks like a street: "Parkplatz"."""
    keys = [word.key for word in name[-2:]]
    return (len(name) == 1 and keys[0] in rules.NOT_STREETS) or " ".join(keys) in rules.NOT_STREETS


def _may_precede_type(word: AddressWord) -> bool:
    return word.key in rules.DIRECTIONS or word.numeric


def without_suffixes(name: Sequence[AddressWord]) -> Sequence[AddressWord]:
    """Without a direction or a route number after the type: "Hwy 30 W"."""
    if len(name) > 2 and name[-1].key in rules.DIRECTIONS:
        name = name[:-1]
    if len(name) > 2 and name[-1].numeric and name[-2].key in rules.ROUTES:
        name = name[:-1]
    return name


def street(
    name: Sequence[AddressWord], number: HouseNumber | None, clues: Sequence[Clue]
) -> Street:
    """Weighs one choice of name."""
    kind, type_clue = type_of(name)
    found = [*clues, type_clue] if type_clue else [*clues]
    if not has_capitals(name):
        found.append(evidence.LOWER_CASE)
    if len(name) >= LONG_NAME_WORDS and not is_type(name[0]):
        found.append(evidence.LONG_NAME)
    if any(a.key in rules.FINAL_TYPES and _goes_on(b) for a, b in pairwise(name[1:])):
        found.append(evidence.TWO_STREETS)
    if number is None:
        found.append(evidence.NO_NUMBER)
        return Street(written(name), None, name[0].start, name[-1].end, kind, tuple(found))
    number_first = number.start < name[0].start
    if number_first and (_has_compass_point(name) or (kind and _ORDINAL.fullmatch(name[0].key))):
        found.append(evidence.COMPASS_POINT)
    if kind and not kind.languages & (rules.NUMBER_FIRST if number_first else rules.NUMBER_LAST):
        found.append(evidence.UNUSUAL_ORDER)
    if evidence.KNOWN_STREET not in clues and _is_counted(name, number, kind):
        found.append(evidence.COUNTED)
    elif not kind and len(name[0 if number_first else -1].text) <= MAX_CODE_LENGTH:
        found += [evidence.CODE] * all(word.text.isupper() for word in name[-2:])
    if number.may_be_year and not (number_first and not number.is_range and _is_formal(name, kind)):
        found.append(evidence.YEAR)
    start, end = min(number.start, name[0].start), max(number.end, name[-1].end)
    return Street(written(name), number, start, end, kind, tuple(found))


def _is_counted(name: Sequence[AddressWord], number: HouseNumber, kind: StreetType | None) -> bool:
    number_first = number.start < name[0].start
    key = name[0 if number_first else -1].key
    if len(name) == 1 and (key in rules.COUNTERS or key in rules.COMPASS_POINTS):
        return True
    if number_first and len(name) > 1 and len(number.text) > 2 and key in rules.DATES:
        return False  # 1200 Sun Valley
    return key in (rules.MEASURES if kind else rules.NOT_NAMES)


def _is_formal(name: Sequence[AddressWord], kind: StreetType | None) -> bool:
    """Whether it is written as "2014 Elm Street" is, and "2014 Taking place" is not."""
    starts_well = not name[0].text.isalpha() or name[0].capitalised or is_type(name[0])
    return kind is not None and kind.sure and starts_well and not name[-1].text.islower()


def _goes_on(word: AddressWord) -> bool:
    return not (word.numeric or word.key in rules.DIRECTIONS or word.key in rules.TYPES_AFTER)


def has_capitals(name: Sequence[AddressWord]) -> bool:
    """Whether it is written as a name: "rue de la Paix" is, "ways to Main Street" is not."""
    return any(word.capitalised for word in name) and all(
        word.name_like or word.numeric or is_type(word) for word in name
    )


def is_type(word: AddressWord) -> bool:
    return word.key in rules.TYPES_AFTER or word.key in rules.TYPES_BEFORE
