"""Searches the known places: it tries a request's readings, and ranks what the best one finds."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from django.utils import timezone

from gazetteer.geometry import Box
from gazetteer.lookup import Location
from search.locating.user_context import UserContext
from search.matching.content import ContentScore
from search.matching.scope import Scope
from search.matching.steps import starts
from search.models import SourceName
from search.places.nearest import Area
from search.places.place import Place
from search.places.spots import spot_place
from search.query.choosing import Trial, best_trial, try_readings
from search.query.clauses import Naming
from search.query.names import REORDERED
from search.query.reading import Reading
from search.ranking.filters import Hours
from search.ranking.matcher import MAX_DISTANCE_BEYOND_RADIUS_M, Matcher, Selection, pool_of
from search.ranking.menu_lines import line_called
from search.ranking.notices import Notice, reading_notices
from search.ranking.offers import at_asked_price, item_notices
from search.ranking.order import MIN_CONVINCING_SCORE, Ranking, best_content_score
from search.ranking.paging import Page, PlaceList, page_of
from search.ranking.results import Match, Result
from search.ranking.timeliness import timeliness
from search.request import SearchRequest, Sort

MAX_RESULTS_BEYOND_RADIUS = 3
MIN_SCORE_BEYOND_RADIUS = 0.3


@dataclass(frozen=True, slots=True)
class Found:
    page: Page
    reading: Reading
    """This is the reading that found the results."""
    notices: list[Notice]
    trials: Sequence[Trial[Match]]
    """These are all the readings that were tried."""


@dataclass(frozen=True, kw_only=True)
class _Attempt(Trial[Match]):
    """A trial with what is needed to list the matches that follow its first ones."""

    matcher: Matcher
    selections: Sequence[Selection]


class KnownPlaceSearch:
    def __init__(self, request: SearchRequest, look_beyond_radius: bool) -> None:
        """Do not look beyond the radius while the web may still bring a nearer match."""
        self._request = request
        self._now = timezone.now().replace(second=0, microsecond=0)
        self._look_beyond_radius = look_beyond_radius and not request.box
        self._scopes: dict[Area, Scope] = {}

    def find(self) -> Found:
        request = self._request
        if request.is_pasted:
            return self._pasted()
        if request.lists_area:
            trials = [self._try(request.reading)]
            best: Trial[Match] | None = trials[0]
        else:
            area = request.box or Box.around(request.origin.point, request.radius)
            trials = try_readings(starts(request.reading.sentence, area), self._try)
            best = best_trial(trials)
        if not isinstance(best, _Attempt):
            return Found(Page([], False), request.reading, [], trials)
        notices = reading_notices(best.reading)
        notices += item_notices(request, best.reading, best.found)
        return Found(self._page(best), best.reading, notices, trials)

    def _pasted(self) -> Found:
        """Returns the one place that a link or a whole address means."""
        request = self._request
        assert request.spot
        place = spot_place(request.spot)
        if request.firm and not (request.when or request.facts or request.without):
            place = request.firm  # With a filter, only the bare spot is sure to contradict none.
        match = self._match_at(place, request.reading)
        return Found(self._page_of([self._result_of(match)]), request.reading, [], [])

    def _result_of(self, match: Match) -> Result:
        distance = self._request.origin.point.distance_to(match.place.point)
        return Result(match, distance, location_score=1.0, beyond_radius=False)

    def _try(self, reading: Reading) -> Trial[Match]:
        if "beyond_radius" in reading.doubts:
            radius = self._request.as_read(reading).radius
            if not self._look_beyond_radius or radius >= MAX_DISTANCE_BEYOND_RADIUS_M:
                return Trial(reading, [])
        matcher = Matcher(self._request, reading, self._now, self._scopes)
        selections = matcher.select(Hours.OPEN)
        if not selections and matcher.lists_unknown_hours:
            selections = matcher.select(Hours.UNKNOWN)
        matches = pool_of(selections)
        doubts = tuple(_doubts_about(matches, reading))
        spot = self._spot(matches) if reading == self._request.reading else None
        if spot:
            matches = [self._match_at(spot_place(spot), reading), *matches]
            return _Attempt(reading, matches, matcher=matcher, selections=selections)
        unmet = _unmet_clauses(matcher, selections)
        if matches and unmet:
            reading = replace(reading, dropped=tuple(dict.fromkeys([*reading.dropped, *unmet])))
            doubts += ("alternative_unmet",)
        unanswered = matcher.exclusions.unanswered(matcher.scope) if selections else []
        if unanswered:
            reading = replace(reading, set_aside=(*reading.set_aside, *unanswered))
        matches, reading = at_asked_price(matches, reading, matcher.of_items)
        return _Attempt(reading, matches, doubts, matcher=matcher, selections=selections)

    def _page(self, best: _Attempt) -> Page:
        request, matches = best.matcher.request, best.found
        if "beyond_radius" in best.reading.doubts:
            min_score = min(best_content_score(matches), MIN_SCORE_BEYOND_RADIUS)
            good = [match for match in matches if match.content.score >= min_score]
            nearest = Ranking(good, replace(request, sort=Sort.DISTANCE)).results
            return self._page_of(nearest[:MAX_RESULTS_BEYOND_RADIUS])
        spots = []
        if matches and matches[0].place.is_spot:
            spots, matches = [self._result_of(matches[0])], matches[1:]
        return self._page_of(spots, _lists(best.matcher, best.selections, matches))

    def _page_of(self, first: Sequence[Result], lists: Iterable[PlaceList] = ()) -> Page:
        return page_of(first, iter(lists), self._request.offset, self._request.limit)

    def _spot(self, matches: list[Match]) -> Location | None:
        """Returns the typed address unless a place has that name, or a town if nothing matches."""
        request = self._request
        for match in matches:
            if match.content.name_similarity >= REORDERED and not match.place.is_minor:
                return None
        if request.spot or matches or request.reading.wanted[0].naming is not Naming.LIKELY:
            return request.spot
        context = UserContext(request.gazetteer, request.origin)
        for location in context.geocode_exactly(request.words, 1):
            if context.is_well_known(location):
                return location
        return None

    def _match_at(self, place: Place, reading: Reading) -> Match:
        content = ContentScore(score=1.0, in_head=True, listing=place.listings[0])
        return Match(place, reading.wanted[0], reading, content, timeliness(place, self._now), ())


def _lists(
    matcher: Matcher, selections: Sequence[Selection], matches: Sequence[Match]
) -> Iterator[PlaceList]:
    """Yields the list of the matches, and then that of the places whose hours are unknown."""
    if not selections:
        return
    yield PlaceList(matcher.request, _still_matching(selections, matches), matches)
    if matcher.lists_unknown_hours and not selections[0].hours_unknown:
        unknown = matcher.select(Hours.UNKNOWN)
        if any(one.is_priced for one in selections):
            unknown = [one for one in unknown if one.is_priced]
        if unknown:
            yield PlaceList(matcher.request, unknown, pool_of(unknown))


def _still_matching(selections: Sequence[Selection], matches: Sequence[Match]) -> list[Selection]:
    """Leaves out the sides of an "or" that a price has ruled out."""
    clauses = {match.query for match in matches}
    return [one for one in selections if not one.pool or one.candidates.query in clauses]


def _unmet_clauses(matcher: Matcher, selections: Sequence[Selection]) -> list[str]:
    """Returns the words of the alternatives that no place meets."""
    wanted = matcher.reading.wanted
    if not selections or len(selections) == len(wanted):
        return []
    if matcher.lists_unknown_hours:
        selections = [*selections, *matcher.select(Hours.UNKNOWN)]
    met = [selection.candidates.query for selection in selections]
    return [clause.text for clause in wanted if clause not in met]


def _doubts_about(matches: Sequence[Match], reading: Reading) -> Iterator[str]:
    """Yields the reasons why a dearer reading may yet be better than one with these matches."""
    is_name = any(match.content.name_similarity for match in matches)
    is_single = all(len(clause.concepts) == 1 for clause in reading.wanted)
    if not matches or reading.dropped or "beyond_radius" in reading.doubts:
        return
    if best_content_score(matches) >= MIN_CONVINCING_SCORE:
        if not is_name and any(clause.is_half_understood for clause in reading.wanted):
            yield "half_understood"
    elif is_name and not reading.is_name:
        yield "minor_namesake"
    elif is_single:
        yield "only_mentioned"
    elif not _is_on_a_menu(matches, reading):
        yield "parts_only_mentioned"


def _is_on_a_menu(matches: Sequence[Match], reading: Reading) -> bool:
    """Tells whether the words are a line of the best match's site. A long menu scores low."""
    listing = max(matches, key=lambda match: match.content.score).content.listing
    return listing.source == SourceName.WEB and bool(line_called(listing, reading.sentence.text))
