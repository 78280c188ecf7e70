"""Searches the known places: it tries a request's readings, and ranks what the best one finds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from django.utils import timezone

from gazetteer.geometry import Box
from gazetteer.lookup import Location
from search.locating.user_context import UserContext
from search.matching.content import ContentScore
from search.matching.exclusion import Exclusion
from search.matching.steps import starts
from search.models import Listing, SourceName
from search.places.place import Place
from search.places.spots import spot_place
from search.places.visibility import places_of
from search.query.choosing import Trial, best_trial, try_readings
from search.query.clauses import Naming
from search.query.names import REORDERED
from search.query.reading import Reading
from search.ranking.hospitals import (
    surest_first,
)
from search.ranking.matcher import Matcher
from search.ranking.menu_lines import line_called
from search.ranking.notices import Notice, reading_notices
from search.ranking.offers import at_asked_price, item_filter, item_notices
from search.ranking.order import MIN_CONVINCING_SCORE, best_content_score, good_matches, rank
from search.ranking.results import Match, Result
from search.ranking.timeliness import timeliness
from search.request import SearchRequest, Sort

MAX_RESULTS_BEYOND_RADIUS = 3
MIN_SCORE_BEYOND_RADIUS = 0.3


@dataclass(frozen=True, slots=True)
class Found:
    results: list[Result]
    """They run from the first to one past the last that was asked for."""
    reading: Reading
    """This is the reading that found them."""
    notices: list[Notice]
    trials: Sequence[Trial[Match]]
    """These are all the readings that were tried."""


class KnownPlaceSearch:
    def __init__(self, request: SearchRequest, look_beyond_radius: bool) -> None:
        """Do not look beyond the radius while the web may still bring a nearer match."""
        self._request = request
        self._count = request.offset + request.limit + 1
        self._now = timezone.now().replace(second=0, microsecond=0)
        self._matcher = Matcher(request, self._now, look_beyond_radius)

    def find(self) -> Found:
        if self._request.is_pasted:
            return self._pasted()
        request = self._request
        if request.lists_area:
            return self._whole_area()
        area = request.box or Box.around(request.origin.point, request.radius)
        trials = try_readings(starts(request.reading.sentence, area), self._try)
        best = best_trial(trials)
        if best is None:
            return Found([], self._request.reading, [], trials)
        results = self._rank(best.found, best.reading)
        notices = reading_notices(best.reading)
        notices += item_notices(self._request, best.reading, best.found)
        return Found(results, best.reading, notices, trials)

    def _whole_area(self) -> Found:
        request, box = self._request, self._request.box
        assert box
        listings = Listing.objects.filter(
            lat__range=(box.south, box.north), lon__range=(box.west, box.east)
        ).exclude(source=SourceName.POST)
        ids = listings.order_by("-prominence", "-name").values_list("pk", flat=True)
        places = places_of(list(ids[: 2 * self._count]), request.viewer)
        places.sort(key=lambda place: (-place.prominence, place.is_minor, place.id))
        results = [self._result_of(self._match_at(place, request.reading)) for place in places]
        return Found(results[: self._count], request.reading, [], [])

    def _pasted(self) -> Found:
        """Returns the one place that a link or a whole address means."""
        request = self._request
        assert request.spot
        place = spot_place(request.spot)
        if request.firm and not (request.when or request.facts or request.without):
            place = request.firm  # With a filter, only the bare spot is sure to contradict none.
        match = self._match_at(place, request.reading)
        return Found([self._result_of(match)], request.reading, [], [])

    def _result_of(self, match: Match) -> Result:
        distance = self._request.origin.point.distance_to(match.place.point)
        return Result(match, distance, location_score=1.0, beyond_radius=False)

    def _try(self, reading: Reading) -> Trial[Match]:
        matches: list[Match] = []
        unmet = []
        for clause in reading.wanted:
            found = self._matcher.matches(clause, reading)
            matches += found
            if not found:
                unmet.append(clause.text)
        matches, unanswered = self._without_unwanted(matches, reading)
        doubts = tuple(_doubts_about(matches, reading))
        spot = self._spot(matches) if reading == self._request.reading else None
        if spot:
            return Trial(reading, [self._match_at(spot_place(spot), reading), *matches])
        if matches and unmet:
            reading = replace(reading, dropped=tuple(dict.fromkeys([*reading.dropped, *unmet])))
            doubts += ("alternative_unmet",)
        if unanswered:
            reading = replace(reading, set_aside=(*reading.set_aside, *unanswered))
        matches, reading = at_asked_price(matches, reading, item_filter(self._request, reading))
        return Trial(reading, matches, doubts)

    def _rank(self, matches: Sequence[Match], reading: Reading) -> list[Result]:
        request = self._request.as_read(reading)
        if "beyond_radius" in reading.doubts:
            min_score = min(best_content_score(matches), MIN_SCORE_BEYOND_RADIUS)
            good = [match for match in matches if match.content.score >= min_score]
            return rank(good, replace(request, sort=Sort.DISTANCE), MAX_RESULTS_BEYOND_RADIUS)
        if reading.is_emergency:
            return surest_first(rank(matches, request, len(matches)))[: self._count]
        if matches[0].place.is_spot:
            return [self._result_of(matches[0]), *rank(matches[1:], request, self._count)]
        if reading.nearest:  # The nearest sushi bar is not the pub next door that mentions sushi.
            matches = good_matches(matches)
        return rank(matches, request, self._count)

    def _without_unwanted(
        self, matches: list[Match], reading: Reading
    ) -> tuple[list[Match], list[str]]:
        """Returns the matches that are left, and the exclusions that no data could answer."""
        unanswered = []
        for clause in (*reading.unwanted, *self._request.without):
            exclusion = Exclusion(clause, reading.concepts, reading.sentence.country_code)
            kept, is_answered = [], exclusion.is_definite
            for match in matches:
                if not exclusion.rules_out(match.place):
                    kept.append(match)
                elif not is_answered:
                    is_answered = exclusion.is_name_of(match.place)
            if not is_answered and not any(clause.text in aside for aside in reading.set_aside):
                unanswered.append(reading.negated_text(clause))
            matches = kept
        return matches, unanswered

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
