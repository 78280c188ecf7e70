"""The nearest matches in an area, even from an index that can only list those in a box."""

from collections import Counter
from heapq import nsmallest
from math import cos, hypot, radians, sqrt
from typing import NamedTuple

from gazetteer.geometry import Box, Point
from search.models import Listing, SourceName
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


def nearest(wanted: Wanted, box: Box, count: int, reach: float | None = None) -> list[Near]:
    """The `count` listings in the box that are nearest to its centre, the nearest first.

    Give the `reach` within which there are that many, if it is known. Where a few sites' pages
    take up most of the room, the nearest of the other listings come too.
    """
    found = _nearest(wanted, box, count, reach)
    if len(found) < max(count, FEWEST_CROWDED) or len(_uncrowded(found, count)) > count / 2:
        return found
    others = _uncrowded(_nearest(wanted, box, max(count, MOST_PAST_A_CROWD), None), count)
    return sorted({*found, *others[:count]})


def _uncrowded(found: list[Near], count: int) -> list[Near]:
    """Those that are not from a site that has a great share of them."""
    ids = [one.listing_id for one in found]
    pages = Listing.objects.filter(pk__in=ids).values_list("pk", "source", "anchor", "site")
    sites = {
        pk: publisher(site)
        for pk, source, anchor, site in pages
        if source == SourceName.WEB and not anchor
    }
    crowding = {site for site, n in Counter(sites.values()).items() if n > count / CROWDING_SITES}
    return [one for one in found if sites.get(one.listing_id) not in crowding]


def _nearest(wanted: Wanted, box: Box, count: int, reach: float | None) -> list[Near]:
    index, centre, most = listing_index(), box.centre, count * LISTED_PER_WANTED
    too_short, too_long = 0.0, reach or centre.distance_to(Point(box.north, box.west))
    area = Box.around(centre, reach) if reach else box
    spots = index.find(wanted, area, count if index.finds_nearest else most)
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

    def near(spot: Spot) -> Near:
        across = ((spot.lon - centre.lon + 180) % 360 - 180) * narrowing
        return Near(METRES_PER_DEGREE * hypot(across, spot.lat - centre.lat), spot.listing_id)

    inside = (spot for spot in {*spots, *inner} if Point(spot.lat, spot.lon) in box)
    return nsmallest(count, map(near, inside))
