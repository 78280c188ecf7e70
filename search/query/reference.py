"""Reads the generated reference data: the map editor's presets, chains, common words and emoji."""

import gzip
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import marisa_trie

_FOLDER = Path(__file__).with_name("data")
PRESETS, BRANDS = _FOLDER / "presets", _FOLDER / "brands.trie"
COMMON_WORDS = _FOLDER / "common_words.trie"
STEMS, EMOJI = _FOLDER / "stems.trie", _FOLDER / "emoji.trie"
WORDS_PER_BAND = 125
FACT_PREFIX = "fact:"
"""Among a language's presets, the names of a fact stand under this and the fact's id."""


class Preset(NamedTuple):
    rule: str
    names: list[str]
    terms: list[str]
    """These words are related to it, some of them only remotely."""
    synonyms: list[str]
    """These terms belong to no other preset. A language that lists every kind needs none."""


class Emoji(NamedTuple):
    symbol: str
    name: str
    phrase: str
    """These English words say what is sought by it. Most emoji have none."""


class Brand(NamedTuple):
    name: str
    tags: str


@cache
def preset_languages() -> frozenset[str]:
    return frozenset(path.name.partition(".")[0] for path in PRESETS.glob("*.json.gz"))


def presets(language: str) -> list[Preset]:
    found = []
    for rule, (names, terms, synonyms) in _presets(language).items():
        found.append(Preset(rule, names.split("\n"), terms.split(","), synonyms.split(",")))
    return found


def preset_name(rule: str, language: str) -> str | None:
    names, *_terms = _presets(language).get(rule, [""])
    return names.partition("\n")[0] or None


def stems_beginning(word: str) -> list[tuple[str, str]]:
    """Returns the generated languages' stems that the word begins with, each with its language."""
    found = []
    for root in _trie(STEMS).prefixes(word):
        for language in _trie(STEMS)[root]:
            found.append((root, language.decode()))
    return found


def emoji_at_start(text: str) -> Emoji | None:
    symbols = _trie(EMOJI).prefixes(text)
    if not symbols:
        return None
    symbol = max(symbols, key=len)
    return Emoji(symbol, *_trie(EMOJI)[symbol][0].decode().split("\t"))


def brands(literal_name_key: str, country_code: str | None) -> list[Brand]:
    """Returns the chains that go by that name in the country, their shops before their cafes."""
    entries = [entry.decode().split("\t") for entry in _trie(BRANDS).get(literal_name_key, ())]
    entries.sort(key=lambda entry: (len(entry[1]), not entry[2].startswith("shop="), entry))
    found = []
    for countries, name, tags in entries:
        if not countries or country_code in countries.split():
            found.append(Brand(name, tags))
    return found


def is_brand(literal_name_key: str) -> bool:
    """Tells whether a chain goes by that name in any country."""
    return bool(_trie(BRANDS).get(literal_name_key))


def word_rank(word: str, languages: Iterable[str]) -> int | None:
    """Returns about how many words are commoner than this folded one, or None if it is rare."""
    ranks = []
    for language in languages:
        for band in _trie(COMMON_WORDS).get(f"{language} {word}", ()):
            ranks.append(band[0] * WORDS_PER_BAND)
    return min(ranks, default=None)


@cache
def _presets(language: str) -> dict[str, list[str]]:
    if language not in preset_languages():
        return {}
    return dict(json.loads(gzip.decompress((PRESETS / f"{language}.json.gz").read_bytes())))


@cache
def _trie(path: Path) -> marisa_trie.BytesTrie:
    return marisa_trie.BytesTrie().mmap(str(path))
