"""Finds the known places that answer a query in an area."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from gazetteer.geometry import Box
from search.matching.content import ContentScore, score_content
from search.matching.names import are_the_thing
from search.models import Listing
from search.places.index import Field, Wanted
from search.places.nearest import nearest
from search.places.place import Place
from search.places.terms import FAMOUS_TERM
from search.places.visibility import places_of
from search.query.facts import YES, all_facts
from search.query.lexicon import Role
from search.query.names import whole_name_terms
from search.query.parser import Naming, Query
from search.query.terms import name_groups
from search.viewer import Viewer

IN_THE_SHADE = 0.42
"""The share for what is named after the thing asked for. It then follows that at any distance."""
AMONG_THE_BEST = 0.75

Groups = Sequence[Collection[str]]


@dataclass(frozen=True, slots=True)
class Scope:
    query: Query
    box: Box
    pool: int
    """How many of the nearest are weighed, of each sort of match."""
    viewer: Viewer
    facts: tuple[str, ...] = ()
    """Required beside those in the words."""


class ScoredPlace(NamedTuple):
    place: Place
    content: ContentScore


def find_candidates(scope: Scope) -> list[ScoredPlace]:
    ids = {*_by_concepts(scope), *_by_name(scope), *_favourites(scope)}
    if not ids:
        return []
    places = places_of(ids, scope.viewer)
    suited = (place for place in places if all(place.facts.get(f) == YES for f in scope.facts))
    found = [ScoredPlace(p, content) for p in suited if (content := score_content(p, scope.query))]
    return _the_thing_itself_first(found, scope.query)


def _by_concepts(scope: Scope) -> Iterator[int]:
    concepts, required = scope.query.concepts, scope.query.required
    if not required or scope.query.unfinished:
        return
    groups = [concept.index_terms for concept in required]
    named = _nearest(scope, groups, Field.HEAD)
    yield from named
    # The best matches are sought by themselves, so that lesser ones cannot crowd them out.
    best = [concept.terms_above(AMONG_THE_BEST) for concept in concepts]
    if len(named) == scope.pool and best != groups:
        yield from _nearest(scope, best, Field.HEAD)
    # One source may know a place's kind, and another what it offers.
    told = [one.index_terms for one in required if not one.kinds or one.role is Role.GOODS]
    yield from _nearest(scope, told or groups, Field.ANYWHERE)
    posts = Wanted([*groups, scope.viewer.audience_terms], Field.POST)
    yield from (one.listing_id for one in nearest(posts, scope.box, scope.pool))


def _by_name(scope: Scope) -> Iterator[int]:
    query = scope.query
    if query.naming is Naming.UNLIKELY or not query.names:
        return  # A chain that is called so is among those that have the word.
    groups = name_groups(query.text, query.languages, query.unfinished)
    named = _nearest(scope, groups, Field.HEAD)
    yield from named
    if len(named) == scope.pool or query.names != (query.text,):
        whole = {term for name in query.names for term in whole_name_terms(name)}
        yield from _nearest(scope, [whole], Field.HEAD)
    if len(named) == scope.pool:
        yield from _nearest(scope, [*groups, [FAMOUS_TERM]], Field.HEAD)


def _nearest(scope: Scope, groups: Groups, field: Field) -> list[int]:
    facts = [[all_facts()[name].term] for name in scope.facts if field is Field.HEAD]
    if not (groups and all(groups)):
        return []
    return [
        one.listing_id for one in nearest(Wanted([*groups, *facts], field), scope.box, scope.pool)
    ]


def _favourites(scope: Scope) -> Iterable[int]:
    """Saved places are weighed even when a hundred others are nearer."""
    if not (saved := scope.viewer.saved | scope.viewer.saved_by_followed):
        return []
    in_reach = Listing.objects.filter(lat__range=(scope.box.south, scope.box.north))
    return in_reach.filter(place_id__in=saved).values_list("pk", flat=True)[: scope.pool]


def _the_thing_itself_first(found: list[ScoredPlace], query: Query) -> list[ScoredPlace]:
    verdicts = are_the_thing([(place, content.name_similarity) for place, content in found], query)
    return [
        ScoredPlace(
            place, content if is_it else replace(content, score=content.score * IN_THE_SHADE)
        )
        for (place, content), is_it in zip(found, verdicts, strict=True)
    ]
