"""Scores nearness, on a scale that the matches around the user set."""

from collections.abc import Iterable
from heapq import nsmallest
from math import hypot

from gazetteer.lookup import Precision

MATCHES_FOR_SCALE = 5
"""With this many matches within 300 m, a kilometre is far; with them 5 km away, it is near."""
MIN_SCALE_M = 300
MAX_SCALE_M = 3_000
# A place is usually this far from a pin of each precision.
_USUAL_ERROR_M = {Precision.HOUSE: 0, Precision.STREET: 200, Precision.POSTCODE: 1_500}
TOWN_RADIUS_M = 10_000


def likely_distance(distance: float, precision: Precision, radius: float) -> float:
    """Adds the pin's usual error. A town's pin counts as farther than every exact one."""
    if precision is Precision.TOWN:
        return max(radius, TOWN_RADIUS_M) + distance
    return hypot(distance, _USUAL_ERROR_M[precision])


def decay_scale(distances: Iterable[float]) -> float:
    """Returns the distance at which the score is a half."""
    farthest = max(nsmallest(MATCHES_FOR_SCALE, distances), default=0)
    return min(max(farthest, MIN_SCALE_M), MAX_SCALE_M)


def score_location(distance: float, scale: float) -> float:
    """Returns a score that falls slowly, so that 11 km still differs from 15 km."""
    return scale / (scale + distance)
