"""Finds the known places that match some words in an area, and scores them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from django.utils import timezone

from gazetteer.geometry import Box
from search.models import Listing
from search.places.index import Field, Wanted, listing_index
from search.places.nearest import nearest
from search.places.place import Place, presence
from search.places.revision import current_revision
from search.places.visibility import places_of
from search.query.parser import Query
from search.ranking.content import rarity, score_content
from search.ranking.network import ties
from search.ranking.results import Match
from search.ranking.timeliness import timeliness
from search.viewer import Viewer

COUNTED_MATCHES, NOMINAL_PLACES = 200, 1000
"""A word's rarity is judged in the area searched. Counting stops where it is plainly common."""
REMEMBERED_SEARCHES = 128


@dataclass(frozen=True, slots=True)
class Scope:
    query: Query
    box: Box
    pool: int
    """How many of the nearest are weighed, of those that match by name and of all that match."""
    viewer: Viewer
    edition: str
    """The gazetteer's version, so that matches are forgotten when map data changes."""
    every_word: bool = True


def find_matches(scope: Scope, unsaved: Collection[Listing] = ()) -> list[Match]:
    """`unsaved` are listings from the web that the database could not take."""
    minute = timezone.now().replace(second=0, microsecond=0)
    if unsaved:
        return _match(scope, minute, unsaved)
    return _remembered(scope, minute, current_revision())


@lru_cache(maxsize=REMEMBERED_SEARCHES)
def _remembered(scope: Scope, minute: datetime, _revision: str) -> list[Match]:
    return _match(scope, minute, ())


def _match(scope: Scope, now: datetime, unsaved: Collection[Listing]) -> list[Match]:
    ids = _candidates(scope)
    if not ids and not unsaved:
        return []
    weights = _weights(scope)
    places = places_of(Listing.objects.filter(pk__in=ids), scope.viewer, unsaved)
    matches = (_weigh(place, scope, weights, now) for place in places)
    least = 1 if scope.every_word else 1e-6
    return [match for match in matches if match.content.coverage >= least]


def _candidates(scope: Scope) -> set[int]:
    groups = [concept.terms.keys() for concept in scope.query.concepts]
    ids: set[int] = set()
    for wanted in [groups] if scope.every_word else [[group] for group in groups]:
        # True matches are sought by themselves, so that passing mentions cannot crowd them out.
        named = nearest(Wanted(wanted, Field.HEAD), scope.box, scope.pool)
        # They are among the mentions too, so enough of those are no farther than the last of them.
        reach = named[-1].metres if len(named) == scope.pool else None
        mentions = nearest(Wanted(wanted, Field.ANYWHERE), scope.box, scope.pool, reach)
        shown = [*wanted, scope.viewer.audience_terms]
        posts = nearest(Wanted(shown, Field.POST), scope.box, scope.pool)
        ids.update(one.listing_id for one in (*named, *mentions, *posts))
    return ids | set(_favourites(scope))


def _favourites(scope: Scope) -> Iterable[int]:
    """Saved places are weighed even when a hundred others are nearer."""
    if not (saved := scope.viewer.saved | scope.viewer.saved_by_followed):
        return []
    in_reach = Listing.objects.filter(lat__range=(scope.box.south, scope.box.north))
    return in_reach.filter(place_id__in=saved).values_list("pk", flat=True)[: scope.pool]


def _weights(scope: Scope) -> list[float]:
    if len(scope.query.concepts) == 1:
        return [1.0]
    wanted = (Wanted([concept.terms.keys()], Field.ANYWHERE) for concept in scope.query.concepts)
    counts = (len(listing_index().find(one, scope.box, COUNTED_MATCHES)) for one in wanted)
    rarities = [rarity(count, NOMINAL_PLACES) for count in counts]
    return [one / sum(rarities) for one in rarities]


def _weigh(place: Place, scope: Scope, weights: list[float], now: datetime) -> Match:
    contents = (score_content(listing, scope.query, weights) for listing in place.listings)
    best = max(contents, key=lambda one: (one.coverage, one.score * presence(one.listing)))
    return Match(place, scope.query, best, timeliness(place, now), ties(place, scope.viewer))
