"""Recognises the words that join and negate, and the wishes that no data can answer."""

import re
from collections.abc import Iterator
from functools import cache

from gazetteer.locales import languages as language_files
from search.query.languages import QUERY_LANGUAGES, search_words
from search.query.reference import word_rank
from search.query.sentence import Sentence
from search.query.spans import Mark, Span

_MINUS = re.compile(r"(?<=\s)-(?=[^\W\d])")
_NOT = language_files.phrases("query.not", "en")[0]
_APOSTROPHES = frozenset("'’")


def spell_out_minus(text: str) -> str:
    """Returns "coffee not costa" for "coffee -costa"."""
    return _MINUS.sub(f"{_NOT} ", text)


def find_connectives(sentence: Sentence) -> Iterator[Span]:
    negations = list(_negations(sentence))
    yield from negations
    for name, mark in (("or", Mark.OR), ("and", Mark.AND), ("but", Mark.BUT)):
        if mark is Mark.BUT and not negations:
            continue
        for positions in sentence.find(name):
            if _stands_alone(sentence, positions) and _is_meant(sentence, positions, name):
                yield Span(positions, mark)


def find_wishes(sentence: Sentence) -> Iterator[Span]:
    for positions in sentence.find("wishes"):
        yield Span(positions, Mark.WISH)


def _negations(sentence: Sentence) -> Iterator[Span]:
    for positions in sentence.find("not"):
        if not _is_number_sign(sentence, positions) and _is_meant(sentence, positions, "not"):
            doubts = ("rhetorical_not",) if _is_rhetorical(sentence, positions) else ()
            yield Span(positions, Mark.NOT, doubts)
    for positions in sentence.find("not_after"):
        yield Span(positions, Mark.NOT_AFTER)
    for positions in sentence.find("not_after_hyphen"):
        if sentence.gap_before(positions[0]) == "-":
            yield Span(positions, Mark.NOT_AFTER)
    # To pass over a negation in a language that was not expected would give the opposite.
    for at, word in enumerate(sentence.words):
        is_foreign = word in _all_negations() and word not in _negations_in(sentence.languages)
        if is_foreign and at and word_rank(word, sentence.languages) is None:
            yield Span((at,), Mark.NOT, ("foreign",))


def _is_rhetorical(sentence: Sentence, negation: range) -> bool:
    """Returns True for "isn't there a pharmacy", where a filler with a "not" leads the wish."""
    for filler in sentence.find("fillers"):
        if set(negation) < set(filler) and filler.stop < len(sentence.words):
            return True
    return False


def _all_negations() -> frozenset[str]:
    return _negations_in(QUERY_LANGUAGES)


@cache
def _negations_in(languages: tuple[str, ...]) -> frozenset[str]:
    return frozenset().union(*(language_files.words("query.not", one) for one in languages))


def _is_number_sign(sentence: Sentence, positions: range) -> bool:
    """Tells "No 5" and "No. 5" from "no 7-Eleven"."""
    if (sentence.words[positions[0]],) not in _listed("number_signs", sentence.languages):
        return False
    following = sentence.words[positions.stop : positions.stop + 1]
    return "".join(following).isdigit() and sentence.gap_before(positions.stop + 1) != "-"


def _stands_alone(sentence: Sentence, positions: range) -> bool:
    """Returns False for the first letters of "O'Malley" and "U-Bahn"."""
    after = sentence.gap_before(positions.stop)
    return positions.stop < len(sentence.words) and after != "-" and after not in _APOSTROPHES


def _is_meant(sentence: Sentence, positions: range, name: str) -> bool:
    """Returns False for the French "où", and for the Dutch "of" in an English sentence."""
    typed = sentence.excerpt(positions).lower()
    own = sentence.languages[:1]
    if (typed,) in _listed(name, own) or len(positions) > 1:
        return True
    if typed in search_words(own[0], "query").get("small", "").split() and name != "not":
        return False
    return typed.isascii() or (typed,) in _listed(name, sentence.languages)


@cache
def _listed(name: str, languages: tuple[str, ...]) -> frozenset[tuple[str, ...]]:
    """Returns the phrases of a [query] list with their accents."""
    found = set()
    for language in languages:
        for phrase in language_files.phrases(f"query.{name}", language):
            found.add(tuple(phrase.split()))
    return frozenset(found)
