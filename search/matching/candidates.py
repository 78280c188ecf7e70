"""Finds the known places that answer a query in an area."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from django.utils import timezone

from gazetteer.geometry import Box
from search.items.wanted import NO_FILTER, ItemFilter
from search.matching.content import ContentScore, score_content
from search.matching.items import ItemSearch
from search.matching.names import find_namesakes
from search.models import Listing
from search.places.index import Field, IndexQuery
from search.places.nearest import nearest
from search.places.place import Place
from search.places.terms import FAMOUS_TERM
from search.places.visibility import places_of
from search.query.clauses import Naming, Query
from search.query.concepts import Concept
from search.query.facts import YES, all_facts
from search.query.lexicon import Role
from search.query.names import whole_name_terms
from search.query.terms import name_groups
from search.viewer import Viewer

NAMESAKE_SCORE_FACTOR = 0.42
"""A place that is only named after the wanted one ranks below it, however near it is."""
MIN_BEST_TERM_WEIGHT = 0.75

Groups = Sequence[Collection[str]]


@dataclass(frozen=True, slots=True)
class Scope:
    query: Query
    box: Box
    pool: int
    """This many of the nearest places are scored, for each sort of match."""
    viewer: Viewer
    facts: tuple[str, ...] = ()
    """These are required as well as the facts in the words."""
    item_filter: ItemFilter = NO_FILTER


class ScoredPlace(NamedTuple):
    place: Place
    content: ContentScore


def find_candidates(scope: Scope) -> list[ScoredPlace]:
    post_query = scope.query.for_posts()
    ids = set(_anywhere(scope, _offered(scope.query) or scope.query.required))
    if len(ids) >= scope.pool:  # Otherwise these are all that have the concepts, in the head too.
        ids.update(_by_concepts(scope))
    ids.update(_by_name(scope), _saved_places(scope))
    ids.update(_posts_by_concepts(scope, post_query), _posts_by_title(scope))
    items = ItemSearch(scope.query, scope.item_filter, timezone.now())
    ids.update(items.nearest_listings(scope.box, scope.pool))
    if not ids:
        return []
    scored = []
    for place in places_of(ids, scope.viewer):
        if all(place.facts.get(fact) == YES for fact in scope.facts):
            query = post_query if place.is_post else scope.query
            scored.append((place, score_content(place, query)))
    found = list(map(ScoredPlace._make, items.rescore(scored)))
    return _demote_namesakes(found, scope.query)


def find_by_head(scope: Scope) -> list[ScoredPlace]:
    """Works like `find_candidates`, but seeks no posts, items or mentions of a kind."""
    ids = {*_by_concepts(scope), *_by_name(scope)}
    offered = _offered(scope.query)
    if len(offered) < len(scope.query.required):
        ids.update(_anywhere(scope, offered))
    found = []
    for place in places_of(ids, scope.viewer):
        content = score_content(place, scope.query)
        if content:
            found.append(ScoredPlace(place, content))
    return _demote_namesakes(found, scope.query)


def _by_concepts(scope: Scope) -> Iterator[int]:
    """Yields the ids of the nearest listings that have the kinds, facts and words asked for."""
    concepts, required = scope.query.concepts, scope.query.required
    if not required or scope.query.unfinished:
        return
    groups = [concept.index_terms for concept in required]
    named = _nearest(scope, groups, Field.HEAD)
    yield from named
    # The best matches are sought by themselves, so that lesser ones cannot crowd them out.
    best = [concept.terms_above(MIN_BEST_TERM_WEIGHT) for concept in concepts]
    if len(named) == scope.pool and best != groups:
        yield from _nearest(scope, best, Field.HEAD)


def _offered(query: Query) -> list[Concept]:
    """Returns all but the kinds. One source may know a place's kind, and another what it offers."""
    return [one for one in query.required if not one.kinds or one.role is Role.GOODS]


def _anywhere(scope: Scope, concepts: Sequence[Concept]) -> list[int]:
    if scope.query.unfinished:
        return []
    return _nearest(scope, [concept.index_terms for concept in concepts], Field.ANYWHERE)


def _posts_by_concepts(scope: Scope, query: Query) -> list[int]:
    if not query.required or query.unfinished:
        return []
    groups = [concept.index_terms for concept in query.required]
    return _nearest(scope, [*groups, scope.viewer.audience_terms], Field.POST)


def _posts_by_title(scope: Scope) -> list[int]:
    """Returns the listings of the posts that the viewer, or someone they follow, has titled so.

    A stranger's post called "Pizza or sushi" must not take over that search for everyone.
    """
    viewer = scope.viewer
    if viewer.user_id is None:
        return []
    titles: set[str] = set()
    for name in scope.query.names:
        titles.update(whole_name_terms(name))
    ids = _nearest(scope, [titles, viewer.audience_terms], Field.POST)
    familiar = Listing.objects.filter(pk__in=ids, owner__in=viewer.followed | {viewer.user_id})
    return list(familiar.values_list("pk", flat=True))


def _by_name(scope: Scope) -> Iterator[int]:
    """Yields the ids of the nearest listings whose names have the words."""
    query = scope.query
    if query.naming is Naming.UNLIKELY or not query.names:
        return  # A chain that is called so is among those that have the word.
    groups = name_groups(query.text, query.languages, query.unfinished)
    named = _nearest(scope, groups, Field.HEAD)
    yield from named
    if len(named) == scope.pool or query.names != (query.text,):
        whole: set[str] = set()
        for name in query.names:
            whole.update(whole_name_terms(name))
        yield from _nearest(scope, [whole], Field.HEAD)
    if len(named) == scope.pool:
        yield from _nearest(scope, [*groups, [FAMOUS_TERM]], Field.HEAD)


def _nearest(scope: Scope, groups: Groups, field: Field) -> list[int]:
    """Returns the ids of the nearest listings that have a term of each group."""
    if not (groups and all(groups)):
        return []
    if field is Field.HEAD:
        groups = [*groups, *([all_facts()[name].term] for name in scope.facts)]
    found = nearest(IndexQuery(list(groups), field), scope.box, scope.pool)
    return [one.listing_id for one in found]


def _saved_places(scope: Scope) -> list[int]:
    """Returns the saved places' listings, which are scored however many others are nearer."""
    saved = scope.viewer.saved | scope.viewer.saved_by_followed
    if not saved:
        return []
    in_reach = Listing.objects.filter(lat__range=(scope.box.south, scope.box.north))
    return list(in_reach.filter(place_id__in=saved).values_list("pk", flat=True)[: scope.pool])


def _demote_namesakes(found: list[ScoredPlace], query: Query) -> list[ScoredPlace]:
    similarities = [(place, content.name_similarity) for place, content in found]
    namesakes = find_namesakes(similarities, query)
    scored = []
    for place, content in found:
        if place.id in namesakes:
            lowered = replace(content, score=content.score * NAMESAKE_SCORE_FACTOR)
            scored.append(ScoredPlace(place, lowered))
        else:
            scored.append(ScoredPlace(place, content))
    return scored
