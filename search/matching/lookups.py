"""Says what the index is asked, to find the places that may meet a clause."""

from collections.abc import Collection, Sequence
from enum import Enum, auto
from typing import NamedTuple

from extractors.scripts import is_unspaced
from search.items.wanted import ItemQuery
from search.places.index import Field, Groups, Term
from search.places.terms import FAMOUS_TERM
from search.query.clauses import Naming, Query
from search.query.concepts import Concept
from search.query.lexicon import Role
from search.query.names import whole_name_terms
from search.query.terms import name_groups
from search.viewer import Viewer

MIN_BEST_RULE_WEIGHT = 0.75


class Finds(Enum):
    CANDIDATES = auto()
    """Only scoring a place tells whether it matches."""
    MATCHES = auto()
    """Each place has the kinds and facts asked for, so a list can count it without reading it."""
    WHOLE_NAMES = auto()
    """The name may hold words that were read as a time: "24 Hour Fitness"."""
    FAMILIAR_POSTS = auto()
    """Only the posts of the viewer and of those whom they follow count."""


class Lookup(NamedTuple):
    groups: Groups
    field: Field
    finds: Finds = Finds.CANDIDATES
    items: ItemQuery | None = None
    """The place must have a current item with these words."""


def by_concepts(query: Query, field: Field, min_weight: float = 0) -> list[Lookup]:
    """Seeks the kinds, facts and words. Rules that weigh `min_weight` or less are left out."""
    if query.is_any_place:
        return [Lookup([], field, Finds.MATCHES)]
    if query.unfinished:
        return []
    return _lookup([_terms(concept, min_weight) for concept in query.required], field)


def by_tags(query: Query, min_weight: float = 0) -> list[Lookup]:
    """Seeks only kinds and facts. It returns nothing if the clause needs more than those."""
    if query.unfinished or any(concept.fact and concept.unmet for concept in query.concepts):
        return []
    groups = [_tag_terms(concept, min_weight) for concept in query.required]
    return _lookup(groups, Field.HEAD, Finds.MATCHES)


def by_name(query: Query) -> list[Lookup]:
    return by_whole_name(query) + by_part_of_name(query)


def by_whole_name(query: Query) -> list[Lookup]:
    """Seeks the places of just that name, and the famous ones whose names have the words."""
    if query.naming is Naming.UNLIKELY or not query.names:
        return []  # A chain that is called so is among those that have the word.
    terms: set[Term] = set(_whole_names(query))
    groups = name_groups(query.text, query.languages, query.unfinished)
    if groups:
        terms.add((*groups, frozenset({FAMOUS_TERM})))
    return _lookup([terms], Field.HEAD, Finds.WHOLE_NAMES)


def by_part_of_name(query: Query) -> list[Lookup]:
    """Seeks the names that have the words, unless the words are too ordinary for that to count."""
    if query.naming is Naming.UNLIKELY or not query.names:
        return []
    if query.naming is Naming.POSSIBLE and not is_unspaced(query.text):
        return []
    return _lookup(name_groups(query.text, query.languages, query.unfinished), Field.HEAD)


def posts(query: Query, viewer: Viewer) -> list[Lookup]:
    """Seeks posts. `query` has its facts as words.

    A stranger's post called "Pizza or sushi" must not take over that search for everyone.
    """
    found = []
    if query.required and not query.unfinished:
        groups = [_terms(concept, 0) for concept in query.required]
        found += _lookup([*groups, viewer.audience_terms], Field.POST)
    if viewer.user_id is not None:
        titled = [_whole_names(query), viewer.audience_terms]
        found += _lookup(titled, Field.POST, Finds.FAMILIAR_POSTS)
    return found


def by_items(queries: Sequence[ItemQuery]) -> list[Lookup]:
    found = []
    for one in queries:
        if one.is_for_any_place and one.groups:
            found.append(Lookup(one.groups, Field.ITEMS, items=one))
    return found


def _lookup(groups: Groups, field: Field, finds: Finds = Finds.CANDIDATES) -> list[Lookup]:
    if groups and all(groups):
        return [Lookup(groups, field, finds)]
    return []


def _whole_names(query: Query) -> set[str]:
    terms: set[str] = set()
    for name in query.names:
        terms.update(whole_name_terms(name))
    return terms


def _tag_terms(concept: Concept, min_weight: float) -> Collection[str]:
    if concept.line_terms:
        return concept.line_terms
    if concept.fact:
        return [concept.fact.term]
    return [rule.term for rule, weight in concept.rules.items() if weight > min_weight]


def _terms(concept: Concept, min_weight: float) -> set[Term]:
    """Returns terms of which whatever satisfies the concept has one."""
    terms: set[Term] = set(_tag_terms(concept, min_weight))
    is_own_kind = concept.role is Role.KIND and not concept.is_offered and not concept.fact
    # What is only named after a kind is a lesser match.
    if concept.line_terms or (min_weight and terms and is_own_kind):
        return terms
    for wording in concept.wordings:
        if len(wording.terms) == 1:
            terms.update(wording.terms[0])
        elif wording.terms:
            terms.add(wording.terms)
    return terms
