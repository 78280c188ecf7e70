"""How alike two names are, with rare words weighing more."""

import re
from collections.abc import Collection, Mapping
from functools import cache, lru_cache
from math import log
from typing import NamedTuple

from rapidfuzz import fuzz

from extractors.terms import is_stop_word, words
from gazetteer.locales import languages
from search.query.recognition import kind_words

SAME_WORD = 82
"""On rapidfuzz's scale of 100: one letter in six may differ."""
SHORTEST_SLIP = 4
"""Shorter words are one letter from many others."""
COMMONEST = 150
"""A word that this many of the counted names have tells next to nothing."""
KIND_WORD, PLACE_WORD, SMALL_WORD = 0.35, 0.15, 0.1
"""The most that these weigh, where a word that no other name has weighs 1."""

_APOSTROPHES = re.compile(r"['’`´]|\.(?<=\b\w\.)(?=\w\b)")
_MARK = re.compile(r"\d+|^\w$|^[ivx]+$")


@lru_cache(maxsize=20_000)
def name_words(name: str) -> tuple[str, ...]:
    """Folded, and without a legal form."""
    found, legal = words(_APOSTROPHES.sub("", name)), _legal_forms()
    return tuple([word for word in found if word not in legal] or found)


class Overlap(NamedTuple):
    """Two names' words, and their weights summed."""

    shared: float
    lesser_rest: float
    """Of the words that the other name lacks, in the name that has least of them."""
    greater_rest: float
    rests: tuple[list[str], list[str]]


class Rarity:
    """`counts` says how many names have each common word."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self.counts = counts
        self.of = lru_cache(maxsize=100_000)(self._weigh)

    def overlap(
        self, first: tuple[str, ...], second: tuple[str, ...], local: Collection[str]
    ) -> Overlap:
        """`local` are the words of their town and street, which a branch adds to its name."""
        rests = _unmatched(first, second), _unmatched(second, first)

        def weight(some: Collection[str]) -> float:
            return sum(PLACE_WORD if word in local else self.of(word) for word in some)

        lesser, greater = sorted(map(weight, rests))
        shared = (weight(first) + weight(second) - lesser - greater) / 2
        return Overlap(max(shared, 0), lesser, greater, rests)

    def _weigh(self, word: str) -> float:
        if is_stop_word(word) and len(word) > 1:
            return SMALL_WORD
        rarity = max(1 - log(self.counts.get(word, 1)) / log(COMMONEST), SMALL_WORD)
        return min(rarity, KIND_WORD) if word in kind_words() else rarity


def numbers_differ(rests: tuple[list[str], list[str]]) -> bool:
    """Studio 1 and Studio 2, Hall A and Hall B, or Henry VII and Henry VIII."""
    first, second = ({mark for word in rest for mark in _MARK.findall(word)} for rest in rests)
    return bool(first and second) and first != second


def _unmatched(name: tuple[str, ...], other: tuple[str, ...]) -> list[str]:
    """The words of a name that the other has in no form: joined, parted, shortened or misspelt."""
    rest = [word for word in name if word not in other]
    if not rest:
        return rest
    spare = [word for word in other if word not in name]
    joined, other_joined = "".join(name), "".join(other)
    compounds = [word for word in spare if word in joined and not _MARK.fullmatch(word)]
    return [
        word
        for word in rest
        if not (len(word) >= SHORTEST_SLIP and word.isalpha() and word in other_joined)
        and not any(word in compound for compound in compounds)
        and not any(_is_same_word(word, one) for one in spare)
    ]


def _is_same_word(word: str, other: str) -> bool:
    if min(len(word), len(other)) < SHORTEST_SLIP or not (word + other).isalpha():
        return False
    return word.startswith(other) or other.startswith(word) or fuzz.ratio(word, other) >= SAME_WORD


@cache
def _legal_forms() -> frozenset[str]:
    return languages.words("names.legal_forms")
