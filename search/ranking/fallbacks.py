"""The known places for a request. A looser reading is tried only when a stricter finds nothing."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice, product

from django.utils.translation import gettext as _

from gazetteer.geometry import Box, Point
from search.models import Listing
from search.places.spelling import corrections
from search.query.parser import parse_query
from search.ranking.candidates import Scope, find_matches
from search.ranking.notices import Notice, NoticeKind
from search.ranking.order import rank
from search.ranking.results import Match, Result
from search.request import SearchRequest, Sort

POOL, DEEP_POOL = 60, 700
"""The deep one serves later pages, and filters and orders that nearness says little about."""
GRID_DEGREES, GRID_REACH_M = 0.002, 160
"""Matches are found around the nearest point of a grid, so that neighbours share the work."""
BEYOND_M, SHOWN_BEYOND = 300_000, 3
MOST_RESPELLINGS = 4
ENOUGH_OF_THE_WORDS = 0.4
LEAST_OF_THE_WORDS = 0.2


@dataclass(frozen=True, slots=True)
class Found:
    results: list[Result]
    """From the first to one past the last that was asked for."""
    notice: Notice | None = None


class KnownPlaces:
    def __init__(self, request: SearchRequest, unsaved: Collection[Listing] = ()) -> None:
        self._request = request
        self._unsaved = unsaved
        self._country = request.surroundings.address.country_code
        self._count = request.offset + request.limit + 1
        deep = self._count > POOL * 0.8 or request.open_now or request.sort is Sort.RECENT
        self._scope = Scope(
            query=parse_query(request.words, self._country),
            box=request.box or self._box(request.radius),
            pool=DEEP_POOL if deep else POOL,
            viewer=request.viewer,
            edition=request.gazetteer.version,
        )

    def find(self, last_resorts: bool) -> Found:
        """Leave the last resorts out while the web may still bring a true match."""
        attempts = self._attempts(last_resorts)
        return next((found for found in attempts if found.results), Found([]))

    def _attempts(self, last_resorts: bool) -> Iterator[Found]:
        yield Found(self._ranked(self._inside(self._scope)))
        yield from self._respelled()
        if last_resorts:
            yield self._some_words(ENOUGH_OF_THE_WORDS)
            yield self._beyond_radius()
            yield self._some_words(LEAST_OF_THE_WORDS)

    def _respelled(self) -> Iterator[Found]:
        query = self._scope.query
        choices = [[*corrections(word, query.languages), word] for word in query.words]
        for spelling in islice(product(*choices), MOST_RESPELLINGS):
            if spelling != query.words:
                text = " ".join(spelling)
                matches = self._inside(replace(self._scope, query=parse_query(text, self._country)))
                message = _("Showing results for “%(words)s”.") % {"words": text}
                yield Found(self._ranked(matches), Notice(NoticeKind.CORRECTED, message))

    def _some_words(self, least: float) -> Found:
        query = self._scope.query
        if len(query.concepts) == 1 or query.is_one_kind:
            return Found([])
        matches = self._inside(replace(self._scope, every_word=False))
        enough = [match for match in matches if match.content.coverage >= least]
        message = _("No place nearby matches all your words. These match some.")
        return Found(self._ranked(enough), Notice(NoticeKind.SOME_WORDS, message))

    def _beyond_radius(self) -> Found:
        if self._request.box or self._request.radius >= BEYOND_M:
            return Found([])
        matches = self._matches(replace(self._scope, box=self._box(BEYOND_M)))
        nearest = rank(matches, replace(self._request, sort=Sort.DISTANCE), SHOWN_BEYOND)
        message = _("Nothing matches within the radius. These are the nearest beyond it.")
        results = [result for result in nearest if result.distance_m <= BEYOND_M]
        return Found(results, Notice(NoticeKind.BEYOND_RADIUS, message))

    def _inside(self, scope: Scope) -> list[Match]:
        box, origin, radius = self._request.box, self._request.origin.point, self._request.radius
        if box:
            return [match for match in self._matches(scope) if match.place.point in box]
        return [m for m in self._matches(scope) if origin.distance_to(m.place.point) <= radius]

    def _matches(self, scope: Scope) -> list[Match]:
        found = find_matches(scope, self._unsaved)
        matches = [match for match in found if self._request.reaches(match.place.address)]
        return [m for m in matches if m.time.open_now] if self._request.open_now else matches

    def _ranked(self, matches: list[Match]) -> list[Result]:
        return rank(matches, self._request, self._count)

    def _box(self, radius: float) -> Box:
        point = self._request.origin.point
        lat, lon = (round(part / GRID_DEGREES) * GRID_DEGREES for part in (point.lat, point.lon))
        return Box.around(Point(lat, lon), radius + GRID_REACH_M)
