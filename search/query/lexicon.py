"""One language's phrases and what each means: a kind, goods, a need, a fact, or nothing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from functools import cache
from itertools import product
from typing import NamedTuple

from extractors.terms import stem, words
from gazetteer.folding import fold
from gazetteer.locales import languages as language_files
from search.query.kinds import all_kinds, typical_kind
from search.query.languages import search_words
from search.query.reference import FACT_PREFIX, presets
from search.query.shop_phrases import shop_phrases

_PREFIX_CHARS = 3
"""A word's inflections begin alike, so phrases are filed by prefix, and stemmed when first met."""
_POSSESSIVE_ENDINGS = language_files.words("query.possessive_endings")


class Role(IntEnum):
    """Of two meanings of the same words, the earlier is taken."""

    FILLER = auto()
    """These words are never of any use: "near me", "please"."""
    KIND = auto()
    FACT = auto()
    PRESET = auto()
    GOODS = auto()
    NEED = auto()
    PADDING = auto()
    """These are of no use beside a kind, but may be a part of a name: "best"."""
    TERM = auto()
    """These are words that a preset lists as related."""


_IN_ANY_FORM = (Role.KIND, Role.FACT, Role.PRESET, Role.GOODS, Role.NEED, Role.TERM)
_SAME_WITHOUT_SMALL_WORDS = (Role.KIND, Role.PRESET, Role.GOODS, Role.TERM)


class Sense(NamedTuple):
    role: Role
    meaning: str
    """This is the id of a fact, or the ids of kinds with the best first."""
    words: tuple[str, ...]
    stems: tuple[str, ...]


class Occurrence(NamedTuple):
    entry: Sense
    positions: tuple[int, ...]
    """These are the positions of the typed words that it accounts for."""
    exact: bool
    language: str


