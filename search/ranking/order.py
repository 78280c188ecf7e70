"""Puts the matches in the order that the user asked for."""

import math
from collections.abc import Sequence
from datetime import date

from search.matching.content import Precedence
from search.query.clauses import Query
from search.ranking.crowding import flooding_sites, without_crowding
from search.ranking.location import decay_scale, likely_distance, score_location
from search.ranking.results import Match, Result
from search.ranking.rivals import lesser_rivals
from search.request import SearchRequest, Sort

MIN_CONVINCING_SCORE = 0.45
"""Below this content score places only mention the words, and another reading may do better."""
MIN_SHARE_OF_BEST_SCORE = 0.72
"""Only matches with this share of the best content score set the scale of distances."""
MAX_PRECEDENCE_M = 10_000
"""Farther than this, a place that lists a dish competes by its score alone."""


class Ranking:
    """The matches in order. They also set the scale on which any further match is scored."""

    def __init__(self, matches: Sequence[Match], request: SearchRequest) -> None:
        self._request = request
        self._rivals = lesser_rivals(matches)
        self._min_good_score = MIN_SHARE_OF_BEST_SCORE * max(
            map(_believed_score, matches), default=0
        )
        self.floods = flooding_sites(matches)
        distances = [request.origin.point.distance_to(match.place.point) for match in matches]
        self._scale = self._decay_scale(matches, distances)
        results = list(map(self._result_at, matches, distances))
        results.sort(key=lambda result: _sort_key(result, request.sort))
        if results and len(results[0].match.reading.wanted) > 1:
            results = _once_each(results, request.sort)
        self.results = without_crowding(results, request.sort)

    def is_good(self, match: Match) -> bool:
        """Tells whether it answers about as well as the best match."""
        return _believed_score(match) >= self._min_good_score and match not in self._rivals

    def result_of(self, match: Match) -> Result:
        return self._result_at(match, self._request.origin.point.distance_to(match.place.point))

    def _result_at(self, match: Match, distance: float) -> Result:
        request = self._request
        likely = likely_distance(distance, match.place.precision, request.radius)
        beyond_radius = not request.box and distance > request.radius
        location_score = score_location(likely, self._scale)
        return Result(match, distance, location_score, beyond_radius, match in self._rivals)

    def _decay_scale(self, matches: Sequence[Match], distances: Sequence[float]) -> float:
        good: list[float] = []
        flooding: list[float] = []
        for match, distance in zip(matches, distances, strict=True):
            if self.is_good(match):
                side = flooding if match.unconfirmed_site in self.floods else good
                side.append(likely_distance(distance, match.place.precision, self._request.radius))
        return decay_scale(good or flooding)


def _once_each(results: list[Result], sort: Sort) -> list[Result]:
    """Lists a place once, whichever sides of an "or" it meets. Each side's best comes first."""
    best_by_clause: dict[Query, Result] = {}
    if sort is Sort.BEST:
        for result in results:
            best_by_clause.setdefault(result.match.query, result)
    by_place: dict[str, Result] = {}
    for result in (*best_by_clause.values(), *results):
        by_place.setdefault(result.place.id, result)
    return list(by_place.values())


def good_matches(matches: Sequence[Match]) -> list[Match]:
    min_score = MIN_SHARE_OF_BEST_SCORE * best_content_score(matches)
    return [match for match in matches if match.content.score >= min_score]


def best_content_score(matches: Sequence[Match]) -> float:
    return max((match.content.score for match in matches), default=0)


def _believed_score(match: Match) -> float:
    return match.content.score * match.belief_factor


def _sort_key(result: Result, sort: Sort) -> tuple[float, float, float, str]:
    """The id settles ties, so that equal searches give equal orders."""
    first = second = 0.0
    if sort is Sort.DISTANCE:
        first = result.distance_m
    elif sort is Sort.RECENT:
        first, second = -(result.place.updated or date.min).toordinal(), result.distance_m
    else:
        first = -_precedence(result)
    if sort is Sort.PRICE:
        second = _price(result)
    return first, second, -result.total, result.place.id


def _precedence(result: Result) -> Precedence:
    precedence = result.match.content.precedence
    if precedence >= Precedence.AS_ASKED_ANOTHER_DAY or result.distance_m <= MAX_PRECEDENCE_M:
        return precedence
    return Precedence.NONE


def _price(result: Result) -> float:
    for offer in result.match.content.offers[:1]:
        if offer.item.price is not None:
            return offer.item.price
    return math.inf
