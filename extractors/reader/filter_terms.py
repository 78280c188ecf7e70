"""Parses a filter's words as people type them, and builds the patterns that find them."""

import re
from collections.abc import Iterable

MAX_TERMS = 12
MAX_WHOLE_WORD_CHARS = 2
"""A term this short must be a whole word: "AI" is not in "air". A longer one may be its start."""
# A term may also be a later part of a compound, as in "cheesecake". "Rice" is not in "price".
MIN_LATER_PART_CHARS, MIN_COMPOUND_CHARS = 4, 8
MIN_FIRST_PART_CHARS = 3

_QUOTES = '"“”„‟«»‹›＂「」'
_DASHES = "-‐‑‒–—−"
_PART = re.compile(
    rf"""[{_QUOTES}](?P<phrase>[^{_QUOTES}]*)[{_QUOTES}]
    | (?<![^\s,])['‘’‚](?P<single>[^\s'‘’][^'‘’]*)['‘’](?![^\s,])
    | (?P<word>(?:[^\s,{_QUOTES}]|(?<=\d),(?=\d))+)
    | ,""",
    re.VERBOSE,
)
# The scripts from Thai on are mostly written without spaces, so a word may begin anywhere.
_LETTER = r"[^\W\d_\u0e00-\U0010ffff]"
_IS_LETTER = re.compile(_LETTER).fullmatch
# A page may print these otherwise than a keyboard does.
_ANY_SPELLING = {
    " ": r"\s+",
    **dict.fromkeys(_DASHES, f"[{_DASHES}]"),
}


def alternatives(typed: str) -> list[list[str]]:
    """Returns the words and quoted phrases of each comma-separated group.

    A decimal comma does not separate groups.
    """
    groups: list[list[str]] = [[]]
    terms_left = MAX_TERMS
    for part in _PART.finditer(typed):
        if not part.lastgroup:  # It is a comma.
            groups.append([])
            continue
        term = " ".join(part[part.lastgroup].split())
        if term and terms_left:
            groups[-1].append(term)
            terms_left -= 1
    return [group for group in groups if group]


def pattern_for(terms: Iterable[str]) -> re.Pattern[str]:
    """Returns a pattern that finds any of the folded terms, and prefers the longest."""
    longest_first = sorted(filter(None, terms), key=len, reverse=True)
    return re.compile("|".join(map(_expression, longest_first)) or "(?!)")


def _expression(term: str) -> str:
    start = end = ""
    if term[0].isdigit():
        start = r"(?<!\d)"
    elif _IS_LETTER(term[0]):
        start = f"(?<!{_LETTER})"
        if len(term.partition(" ")[0]) >= MIN_LATER_PART_CHARS:
            first_part = max(MIN_FIRST_PART_CHARS, MIN_COMPOUND_CHARS - len(term))
            start = f"(?:{start}|(?<={_LETTER}{{{first_part}}}))"
    if term[-1].isdigit():
        end = r"(?!\d)"
    elif _IS_LETTER(term[-1]) and len(term) <= MAX_WHOLE_WORD_CHARS:
        end = f"(?!{_LETTER})"
    middle = ""
    for character in term:
        middle += _ANY_SPELLING.get(character) or re.escape(character)
    return start + middle + end