class Lexicon:
    def __init__(self, language: str) -> None:
        self.language = language
        self.small_words = frozenset(words(search_words(language, "query").get("small", "")))
        self._phrases_by_prefix: defaultdict[str, list[tuple[Role, str, list[str]]]] = defaultdict(
            list
        )
        self._attached_words = tuple(language_files.words("query.attached_words", language))
        self._senses_by_prefix: dict[str, dict[str, list[Sense]]] = {}
        for role, meaning, phrases in self._listed():
            for phrase in filter(None, fold(phrases).split(",")):
                found = self._content_words(role, words(phrase))
                if found:
                    self._add(role, meaning, found)
                # A fact's two words may come in either order.
                if role is Role.FACT and len(found) == 2 and self.small_words.isdisjoint(found):
                    self._add(role, meaning, found[::-1])

    def _add(self, role: Role, meaning: str, phrase: list[str]) -> None:
        self._phrases_by_prefix[phrase[0][:_PREFIX_CHARS]].append((role, meaning, phrase))
        for attached in self._attached_words:
            for first in (0, len(phrase) - 1)[: len(phrase)]:
                joined = [attached + word.removeprefix(attached) for word in phrase[first:]]
                form = phrase[:first] + joined
                self._phrases_by_prefix[form[0][:_PREFIX_CHARS]].append((role, meaning, form))

    def phrases(self) -> Iterator[tuple[Role, list[str]]]:
        """Yields the folded words of every phrase."""
        for filed in self._phrases_by_prefix.values():
            for role, _meaning, phrase in filed:
                yield role, phrase

    def occurrences(self, typed: Sequence[str]) -> Iterator[Occurrence]:
        """Finds every phrase among some folded words. They may overlap."""
        stems = [stem(word, self.language) for word in typed]
        content = [at for at, word in enumerate(typed) if word not in self.small_words]
        for start, word in enumerate(typed):
            for entry in self._senses_by_stem(word).get(stems[start], ()):
                positions = self._positions(entry, start, stems, content)
                if not positions:
                    continue
                exact = entry.words == tuple(typed[at] for at in positions)
                if exact or entry.role in _IN_ANY_FORM:
                    yield Occurrence(entry, tuple(sorted(positions)), exact, self.language)

    def possible_phrases(self, typed: Sequence[str]) -> Iterator[list[int]]:
        """Yields the positions of the words that may make a phrase of several, in any order."""
        stems = [stem(word, self.language) for word in typed]
        present = set(stems)
        for word, root in zip(typed, stems, strict=True):
            for entry in self._senses_by_stem(word).get(root, ()):
                if len(entry.stems) > 1 and present.issuperset(entry.stems):
                    yield [at for at, other in enumerate(stems) if other in entry.stems]

    def entries(self, word: str) -> list[Sense]:
        """Returns the meanings of one folded word, in any of its forms."""
        if word[:_PREFIX_CHARS] not in self._phrases_by_prefix:
            return []
        found = self._senses_by_stem(word).get(stem(word, self.language), ())
        return [entry for entry in found if len(entry.words) == 1]

    def _positions(
        self, entry: Sense, start: int, stems: list[str], content: list[int]
    ) -> Sequence[int]:
        """Returns where a phrase's words stand, if at all. `content` skips the small words."""
        length = len(entry.stems)
        if tuple(stems[start : start + length]) == entry.stems:
            return range(start, start + length)
        if entry.role is Role.NEED:
            # The words of a need may come in any order.
            first_position = {stems[at]: at for at in reversed(content)}
            if not first_position.keys() >= set(entry.stems):
                return ()
            return [first_position[root] for root in entry.stems]
        if entry.role not in _SAME_WITHOUT_SMALL_WORDS:
            return ()
        following = [at for at in content if at >= start][:length]
        is_same = tuple(stems[at] for at in following) == entry.stems
        return following if is_same else ()

    def _content_words(self, role: Role, phrase: list[str]) -> list[str]:
        """Drops the small words, unless they make the phrase: "to go", "drive in"."""
        if len(phrase) < 2:
            return phrase
        rest = [word for word in phrase if word not in self.small_words]
        if role is Role.NEED or (role in _SAME_WITHOUT_SMALL_WORDS and len(rest) > 1):
            return rest or phrase
        if len(phrase) == 2 and phrase[1] in _POSSESSIVE_ENDINGS:
            return phrase[:1]
        return phrase

    def _senses_by_stem(self, word: str) -> dict[str, list[Sense]]:
        prefix = word[:_PREFIX_CHARS]
        if prefix not in self._senses_by_prefix and prefix in self._phrases_by_prefix:
            by_stem = defaultdict(list)
            for role, meaning, phrase in self._phrases_by_prefix[prefix]:
                stems = tuple(stem(part, self.language) for part in phrase)
                by_stem[stems[0]].append(Sense(role, meaning, tuple(phrase), stems))
            self._senses_by_prefix[prefix] = dict(by_stem)
        return self._senses_by_prefix.get(prefix, {})

    def _listed(self) -> Iterator[tuple[Role, str, str]]:
        roles = {"kinds": Role.KIND, "facts": Role.FACT, "goods": Role.GOODS, "needs": Role.NEED}
        for table, role in roles.items():
            for meaning, phrases in search_words(self.language, table).items():
                yield role, meaning, phrases
        yield from self._troubles()
        grammar = search_words(self.language, "query")
        yield Role.FILLER, "", grammar.get("fillers", "")
        yield Role.PADDING, "", grammar.get("padding", "")
        for kind_id, phrase in shop_phrases(self.language):
            yield Role.PRESET, kind_id, phrase
        for preset in presets(self.language):
            if preset.rule.startswith(FACT_PREFIX):
                yield Role.FACT, preset.rule.removeprefix(FACT_PREFIX), ",".join(preset.names)
                continue
            kind = all_kinds().get(preset.rule) or typical_kind(preset.rule)
            if kind is None:
                continue
            yield Role.PRESET, kind.id, ",".join(preset.names).replace(" / ", ",")
            # The related words of a narrow preset, such as a sort of gym equipment, only mislead.
            if "+" not in preset.rule:
                yield Role.GOODS, kind.id, ",".join(preset.synonyms)
                yield Role.TERM, kind.id, ",".join(preset.terms)

    def _troubles(self) -> Iterator[tuple[Role, str, str]]:
        """Yields a need for each thing with each way to say its trouble: "shoe falling apart"."""
        troubles = search_words(self.language, "troubles")
        for key, things in search_words(self.language, "troubled").items():
            trouble, _, kinds = key.partition(" ")
            pairs = product(things.split(","), troubles[trouble].split(","))
            yield Role.NEED, kinds, ",".join(map(" ".join, pairs))


@cache
def lexicon(language: str) -> Lexicon:
    return Lexicon(language)


@cache
def grammar_phrases(name: str, languages: tuple[str, ...]) -> dict[str, list[tuple[str, ...]]]:
    """Returns the folded phrases of one list of the [query] tables, by their first words."""
    by_first_word: dict[str, list[tuple[str, ...]]] = {}
    for language in languages:
        for text in search_words(language, "query").get(name, "").split(","):
            phrase = tuple(words(text))
            if phrase and phrase not in by_first_word.setdefault(phrase[0], []):
                by_first_word[phrase[0]].append(phrase)
    return by_first_word
