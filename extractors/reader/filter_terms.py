"""A filter's words as people type them, and where each counts as found in folded text."""

import re
from collections.abc import Iterable

MOST_TERMS = 12
LONGEST_WHOLE_WORD = 2
"""So short a term must be the whole word: "AI" is not in "air". A longer one may be its start."""
# A term may also be a later part of a compound, as in "cheesecake". "Rice" is not in "price".
SHORTEST_PART, SHORTEST_COMPOUND = 4, 8
SHORTEST_FIRST_PART = 3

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
    """The words and quoted phrases between each two commas. A decimal comma parts nothing."""
    groups: list[list[str]] = [[]]
    room = MOST_TERMS
    for part in _PART.finditer(typed):
        if not part.lastgroup:
            groups.append([])
        elif room and (term := " ".join(part[part.lastgroup].split())):
            groups[-1].append(term)
            room -= 1
    return [group for group in groups if group]


def pattern_for(terms: Iterable[str]) -> re.Pattern[str]:
    """Finds any of the folded terms, and the longest first."""
    longest_first = sorted(filter(None, terms), key=len, reverse=True)
    return re.compile("|".join(map(_expression, longest_first)) or "(?!)")


def _expression(term: str) -> str:
    start = end = ""
    if term[0].isdigit():
        start = r"(?<!\d)"
    elif _IS_LETTER(term[0]):
        start = f"(?<!{_LETTER})"
        if len(term.partition(" ")[0]) >= SHORTEST_PART:
            first_part = max(SHORTEST_FIRST_PART, SHORTEST_COMPOUND - len(term))
            start = f"(?:{start}|(?<={_LETTER}{{{first_part}}}))"
    if term[-1].isdigit():
        end = r"(?!\d)"
    elif _IS_LETTER(term[-1]) and len(term) <= LONGEST_WHOLE_WORD:
        end = f"(?!{_LETTER})"
    return start + "".join(_ANY_SPELLING.get(c) or re.escape(c) for c in term) + end
