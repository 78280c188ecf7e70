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


def rank(matches: Sequence[Match], request: SearchRequest, count: int) -> list[Result]:
    """Returns the first `count` results."""
    origin, radius = request.origin.point, request.radius
    min_good_score = MIN_SHARE_OF_BEST_SCORE * max(map(_believed_score, matches), default=0)
    rivals = lesser_rivals(matches)
    floods = flooding_sites(matches)
    measured = []
    good_distances: list[float] = []
    flood_distances: list[float] = []
    for match in matches:
        distance = origin.distance_to(match.place.point)
        likely = likely_distance(distance, match.place.precision, radius)
        measured.append((match, distance, likely))
        if _believed_score(match) >= min_good_score and match not in rivals:
            distances = flood_distances if match.unconfirmed_site in floods else good_distances
            distances.append(likely)

    scale = decay_scale(good_distances or flood_distances)
    results = []
    for match, distance, likely in measured:
        beyond_radius = not request.box and distance > radius
        location_score = score_location(likely, scale)
        results.append(Result(match, distance, location_score, beyond_radius, match in rivals))
    results.sort(key=lambda result: _sort_key(result, request.sort))
    if results and len(results[0].match.reading.wanted) > 1:
        results = _once_each(results, request.sort)
    return without_crowding(results, request.sort)[:count]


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
        first = -(result.place.updated or date.min).toordinal()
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
