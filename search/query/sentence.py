"""The typed text, cut into words."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from extractors.scripts import UNSPACED, VOWEL_SIGNS
from extractors.terms import is_stop_word, words
from search.query.lexicon import grammar_phrases, lexicon

MAX_WORDS = 48
_TYPED_WORD = re.compile(rf"[{UNSPACED}]+|(?:[^\W_{UNSPACED}]|[{VOWEL_SIGNS}\u0300-\u036f\u00ad])+")


class TypedWord(NamedTuple):
    word: str
    """It is folded: it has no case or accents."""
    start: int
    end: int


@dataclass(frozen=True)
class Sentence:
    """Words are addressed by their positions, which count from 0."""

    text: str
    languages: tuple[str, ...]
    """The user's own comes first."""
    country_code: str | None = None
    """This is the country that is searched."""

    @cached_property
    def tokens(self) -> list[TypedWord]:
        return tokens_of(self.text)

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(token.word for token in self.tokens)

    @cached_property
    def small(self) -> frozenset[int]:
        """Returns the positions of the articles, pronouns and prepositions."""
        return frozenset(at for at, word in enumerate(self.words) if is_small(word, self.languages))

    def find(self, list_name: str) -> Iterator[range]:
        """Yields the positions of each phrase of one [query] list. They may overlap."""
        phrases = grammar_phrases(list_name, self.languages)
        for start, word in enumerate(self.words):
            for phrase in phrases.get(word, ()):
                if self.words[start : start + len(phrase)] == phrase:
                    yield range(start, start + len(phrase))

    def gap_before(self, position: int) -> str:
        """Returns the spaces and signs before a word. One past the last word gives the end."""
        start = self.tokens[position - 1].end if position else 0
        if position == len(self.tokens):
            return self.text[start:]
        return self.text[start : self.tokens[position].start]

    def excerpt(self, positions: Collection[int]) -> str:
        """Returns those words as they were typed, with what stands between neighbours."""
        text = ""
        for at in sorted(positions):
            token = self.tokens[at]
            if at - 1 not in positions:
                text += " " + self.text[token.start : token.end]
            else:
                text += self.text[self.tokens[at - 1].end : token.end]
        return text.strip()

    def replacing(self, replacements: dict[int, str]) -> str:
        """Returns the text with other words, or none, at some positions.

        Signs are kept, except between two words that both go.
        """
        text, done = "", 0
        for at, word in sorted(replacements.items()):
            if word or replacements.get(at - 1) != "":
                text += self.text[done : self.tokens[at].start] + word
            done = self.tokens[at].end
        return " ".join((text + self.text[done:]).split())


def tokens_of(text: str) -> list[TypedWord]:
    tokens = []
    for found in _TYPED_WORD.finditer(text):
        for word in words(found[0]):
            tokens.append(TypedWord(word, *found.span()))
    return tokens[:MAX_WORDS]


def words_of(text: str) -> tuple[str, ...]:
    """Returns the words of `tokens_of`, without the cost of finding where each stands."""
    if not text.isascii():
        text = " ".join(_TYPED_WORD.findall(text))
    return tuple(words(text)[:MAX_WORDS])


def is_small(word: str, languages: tuple[str, ...]) -> bool:
    return is_stop_word(word) or any(word in lexicon(one).small_words for one in languages)
