"""Finds the nearest matches in an area, even with an index that can only list those in a box."""

from collections import Counter
from math import cos, hypot, radians, sqrt
from typing import NamedTuple

from gazetteer.geometry import Box, Point
from search.places.index import IndexHit, IndexQuery, listing_index
from search.places.trust import publisher

LISTED_PER_WANTED = 4
"""Listing a match costs a few microseconds, and asking again a hundred times that."""
MIN_RADIUS_M = 30
RADIUS_DIVISOR = 4
"""A radius is divided by this until one with too few matches is found."""
MIN_RADIUS_RATIO = 1.2
"""The search for a radius ends when its upper and lower bounds are this close."""
MIN_CROWDED_MATCHES = 20
CROWDING_DIVISOR = 5
"""A site crowds the results when it has more than a fifth of the wanted number."""
MAX_MATCHES_PAST_CROWD = 3_000
METRES_PER_DEGREE = 111_200


class Near(NamedTuple):
    metres: float
    """It is measured on a flat map, which is exact enough for choosing candidates."""
    listing_id: int
    site: str


def nearest(wanted: IndexQuery, box: Box, count: int) -> list[Near]:
    """Returns the `count` matches in the box that are nearest to its centre, the nearest first.

    Fewer are returned only if the box has no more. If found pages make up most of them, the
    nearest of the other matches are added.
    """
    found = _nearest(wanted, box, count)
    if len(found) < max(count, MIN_CROWDED_MATCHES):
        return found
    if sum(not match.site for match in found) > count / 2:
        return found
    more = _nearest(wanted, box, max(count, MAX_MATCHES_PAST_CROWD))
    others = _without_crowding_sites(more, count)
    independent = [match for match in more if not match.site]
    return sorted({*found, *others[:count], *independent[: count // 2]})


def _without_crowding_sites(found: list[Near], count: int) -> list[Near]:
    """Leaves out the matches of any site that has a large share of them."""
    per_publisher = Counter(publisher(match.site) for match in found if match.site)
    kept = []
    for match in found:
        if not match.site or per_publisher[publisher(match.site)] <= count / CROWDING_DIVISOR:
            kept.append(match)
    return kept


def _nearest(wanted: IndexQuery, box: Box, count: int) -> list[Near]:
    centre = box.centre
    lon_scale = cos(radians(centre.lat))
    found = []
    for hit in _hits_near_centre(wanted, box, count):
        east = ((hit.lon - centre.lon + 180) % 360 - 180) * lon_scale
        metres = METRES_PER_DEGREE * hypot(east, hit.lat - centre.lat)
        found.append(Near(metres, hit.listing_id, hit.site))
    return sorted(found)[:count]


def _hits_near_centre(wanted: IndexQuery, box: Box, count: int) -> list[IndexHit]:
    """Bisects for a radius that has `count` matches, but few enough to list them all."""
    index = listing_index()
    centre = box.centre
    limit = count * LISTED_PER_WANTED
    in_box = index.find(wanted, box, count if index.finds_nearest else limit)

    too_short = 0.0
    too_long = centre.distance_to(Point(box.north, box.west))
    inner: list[IndexHit] = []
    outer = in_box
    while len(outer) == limit and too_long > max(too_short * MIN_RADIUS_RATIO, MIN_RADIUS_M):
        radius = sqrt(too_short * too_long) or too_long / RADIUS_DIVISOR
        hits = index.find(wanted, Box.around(centre, radius), limit)
        if len(hits) < count:
            too_short, inner = radius, hits
        else:
            too_long, outer = radius, hits
    if outer is in_box:
        return in_box
    hits = [hit for hit in {*outer, *inner} if Point(hit.lat, hit.lon) in box]
    if len(hits) < count:  # The radius reached past the sides of a narrow box.
        return list({*hits, *in_box})
    return hits
