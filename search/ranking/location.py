"""Location: nearness, on the scale that the matches around the user set."""

from collections.abc import Iterable
from heapq import nsmallest
from math import hypot

from gazetteer.lookup import Precision

CHOICES = 5
"""With this many matches within 300 m, a kilometre is far; with them 5 km away, it is near."""
SHORTEST_SCALE_M, LONGEST_SCALE_M = 300, 3_000
# How far a place usually is from a pin of each precision.
_USUAL_ERROR_M = {Precision.HOUSE: 0, Precision.STREET: 200, Precision.POSTCODE: 1_500}
TOWN_REACH_M = 10_000


def likely_distance(distance: float, precision: Precision, radius: float) -> float:
    """A town's pin may stand for any of its doors, so it counts as past every exact one."""
    if precision is Precision.TOWN:
        return max(radius, TOWN_REACH_M) + distance
    return hypot(distance, _USUAL_ERROR_M[precision])


def decay_scale(distances: Iterable[float]) -> float:
    """The distance at which the score is a half."""
    farthest_choice = max(nsmallest(CHOICES, distances), default=0)
    return min(max(farthest_choice, SHORTEST_SCALE_M), LONGEST_SCALE_M)


def score_location(distance: float, scale: float) -> float:
    """Its tail is long, so that 11 km still differs from 15 km."""
    return scale / (scale + distance)
