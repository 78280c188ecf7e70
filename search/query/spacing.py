"""Puts spaces around the known words of a query in a script that has none, such as Japanese."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from extractors.scripts import KATAKANA, UNSPACED, is_unspaced
from extractors.terms import words
from search.query.languages import search_words
from search.query.lexicon import Role, lexicon

MAX_PHRASE_CHARS = 16
_RUN = re.compile(f"[{UNSPACED}]+")
_KATAKANA_RUN = re.compile(f"[{KATAKANA}]+")
MIN_KATAKANA_PART_CHARS = 3
"""Shorter words turn up by chance in foreign names: バー, a bar, in バーガー, a burger."""
_LANGUAGES_OF_SCRIPTS = {"[ぁ-ヺ]": ("ja",), "[가-힣]": ("ko",), "[ก-๎]": ("th",)}
_GRAMMAR_TABLES = ("query", "amounts", "times")
_LANGUAGES_OF_HAN = ("zh", "ja")


class _Vocabulary(NamedTuple):
    words: frozenset[str]
    related: frozenset[str]
    """These loose terms are not cut apart, but neither are they cut out of a longer run."""


def space_words(text: str) -> str:
    """Gives "渋谷 駅 の カフェ" for "渋谷駅のカフェ". A name that it parts is still found."""
    if text.isascii() or not _RUN.search(unicodedata.normalize("NFKC", text)):
        return text
    text = unicodedata.normalize("NFKC", text)
    vocabulary = _vocabulary(_languages_of_script(text))
    return _RUN.sub(lambda run: " ".join(_parts(run[0], vocabulary)), text)


def _languages_of_script(text: str) -> tuple[str, ...]:
    for letters, languages in _LANGUAGES_OF_SCRIPTS.items():
        if re.search(letters, text):
            return languages
    return _LANGUAGES_OF_HAN


def _parts(run: str, vocabulary: _Vocabulary) -> list[str]:
    """Cuts out the longest known word, and then those on either side of it."""
    key = "".join(words(run))
    if len(key) != len(run) or key in vocabulary.words or key in vocabulary.related:
        return [run]
    for length in range(min(len(run) - 1, MAX_PHRASE_CHARS), 1, -1):
        for start in range(len(run) - length, -1, -1):
            end = start + length
            if key[start:end] in vocabulary.words and _may_cut(run, start, end):
                before = _parts_beside_word(run[:start], vocabulary, at_end=True)
                after = _parts_beside_word(run[end:], vocabulary, at_end=False)
                return [*before, run[start:end], *after]
    return [run]


def _parts_beside_word(run: str, vocabulary: _Vocabulary, at_end: bool) -> list[str]:
    """Cuts the rest. A single letter, such as a particle, counts only next to a known word."""
    if not run:
        return []
    parts = _parts(run, vocabulary)
    edge = parts[-1] if at_end else parts[0]
    if len(edge) == 1 or "".join(words(edge)) in vocabulary.words:
        return parts
    letter = edge[-1] if at_end else edge[0]
    if _KATAKANA_RUN.match(letter) or "".join(words(letter)) not in vocabulary.words:
        return parts
    if at_end:
        return [*parts[:-1], *_parts_beside_word(edge[:-1], vocabulary, at_end), letter]
    return [letter, *_parts_beside_word(edge[1:], vocabulary, at_end), *parts[1:]]


def _may_cut(run: str, start: int, end: int) -> bool:
    for katakana in _KATAKANA_RUN.finditer(run):
        for cut in (start, end):
            shortest = min(cut - katakana.start(), katakana.end() - cut, end - start)
            if 0 < shortest < MIN_KATAKANA_PART_CHARS:
                return False
    return True


@cache
def _vocabulary(languages: tuple[str, ...]) -> _Vocabulary:
    known, related = set(), set()
    for language in languages:
        for role, phrase in lexicon(language).phrases():
            if role is Role.TERM:
                related.update(phrase)
            else:
                known.update(phrase)
        for table in _GRAMMAR_TABLES:
            known.update(words(" ".join(search_words(language, table).values())))
    return _Vocabulary(frozenset(filter(is_unspaced, known)), frozenset(related))
