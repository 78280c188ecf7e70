"""Finds the places that meet one clause, in the area and at the time that were asked for."""

from datetime import datetime
from functools import lru_cache

from django.utils.translation import get_language

from gazetteer.geometry import Box, Point
from search.items.wanted import asks_for_items
from search.matching.candidates import Scope, find_candidates
from search.places.revision import current_revision
from search.places.shown_names import name_language
from search.query.clauses import Naming, Query
from search.query.reading import Reading
from search.query.when import When
from search.ranking.hospitals import (
    hospitals_among,
    namesakes_among,
    wants_urgent_care,
)
from search.ranking.network import ties
from search.ranking.offers import item_filter
from search.ranking.order import MIN_CONVINCING_SCORE, best_content_score, good_matches
from search.ranking.results import Match
from search.ranking.timeliness import is_open_when, timeliness
from search.request import DEFAULT_LIMIT, SearchRequest, Sort

EXTRA_CANDIDATES = 10
"""A search scores this many more of the nearest places than it shows."""
EXCLUSION_POOL_FACTOR = 3
DEEP_POOL = 700
"""This many are scored for later pages, and for filters and orders that ignore nearness."""
MAX_SHALLOW_RESULTS = 48
GRID_DEGREES = 0.002
"""Matches are found around the nearest point of a grid, so that neighbours share the work."""
GRID_MARGIN_M = 160
MAX_CACHED_SEARCHES = 32
MAX_DISTANCE_BEYOND_RADIUS_M = 300_000


class Matcher:
    def __init__(self, request: SearchRequest, now: datetime, look_beyond_radius: bool) -> None:
        self._request, self._now = request, now
        self._look_beyond_radius = look_beyond_radius and not request.box
        self._count = request.offset + request.limit + 1

    def matches(self, clause: Query, reading: Reading) -> list[Match]:
        request = self._request.as_read(reading)
        radius = request.radius
        if "beyond_radius" in reading.doubts:
            if not self._look_beyond_radius or radius >= MAX_DISTANCE_BEYOND_RADIUS_M:
                return []
            radius = MAX_DISTANCE_BEYOND_RADIUS_M
        box = request.box or self._box(radius)
        pool, of_items = self._pool_size(reading), item_filter(self._request, reading)
        scope = Scope(clause, box, pool, request.viewer, request.facts, of_items)
        versions = (
            request.gazetteer.version,
            current_revision(box),
            get_language(),
            name_language.get(),
        )
        is_circle = not request.box or reading.max_distance
        matches = []
        for match in _cached_matches(scope, reading, self._now, versions):
            point = match.place.point
            if is_circle and request.origin.point.distance_to(point) > radius:
                continue
            is_sure = match.content.in_head or not reading.is_silent_guess
            if is_sure and point in box and request.reaches(match.place.address):
                matches.append(match)
        if reading.is_emergency:
            return hospitals_among(matches)
        if self._request.reading.is_emergency:
            return namesakes_among(matches, reading.sentence)
        if wants_urgent_care(clause):
            matches = hospitals_among(matches)
        return self._open_as_asked(matches, reading)

    def _open_as_asked(self, matches: list[Match], reading: Reading) -> list[Match]:
        is_open = [match for match in matches if self._is_open_as_asked(match, reading)]
        named = [match for match in good_matches(matches) if match.content.name_similarity]
        if named and named[0].query.naming is Naming.LIKELY and set(named).isdisjoint(is_open):
            return []  # The museum is closed, and the bicycle dock of its name is no substitute.
        is_weak = is_open and best_content_score(is_open) < MIN_CONVINCING_SCORE
        if is_weak and best_content_score(matches) >= MIN_CONVINCING_SCORE:
            return []  # Nor is the Cathedral Shop a substitute for a cathedral.
        return is_open or self._without_hours(matches, reading)

    def _without_hours(self, matches: list[Match], reading: Reading) -> list[Match]:
        """Returns the places that may have a dish or an event that day, for all that is known."""
        wanted = item_filter(self._request, reading)
        if self._request.when or not wanted.is_for_a_day:
            return []
        unknown = [match for match in matches if not match.place.opening_hours]
        return [match for match in unknown if asks_for_items(match.query, wanted)]

    def _is_open_as_asked(self, match: Match, reading: Reading) -> bool:
        if self._request.when and not is_open_when(match.place, self._request.when, self._now):
            return False
        # In "24 Hour Fitness", the time is a part of the name.
        is_time_in_name = match.content.name_typed not in ("", match.query.text)
        if reading.when and not (is_time_in_name or reading.is_name):
            if _is_offered_then(match, reading.when):
                return True
            return is_open_when(match.place, reading.when, self._now)
        return True

    def _pool_size(self, reading: Reading) -> int:
        """Returns how many of the nearest places to score."""
        request = self._request
        # Many clinics may be nearer than any hospital.
        if reading.is_emergency or wants_urgent_care(reading.wanted[0]):
            return DEEP_POOL
        has_time = request.when or (reading.when and not reading.is_name)
        if self._count > MAX_SHALLOW_RESULTS or has_time or request.sort is Sort.RECENT:
            return DEEP_POOL
        size = max(self._count, DEFAULT_LIMIT + 1) + EXTRA_CANDIDATES
        return size * EXCLUSION_POOL_FACTOR if reading.unwanted or request.without else size

    def _box(self, radius: float) -> Box:
        """Returns a box around the nearest grid point that holds the user's whole circle."""
        point = self._request.origin.point
        lat = round(point.lat / GRID_DEGREES) * GRID_DEGREES
        lon = round(point.lon / GRID_DEGREES) * GRID_DEGREES
        return Box.around(Point(lat, lon), radius + GRID_MARGIN_M)


def _is_offered_then(match: Match, when: When) -> bool:
    """A list for that day says more than the usual hours, and a menu more than no hours."""
    for offer in match.content.offers[:1]:
        if offer.item.is_event:
            return True
        if when.is_only_a_day:
            return offer.day is not None or not match.place.opening_hours
    return False


@lru_cache(maxsize=MAX_CACHED_SEARCHES)
def _cached_matches(
    scope: Scope, reading: Reading, minute: datetime, _versions: tuple[str, ...]
) -> list[Match]:
    """Finds the matches. `_versions` is only a part of the cache's key."""
    matches = []
    for place, content in find_candidates(scope):
        time = timeliness(place, minute)
        matches.append(Match(place, scope.query, reading, content, time, ties(place, scope.viewer)))
    return matches
