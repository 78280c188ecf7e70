"""Kinds of place, read from kinds.toml: what joins "chemist" and "apteekki" to the map's tags."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

from extractors.terms import is_stop_word, stem, words

# Shorter words turn up inside longer ones by chance: "bar" in "barber", "park" in "parka".
SHORTEST_PART = 5
SHORTEST_REST = 3
# These say what a place also offers; other tags say what it is.
_ATTRIBUTE_KEYS = ("cuisine=", "sport=")


@dataclass(frozen=True, slots=True, eq=False)
class Kind:
    icon: str
    phrases: tuple[tuple[str, ...], ...]
    """Each as folded words."""
    tags: tuple[str, ...]
    season: str | None

    @property
    def synonyms(self) -> list[str]:
        return [phrase[0] for phrase in self.phrases if len(phrase) == 1]

    @property
    def is_attribute(self) -> bool:
        return any(tag.startswith(_ATTRIBUTE_KEYS) for tag in self.tags)


def keywords(text: str) -> list[str]:
    """The folded words that are worth searching by."""
    return [word for word in words(text) if not is_stop_word(word)]


def kind_named(phrase: Iterable[str], languages: Iterable[str] = ("en",)) -> Kind | None:
    """The kind that these folded words name, as they are or inflected."""
    phrase = tuple(phrase)
    if exact := _by_phrase(None).get(phrase):
        return exact
    for language in languages:
        if kind := _by_phrase(language).get(tuple(stem(word, language) for word in phrase)):
            return kind
    return None


@lru_cache(maxsize=20_000)
def kinds_of(categories: str, name: str) -> tuple[Kind, ...]:
    """What a place is: by its map tags, or else by the words of its name."""
    if categories:
        return tuple(kind for tag in categories.split() if (kind := _by_tag().get(tag)))
    named = keywords(name)
    parts = [(part,) for word in reversed(named) for part in (word, *compound_parts(word))]
    phrases = [*pairwise(named), *parts]
    return tuple(kind for phrase in phrases if (kind := _by_phrase(None).get(phrase)))


@cache
def kind_words() -> frozenset[str]:
    return frozenset(word for kind in _kinds() for word in kind.synonyms)


def compound_parts(word: str) -> list[str]:
    """The kinds that begin or end a compound: "pizza" in "kotipizza" and in "pizzapalvelu"."""
    lengths = range(SHORTEST_PART, len(word) - SHORTEST_REST + 1)
    known = kind_words()
    return [part for n in lengths for part in (word[:n], word[-n:]) if part in known]


@cache
def _kinds() -> list[Kind]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [
        Kind(
            icon,
            tuple(tuple(keywords(phrase)) for phrase in entry["words"].split(",")),
            tuple(entry["tags"].split()),
            entry.get("season"),
        )
        for icon, entries in table.items()
        for entry in entries.values()
    ]


@cache
def _by_phrase(stemmed_in: str | None) -> dict[tuple[str, ...], Kind]:
    return {
        tuple(stem(word, stemmed_in) for word in phrase) if stemmed_in else phrase: kind
        for kind in reversed(_kinds())
        for phrase in kind.phrases
    }


@cache
def _by_tag() -> dict[str, Kind]:
    """The narrowest kind that has each tag."""
    narrowest_first = sorted(_kinds(), key=lambda kind: len(kind.tags))
    return {tag: kind for kind in reversed(narrowest_first) for tag in kind.tags}
