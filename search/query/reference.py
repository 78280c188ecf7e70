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
    """Words that have to do with it, some of them remotely."""


class Brand(NamedTuple):
    name: str
    tags: str


def presets(language: str) -> list[Preset]:
    return [
        Preset(rule, names.split("\n"), terms.split(",") if terms else [])
        for rule, (names, terms) in _presets().get(language, {}).items()
    ]


def preset_name(rule: str, language: str) -> str | None:
    names, _terms = _presets().get(language, {}).get(rule, ("", ""))
    return names.partition("\n")[0] or None


def brands(literal_name_key: str, country_code: str | None) -> list[Brand]:
    """The chains that go by that name in the country. Their shops come before their cafes."""
    entries = [entry.decode().split("\t") for entry in _trie(BRANDS).get(literal_name_key, ())]
    entries.sort(key=lambda entry: (len(entry[1]), not entry[2].startswith("shop="), entry))
    return [
        Brand(name, tags)
        for countries, name, tags in entries
        if not countries or country_code in countries.split()
    ]


def word_rank(word: str, languages: Iterable[str]) -> int | None:
    """About how many words are commoner than this folded one. None if it is rare, or no word."""
    trie = _trie(COMMON_WORDS)
    bands = (band[0] for language in languages for band in trie.get(f"{language} {word}", ()))
    return min((band * WORDS_PER_BAND for band in bands), default=None)


@cache
def _presets() -> dict[str, dict[str, tuple[str, str]]]:
    return dict(json.loads(gzip.decompress(PRESETS.read_bytes())))


@cache
def _trie(path: Path) -> marisa_trie.BytesTrie:
    return marisa_trie.BytesTrie().mmap(str(path))
