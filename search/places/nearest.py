"""Lists the index's matches in order, and reads no further than the caller goes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from math import degrees, inf, sqrt
from typing import NamedTuple

from django.utils.translation import gettext as _

from gazetteer.geometry import EARTH_RADIUS_M, Box, Point
from search.errors import ParameterError
from search.places.index import IndexHit, IndexQuery, Ring, place_index
from search.places.notability import BAND_TERMS

MAX_RARE_HITS = 48
"""So few matches are listed from the whole area at once."""
FIRST_RADIUS_M = 275
"""In a city's centre, this holds a page of shops of one kind."""
MIN_GROWTH, MAX_GROWTH = 1.2, 6
SPARE_HITS = 25
"""A radius grows to hold this many more than are wanted, since asking again costs as much."""
MAX_LISTED_PER_WANTED = 6
"""A radius with more matches than this has run into a denser area, and is narrowed."""
MIN_STEP_M = 30
MAX_FLAT_RADIUS_M, MAX_FLAT_LATITUDE = 20_000, 80
FLAT_ERROR = 0.01
"""Within those limits, a distance on a flat map is off by less than this share."""
MAX_SORTED_HITS = 200_000
"""So many may take 100 MB. The square around the last page's circle holds fewer."""


@dataclass(frozen=True, slots=True)
class Area:
    """The part of a box that lies within a radius of the origin, from which distances count."""

    origin: Point
    box: Box
    radius: float = inf

    @classmethod
    def around(cls, origin: Point, radius: float) -> "Area":
        return cls(origin, Box.around(origin, radius), radius)


class Near(NamedTuple):
    """These sort in the order in which they are listed. The place's id settles a tie."""

    rank: float
    """It is 0 in a list that goes by distance alone."""
    metres: float
    hit: IndexHit


Order = Callable[[IndexQuery, Area, int], Iterator[Near]]
"""It yields all matches in an area. The number says how many are likely to be taken."""


def nearest(wanted: IndexQuery, box: Box, count: int) -> list[str]:
    """Returns the ids of the `count` matches in the box that are nearest to its centre."""
    area = Area(box.centre, box)
    hits = _find(wanted, box, 2 * count)
    found: Iterable[Near]
    if len(hits) < 2 * count:
        found = measured(hits, area)
    else:
        found = _in_widening_circles(wanted, area, count)
    return [near.hit.place_id for near in islice(found, count)]


def nearest_first(wanted: IndexQuery, area: Area, expected: int) -> Iterator[Near]:
    """Yields every match, the nearest first. `expected` only affects the speed."""
    if expected < MAX_RARE_HITS:
        hits = _find(wanted, area.box, MAX_RARE_HITS)
        if len(hits) < MAX_RARE_HITS:
            yield from measured(hits, area)
            return
    yield from _in_widening_circles(wanted, area, expected)


def _in_widening_circles(wanted: IndexQuery, area: Area, expected: int) -> Iterator[Near]:
    covered, too_wide, count = -1.0, inf, 0
    radius = float(FIRST_RADIUS_M)
    while True:
        box = Box.around(area.origin, radius)
        is_last = radius >= area.radius or _holds(box, area.box)
        if is_last:
            in_ring, box = wanted, area.box
        else:
            in_ring = replace(wanted, ring=_ring(area.origin, covered, radius, box))
        if radius <= max(covered * MIN_GROWTH, covered + MIN_STEP_M):
            hits = _find_all(in_ring, box)
        else:
            limit = min(MAX_LISTED_PER_WANTED * expected + MAX_RARE_HITS, MAX_SORTED_HITS)
            hits = _find(in_ring, box, limit)
            if len(hits) == limit:
                too_wide = radius
                radius = sqrt(covered * radius) if covered > 0 else radius / 3
                continue
        for near in measured(hits, area if is_last else replace(area, radius=radius)):
            if covered < near.metres:
                count += 1
                yield near
        if is_last:
            return
        covered = radius
        if count >= expected:
            expected = count + count // 3
        growth = sqrt((MIN_GROWTH * expected + SPARE_HITS) / count) if count else MAX_GROWTH
        radius *= min(max(growth, MIN_GROWTH), MAX_GROWTH)
        if covered * MIN_GROWTH < too_wide <= radius:
            radius = sqrt(covered * too_wide)


def _ring(origin: Point, inner_m: float, outer_m: float, box: Box) -> Ring | None:
    """Returns a little more than that ring, or None where a flat map would be too far out."""
    if outer_m > MAX_FLAT_RADIUS_M or abs(origin.lat) > MAX_FLAT_LATITUDE or box.west > box.east:
        return None
    inner, outer = max(inner_m, 0) * (1 - FLAT_ERROR), outer_m * (1 + FLAT_ERROR)
    return Ring(origin, degrees(inner / EARTH_RADIUS_M), degrees(outer / EARTH_RADIUS_M))


def newest_first(wanted: IndexQuery, area: Area, _expected: int) -> Iterator[Near]:
    """Yields every match, the last updated first, and of equals the nearest."""
    found = []
    for _rank, metres, hit in measured(_find_all(wanted, area.box), area):
        found.append(Near(-hit.updated_day, metres, hit))
    yield from sorted(found)


def most_notable_first(wanted: IndexQuery, area: Area, _expected: int) -> Iterator[Near]:
    """Yields every match, the most notable first. The items' field has no bands to go by."""
    for band in reversed(BAND_TERMS):
        in_band = replace(wanted, groups=[*wanted.groups, [band]])
        found = []
        for _rank, metres, hit in measured(_find_all(in_band, area.box), area):
            found.append(Near(-hit.notability, metres, hit))
        yield from sorted(found)


def _find_all(wanted: IndexQuery, box: Box) -> list[IndexHit]:
    """Raises ParameterError if they are too many to hold in memory."""
    hits = _find(wanted, box, MAX_SORTED_HITS + 1)
    if len(hits) > MAX_SORTED_HITS:
        message = _("Over %(count)d places would have to be sorted. Choose a smaller area.")
        raise ParameterError("sort", message % {"count": MAX_SORTED_HITS})
    return hits


def _find(wanted: IndexQuery, box: Box, limit: int) -> list[IndexHit]:
    """A query without groups asks for any place."""
    if not wanted.groups:
        wanted = replace(wanted, groups=[BAND_TERMS])
    return place_index().find(wanted, box, limit)


def measured(hits: Iterable[IndexHit], area: Area) -> list[Near]:
    """Returns the hits that lie in the area, the nearest first."""
    found = []
    distance_to, radius, box = area.origin.distance_to_position, area.radius, area.box
    for hit in hits:
        metres = distance_to(hit.lat, hit.lon)
        if metres <= radius and box.holds(hit.lat, hit.lon):
            found.append(Near(0, metres, hit))
    found.sort()
    return found


def _holds(outer: Box, inner: Box) -> bool:
    """Tells whether one box holds the other. The middle rules out going the other way round."""
    corners = Point(inner.south, inner.west), Point(inner.north, inner.east), inner.centre
    return all(corner in outer for corner in corners)
