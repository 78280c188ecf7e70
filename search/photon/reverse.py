"""Finds the features nearest to a point."""

from heapq import merge
from itertools import islice, takewhile

from gazetteer.gazetteer import Gazetteer
from gazetteer.geocode.features.feature import Feature
from gazetteer.geometry import Point
from search.photon.parameters import Options
from search.photon.places import PlaceFinder
from search.photon.ranking import distinct

DEFAULT_RADIUS_M = 1_000
ROUNDING_M = 0.2
"""The gazetteer rounds positions, so a place may seem this much farther than its own address."""


def features_near(
    gazetteer: Gazetteer, point: Point, radius_m: float | None, options: Options
) -> list[Feature]:
    """Returns the nearest first. With no radius and nothing nearby, it is the town around."""
    reach_m = radius_m or DEFAULT_RADIUS_M

    def distance(feature: Feature) -> float:
        return point.distance_to(feature.point) - ROUNDING_M * bool(feature.name)

    def in_reach(feature: Feature) -> bool:
        return point.distance_to(feature.point) <= reach_m

    places = PlaceFinder(gazetteer, options.filters, options.limit).around(point, reach_m)
    others = gazetteer.features.around(point, reach_m, options.scope)
    nearest_first = takewhile(in_reach, merge(places, *others, key=distance))
    found = distinct(filter(options.scope.accepts, nearest_first), options)
    if found or radius_m:
        return found
    return list(islice(filter(options.scope.accepts, gazetteer.features.areas_at(point)), 1))
