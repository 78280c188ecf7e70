"""The kinds and facts whose words begin like the last that were typed."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from extractors.terms import words
from gazetteer.geometry import Box
from search.locating.user_context import UserContext
from search.places.index import Field, IndexQuery, listing_index
from search.query.concepts import Concept
from search.query.facts import Fact, all_facts
from search.query.kinds import Kind, all_kinds
from search.query.languages import search_words
from search.query.phrases import tokens_of
from search.query.reference import word_rank
from search.ui.needs import needs

SHORTEST_FOREIGN, SHORTEST_SYNONYM = 5, 4
"""Fewer letters begin some word in any language, and some synonym after any word."""
RARE = 10**6
MOST_WEIGHED, MOST_COUNTED, COUNTED_WITHIN_M = 24, 60, 5_000
ODD_SHARE = 0.15
"""For a synonym or a lone fact: restaurants are many, but "sup" is seldom "supper"."""


class ListedPhrase(NamedTuple):
    folded: str
    written: str
    meaning: Kind | Fact
    language: str
    is_label: bool


def completed_phrases(text: str, context: UserContext) -> list[tuple[str, ListedPhrase]]:
    """The whole text with each, the likeliest first. Understood words may lead: "vegan piz"."""
    tokens = tokens_of(text)
    for at, token in enumerate(tokens):
        before = text[: token.start]
        leading = context.parse(before).required if at else []
        if any(concept.is_plain for concept in leading):
            break
        begun = " ".join(one.word for one in tokens[at:])
        if found := _one_for_each_meaning(begun, context.languages):
            if leading and len(begun) < SHORTEST_SYNONYM:
                found = [one for one in found if one.is_label]
            weighed = _commonest_first(found[:MOST_WEIGHED], leading, context)
            weighed.sort(key=lambda one: one.folded != begun)
            return [(before + one.written, one) for one in weighed]
    return []


def _one_for_each_meaning(begun: str, languages: tuple[str, ...]) -> list[ListedPhrase]:
    """By preference in the user's own language, its label, and in common words."""

    def doubt(one: ListedPhrase) -> tuple[bool, bool, bool, int]:
        ranks = [word_rank(word, (one.language,)) or RARE for word in one.folded.split()]
        is_foreign = one.language != languages[0]
        return one.folded != begun, is_foreign, not one.is_label, max(ranks) * len(ranks) ** 2

    tried = languages if len(begun) >= SHORTEST_FOREIGN else languages[:1]
    kept: list[ListedPhrase] = []
    for one in sorted((one for code in tried for one in _beginning(begun, code)), key=doubt):
        if not any(one.meaning is other.meaning or one.folded == other.folded for other in kept):
            kept.append(one)
    return kept


def _commonest_first(
    found: list[ListedPhrase], leading: Sequence[Concept], context: UserContext
) -> list[ListedPhrase]:
    """By how many places nearby would answer. After other words, one that none would is no help."""
    here, groups = context.point, [concept.index_terms for concept in leading]

    def count(*terms: Collection[str]) -> int:
        wanted = IndexQuery([*groups, *terms], Field.HEAD)
        if here is None or not all(wanted.groups):
            return 0
        return len(listing_index().find(wanted, Box.around(here, COUNTED_WITHIN_M), MOST_COUNTED))

    def weight(one: ListedPhrase) -> float:
        if one.written.lower() in usual and not leading:
            return MOST_COUNTED + 1
        is_apt = one.is_label and (leading or isinstance(one.meaning, Kind))
        return count(_terms(one.meaning)) * (1 if is_apt else ODD_SHARE)

    usual = {need.lower() for need in needs().values()}
    weights = {one: weight(one) for one in found}
    if leading and count():
        found = [one for one in found if weights[one]]
    elif any(concept.kinds for concept in leading):
        found = [one for one in found if isinstance(one.meaning, Fact)]
    return sorted(found, key=lambda one: -weights[one])


def _terms(meaning: Kind | Fact) -> list[str]:
    return [meaning.term] if isinstance(meaning, Fact) else [rule.term for rule in meaning.rules]


def _beginning(begun: str, language: str) -> Iterator[ListedPhrase]:
    listed = _listed(language)
    start = bisect_left(listed, begun, key=lambda one: one.folded)
    return takewhile(lambda one: one.folded.startswith(begun), listed[start:])


@cache
def _listed(language: str) -> list[ListedPhrase]:
    tables: dict[str, Mapping[str, Kind | Fact]] = {"kinds": all_kinds(), "facts": all_facts()}
    phrases = (
        ListedPhrase(" ".join(words(phrase)), phrase.strip(), meanings[name], language, at == 0)
        for table, meanings in tables.items()
        for name, listed in search_words(language, table).items()
        for at, phrase in enumerate(listed.split(","))
    )
    return sorted(phrases, key=lambda one: one.folded)
