"""Completes the last words typed to the name of a kind or a fact."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from extractors.terms import words
from gazetteer.geometry import Box
from search.locating.user_context import UserContext
from search.places.index import Field, IndexQuery, place_index
from search.query.concepts import Concept
from search.query.facts import Fact, all_facts
from search.query.kinds import Kind, all_kinds
from search.query.languages import search_words
from search.query.reference import word_rank
from search.query.sentence import tokens_of
from search.ui.needs import needs

# Fewer letters than these begin some word in any language, and some synonym after any word.
MIN_FOREIGN_CHARS = 5
MIN_SYNONYM_CHARS = 4
UNKNOWN_WORD_RANK = 10**6
MAX_PHRASES_WEIGHED = 24
MAX_PLACES_COUNTED = 60
COUNTING_RADIUS_M = 5_000
UNLIKELY_PHRASE_FACTOR = 0.15
"""A synonym or a lone fact counts less: restaurants are many, but "sup" is seldom "supper"."""


class ListedPhrase(NamedTuple):
    folded: str
    written: str
    meaning: Kind | Fact
    language: str
    is_label: bool


def completed_phrases(text: str, context: UserContext) -> list[tuple[str, ListedPhrase]]:
    """Returns each completed text with its phrase, likeliest first, as for "vegan piz"."""
    tokens = tokens_of(text)
    for at, token in enumerate(tokens):
        before = text[: token.start]
        leading = context.parse(before).required if at else []
        if any(concept.is_plain for concept in leading):
            break
        prefix = " ".join(one.word for one in tokens[at:])
        found = _one_for_each_meaning(prefix, context.languages)
        if found:
            if leading and len(prefix) < MIN_SYNONYM_CHARS:
                found = [one for one in found if one.is_label]
            weighed = _commonest_first(found[:MAX_PHRASES_WEIGHED], leading, context)
            weighed.sort(key=lambda one: one.folded != prefix)
            return [(before + one.written, one) for one in weighed]
    return []


def _one_for_each_meaning(prefix: str, languages: tuple[str, ...]) -> list[ListedPhrase]:
    """Returns a phrase for each meaning, preferring the user's language and common words."""

    def sort_key(one: ListedPhrase) -> tuple[bool, bool, bool, int]:
        ranks = []
        for word in one.folded.split():
            ranks.append(word_rank(word, (one.language,)) or UNKNOWN_WORD_RANK)
        is_foreign = one.language != languages[0]
        return one.folded != prefix, is_foreign, not one.is_label, max(ranks) * len(ranks) ** 2

    if len(prefix) < MIN_FOREIGN_CHARS:
        languages = languages[:1]
    candidates: list[ListedPhrase] = []
    for language in languages:
        candidates.extend(_starting_with(prefix, language))
    kept = []
    seen_words, seen_meanings = set(), set()
    for one in sorted(candidates, key=sort_key):
        if one.folded not in seen_words and id(one.meaning) not in seen_meanings:
            kept.append(one)
            seen_words.add(one.folded)
            seen_meanings.add(id(one.meaning))
    return kept


def _commonest_first(
    found: list[ListedPhrase], leading: Sequence[Concept], context: UserContext
) -> list[ListedPhrase]:
    """Sorts phrases by how many places nearby match. After other words, useless ones go."""
    here = context.point
    groups = [concept.index_terms for concept in leading]

    def count(*terms: Collection[str]) -> int:
        wanted = IndexQuery([*groups, *terms], Field.HEAD)
        if here is None or not all(wanted.groups):
            return 0
        return len(
            place_index().find(wanted, Box.around(here, COUNTING_RADIUS_M), MAX_PLACES_COUNTED)
        )

    def weight(one: ListedPhrase) -> float:
        if one.written.lower() in usual and not leading:
            return MAX_PLACES_COUNTED + 1
        places = count(_terms(one.meaning))
        if one.is_label and (leading or isinstance(one.meaning, Kind)):
            return places
        return places * UNLIKELY_PHRASE_FACTOR

    usual = {need.lower() for need in needs().values()}
    weights = {one: weight(one) for one in found}
    if leading and count():
        found = [one for one in found if weights[one]]
    elif any(concept.kinds for concept in leading):
        found = [one for one in found if isinstance(one.meaning, Fact)]
    return sorted(found, key=lambda one: -weights[one])


def _terms(meaning: Kind | Fact) -> list[str]:
    if isinstance(meaning, Fact):
        return [meaning.term]
    return [rule.term for rule in meaning.rules]


def _starting_with(prefix: str, language: str) -> Iterator[ListedPhrase]:
    listed = _sorted_phrases(language)
    start = bisect_left(listed, prefix, key=lambda one: one.folded)
    return takewhile(lambda one: one.folded.startswith(prefix), listed[start:])


@cache
def _sorted_phrases(language: str) -> list[ListedPhrase]:
    tables: dict[str, Mapping[str, Kind | Fact]] = {"kinds": all_kinds(), "facts": all_facts()}
    phrases = []
    for table, meanings in tables.items():
        for name, listed in search_words(language, table).items():
            for at, phrase in enumerate(listed.split(",")):
                folded = " ".join(words(phrase))
                phrases.append(
                    ListedPhrase(folded, phrase.strip(), meanings[name], language, is_label=at == 0)
                )
    return sorted(phrases, key=lambda one: one.folded)
