"""One language's phrases and what each means: a kind, goods, a need, a fact, a time, or nothing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

from extractors.terms import stem, words
from gazetteer.folding import fold
from search.query.kinds import all_kinds, typical_kind
from search.query.languages import search_words
from search.query.reference import presets

_SHARED_LETTERS = 3
"""A word's inflections begin alike, so phrases are shelved by that, and stemmed when first met."""
_WORD = re.compile(r"[^\W_]+")
_TIMES = ("open", "now", "late", "early", "always", "today", "tomorrow", "weekend")


class Role(IntEnum):
    """Of two meanings of the same words, the earlier is taken."""

    FILLER = auto()
    """Never of any use: "near me", "please"."""
    TIME = auto()
    KIND = auto()
    FACT = auto()
    PRESET = auto()
    GOODS = auto()
    NEED = auto()
    PADDING = auto()
    """Of no use beside a kind, but it may be a part of a name: "best"."""
    TERM = auto()
    """A preset's looser word."""


_IN_ANY_FORM = (Role.KIND, Role.FACT, Role.PRESET, Role.GOODS, Role.NEED, Role.TERM)
_SAME_WITHOUT_SMALL_WORDS = (Role.KIND, Role.PRESET, Role.GOODS, Role.TERM)


class Sense(NamedTuple):
    role: Role
    meaning: str
    """The id of a fact or time, or those of kinds, the best first."""
    words: tuple[str, ...]
    stems: tuple[str, ...]


class Occurrence(NamedTuple):
    entry: Sense
    positions: tuple[int, ...]
    """Of the words that it accounts for."""
    exact: bool
    language: str


class Lexicon:
    def __init__(self, language: str) -> None:
        self.language = language
        self.small_words = frozenset(words(search_words(language, "query").get("small", "")))
        self._shelves: defaultdict[str, list[tuple[Role, str, list[str]]]] = defaultdict(list)
        self._entries: dict[str, dict[str, list[Sense]]] = {}
        for role, meaning, phrases in self._listed():
            for phrase in fold(phrases).split(","):
                if found := self._telling(role, _WORD.findall(phrase)):
                    self._shelves[found[0][:_SHARED_LETTERS]].append((role, meaning, found))
                if role is Role.FACT and len(found) == 2 and self.small_words.isdisjoint(found):
                    self._shelves[found[1][:_SHARED_LETTERS]].append((role, meaning, found[::-1]))

    def occurrences(self, typed: Sequence[str]) -> Iterator[Occurrence]:
        """Every phrase among some folded words. They may overlap."""
        stems = [stem(word, self.language) for word in typed]
        telling = [at for at, word in enumerate(typed) if word not in self.small_words]
        for start, word in enumerate(typed):
            for entry in self._beginning(word).get(stems[start], ()):
                if positions := self._positions(entry, start, stems, telling):
                    exact = entry.words == tuple(typed[at] for at in positions)
                    if exact or entry.role in _IN_ANY_FORM:
                        yield Occurrence(entry, tuple(sorted(positions)), exact, self.language)

    def entries(self, word: str) -> list[Sense]:
        """The meanings of one folded word, in any of its forms."""
        found = self._beginning(word).get(stem(word, self.language), ())
        return [entry for entry in found if len(entry.words) == 1]

    def _positions(
        self, entry: Sense, start: int, stems: list[str], telling: list[int]
    ) -> Sequence[int]:
        length = len(entry.stems)
        if tuple(stems[start : start + length]) == entry.stems:
            return range(start, start + length)
        if entry.role is Role.NEED:
            where = {stems[at]: at for at in reversed(telling)}
            return [where[one] for one in entry.stems] if where.keys() >= {*entry.stems} else ()
        following = [at for at in telling if at >= start][:length]
        is_same = tuple(stems[at] for at in following) == entry.stems
        return following if is_same and entry.role in _SAME_WITHOUT_SMALL_WORDS else ()

    def _telling(self, role: Role, phrase: list[str]) -> list[str]:
        """Small words may differ, unless they make the phrase: "to go", "drive in"."""
        if len(phrase) < 2:
            return phrase
        rest = [word for word in phrase if word not in self.small_words]
        if role is Role.NEED or (role in _SAME_WITHOUT_SMALL_WORDS and len(rest) > 1):
            return rest or phrase
        return phrase[:1] if phrase[1:] == ["s"] else phrase  # "Chemist's"

    def _beginning(self, word: str) -> dict[str, list[Sense]]:
        shelf = word[:_SHARED_LETTERS]
        if shelf not in self._entries and shelf in self._shelves:
            by_stem = defaultdict(list)
            for role, meaning, phrase in self._shelves[shelf]:
                stems = tuple(stem(part, self.language) for part in phrase)
                by_stem[stems[0]].append(Sense(role, meaning, tuple(phrase), stems))
            self._entries[shelf] = dict(by_stem)
        return self._entries.get(shelf, {})

    def _listed(self) -> Iterator[tuple[Role, str, str]]:
        roles = {"kinds": Role.KIND, "facts": Role.FACT, "goods": Role.GOODS, "needs": Role.NEED}
        for table, role in roles.items():
            for meaning, phrases in search_words(self.language, table).items():
                yield role, meaning, phrases
        grammar = search_words(self.language, "query")
        yield Role.FILLER, "", grammar.get("fillers", "")
        yield Role.PADDING, "", grammar.get("padding", "")
        yield from ((Role.TIME, name, grammar.get(name, "")) for name in _TIMES)
        for number, forms in enumerate(grammar.get("days", "").split(",")):
            yield Role.TIME, str(number), ",".join(forms.split())
        for preset in presets(self.language):
            if one := all_kinds().get(preset.rule) or typical_kind(preset.rule):
                yield Role.PRESET, one.id, ",".join(preset.names).replace(" / ", ",")
                if "+" not in preset.rule:  # Those of a sort of gym equipment only mislead.
                    yield Role.TERM, one.id, ",".join(preset.terms)


@cache
def lexicon(language: str) -> Lexicon:
    return Lexicon(language)


@cache
def grammar_phrases(name: str, languages: tuple[str, ...]) -> frozenset[tuple[str, ...]]:
    listed = (search_words(language, "query").get(name, "").split(",") for language in languages)
    return frozenset(tuple(words(phrase)) for phrases in listed for phrase in phrases if phrase)
