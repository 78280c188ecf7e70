"""Puts the matches in the order that the user asked for."""

from collections.abc import Sequence
from datetime import date

from search.ranking.crowding import without_crowding
from search.ranking.location import decay_scale, likely_distance, score_location
from search.ranking.results import Match, Result, total_score
from search.request import SearchRequest, Sort

AS_GOOD = 0.72
"""Only matches with this share of the best content count as the choices that set the scale."""


def rank(matches: Sequence[Match], request: SearchRequest, count: int) -> list[Result]:
    """The first `count`. Ties go by id, so that equal searches give equal orders."""
    origin, radius = request.origin.point, request.radius
    distances = [origin.distance_to(match.place.point) for match in matches]
    likely = [
        likely_distance(distance, match.place.precision, radius)
        for match, distance in zip(matches, distances, strict=True)
    ]
    best = max((match.content.score for match in matches), default=0)
    choices = zip(matches, likely, strict=True)
    scale = decay_scale(metres for one, metres in choices if one.content.score >= AS_GOOD * best)
    nearness = [score_location(distance, scale) for distance in likely]

    def position(number: int) -> tuple[float, float, str]:
        match = matches[number]
        first = 0.0
        if request.sort is Sort.DISTANCE:
            first = distances[number]
        elif request.sort is Sort.RECENT:
            first = -(match.place.updated or date.min).toordinal()
        return first, -total_score(match, nearness[number]), match.place.id

    order = without_crowding(sorted(range(len(matches)), key=position), matches)
    return [
        Result(matches[n], distances[n], nearness[n], not request.box and distances[n] > radius)
        for n in order[:count]
    ]
