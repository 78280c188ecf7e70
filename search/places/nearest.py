"""The nearest matches in an area, from an index that can only list those in a box."""

from heapq import nsmallest
from math import cos, radians, sqrt

from gazetteer.geometry import Box, Point
from search.places.index import Spot, Wanted, listing_index

LISTED_PER_WANTED = 4
"""Listing a match costs a few microseconds, and asking again a hundred times that."""
SMALLEST_REACH_M = 30
SHRINK = 4
CLOSE_ENOUGH = 1.2


def nearest(wanted: Wanted, box: Box, centre: Point, count: int) -> list[int]:
    """The ids of the `count` listings in the box that are nearest to its centre."""
    index, most = listing_index(), count * LISTED_PER_WANTED
    spots = index.find(wanted, box, most)
    too_short, too_long = 0.0, centre.distance_to(Point(box.north, box.west))
    inner: list[Spot] = []
    # Narrow down to a reach whose matches are enough, but few enough to be listed in full.
    while len(spots) == most and too_long > max(too_short * CLOSE_ENOUGH, SMALLEST_REACH_M):
        reach = sqrt(too_short * too_long) or too_long / SHRINK
        found = index.find(wanted, Box.around(centre, reach), most)
        if len(found) < count:
            too_short, inner = reach, found
        else:
            too_long, spots = reach, found
    inside = [spot for spot in {*spots, *inner} if Point(spot.lat, spot.lon) in box]
    narrowing = cos(radians(centre.lat))

    def remoteness(spot: Spot) -> tuple[float, int]:
        across = ((spot.lon - centre.lon + 180) % 360 - 180) * narrowing
        return across**2 + (spot.lat - centre.lat) ** 2, spot.listing_id

    return [spot.listing_id for spot in nsmallest(count, inside, key=remoteness)]
