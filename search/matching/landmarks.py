"""Finds the known places that words such as "Kiasma" or "the station" may mean as a location."""

from dataclasses import replace
from math import log10
from typing import NamedTuple

from gazetteer.gazetteer import Gazetteer
from gazetteer.geometry import Box, Point
from gazetteer.lookup import Location
from search.matching.candidates import Candidates, ScoredPlace
from search.matching.content import ContentScore, score_content
from search.matching.scope import Scope
from search.places.index import Field, IndexQuery, place_index
from search.places.nearest import Area
from search.places.place import Place
from search.places.terms import FAMOUS, FAMOUS_TERM
from search.places.visibility import places_of
from search.query.clauses import Naming, Query
from search.query.names import INFLECTED, WHOLE, whole_name_terms
from search.query.terms import name_groups
from search.viewer import ANONYMOUS

MAX_DISTANCE_M = 40_000
MAX_CANDIDATES = 25
MIN_CONTENT_SCORE = 0.2
MIN_FULL_NAME_SIMILARITY = WHOLE * INFLECTED
_WORLD = Box(-180, -90, 180, 90)

# These are added to a landmark's content score.
FULL_NAME_BONUS = 0.15
FAME_BONUS = 0.35
LANDMARK_KIND_BONUS = 0.12

# These are taken off each time that the distance grows tenfold, from DISTANCE_UNIT_M on.
NAME_DISTANCE_PENALTY = 0.1
KIND_DISTANCE_PENALTY = 0.2
"""Distance counts more where only the kind matches: "the station" is a near one."""
DISTANCE_UNIT_M = 300


class Landmark(NamedTuple):
    score: float
    place: Place
    name_similarity: float
    """This is 0 if the place is only of the kind that the words name."""

    @property
    def is_named_so(self) -> bool:
        return self.name_similarity >= MIN_FULL_NAME_SIMILARITY

    @property
    def is_notable(self) -> bool:
        """Returns whether people would know it, as they would not know an ordinary business."""
        return self.place.prominence >= FAMOUS or self.place.is_landmark_kind

    def location(self, gazetteer: Gazetteer) -> Location:
        around = gazetteer.reverse(self.place.point)
        town = around.town.name if around.town else self.place.address.city
        label = ", ".join(filter(None, [self.place.name, town]))
        return replace(around, label=label, precision=self.place.precision, name=self.place.name)


def landmarks_near(query: Query, near: Point) -> list[Landmark]:
    found = Candidates(query, Scope(Area(near, Box.around(near, MAX_DISTANCE_M)))).head_pool()
    return _best_first(found, near)


def is_in_a_name(query: Query, near: Point) -> bool:
    """Tells whether some place in reach has the words in its name, without reading any place."""
    groups = name_groups(query.text, query.languages, query.unfinished)
    area = Box.around(near, MAX_DISTANCE_M)
    return bool(groups and place_index().find(IndexQuery(groups, Field.HEAD), area, 1))


def landmarks_anywhere(query: Query, near: Point | None) -> list[Landmark]:
    """Returns the places of exactly that name, and the famous ones whose names begin so."""
    groups = name_groups(query.text, query.languages, query.unfinished)
    if query.naming is Naming.UNLIKELY or not groups:
        return []
    place_ids = []
    for terms in ([whole_name_terms(query.text)], [*groups, [FAMOUS_TERM]]):
        if all(terms):
            for hit in place_index().find(IndexQuery(terms, Field.HEAD), _WORLD, MAX_CANDIDATES):
                place_ids.append(hit.place_id)
    found = []
    for place in places_of(place_ids, ANONYMOUS):
        content = score_content(place, query)
        if content and content.name_similarity:
            found.append(ScoredPlace(place, content))
    return _best_first(found, near)


def _best_first(found: list[ScoredPlace], near: Point | None) -> list[Landmark]:
    landmarks = []
    for place, content in found:
        if content.in_head and content.score >= MIN_CONTENT_SCORE and not place.is_post:
            landmarks.append(Landmark(_score(place, content, near), place, content.name_similarity))
    return sorted(landmarks, key=lambda one: (-one.score, one.place.id))


def _score(place: Place, content: ContentScore, near: Point | None) -> float:
    """Adds to the content score for a full name, for fame and for nearness."""
    score = content.score
    if content.name_similarity >= MIN_FULL_NAME_SIMILARITY:
        score += FULL_NAME_BONUS
    score += FAME_BONUS * max(place.prominence, 0)
    if place.is_landmark_kind:
        score += LANDMARK_KIND_BONUS
    if near:
        penalty = NAME_DISTANCE_PENALTY if content.name_similarity else KIND_DISTANCE_PENALTY
        score -= penalty * log10(1 + near.distance_to(place.point) / DISTANCE_UNIT_M)
    return score
