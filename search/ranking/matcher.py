"""Finds the places that meet one reading, in the area and at the time that were asked for."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from math import inf

from search.items.wanted import asks_for_items
from search.matching.candidates import Candidates, ScoredPlace
from search.matching.scope import Scope
from search.places.nearest import Area, Order, most_notable_first, nearest_first, newest_first
from search.query.clauses import Naming, Query
from search.query.reading import Reading
from search.ranking.filters import Exclusions, Hours, RequestFilter, times_asked
from search.ranking.network import ties
from search.ranking.offers import item_filter
from search.ranking.order import MIN_CONVINCING_SCORE, best_content_score, good_matches
from search.ranking.results import Match
from search.ranking.timeliness import timeliness
from search.request import SearchRequest, Sort
from search.viewer import Viewer

MAX_DISTANCE_BEYOND_RADIUS_M = 300_000


@dataclass(eq=False)
class Selection:
    """The places that meet one clause: the first of them, and the means to find the rest."""

    candidates: Candidates
    reading: Reading
    viewer: Viewer
    now: datetime
    hours_unknown: bool
    pool: list[Match] = field(default_factory=list)
    is_priced: bool = False
    """It has only places that state a price within the limit."""

    def matches(self, place_ids: Collection[str]) -> list[Match]:
        """Returns those of the places that match."""
        return list(map(self.match_of, self.candidates.score(place_ids)))

    def match_of(self, scored: ScoredPlace) -> Match:
        place, content = scored
        time, its_ties = timeliness(place, self.now), ties(place, self.viewer)
        query = self.candidates.query
        return Match(place, query, self.reading, content, time, its_ties, self.hours_unknown)


def pool_of(selections: Iterable[Selection]) -> list[Match]:
    matches = []
    for selection in selections:
        matches += selection.pool
    return matches


class Matcher:
    def __init__(
        self, request: SearchRequest, reading: Reading, now: datetime, scopes: dict[Area, Scope]
    ) -> None:
        """`scopes` has those of the search's earlier readings, and gains this one's."""
        self.request, self.reading, self._now = request.as_read(reading), reading, now
        self.of_items = item_filter(request, reading)
        self._has_time = any(times_asked(request, reading))
        self.exclusions = Exclusions(self.request, reading)
        area = self._area()
        self.scope = scopes.setdefault(area, Scope(area, request.viewer))

    @property
    def lists_unknown_hours(self) -> bool:
        return self._has_time and self.request.unknown_hours

    def select(self, hours: Hours) -> list[Selection]:
        """Returns a selection for each of the reading's alternatives that some place meets."""
        selections = []
        for clause in self.reading.wanted:
            selection = self._select(clause, hours)
            if selection:
                selections.append(selection)
        return selections

    def _select(self, clause: Query, hours: Hours) -> Selection | None:
        if clause.is_any_place:
            candidates = self._candidates(clause, hours)
            candidates.is_complete = False  # It has no pool, since its order needs no scores.
            return self._selection(candidates, [], hours)
        selection = self._pooled(clause, hours)
        if self._has_time and selection.pool and self._are_substitutes(selection.pool, clause):
            return None
        if selection.pool:
            return selection
        if hours is Hours.OPEN and self._may_list_without_hours(clause):
            return self._select(clause, Hours.UNKNOWN)
        return None

    def _pooled(self, clause: Query, hours: Hours) -> Selection:
        """Where a price is asked for, the places that state one come before the nearest."""
        wanted = self.of_items
        priced = []
        if wanted.asks_for_price and self.scope.has_items:
            candidates = self._candidates(clause, hours, is_priced=True)
            # The cheapest may be the farthest.
            priced = candidates.whole_pool() if wanted.is_cheapest_first else candidates.pool()
            if priced and wanted.max_price is not None:
                return replace(self._selection(candidates, priced, hours), is_priced=True)
        candidates = self._candidates(clause, hours)
        by_id = {}
        for scored in (*candidates.pool(), *priced):
            by_id[scored.place.id] = scored
        return self._selection(candidates, by_id.values(), hours)

    def _are_substitutes(self, passing: list[Match], clause: Query) -> bool:
        """Tells whether these only stand in for a place that fails on its hours."""
        is_weak = best_content_score(passing) < MIN_CONVINCING_SCORE
        if not is_weak and clause.naming is not Naming.LIKELY:
            return False
        candidates = self._candidates(clause, Hours.ANY)
        at_any_time = self._selection(candidates, candidates.pool(), Hours.ANY).pool
        if is_weak and best_content_score(at_any_time) >= MIN_CONVINCING_SCORE:
            return True  # The Cathedral Shop is no substitute for a cathedral.
        if clause.naming is not Naming.LIKELY:
            return False
        # Nor is a bicycle dock one for the closed museum of its name.
        passing_ids = {match.place.id for match in passing}
        everyone = passing + [one for one in at_any_time if one.place.id not in passing_ids]
        named = [match for match in good_matches(everyone) if match.content.name_similarity]
        return bool(named) and passing_ids.isdisjoint(match.place.id for match in named)

    def _may_list_without_hours(self, clause: Query) -> bool:
        """Tells whether a place of unknown hours may have the dish or the event on that day."""
        wanted = self.of_items
        if self.request.when or self.lists_unknown_hours or not self._has_time:
            return False
        return wanted.is_for_a_day and asks_for_items(clause, wanted)

    def _candidates(self, clause: Query, hours: Hours, is_priced: bool = False) -> Candidates:
        request, wanted = self.request, self.of_items
        priced = wanted if is_priced else None
        passing = RequestFilter(
            request, self.reading, clause, self.exclusions, self._now, hours, priced
        )
        return Candidates(clause, self.scope, passing=passing, of_items=wanted, order=self._order())

    def _selection(
        self, candidates: Candidates, pool: Collection[ScoredPlace], hours: Hours
    ) -> Selection:
        viewer = self.request.viewer
        selection = Selection(candidates, self.reading, viewer, self._now, hours is Hours.UNKNOWN)
        selection.pool = list(map(selection.match_of, pool))
        return selection

    def _area(self) -> Area:
        request = self.request
        origin = request.origin.point
        if "beyond_radius" in self.reading.doubts:
            return Area.around(origin, MAX_DISTANCE_BEYOND_RADIUS_M)
        if request.box:
            return Area(origin, request.box, request.radius if self.reading.max_distance else inf)
        return Area.around(origin, request.radius)

    def _order(self) -> Order:
        sort = self.request.sort
        if sort is Sort.RECENT and "beyond_radius" not in self.reading.doubts:
            return newest_first
        if self.request.lists_area and sort is not Sort.DISTANCE:
            return most_notable_first
        return nearest_first
