"""The nearest matches in an area, even from an index that can only list those in a box."""

from collections import Counter
from math import cos, hypot, radians, sqrt
from typing import NamedTuple

from gazetteer.geometry import Box, Point
from search.places.index import Spot, Wanted, listing_index
from search.places.trust import publisher

LISTED_PER_WANTED = 4
"""Listing a match costs a few microseconds, and asking again a hundred times that."""
SMALLEST_REACH_M = 30
SHRINK = 4
CLOSE_ENOUGH = 1.2
FEWEST_CROWDED, CROWDING_SITES, MOST_PAST_A_CROWD = 20, 5, 3_000
METRES_PER_DEGREE = 111_200


class Near(NamedTuple):
    metres: float
    """As on a flat map, which is near enough for choosing."""
    listing_id: int
    site: str


def nearest(wanted: Wanted, box: Box, count: int) -> list[Near]:
    """The `count` listings in the box that are nearest to its centre, the nearest first.

    Where a few sites' pages take up most of the room, the nearest of the other listings come too.
    """
    found = _nearest(wanted, box, count)
    if len(found) < max(count, FEWEST_CROWDED) or len(_uncrowded(found, count)) > count / 2:
        return found
    others = _uncrowded(_nearest(wanted, box, max(count, MOST_PAST_A_CROWD)), count)
    return sorted({*found, *others[:count]})


def _uncrowded(found: list[Near], count: int) -> list[Near]:
    """Those that are not from a site that has a great share of them."""
    sites = Counter(publisher(one.site) for one in found if one.site)
    crowding = {site for site, n in sites.items() if n > count / CROWDING_SITES}
    return [one for one in found if not (one.site and publisher(one.site) in crowding)]


def _nearest(wanted: Wanted, box: Box, count: int) -> list[Near]:
    index, centre, most = listing_index(), box.centre, count * LISTED_PER_WANTED
    too_short, too_long = 0.0, centre.distance_to(Point(box.north, box.west))
    spots = whole = index.find(wanted, box, count if index.finds_nearest else most)
    inner: list[Spot] = []
    # Narrow down to a reach whose matches are enough, but few enough to be listed in full.
    while len(spots) == most and too_long > max(too_short * CLOSE_ENOUGH, SMALLEST_REACH_M):
        tried = sqrt(too_short * too_long) or too_long / SHRINK
        found = index.find(wanted, Box.around(centre, tried), most)
        if len(found) < count:
            too_short, inner = tried, found
        else:
            too_long, spots = tried, found
    narrowing = cos(radians(centre.lat))

    def metres(spot: Spot) -> float:
        across = ((spot.lon - centre.lon + 180) % 360 - 180) * narrowing
        return METRES_PER_DEGREE * hypot(across, spot.lat - centre.lat)

    inside = (
        spots if spots is whole else (s for s in {*spots, *inner} if Point(s.lat, s.lon) in box)
    )
    return sorted(Near(metres(spot), spot.listing_id, spot.site) for spot in inside)[:count]
