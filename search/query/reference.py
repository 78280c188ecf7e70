"""Reads the generated reference data: the map editor's presets, chains, and common words."""

import gzip
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import marisa_trie

_FOLDER = Path(__file__).with_name("data")
PRESETS, BRANDS = _FOLDER / "presets.json.gz", _FOLDER / "brands.trie"
COMMON_WORDS = _FOLDER / "common_words.trie"
WORDS_PER_BAND = 125


class Preset(NamedTuple):
    rule: str
    names: list[str]
    terms: list[str]
    """These words are related to it, some of them only remotely."""


class Brand(NamedTuple):
    name: str
    tags: str


def presets(language: str) -> list[Preset]:
    found = []
    for rule, (names, terms) in _presets().get(language, {}).items():
        found.append(Preset(rule, names.split("\n"), terms.split(",") if terms else []))
    return found


def preset_name(rule: str, language: str) -> str | None:
    names, _terms = _presets().get(language, {}).get(rule, ("", ""))
    return names.partition("\n")[0] or None


def brands(literal_name_key: str, country_code: str | None) -> list[Brand]:
    """Returns the chains that go by that name in the country, their shops before their cafes."""
    entries = [entry.decode().split("\t") for entry in _trie(BRANDS).get(literal_name_key, ())]
    entries.sort(key=lambda entry: (len(entry[1]), not entry[2].startswith("shop="), entry))
    found = []
    for countries, name, tags in entries:
        if not countries or country_code in countries.split():
            found.append(Brand(name, tags))
    return found


def word_rank(word: str, languages: Iterable[str]) -> int | None:
    """Returns about how many words are commoner than this folded one, or None if it is rare."""
    ranks = []
    for language in languages:
        for band in _trie(COMMON_WORDS).get(f"{language} {word}", ()):
            ranks.append(band[0] * WORDS_PER_BAND)
    return min(ranks, default=None)


@cache
def _presets() -> dict[str, dict[str, tuple[str, str]]]:
    return dict(json.loads(gzip.decompress(PRESETS.read_bytes())))


@cache
def _trie(path: Path) -> marisa_trie.BytesTrie:
    return marisa_trie.BytesTrie().mmap(str(path))
