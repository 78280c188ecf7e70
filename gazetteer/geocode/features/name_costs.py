"""Prices the ways in which typed words may fall short of a name."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import OSA

REORDERED_COST = 0.3
PARTIAL_COST = 0.9
UNTYPED_COST = 0.8
"""This is added for a name of which nothing is typed yet, and less of it as more is typed."""
LATER_WORD_COST = 0.3
OTHER_NAME_COST = 0.2
TYPO_COST = 1.5
MIN_TYPO_CHARS = 4
MIN_PREFIX_TYPO_CHARS = 5
MAX_TYPO_CHARS = 40


class Typed(NamedTuple):
    """The part of a text that names the feature."""

    text: str
    unfinished: bool = False
    """Its last word may be the beginning of a longer one."""
    typos: bool = False
    """Only names that it is a misspelling of are sought."""


def prefix_cost(typed_chars: int, name_chars: int) -> float:
    """Returns the cost of a name of which only so many letters are typed."""
    if typed_chars >= name_chars:
        return 0
    return PARTIAL_COST + UNTYPED_COST * (1 - typed_chars / name_chars)


def words_cost(
    typed: Sequence[str], name: Sequence[str], unfinished: bool, typos: bool = False
) -> float | None:
    """Returns the cost of the name, or None unless it has each of the words, in any order."""
    positions: list[int] = []
    cost = 0.0
    typed_chars = 0
    for at, word in enumerate(typed):
        is_prefix = unfinished and at == len(typed) - 1
        fits = []
        for position, other in enumerate(name):
            fit = _word_fit(word, other, is_prefix, typos)
            if fit and position not in positions:
                fits.append((fit, position))
        if not fits:
            return None
        (typo_count, untyped_chars), position = min(fits)
        positions.append(position)
        cost += TYPO_COST * typo_count
        typed_chars += len(name[position]) - untyped_chars
    if positions != sorted(positions):
        cost += REORDERED_COST
    if 0 not in positions:
        cost += LATER_WORD_COST
    return cost + prefix_cost(typed_chars, sum(map(len, name)))


def begins_with_typo(word: str, other: str) -> bool:
    """Tells whether the word is one typo away from a beginning of the other."""
    if len(word) < MIN_PREFIX_TYPO_CHARS:
        return False
    for length in (len(word) - 1, len(word), len(word) + 1):
        if OSA.distance(word, other[:length], score_cutoff=1) <= 1:
            return True
    return False


def is_typo_of(word: str, other: str) -> bool:
    is_long_enough = max(len(word), len(other)) >= MIN_TYPO_CHARS
    return is_long_enough and OSA.distance(word, other, score_cutoff=1) == 1


def _word_fit(word: str, other: str, is_prefix: bool, typos: bool) -> tuple[int, int] | None:
    """Returns the number of typos and of letters still to come, or None for another word."""
    if word == other or (is_prefix and other.startswith(word)):
        return 0, len(other) - len(word)
    if not (typos and word.isalpha()):
        return None
    if is_typo_of(word, other):
        return 1, 0
    if is_prefix and begins_with_typo(word, other):
        return 1, max(1, len(other) - len(word))
    return None
