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
    affirming: set[int] = set()
    for positions in sentence.find("false_negations"):
        affirming.update(positions)
        yield Span(positions, Mark.FALSE_NOT, ("long_negation",))
    negations = [span for span in _negations(sentence) if affirming.isdisjoint(span.positions)]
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
    # A "don't" that is not understood is set aside, or its first half would be sought as a word.
    for positions in sentence.find("negated_auxiliaries"):
        if not any(found.start == positions.start for found in _leading_negations(sentence)):
            yield Span(positions, Mark.WISH)


def _negations(sentence: Sentence) -> Iterator[Span]:
    at_end = [found for found in sentence.find("not_at_end") if _ends_clause(sentence, found)]
    for positions in at_end:
        yield Span(positions, Mark.NOT_AFTER, ("long_negation",))
    for positions in sentence.find("not_after"):
        yield Span(positions, Mark.NOT_AFTER)
    for positions in dict.fromkeys(_leading_negations(sentence)):
        if not any(positions.stop == found.stop for found in at_end):
            yield Span(positions, Mark.NOT, _doubts_about(sentence, positions))
    for positions in sentence.find("not_after_hyphen"):
        if sentence.gap_before(positions[0]) == "-":
            yield Span(positions, Mark.NOT_AFTER)
    # To pass over a negation in a language that was not expected would give the opposite.
    for at, word in enumerate(sentence.words):
        is_foreign = word in _all_negations() and word not in _negations_in(sentence.languages)
        if is_foreign and at and word_rank(word, sentence.languages) is None:
            yield Span((at,), Mark.NOT, ("foreign",))


def _leading_negations(sentence: Sentence) -> Iterator[range]:
    """Yields the words that rule out what follows them, with any verbs in between."""
    for positions in sentence.find("not"):
        if not _is_number_sign(sentence, positions) and _is_meant(sentence, positions, "not"):
            yield _with_verbs(sentence, positions)
    for positions in sentence.find("aversions"):
        yield _with_verbs(sentence, positions)
    for positions in sentence.find("negated_auxiliaries"):
        with_verbs = _with_verbs(sentence, positions)
        if with_verbs != positions:
            yield with_verbs
        elif _is_in_relative_clause(sentence, positions):
            yield positions
            if positions.stop + 1 < len(sentence.words):
                yield range(positions.start, positions.stop + 1)  # The next word is some verb.


def _with_verbs(sentence: Sentence, negation: range) -> range:
    """Extends "don't" over "want to go to". At most one small word may lead each verb."""
    stop = negation.stop
    verbs = sentence.find("negated_verbs")
    for verb in sorted(verbs, key=lambda found: (found.start, -found.stop)):
        is_next = verb.start == stop or (verb.start == stop + 1 and stop in sentence.small)
        if is_next and "," not in sentence.gap_before(stop):
            stop = verb.stop
    return range(negation.start, stop)


def _is_in_relative_clause(sentence: Sentence, auxiliary: range) -> bool:
    """A subject of one word may stand between: "where they don't"."""
    return any(0 <= auxiliary.start - found.stop <= 1 for found in sentence.find("relatives"))


def _ends_clause(sentence: Sentence, positions: range) -> bool:
    """Returns False for the "no" of "pizza o no" and "pizza, no?", which rule nothing out."""
    before, after = sentence.gap_before(positions.start), sentence.gap_before(positions.stop)
    is_last = positions.stop == len(sentence.words) or "," in after
    if not (positions.start and is_last) or "?" in after:
        return False
    if len(positions) == 1 and "," in before:
        return False
    return not any(found.stop == positions.start for found in sentence.find("or"))


def _doubts_about(sentence: Sentence, negation: range) -> tuple[str, ...]:
    if _is_rhetorical(sentence, negation):
        return ("rhetorical_not",)
    if len(negation) > 1 and sentence.small.issuperset(negation):
        return ("long_negation",)
    return ()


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
