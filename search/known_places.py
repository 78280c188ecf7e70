"""Searches the known places: it finds the matches for a request, and ranks them.

A looser reading of the words is tried only when a stricter one finds nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache

from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from gazetteer.geometry import Box, Point
from gazetteer.lookup import Location
from search.locating.user_context import UserContext
from search.matching.candidates import Scope, find_candidates
from search.matching.content import ContentScore
from search.matching.fallbacks import guessed, other_meanings, other_spellings
from search.places.revision import current_revision
from search.places.spots import spot_place
from search.query.names import REORDERED
from search.query.parser import Naming, Query
from search.ranking.network import ties
from search.ranking.notices import Notice, NoticeKind
from search.ranking.order import best_content_score, rank
from search.ranking.results import Match, Result
from search.ranking.timeliness import is_open_when, timeliness
from search.request import DEFAULT_LIMIT, SearchRequest, Sort

EXTRA_CANDIDATES = 10
"""A search scores this many more of the nearest places than it shows."""
DEEP_POOL = 700
"""This many are scored for later pages, and for filters and orders that ignore nearness."""
MAX_SHALLOW_RESULTS = 48
GRID_DEGREES = 0.002
"""Matches are found around the nearest point of a grid, so that neighbours share the work."""
GRID_MARGIN_M = 160
MAX_CACHED_SEARCHES = 32
MAX_DISTANCE_BEYOND_RADIUS_M = 300_000
MAX_RESULTS_BEYOND_RADIUS = 3
MIN_SCORE_BEYOND_RADIUS = 0.3
MIN_CONVINCING_SCORE = 0.45
"""Below this content score places only mention the words, and another reading may do better."""


@dataclass(frozen=True, slots=True)
class Found:
    results: list[Result]
    """They run from the first to one past the last that was asked for."""
    query: Query
    """This is the reading of the words that found them."""
    notice: Notice | None = None


class KnownPlaceSearch:
    def __init__(self, request: SearchRequest) -> None:
        self._request = request
        self._count = request.offset + request.limit + 1
        self._now = timezone.now().replace(second=0, microsecond=0)

    def find(self, look_beyond_radius: bool) -> Found:
        """Returns the first attempt that has results.

        Do not look beyond the radius while the web may still bring a nearer match.
        """
        for attempt in self._attempts(look_beyond_radius):
            if attempt.results:
                return attempt
        return Found([], self._request.query)

    def _attempts(self, look_beyond_radius: bool) -> Iterator[Found]:
        """Yields the results of each reading of the words, the likeliest reading first."""
        request, query = self._request, self._request.query
        matches = self._matches_in_area(query)
        as_typed = Found(rank(matches, request, self._count), query)
        if spot := self._spot(matches):
            yield replace(as_typed, results=[self._result_at(spot), *as_typed.results])
        is_name = any(match.content.name_similarity for match in matches)
        if query.is_half_understood and not is_name:
            yield from map(self._read_as, guessed(query))
        if any(match.content.score >= MIN_CONVINCING_SCORE for match in matches):
            yield as_typed
        country_code = request.surroundings.address.country_code
        spellings = other_spellings(query, country_code)
        yield from (self._read_as(one) for one in spellings if not (is_name and one.corrected))
        if len(query.concepts) == 1 or is_name:
            yield as_typed
        for reading in other_meanings(query, country_code):
            if reading.dropped and not any(concept.kinds for concept in reading.concepts):
                yield as_typed
            yield self._read_as(reading)
        yield as_typed
        if look_beyond_radius:
            yield self._beyond_radius()

    def _read_as(self, reading: Query) -> Found:
        """Searches for another reading. If no notice tells of it, only names and kinds count."""
        notice = _notice(reading)
        matches = [
            match for match in self._matches_in_area(reading) if notice or match.content.in_head
        ]
        return Found(rank(matches, self._request, self._count), reading, notice)

    def _spot(self, matches: list[Match]) -> Location | None:
        """Returns the typed address unless a place has that name, or a town if nothing matches."""
        request = self._request
        for match in matches:
            if match.content.name_similarity >= REORDERED and not match.place.is_minor:
                return None
        if request.spot or matches or request.query.naming is not Naming.LIKELY:
            return request.spot
        context = UserContext(request.gazetteer, request.origin)
        for location in context.geocode_exactly(request.words, 1):
            if context.is_well_known(location):
                return location
        return None

    def _result_at(self, spot: Location) -> Result:
        place = spot_place(spot)
        content = ContentScore(score=1.0, in_head=True, listing=place.listings[0])
        match = Match(place, self._request.query, content, timeliness(place, self._now), ties=())
        distance = self._request.origin.point.distance_to(spot.point)
        return Result(match, distance, location_score=1.0, beyond_radius=False)

    def _beyond_radius(self) -> Found:
        """Returns the few nearest good matches outside the radius."""
        request = self._request
        if request.box or request.radius >= MAX_DISTANCE_BEYOND_RADIUS_M:
            return Found([], request.query)
        matches = self._matches(request.query, self._box(MAX_DISTANCE_BEYOND_RADIUS_M))
        min_score = min(best_content_score(matches), MIN_SCORE_BEYOND_RADIUS)
        good = [match for match in matches if match.content.score >= min_score]
        nearest = rank(good, replace(request, sort=Sort.DISTANCE), MAX_RESULTS_BEYOND_RADIUS)
        results = [one for one in nearest if one.distance_m <= MAX_DISTANCE_BEYOND_RADIUS_M]
        message = _("Nothing matches within the radius. These are the nearest beyond it.")
        return Found(results, request.query, Notice(NoticeKind.BEYOND_RADIUS, message))

    def _matches_in_area(self, query: Query) -> list[Match]:
        box, origin, radius = self._request.box, self._request.origin.point, self._request.radius
        if box:
            return [match for match in self._matches(query, box) if match.place.point in box]
        matches = self._matches(query, self._box(radius))
        return [match for match in matches if origin.distance_to(match.place.point) <= radius]

    def _matches(self, query: Query, box: Box) -> list[Match]:
        request = self._request
        scope = Scope(query, box, self._pool_size(query), request.viewer, request.facts)
        versions = (request.gazetteer.version, current_revision(box), get_language())
        matches = []
        for match in _cached_matches(scope, self._now, versions):
            if request.reaches(match.place.address) and self._is_open_as_asked(match):
                matches.append(match)
        return matches

    def _pool_size(self, query: Query) -> int:
        """Returns how many of the nearest places to score."""
        request = self._request
        has_time = request.when or query.when
        if self._count > MAX_SHALLOW_RESULTS or has_time or request.sort is Sort.RECENT:
            return DEEP_POOL
        return max(self._count, DEFAULT_LIMIT + 1) + EXTRA_CANDIDATES

    def _is_open_as_asked(self, match: Match) -> bool:
        when, query = self._request.when, match.query
        if when and not is_open_when(match.place, when, self._now):
            return False
        # In "24 Hour Fitness", the time is a part of the name.
        is_time_in_name = match.content.name_typed not in ("", query.text)
        if query.when and not is_time_in_name:
            return is_open_when(match.place, query.when, self._now)
        return True

    def _box(self, radius: float) -> Box:
        """Returns a box around the nearest grid point that holds the user's whole circle."""
        point = self._request.origin.point
        lat = round(point.lat / GRID_DEGREES) * GRID_DEGREES
        lon = round(point.lon / GRID_DEGREES) * GRID_DEGREES
        return Box.around(Point(lat, lon), radius + GRID_MARGIN_M)


@lru_cache(maxsize=MAX_CACHED_SEARCHES)
def _cached_matches(scope: Scope, minute: datetime, _versions: tuple[str, ...]) -> list[Match]:
    """Finds the matches. `_versions` is only a part of the cache's key."""
    matches = []
    for place, content in find_candidates(scope):
        time = timeliness(place, minute)
        matches.append(Match(place, scope.query, content, time, ties(place, scope.viewer)))
    return matches


def _notice(reading: Query) -> Notice | None:
    if reading.corrected:
        message = _("Showing results for “%(words)s”.") % {"words": reading.text}
        return Notice(NoticeKind.CORRECTED, message)
    if reading.dropped:
        message = _("No place nearby matches everything. These leave out “%(words)s”.")
        return Notice(NoticeKind.SOME_WORDS, message % {"words": ", ".join(reading.dropped)})
    return None
