"""Corrects a name or a kind as a whole, where its words cannot be corrected one by one."""

from collections.abc import Collection, Sequence
from functools import cache
from math import ceil
from typing import NamedTuple

from gazetteer.geometry import Box
from gazetteer.names.keys import edits
from search.places.fast_reads import names_of_places
from search.places.index import Field, IndexQuery
from search.places.nearest import nearest
from search.places.spelling import listed_words, sound_of
from search.places.terms import FAMOUS_TERM
from search.query.languages import search_words
from search.query.names import MAX_JOINED_CHARS, literal_name_key, spellings
from search.query.reference import word_rank
from search.query.sentence import tokens_of

MIN_CHARS_BY_TYPOS = (5, 6, 9, 15)
"""The typed words must have this many letters to be recognised with 0, 1, 2 or 3 typos."""
MAX_TYPOS_THAT_SOUND_ALIKE = 6
MAX_WORDS = 6
MAX_EVERYDAY_RANK = 5000
MIN_PIECE_CHARS = 4
MAX_END_CHARS = 7
MAX_COMPARED = 200
"""The names of this many of the nearest places are compared, and of as many famous ones."""


class Similar(NamedTuple):
    typos: float
    text: str


def similar_kinds(text: str, languages: tuple[str, ...]) -> list[Similar]:
    """Returns the kinds that the text may be a misspelling of: "of licence", "csshmachine"."""
    if not _is_correctable(text):
        return []
    phrases: list[tuple[str, str]] = []
    for language in languages:
        phrases += _kind_phrases(language)
    return _most_similar(text, languages, phrases)


def similar_names(text: str, languages: tuple[str, ...], area: Box) -> list[Similar]:
    """Returns the names in the area that the text may be a misspelling of: "otel de pari"."""
    if not _is_correctable(text):
        return []
    ids: set[str] = set()
    for terms in (_clues(text), {FAMOUS_TERM}):
        if terms:
            ids.update(nearest(IndexQuery([terms], Field.HEAD), area, MAX_COMPARED))
    listed = set()
    for name, other_names in names_of_places(ids):
        listed.update(f"{name}\n{other_names}".lower().split("\n"))
    names = []
    for name in _roughly_like(literal_name_key(text), listed):
        for spelling in spellings(name):
            names.append(("".join(spelling), name))
    return _most_similar(text, languages, names)


def _roughly_like(key: str, names: Collection[str]) -> list[str]:
    """Rules out most names before the slower work of folding them."""
    from rapidfuzz.distance import LCSseq
    from rapidfuzz.process import extract

    min_shared = ceil(len(key) / 2)
    found = extract(key, list(names), scorer=LCSseq.similarity, score_cutoff=min_shared, limit=None)
    return [name for name, *_ in found]


def _is_correctable(text: str) -> bool:
    key = literal_name_key(text)
    is_short = len(tokens_of(text)) <= MAX_WORDS and len(key) <= MAX_JOINED_CHARS
    return is_short and key.isalpha() and len(key) >= MIN_CHARS_BY_TYPOS[0]


def _clues(text: str) -> set[str]:
    """Returns words of which the right name is likely to have one."""
    key = literal_name_key(text)
    words = [token.word for token in tokens_of(text)]
    clues = set(words)
    for start in range(len(key)):
        for end in range(start + MIN_PIECE_CHARS, len(key) + 1):
            clues.add(key[start:end])
    if len(words) == 1:  # Its first and last words are not known, so each length is tried.
        for length in range(MIN_PIECE_CHARS + 1, MAX_END_CHARS + 1):
            words += [key[:length], key[-length:]]
    for word in words:
        if len(word) >= MIN_PIECE_CHARS:
            clues.update(edits(word))
    return listed_words(clues)


def _most_similar(
    text: str, languages: tuple[str, ...], candidates: Sequence[tuple[str, str]]
) -> list[Similar]:
    """Each candidate is a text after its joined words. Only those that tie for best are kept."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    key = literal_name_key(text)
    found = set()
    keys = [other_key for other_key, _other in candidates]
    cutoff = min(MAX_TYPOS_THAT_SOUND_ALIKE, len(key) // 2)
    for other_key, typos, number in extract(
        key, keys, scorer=OSA.distance, score_cutoff=cutoff, limit=None
    ):
        other = candidates[number][1]
        # All the wrong letters that sound right count as half a typo together.
        by_sound = OSA.distance(sound_of(key), sound_of(other_key)) + 0.5
        if min(typos, by_sound) <= _max_typos(text, other, languages):
            found.add(Similar(min(typos, by_sound), other))
    fewest = min(found, default=None)
    return sorted(one for one in found if fewest and one.typos == fewest.typos)


def _max_typos(text: str, meant: str, languages: tuple[str, ...]) -> int:
    """Everyday words are seldom mistyped twice: "green dragon" is no Green Wagon."""
    length = len(literal_name_key(text))
    allowed = sum(length >= least for least in MIN_CHARS_BY_TYPOS) - 1
    kept = {token.word for token in tokens_of(meant)}
    for token in tokens_of(text):
        if token.word in kept:
            continue
        rank = word_rank(token.word, languages)
        if rank is None or rank > MAX_EVERYDAY_RANK:
            return allowed
    return min(allowed, 1)


@cache
def _kind_phrases(language: str) -> list[tuple[str, str]]:
    phrases = []
    for listed in search_words(language, "kinds").values():
        for phrase in listed.split(","):
            phrases.append((literal_name_key(phrase), phrase.strip().lower()))
    return phrases
