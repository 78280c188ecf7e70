"""Turns text into search terms: folded, without stop words, and stemmed."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from Stemmer import Stemmer

from extractors.scripts import UNSPACED, VOWEL_SIGNS, unify_letters
from gazetteer.folding import fold
from gazetteer.locales import languages

_SNOWBALL_NAMES: dict[str, str] = languages.values("text.stemmer")
LANGUAGES = tuple(_SNOWBALL_NAMES)
"""These languages have a stemmer. One with no `final_letters` either is stemmed as English."""
_ALIASES = {"nb": "no", "nn": "no"}

# A query has no declared language, so one list serves all.
_STOP_WORDS = languages.words("text.stop_words")
_ASCII_WORD = re.compile("[a-z0-9]+")
_WORD = re.compile(rf"[{UNSPACED}]+|(?:[^\W_{UNSPACED}]|[{VOWEL_SIGNS}])+")
_FINAL_LETTERS: dict[str, str] = languages.values("text.final_letters")
MIN_TRIMMED_STEM_CHARS = 3
MAX_STEMMED_WORD_CHARS = 40
MAX_CACHED_STEMS = 50_000


def words(text: str) -> list[str]:
    """Returns the folded words, unstemmed and with stop words included."""
    folded = fold(text)
    if folded.isascii():
        return _ASCII_WORD.findall(folded)
    return _WORD.findall(unify_letters(folded))


def is_stop_word(word: str) -> bool:
    """Returns whether a folded word is too common to search by."""
    return word in _STOP_WORDS


def stem(word: str, language: str | None = None) -> str:
    """Returns the stem of a folded word."""
    if len(word) > MAX_STEMMED_WORD_CHARS:
        return word
    return _cached_stem(word, language)


def terms(text: str, language: str | None = None) -> list[str]:
    """Returns the stems of the text's words, without stop words."""
    return [stem(word, language) for word in words(text) if word not in _STOP_WORDS]


@lru_cache(maxsize=MAX_CACHED_STEMS)
def _cached_stem(word: str, language: str | None) -> str:
    code = _ALIASES.get(language or "", language or "")
    root = word
    if code in _SNOWBALL_NAMES or code not in _FINAL_LETTERS:
        root = _stemmer(_SNOWBALL_NAMES.get(code, "english"))(word) or word
    trimmed = root.rstrip(_FINAL_LETTERS.get(code, ""))
    return root[: max(len(trimmed), MIN_TRIMMED_STEM_CHARS)]


@cache
def _stemmer(name: str) -> Callable[[str], str]:
    stem_word: Callable[[str], str] = Stemmer(name, 0).stemWord
    return stem_word
