"""Prepares what the page shows around the cards: filters, notices and further searches."""

from dataclasses import dataclass, replace
from datetime import time
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _

from gazetteer import sample
from gazetteer.names.formatting import format_street
from search.answer import Answer
from search.formats.hours import hour_label, time_label
from search.locating.doubts import is_overshadowed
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
from search.ui.chips import Chips
from search.ui.forms import RETRY, search_url
from search.ui.labels import exact_label, shown_label
from search.ui.links import SearchLink, search_link
from search.ui.measures import METRIC, Measures, measures_in
from search.ui.trouble import Trouble

MIN_NAMESAKE_DISTANCE_M = 1000
"""A district and the station that is named after it are not offered as two choices."""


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
    is_live: bool = False
    """It is sent to search.js, and not as a whole page."""

    @cached_property
    def cards(self) -> list[Card]:
        request = self.answer.request
        return [result_card(result, request, self.user_agent) for result in self.answer.results]

    @cached_property
    def chips(self) -> Chips:
        return Chips(self.answer, self.given)

    @property
    def trouble(self) -> Trouble:
        return Trouble(self.answer.progress)

    @property
    def origin_label(self) -> str:
        """Names where distances are measured from. The user's own town needs no mention."""
        request = self.answer.request
        if request.origin.name:  # The street tells which of a chain's branches was taken.
            return shown_label(exact_label(request.origin, request.gazetteer))
        if request.origin_was_typed or request.origin is request.spot:
            return shown_label(request.origin.label)
        if request.origin.address.street:
            return format_street(request.origin.address)
        return _("your location")

    @property
    def in_sample_town(self) -> bool:
        return sample.is_in_sample_town(self.answer.request.surroundings.address)

    @property
    def in_miles(self) -> bool:
        return self._measures is not METRIC

    @property
    def lacks_map_data(self) -> bool:
        return any(notice.kind is NoticeKind.NO_MAP_DATA for notice in self.answer.notices)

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
    def namesakes(self) -> list[SearchLink]:
        """Returns the same search in the other places that the typed name may mean."""
        request, links = self.answer.request, []
        words = self.chips.words_without_place
        for place in request.namesakes:
            is_apart = place.point.distance_to(request.origin.point) > MIN_NAMESAKE_DISTANCE_M
            if is_apart and not is_overshadowed(place, request.origin, request.gazetteer):
                near = exact_label(place, request.gazetteer)
                links.append(self._link(shown_label(near), q=words, near=near, bbox=None))
        return links

    @property
    def looser_searches(self) -> list[SearchLink]:
        """Returns searches that may help when nothing was found, even in a wider radius."""
        request, links = self.answer.request, []
        if request.when or request.reading.when:
            words = self.chips.words_without_time
            label = _("Include closed places")
            links.append(self._link(label, q=words, open_now=False, open_at=None))
        if request.facts or request.without:
            links.append(self._link(_("Clear the filters"), with_=None, without=None))
        if request.box:
            links.append(self._link(_("Look beyond the map’s area"), bbox=None))
        return links

    @property
    def retry_url(self) -> str:
        same = self._link("", limit=self.given.limit, offset=self.given.offset)
        return f"{same.url}&{RETRY}=1"

    @property
    def more(self) -> SearchLink | None:
        """Returns a link to a longer list, or to the next one if this is as long as allowed."""
        limit, offset = self.given.limit, self.given.offset
        if limit < MAX_LIMIT:
            limit = min(limit + DEFAULT_LIMIT, MAX_LIMIT)
        else:
            limit, offset = DEFAULT_LIMIT, offset + limit
        if not self.answer.has_more or offset > MAX_OFFSET:
            return None
        return self._link(_("More results"), limit=limit, offset=offset)

    def _link(
        self, label: str, limit: int = DEFAULT_LIMIT, offset: int = 0, **changes: Any
    ) -> SearchLink:
        given = replace(self.given, limit=limit, offset=offset, **changes)
        if self.is_live:
            return search_link(label, given, self.answer.request)
        # Any position is in the page's own address already, and no script may be there to add it.
        return SearchLink(label, search_url(given, limit=limit, offset=offset))

    @property
    def _other_time(self) -> When | None:
        when = self.answer.request.when
        return None if when == NOW else when

    @property
    def _measures(self) -> Measures:
        return measures_in(self.answer.request.origin.address.country_code)
