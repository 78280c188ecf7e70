"""Finds the known places that answer a query in an area."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from gazetteer.geometry import Box
from search.matching.content import ContentScore, score_content
from search.models import Listing
from search.places.index import Field, Wanted
from search.places.nearest import nearest
from search.places.place import Place
from search.places.terms import FAMOUS, FAMOUS_TERM
from search.places.visibility import places_of
from search.query.facts import YES, all_facts
from search.query.names import BEGINNING, LONGEST_JOINED, WHOLE, spellings, whole_name_terms
from search.query.parser import Naming, Query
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


class Candidate(NamedTuple):
    place: Place
    content: ContentScore


def find_candidates(scope: Scope, unsaved: Collection[Listing] = ()) -> list[Candidate]:
    """`unsaved` are listings from the web that the database could not take."""
    ids = {*_by_concepts(scope), *_by_name(scope), *_favourites(scope)}
    if not ids and not unsaved:
        return []
    places = places_of(Listing.objects.filter(pk__in=ids), scope.viewer, unsaved)
    suited = (place for place in places if all(place.facts.get(f) == YES for f in scope.facts))
    found = [Candidate(p, content) for p in suited if (content := score_content(p, scope.query))]
    return _the_thing_itself_first(found, scope.query)


def _by_concepts(scope: Scope) -> Iterator[int]:
    if not (required := scope.query.required):
        return
    groups = [concept.index_terms for concept in required]
    if scope.query.unfinished:
        groups[-1] = {f"{word}*" for word in required[-1].wordings[0].words}
    # True matches are sought by themselves, so that second-best ones cannot crowd them out.
    named = _nearest(scope, groups, Field.HEAD)
    yield from named
    concepts = scope.query.concepts
    if len(named) == scope.pool and any(
        one.unmet or min(one.rules.values(), default=1) < AMONG_THE_BEST for one in concepts
    ):
        yield from _nearest(
            scope, [one.terms_above(AMONG_THE_BEST) for one in concepts], Field.HEAD
        )
    # One source may know a place's kind, and another what it offers.
    told = [group for group, one in zip(groups, required, strict=True) if one.is_plain or one.fact]
    yield from _nearest(scope, told or groups, Field.ANYWHERE)
    posts = Wanted([*groups, scope.viewer.audience_terms], Field.POST)
    yield from (one.listing_id for one in nearest(posts, scope.box, scope.pool))


def _by_name(scope: Scope) -> Iterator[int]:
    query = scope.query
    if query.naming is Naming.UNLIKELY:
        return  # A chain that is called so is among those that have the word.
    whole = {term for name in query.names for term in whole_name_terms(name)}
    yield from _nearest(scope, [whole], Field.HEAD) if whole else ()
    if query.naming is Naming.LIKELY and query.names:
        joined = {"".join(one)[:LONGEST_JOINED] for name in query.names for one in spellings(name)}
        if len(query.concepts) > 1 or len(query.names) > 1:
            yield from _nearest(scope, [joined], Field.HEAD)
        groups = [concept.index_terms | joined for concept in query.required]
        if query.unfinished:
            groups[-1] = frozenset(f"{word}*" for word in query.required[-1].wordings[0].words)
        yield from _nearest(scope, [*groups, [FAMOUS_TERM]], Field.HEAD)


def _nearest(scope: Scope, groups: Groups, field: Field) -> list[int]:
    facts = [[all_facts()[name].term] for name in scope.facts if field is Field.HEAD]
    if not all(groups):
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


def _the_thing_itself_first(found: list[Candidate], query: Query) -> list[Candidate]:
    """Where the words name a landmark or a chain, what merely has them comes after."""
    if query.naming is Naming.UNLIKELY:
        return found
    named = [one for one in found if one.content.likeness and not one.place.is_minor]
    famous = [one.content.likeness for one in named if one.place.prominence >= FAMOUS]
    is_chain = any(one.content.likeness == WHOLE and "brand" in one.place.facts for one in named)
    if not (famous or is_chain or (named and query.naming is Naming.LIKELY)):
        return found

    def is_the_thing(one: Candidate) -> bool:
        fit = one.content.likeness
        if one.place.prominence >= FAMOUS:
            return fit >= max(famous, default=1) or (fit >= BEGINNING and max(famous) < WHOLE)
        return fit >= (WHOLE if famous else BEGINNING if is_chain else 1e-6)

    return [
        one
        if is_the_thing(one)
        else one._replace(content=replace(one.content, score=one.content.score * IN_THE_SHADE))
        for one in found
    ]
