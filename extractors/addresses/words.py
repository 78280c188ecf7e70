"""Splits text into the words of addresses. Only text near a number is ever split."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from extractors.addresses.rules import CONNECTORS, FINAL_TYPES, TYPES_AFTER, TYPES_BEFORE, key_of
from gazetteer.locales import languages

MAX_ABBREVIATION_LENGTH = 4
_LETTERS = r"[^\W\d_]+(?:[\u0300-\u036f\u00ad]+[^\W\d_]*)*+"
_FINAL_TYPES = "|".join(sorted(key.title() for key in FINAL_TYPES))
_CONTRACTIONS = languages.any_as_written("address.contraction_endings")
_WORD = re.compile(
    rf"""(?:[A-Z]\.){{2,}}(?:[A-Z]\b)?       # P.O., U.S.A
    | (?:{_FINAL_TYPES})(?=-?[A-Z][a-z])      # StreetSalem, where a style sheet broke the line
    | [cC]/(?![oO]\b)                        # C/ Mayor
    | [A-Za-z][.:]{_CONTRACTIONS}\b           # S:t, P.zza
    | (?:['’](?=s-))?{_LETTERS}(?:(?:\.?-|['’·]){_LETTERS})*
    | \d+(?:[^\W\d_]{{1,3}}\b)?              # 12, 12a, 42nd
    """,
    re.VERBOSE,
)
_JOINING_GAPS = frozenset({"", " ", " & ", "- ", "' ", "’ "})


@dataclass(slots=True)
class AddressWord:
    text: str
    key: str
    start: int
    end: int
    gap: str
    """This is the text between the previous word and this one."""
    joined: bool
    """This is true if the previous word and this one could belong to one name."""
    numeric: bool
    capitalised: bool
    """This is also true of "l'Église", and of words in scripts that have no capitals."""

    @property
    def name_like(self) -> bool:
        return self.capitalised or self.key in CONNECTORS


def words_between(text: str, start: int, stop: int) -> Iterator[AddressWord]:
    previous = None
    for match in _WORD.finditer(text, start, stop):
        first, end = match.span()
        gap = text[start:first]
        joined = gap in _JOINING_GAPS or (gap in (". ", ".") and _is_abbreviation(previous))
        if gap == "-" and previous and previous.text.isupper() and len(previous.text) <= 2:
            joined = True  # I-35
        word = match[0]
        numeric = word[0].isdigit()
        capitalised = not (numeric or word.islower())
        previous = AddressWord(word, key_of(word), first, end, gap, joined, numeric, capitalised)
        yield previous
        start = end


def _is_abbreviation(word: AddressWord | None) -> bool:
    return word is not None and (
        (len(word.text) <= MAX_ABBREVIATION_LENGTH and not word.text.islower())
        or word.key in TYPES_BEFORE
        or word.key in TYPES_AFTER
    )


def words_before(text: str, stop: int, max_chars: int) -> list[AddressWord]:
    """Returns the words in the `max_chars` characters before `stop`. The first may be cut short."""
    start = max(0, stop - max_chars)
    words = list(words_between(text, start, stop))
    if words and start == 0:
        words[0].joined, words[0].gap = False, "\n"
    return words


def runs(words: Sequence[AddressWord]) -> list[list[AddressWord]]:
    """Groups the words into runs, cutting at commas, line ends and other separators."""
    found: list[list[AddressWord]] = []
    for word in words:
        if found and word.joined:
            found[-1].append(word)
        else:
            found.append([word])
    return found


def keys_of(words: Sequence[AddressWord]) -> list[str]:
    return [word.key for word in words]


def written(words: Sequence[AddressWord]) -> str:
    """Returns the words as the text has them, on one line."""
    text = words[0].text
    for word in words[1:]:
        text += word.gap.replace("\n", " ") + word.text
    return text
