"""Prepares what the page shows around the cards: filters, notices and further searches."""

from dataclasses import dataclass, replace
from datetime import time
from functools import cached_property

from django.utils.translation import gettext as _

from gazetteer import sample
from search.answer import Answer
from search.fetching.errors import Failure
from search.formats.hours import hour_label, time_label
from search.providers.registry import PROVIDERS
from search.query.when import NOW, When
from search.ranking.notices import NoticeKind
from search.request import (
    DEFAULT_LIMIT,
    DEFAULT_RADIUS_M,
    MAX_LIMIT,
    MAX_OFFSET,
    Parameters,
    Sort,
)
from search.ui.cards import Card, result_card
from search.ui.chips import Chip, Chips
from search.ui.forms import search_url
from search.ui.measures import METRIC, Measures, measures_in

MIN_NAMESAKE_DISTANCE_M = 1000
"""A district and the station that is named after it are not offered as two choices."""


@dataclass(frozen=True, slots=True)
class SearchLink:
    label: str
    url: str


@dataclass(frozen=True, slots=True)
class Option:
    label: str
    value: str
    """This is empty for the default, which then stays out of the page's URL."""
    selected: bool


@dataclass(frozen=True)
class Results:
    answer: Answer
    given: Parameters
    user_agent: str

    @cached_property
    def cards(self) -> list[Card]:
        request = self.answer.request
        return [result_card(result, request, self.user_agent) for result in self.answer.results]

    @cached_property
    def chips(self) -> Chips:
        return Chips(self.answer, self.given)

    @property
    def radius(self) -> str:
        return self._measures.distance(self.answer.request.radius)

    @property
    def in_sample_town(self) -> bool:
        return sample.is_in_sample_town(self.answer.request.surroundings.address)

    @property
    def in_miles(self) -> bool:
        return self._measures is not METRIC

    @property
    def engines_failed(self) -> bool:
        return any(problem.source in PROVIDERS for problem in self.answer.problems)

    @property
    def lacks_map_data(self) -> bool:
        return any(notice.kind is NoticeKind.NO_MAP_DATA for notice in self.answer.notices)

    @property
    def storage_failed(self) -> bool:
        return any(problem.source == "storage" for problem in self.answer.problems)

    @property
    def unread_sites(self) -> dict[str, str]:
        """Returns the reason why each unread site could not be read."""
        reasons = {
            Failure.GONE: _("The page is gone."),
            Failure.ROBOTS: _("It does not let programs read it."),
            Failure.BLOCKED: _("It does not let programs read it."),
            Failure.TIMEOUT: _("It did not answer in time."),
        }
        sites = {}
        for unread in self.answer.progress.unread:
            sites[unread.site] = reasons.get(unread.failure, _("It could not be read."))
        return sites

    @property
    def days(self) -> list[Option]:
        chosen = self._other_time and replace(self._other_time, clock=None)
        if self._other_time and (self._other_time.bound or self._other_time.end):
            chosen = self._other_time
        if chosen == NOW:
            chosen = When(days_ahead=0)
        coming = [When(days_ahead=0), When(days_ahead=1)]
        coming += [When(weekday) for weekday in range(7)]
        days = dict.fromkeys(filter(None, [*coming, When(always=True), chosen]))
        return [Option(time_label(one, None), str(one), one == chosen) for one in days]

    @property
    def hours(self) -> list[Option]:
        """Returns the hours to choose from, which are none until a day is chosen."""
        when = self._other_time
        if not when or when.always or when.bound or when.end:
            return []
        clocks = sorted(filter(None, {*map(time, range(24)), when.clock}))
        country = self.answer.request.origin.address.country_code
        options = []
        for clock in clocks:
            options.append(
                Option(hour_label(clock, country), f"{clock:%H:%M}", clock == when.clock)
            )
        return options

    @property
    def sorts(self) -> list[Option]:
        labels = {Sort.BEST: _("Best"), Sort.DISTANCE: _("Nearest"), Sort.RECENT: _("Newest")}
        options = []
        for sort, label in labels.items():
            value = "" if sort is Sort.BEST else sort
            options.append(Option(label, value, sort is self.given.sort))
        return options

    @property
    def radii(self) -> list[Option]:
        current = round(self.answer.request.radius)
        options = []
        for metres in sorted({*self._measures.radii_m, DEFAULT_RADIUS_M, current}):
            value = "" if metres == DEFAULT_RADIUS_M else str(metres)
            options.append(Option(self._measures.distance(metres), value, metres == current))
        return options

    @property
    def namesakes(self) -> list[Chip]:
        request = self.answer.request
        chips = []
        for place in request.namesakes:
            if place.point.distance_to(request.origin.point) > MIN_NAMESAKE_DISTANCE_M:
                chips.append(self.chips.elsewhere(place.label))
        return chips

    @property
    def looser_searches(self) -> list[SearchLink]:
        """Returns searches that may help when nothing was found, even in a wider radius."""
        request, links = self.answer.request, []
        if request.when or request.reading.when:
            words = self.chips.words_without_time
            url = search_url(self.given, q=words, open_now=False, open_at=None)
            links.append(SearchLink(_("Include closed places"), url))
        if request.facts or request.without:
            url = search_url(self.given, with_=None, without=None)
            links.append(SearchLink(_("Clear the filters"), url))
        if request.box:
            links.append(SearchLink(_("Look beyond the map’s area"), self.url_without_box))
        return links

    @property
    def url(self) -> str:
        return search_url(self.given)

    @property
    def url_without_box(self) -> str:
        return search_url(self.given, bbox=None)

    @property
    def more_url(self) -> str | None:
        """Returns the URL of a longer list, or of the next one if this is as long as allowed."""
        limit, offset = self.given.limit, self.given.offset
        if limit < MAX_LIMIT:
            limit = min(limit + DEFAULT_LIMIT, MAX_LIMIT)
        else:
            limit, offset = DEFAULT_LIMIT, offset + limit
        if not self.answer.has_more or offset > MAX_OFFSET:
            return None
        return search_url(self.given, limit=limit, offset=offset)

    @property
    def _other_time(self) -> When | None:
        when = self.answer.request.when
        return None if when == NOW else when

    @property
    def _measures(self) -> Measures:
        return measures_in(self.answer.request.origin.address.country_code)
