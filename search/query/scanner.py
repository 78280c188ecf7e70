"""Reads a sentence from left to right, for the recognisers of amounts, times and questions.

It works on pieces, which differ from words: "1.5km" is the two pieces "1.5" and "km".
"""

import re
from collections.abc import Iterable, Iterator, KeysView, Mapping
from functools import cache, lru_cache
from typing import Generic, NamedTuple, TypeVar

from gazetteer.folding import fold
from gazetteer.locales import languages
from search.query.sentence import Sentence

T = TypeVar("T")
_PIECE = re.compile(
    r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
    r"|[0-9]+(?:[.,:/][0-9]+)*"
    r"|[$£€¥<½¼¾]"
    r"|(?:[^\W\d_]|[\u0300-\u036f])+"
    r"|[-–](?= ?[0-9]|$)"
)


class Piece(NamedTuple):
    text: str
    """It is folded."""
    start: int
    end: int


class Phrases(Generic[T]):
    """Phrases with a value each, filed by their first piece."""

    def __init__(self, values: Iterable[tuple[str, T]]) -> None:
        self._by_first: dict[str, list[tuple[tuple[str, ...], T]]] = {}
        for phrase, value in values:
            texts = tuple(piece.text for piece in pieces_of(phrase))
            if texts:
                self._by_first.setdefault(texts[0], []).append((texts, value))
        for entries in self._by_first.values():
            entries.sort(key=lambda entry: -len(entry[0]))

    @property
    def beginnings(self) -> KeysView[str]:
        return self._by_first.keys()

    def longest(self, texts: tuple[str, ...]) -> tuple[int, T] | None:
        """Returns the length and value of the longest phrase that the pieces begin with."""
        if not texts:
            return None
        for phrase, value in self._by_first.get(texts[0], ()):
            if texts[: len(phrase)] == phrase:
                return len(phrase), value
        return None


class Scanner:
    """A place in a sentence, which is read in one language. What is taken moves it forward."""

    def __init__(self, sentence: Sentence, language: str, start: int = 0) -> None:
        self.sentence, self.language = sentence, language
        self.pieces, self.texts = _cut(sentence)
        self.start = self.at = start

    @property
    def next(self) -> str:
        """Returns the next piece, which is empty at the end."""
        return "".join(self.texts[self.at : self.at + 1])

    @property
    def is_at_end(self) -> bool:
        return self.at >= len(self.texts)

    @property
    def sign_after(self) -> str:
        """Returns the character that follows the last piece taken."""
        end = self.pieces[self.at - 1].end
        return self.sentence.text[end : end + 1]

    def choose(self, phrases: Phrases[T]) -> T | None:
        """Takes the longest of the phrases, and returns its value."""
        found = phrases.longest(self.texts[self.at :])
        if found is None:
            return None
        self.at += found[0]
        return found[1]

    def take(self, *keys: str) -> str | None:
        """Takes the longest phrase of some lists in the language's file, and returns its key."""
        return self.choose(listed_phrases(keys, self.language))

    def sees(self, *keys: str) -> bool:
        return listed_phrases(keys, self.language).longest(self.texts[self.at :]) is not None

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Takes the next piece if the pattern matches all of it."""
        found = pattern.fullmatch(self.next)
        if found:
            self.at += 1
        return found

    def positions(self) -> range:
        """Returns the positions of the words taken. It is empty if one was taken only in part."""
        if self.at == self.start:
            return range(0)
        start, end = self.pieces[self.start].start, self.pieces[self.at - 1].end
        found = []
        for position, token in enumerate(self.sentence.tokens):
            if token.start < end and start < token.end:
                if token.start < start or end < token.end:
                    return range(0)
                found.append(position)
        if not found:
            return range(0)
        return range(found[0], found[-1] + 1)


def scanners(sentence: Sentence) -> Iterator[Scanner]:
    """Yields a scanner at each piece in each language, the user's own language first."""
    for language in sentence.languages:
        for start in range(len(_cut(sentence)[0])):
            yield Scanner(sentence, language, start)


def pieces_of(text: str) -> list[Piece]:
    pieces = []
    for found in _PIECE.finditer(text):
        pieces.append(Piece(fold(found[0].replace("–", "-")), *found.span()))
    return pieces


@cache
def listed_phrases(keys: tuple[str, ...], language: str) -> Phrases[str]:
    """Returns the phrases of some lists, each with its list's key."""
    values = []
    for key in keys:
        for phrase in languages.phrases(key, language):
            values.append((phrase, key))
    return Phrases(values)


def grouped(key: str, language: str) -> Mapping[str, str]:
    """Reads groups such as "2 two couple, 3 three", and gives each word its group's first."""
    found = {}
    for group in languages.phrases(key, language):
        value, *forms = group.split()
        found.update(dict.fromkeys(map(fold, forms), value))
    return found


@lru_cache(maxsize=64)
def _cut(sentence: Sentence) -> tuple[list[Piece], tuple[str, ...]]:
    pieces = pieces_of(sentence.text)
    return pieces, tuple(piece.text for piece in pieces)
