"""Known places as ways of saying where: "Kiasma", "the station". Near and famous ones first."""

from dataclasses import replace
from math import log10
from typing import NamedTuple

from gazetteer.gazetteer import Gazetteer
from gazetteer.geometry import Box, Point
from gazetteer.lookup import Location
from search.matching.candidates import Scope, ScoredPlace, find_candidates
from search.matching.content import score_content
from search.places.index import Field, Wanted, listing_index
from search.places.place import Place
from search.places.terms import FAMOUS, FAMOUS_TERM
from search.places.visibility import places_of
from search.query.names import INFLECTED, WHOLE, whole_name_terms
from search.query.parser import Naming, Query
from search.query.terms import name_groups
from search.viewer import ANONYMOUS

REACH_M = 40_000
POOL = 25
LEAST_CONTENT = 0.2
_WORLD = Box(-180, -90, 180, 90)
# What each adds to a content score.
NAMED_SO, FAME, LANDMARK_KIND, TENFOLD_DISTANCE = 0.15, 0.35, 0.12, -0.1
KIND_TENFOLD_DISTANCE = -0.2
"""Of those that are only of the kind, "the station" is a near one."""
NEXT_DOOR_M = 300


class Landmark(NamedTuple):
    score: float
    place: Place
    name_similarity: float
    """Of its name to the words. 0 if it is only of the kind that they name."""

    @property
    def is_named_so(self) -> bool:
        return self.name_similarity >= WHOLE * INFLECTED

    @property
    def is_notable(self) -> bool:
        """People would know it: it is no mere business."""
        return self.place.prominence >= FAMOUS or any(
            kind.landmark for kind in self.place.kinds[:1]
        )

    def location(self, gazetteer: Gazetteer) -> Location:
        around = gazetteer.reverse(self.place.point)
        town = around.town.name if around.town else self.place.address.city
        label = ", ".join(filter(None, [self.place.name, town]))
        return replace(around, label=label, precision=self.place.precision, name=self.place.name)


def landmarks_near(query: Query, near: Point) -> list[Landmark]:
    found = find_candidates(Scope(query, Box.around(near, REACH_M), POOL, ANONYMOUS))
    return _best_first(found, query, near)


def landmarks_anywhere(query: Query, near: Point | None) -> list[Landmark]:
    """Those of exactly that name, and famous ones that begin so."""
    groups = name_groups(query.text, query.languages, query.unfinished)
    if query.naming is Naming.UNLIKELY or not groups:
        return []
    wanted = ([whole_name_terms(query.text)], [*groups, [FAMOUS_TERM]])
    spots = (
        listing_index().find(Wanted(one, Field.HEAD), _WORLD, POOL) for one in wanted if all(one)
    )
    listings = [spot.listing_id for found in spots for spot in found]
    scored = ((place, score_content(place, query)) for place in places_of(listings, ANONYMOUS))
    return _best_first(
        [ScoredPlace(p, c) for p, c in scored if c and c.name_similarity], query, near
    )


def _best_first(found: list[ScoredPlace], query: Query, near: Point | None) -> list[Landmark]:
    landmarks = []
    for place, content in found:
        if content.in_head and content.score >= LEAST_CONTENT and not place.is_post:
            remoteness = log10(1 + near.distance_to(place.point) / NEXT_DOOR_M) if near else 0
            score = (
                content.score
                + NAMED_SO * (content.name_similarity >= WHOLE * INFLECTED)
                + FAME * max(place.prominence, 0)
                + LANDMARK_KIND * any(kind.landmark for kind in place.kinds[:1])
                + remoteness
                * (TENFOLD_DISTANCE if content.name_similarity else KIND_TENFOLD_DISTANCE)
            )
            landmarks.append(Landmark(score, place, content.name_similarity))
    return sorted(landmarks, key=lambda one: (-one.score, one.place.id))
