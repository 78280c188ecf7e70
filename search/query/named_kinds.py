"""Finds the kinds that a name tells.

A load asks this of a million names, which share most of their words. So a name is cut wherever
no phrase can reach across, and each piece is parsed only once.
"""

from collections.abc import Iterator
from functools import lru_cache

from search.query.compounds import splits_of
from search.query.covers import cheapest_covers
from search.query.kinds import Kind, kind
from search.query.lexicon import Role, lexicon
from search.query.phrases import MAX_KEYWORDS, find_phrases, phrases_in
from search.query.sentence import Sentence, is_small, words_of
from search.query.terms import compound_parts

Words = tuple[str, ...]


@lru_cache(maxsize=2_000)
def kinds_named(name: str, languages: tuple[str, ...]) -> tuple[Kind, ...]:
    """Returns the kinds whose own words are in a name, the last first: "Park Hotel" is a hotel."""
    said = words_of(name)
    is_long = len(said) > MAX_KEYWORDS
    kinds: list[Kind] = []
    for piece in reversed(_pieces(said, languages)):
        kinds += _kinds_in_piece(piece, languages, is_long)
    return tuple(dict.fromkeys(kinds))


def _pieces(said: Words, languages: tuple[str, ...]) -> list[Words]:
    """Returns each word alone, except that the words from a phrase's first to its last are one."""
    joined_to_next: set[int] = set()
    for language in languages:
        for positions in lexicon(language).possible_phrases(said):
            joined_to_next.update(range(min(positions), max(positions)))
    pieces = []
    start = 0
    for at in range(len(said)):
        if at not in joined_to_next:
            pieces.append(said[start : at + 1])
            start = at + 1
    return pieces


@lru_cache(maxsize=20_000)
def _kinds_in_piece(piece: Words, languages: tuple[str, ...], is_long: bool) -> tuple[Kind, ...]:
    if len(piece) == 1 and _is_unknown(piece[0], languages):
        return tuple(map(kind, _in_compound(piece[0], languages)))
    sentence = Sentence(" ".join(piece), languages)
    cover = cheapest_covers(sentence, find_phrases(sentence, is_long))[0]
    ids: list[str] = []
    for phrase in reversed(phrases_in(cover)):
        if phrase.meanings:
            ids += phrase.meaning(Role.KIND)[:1]
        else:
            ids += _in_compound(phrase.words[0], languages)
    return tuple(map(kind, ids))


def _is_unknown(word: str, languages: tuple[str, ...]) -> bool:
    """Tells whether a parse would make nothing of the word, as of most proper names."""
    for language in languages:
        if lexicon(language).entries(word):
            return False
    return not (is_small(word, languages) or splits_of(word, languages))


def _in_compound(word: str, languages: tuple[str, ...]) -> Iterator[str]:
    for part in compound_parts(word, languages):
        entries = (entry for one in languages for entry in lexicon(one).entries(part))
        yield from [entry.meaning for entry in entries if entry.role is Role.KIND][:1]
