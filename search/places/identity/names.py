"""How alike two names are, with rare words weighing more."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from math import log
from typing import NamedTuple

from rapidfuzz import fuzz

from extractors.terms import is_stop_word, words
from gazetteer.locales import languages
from search.query.recognition import kind_words

MIN_WORD_SIMILARITY = 82
"""On rapidfuzz's scale of 100, this lets one letter in six differ."""
MIN_TYPO_CHARS = 4
"""Shorter words are one letter from many others."""
COMMON_WORD_COUNT = 150
"""A word that this many of the counted names have tells next to nothing."""
KIND_WORD_WEIGHT, LOCAL_WORD_WEIGHT, STOP_WORD_WEIGHT = 0.35, 0.15, 0.1
"""Such words weigh at most this much, where a word that no other name has weighs 1."""

LEGAL_FORMS = languages.words("names.legal_forms")
_APOSTROPHES = re.compile(r"['’`´]|\.(?<=\b\w\.)(?=\w\b)")
_MARK = re.compile(r"\d+|^\w$|^[ivx]+$")


@lru_cache(maxsize=20_000)
def name_words(name: str) -> tuple[str, ...]:
    """Returns the folded words, without legal forms unless it has no others."""
    found = words(_APOSTROPHES.sub("", name))
    return tuple([word for word in found if word not in LEGAL_FORMS] or found)


class Overlap(NamedTuple):
    """The summed weights of the words that two names share, and of those that they do not."""

    shared: float
    lesser_rest: float
    """A rest is the words of one name that the other lacks. This is the lighter one's weight."""
    greater_rest: float
    rests: tuple[list[str], list[str]]


class Rarity:
    """Weighs words by their rarity. `counts` says how many names have each common word."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self.counts = counts
        self.of = lru_cache(maxsize=100_000)(self._weigh)

    def overlap(
        self, first: tuple[str, ...], second: tuple[str, ...], local: Collection[str]
    ) -> Overlap:
        """`local` are the words of their town and street, which a branch adds to its name."""
        rests = _unmatched(first, second), _unmatched(second, first)

        def weight(some: Collection[str]) -> float:
            return sum(LOCAL_WORD_WEIGHT if word in local else self.of(word) for word in some)

        lesser, greater = sorted(map(weight, rests))
        shared = (weight(first) + weight(second) - lesser - greater) / 2
        return Overlap(max(shared, 0), lesser, greater, rests)

    def _weigh(self, word: str) -> float:
        if is_stop_word(word) and len(word) > 1:
            return STOP_WORD_WEIGHT
        rarity = max(1 - log(self.counts.get(word, 1)) / log(COMMON_WORD_COUNT), STOP_WORD_WEIGHT)
        return min(rarity, KIND_WORD_WEIGHT) if word in kind_words() else rarity


def numbers_differ(rests: tuple[list[str], list[str]]) -> bool:
    """Whether they differ as Studio 1 and 2, Hall A and B, or Henry VII and VIII do."""
    first, second = map(_marks, rests)
    return bool(first and second) and first != second


def _marks(some_words: list[str]) -> set[str]:
    marks: set[str] = set()
    for word in some_words:
        marks.update(_MARK.findall(word))
    return marks


def _unmatched(name: tuple[str, ...], other: tuple[str, ...]) -> list[str]:
    """Returns the words that the other name lacks, even joined, parted, shortened or misspelt."""
    rest = [word for word in name if word not in other]
    if not rest:
        return rest
    spare = [word for word in other if word not in name]
    joined, other_joined = "".join(name), "".join(other)
    compounds = [word for word in spare if word in joined and not _MARK.fullmatch(word)]
    unmatched = []
    for word in rest:
        is_inside_other = len(word) >= MIN_TYPO_CHARS and word.isalpha() and word in other_joined
        if is_inside_other or any(word in compound for compound in compounds):
            continue
        if not any(_is_same_word(word, other_word) for other_word in spare):
            unmatched.append(word)
    return unmatched


def _is_same_word(word: str, other: str) -> bool:
    if min(len(word), len(other)) < MIN_TYPO_CHARS or not (word + other).isalpha():
        return False
    if word.startswith(other) or other.startswith(word):
        return True
    return fuzz.ratio(word, other) >= MIN_WORD_SIMILARITY
