"""The known places for a request. A looser reading is tried only when a stricter finds nothing."""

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
from search.ranking.order import rank
from search.ranking.results import Match, Result
from search.ranking.timeliness import is_open_when, timeliness
from search.request import DEFAULT_LIMIT, SearchRequest, Sort

SPARE, DEEP_POOL = 10, 700
"""The deep pool serves later pages, and filters and orders that nearness says little about."""
SHALLOW_RESULTS = 48
GRID_DEGREES, GRID_REACH_M = 0.002, 160
"""Matches are found around the nearest point of a grid, so that neighbours share the work."""
BEYOND_M, SHOWN_BEYOND = 300_000, 3
WORTH_THE_TRIP = 0.3
REMEMBERED_SEARCHES = 32
CONVINCING = 0.45
"""With no better content than this, places only mention the words, and a kind is worth more."""


@dataclass(frozen=True, slots=True)
class Found:
    results: list[Result]
    """From the first to one past the last that was asked for."""
    query: Query
    """The reading that found them."""
    notice: Notice | None = None


class KnownPlaces:
    def __init__(self, request: SearchRequest) -> None:
        self._request = request
        self._count = request.offset + request.limit + 1
        self._now = timezone.now().replace(second=0, microsecond=0)

    def find(self, look_beyond_radius: bool) -> Found:
        """Leave the last resorts out while the web may still bring a true match."""
        attempts = self._attempts(look_beyond_radius)
        return next((one for one in attempts if one.results), Found([], self._request.query))

    def _attempts(self, look_beyond_radius: bool) -> Iterator[Found]:
        request, query = self._request, self._request.query
        matches = self._inside(query)
        as_typed = Found(rank(matches, request, self._count), query)
        if spot := self._spot(matches):
            yield replace(as_typed, results=[self._result_at(spot), *as_typed.results])
        is_name = any(match.content.name_similarity for match in matches)
        if query.is_half_understood and not is_name:
            yield from map(self._read_as, guessed(query))
        if any(match.content.score >= CONVINCING for match in matches):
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
        """A reading that no notice tells of must be borne out by names and kinds."""
        notice = _notice(reading)
        matches = [match for match in self._inside(reading) if notice or match.content.in_head]
        return Found(rank(matches, self._request, self._count), reading, notice)

    def _spot(self, matches: list[Match]) -> Location | None:
        """The address that was typed, unless a place is called so; a town, if nothing is."""
        request = self._request
        if any(
            one.content.name_similarity >= REORDERED and not one.place.is_minor for one in matches
        ):
            return None
        if request.spot or matches or request.query.naming is not Naming.LIKELY:
            return request.spot
        context = UserContext(request.gazetteer, request.origin)
        return next(filter(context.is_well_known, context.geocode_exactly(request.words, 1)), None)

    def _result_at(self, spot: Location) -> Result:
        place = spot_place(spot)
        content = ContentScore(1.0, True, place.listings[0])
        match = Match(place, self._request.query, content, timeliness(place, self._now), ())
        return Result(match, self._request.origin.point.distance_to(spot.point), 1.0, False)

    def _beyond_radius(self) -> Found:
        request = self._request
        if request.box or request.radius >= BEYOND_M:
            return Found([], request.query)
        matches = self._matches(request.query, self._box(BEYOND_M))
        best = max((match.content.score for match in matches), default=0)
        apt = [match for match in matches if match.content.score >= min(best, WORTH_THE_TRIP)]
        nearest = rank(apt, replace(request, sort=Sort.DISTANCE), SHOWN_BEYOND)
        message = _("Nothing matches within the radius. These are the nearest beyond it.")
        results = [result for result in nearest if result.distance_m <= BEYOND_M]
        return Found(results, request.query, Notice(NoticeKind.BEYOND_RADIUS, message))

    def _inside(self, query: Query) -> list[Match]:
        box, origin, radius = self._request.box, self._request.origin.point, self._request.radius
        if box:
            return [match for match in self._matches(query, box) if match.place.point in box]
        matches = self._matches(query, self._box(radius))
        return [match for match in matches if origin.distance_to(match.place.point) <= radius]

    def _matches(self, query: Query, box: Box) -> list[Match]:
        request = self._request
        deep = (
            self._count > SHALLOW_RESULTS
            or request.when
            or query.when
            or request.sort is Sort.RECENT
        )
        pool = DEEP_POOL if deep else max(self._count, DEFAULT_LIMIT + 1) + SPARE
        scope = Scope(query, box, pool, request.viewer, request.facts)
        edition = (request.gazetteer.version, current_revision(box), get_language())
        found = _remembered(scope, self._now, edition)
        return [one for one in found if request.reaches(one.place.address) and self._is_open(one)]

    def _is_open(self, match: Match) -> bool:
        """In "24 Hour Fitness", the time is a part of the name."""
        query = match.query
        is_in_name = match.content.name_typed not in ("", query.text)
        whens = (self._request.when, None if is_in_name else query.when)
        return all(is_open_when(match.place, when, self._now) for when in whens if when)

    def _box(self, radius: float) -> Box:
        point = self._request.origin.point
        lat, lon = (round(part / GRID_DEGREES) * GRID_DEGREES for part in (point.lat, point.lon))
        return Box.around(Point(lat, lon), radius + GRID_REACH_M)


@lru_cache(maxsize=REMEMBERED_SEARCHES)
def _remembered(scope: Scope, now: datetime, _edition: tuple[str, ...]) -> list[Match]:
    return [
        Match(place, scope.query, content, timeliness(place, now), ties(place, scope.viewer))
        for place, content in find_candidates(scope)
    ]


def _notice(reading: Query) -> Notice | None:
    if reading.corrected:
        message = _("Showing results for “%(words)s”.") % {"words": reading.text}
        return Notice(NoticeKind.CORRECTED, message)
    if reading.dropped:
        message = _("No place nearby matches everything. These leave out “%(words)s”.")
        return Notice(NoticeKind.SOME_WORDS, message % {"words": ", ".join(reading.dropped)})
    return None
