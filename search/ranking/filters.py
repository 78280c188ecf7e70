"""Decides which places pass what was asked beside the words: facts, exclusions, hours and price.

A filter applies before the nearest places are chosen, in up to three steps: terms for the index,
a check of each hit, and a check of the whole place.
"""

from collections.abc import Collection
from datetime import datetime, timedelta
from enum import Enum, auto

from django.utils.functional import cached_property

from gazetteer.geometry import Box, Point
from gazetteer.lookup import Address
from search.hours import Schedule, schedule_at
from search.hours.locality import region_at
from search.hours.terms import terms_between
from search.items.wanted import ItemFilter
from search.matching.candidates import Filter
from search.matching.content import ContentScore
from search.matching.exclusion import Exclusion
from search.matching.lookups import Finds, Lookup
from search.matching.scope import Scope
from search.places.index import Field, IndexHit, IndexQuery
from search.places.place import Place
from search.places.terms import HAS_ITEMS_TERM
from search.query.clauses import Query
from search.query.facts import YES, all_facts
from search.query.reading import Reading
from search.query.when import When
from search.ranking.hospitals import is_named_as_typed, takes_emergencies, wants_urgent_care
from search.ranking.offers import states_price
from search.ranking.timeliness import state_in
from search.request import SearchRequest

MAX_SAMPLED_RADIUS_M = 50_000
"""Within this radius, a few points tell whether there is more than one time zone."""
MAX_NEIGHBOURING_ZONES_M = 300_000
MAX_NEIGHBOURING_OFFSET_HOURS, MAX_OFFSET_HOURS = 4, 26


class Hours(Enum):
    """Says which places pass at the time that was asked for."""

    OPEN = auto()
    UNKNOWN = auto()
    ANY = auto()


class Exclusions:
    """What a reading and the parameters rule out. It notes which of them any data answered."""

    def __init__(self, request: SearchRequest, reading: Reading) -> None:
        self._reading = reading
        self.each: dict[Query, Exclusion] = {}
        for clause in (*reading.unwanted, *request.without):
            self.each[clause] = Exclusion(clause, reading.concepts, reading.sentence.country_code)
        self._answered = {clause for clause, one in self.each.items() if one.is_definite}

    @cached_property
    def index_terms(self) -> list[str]:
        terms = []
        for exclusion in self.each.values():
            if exclusion.is_definite:
                terms += exclusion.index_terms
        return terms

    def rule_out(self, place: Place) -> bool:
        for clause, exclusion in self.each.items():
            if exclusion.rules_out(place):
                if clause not in self._answered and exclusion.is_name_of(place):
                    self._answered.add(clause)
                return True
        return False

    def unanswered(self, scope: Scope) -> list[str]:
        """Returns the words of those that no data could answer, unless they are set aside."""
        words = []
        for clause, exclusion in self.each.items():
            is_set_aside = any(clause.text in aside for aside in self._reading.set_aside)
            if clause in self._answered or is_set_aside:
                continue
            if not exclusion.names_a_wanted_place(scope):
                words.append(self._reading.negated_text(clause))
        return words


class RequestFilter(Filter):
    def __init__(
        self,
        request: SearchRequest,
        reading: Reading,
        clause: Query,
        exclusions: Exclusions,
        now: datetime,
        hours: Hours,
        priced: ItemFilter | None = None,
    ) -> None:
        """With `priced`, only a place that states such a price passes."""
        self._request, self._reading, self._clause = request, reading, clause
        self._exclusions, self._now, self._hours, self._priced = exclusions, now, hours, priced
        self._calls_off_alarm = request.reading.is_emergency and not reading.is_emergency
        self._wants_hospital = reading.is_emergency or wants_urgent_care(clause)
        self.needs_price = priced is not None
        self._given_time = self._typed_time = None
        if hours is not Hours.ANY:
            self._given_time, self._typed_time = times_asked(request, reading)
        self._states: dict[tuple[Schedule | None, bool], bool | None] = {}
        self._reached: dict[str, bool] = {}

    def index_query(self, lookup: Lookup) -> IndexQuery:
        if lookup.field is Field.ITEMS:
            return IndexQuery(lookup.groups, lookup.field)
        groups = list(lookup.groups)
        if self.needs_price:
            groups.append([HAS_ITEMS_TERM])
        for name in self._request.facts:
            groups.append([all_facts()[name].term])
        if self._hours is Hours.OPEN:
            if self._given_time:
                groups.append(self._open_terms)
            elif self._typed_time and lookup.finds is not Finds.WHOLE_NAMES:
                groups.append([*self._open_terms, HAS_ITEMS_TERM])
        return IndexQuery(groups, lookup.field, self._exclusions.index_terms)

    def may_pass(self, hit: IndexHit, lookup: Lookup) -> bool:
        if not self._reaches(hit.country_code):
            return False
        if not (self._given_time or self._typed_time) or hit.is_fading:
            return True
        schedule = None
        if hit.opening_hours:
            point = Point(hit.lat, hit.lon)
            schedule = schedule_at(hit.opening_hours, point, hit.country_code or None)
        if self._has_state(schedule, with_typed_time=True):
            return True
        may_be_exempt = hit.has_items or lookup.finds is Finds.WHOLE_NAMES
        return may_be_exempt and self._has_state(schedule, with_typed_time=False)

    def needs_place(self, hit: IndexHit) -> bool:
        if self._typed_time and self._hours is Hours.UNKNOWN:
            return True  # A place with that time in its name is listed among the open ones.
        is_about_care = self._calls_off_alarm or self._wants_hospital
        return bool(is_about_care or self._exclusions.each or self._priced)

    def passes(self, place: Place, content: ContentScore) -> bool:
        if not self._reaches(place.addressed_by.country_code):
            return False
        if not content.in_head and self._reading.is_silent_guess:
            return False
        for fact in self._request.facts:
            if place.facts.get(fact) != YES:
                return False
        if self._calls_off_alarm:
            return is_named_as_typed(place, self._reading.sentence)
        if self._wants_hospital and not takes_emergencies(place):
            return False
        if self._priced and not states_price(content, self._priced):
            return False
        if self._given_time or self._typed_time:
            with_typed_time = not self._is_exempt(place, content)
            if not self._has_state(place.schedule, with_typed_time):
                return False
        return not self._exclusions.rule_out(place)

    def _reaches(self, country_code: str) -> bool:
        if country_code not in self._reached:
            self._reached[country_code] = self._request.reaches(Address(country_code=country_code))
        return self._reached[country_code]

    def _has_state(self, schedule: Schedule | None, with_typed_time: bool) -> bool:
        key = schedule, with_typed_time
        if key not in self._states:
            self._states[key] = self._state(schedule, with_typed_time)
        if self._hours is Hours.OPEN:
            return self._states[key] is True
        return self._states[key] is None

    def _state(self, schedule: Schedule | None, with_typed_time: bool) -> bool | None:
        """Tells whether the hours are open at each time that was asked for."""
        states = []
        if self._given_time:
            states.append(state_in(schedule, self._given_time, self._now))
        if self._typed_time and with_typed_time:
            states.append(state_in(schedule, self._typed_time, self._now))
        if False in states:
            return False
        return None if None in states else True

    def _is_exempt(self, place: Place, content: ContentScore) -> bool:
        """Tells whether the time in the words says nothing against this place's hours."""
        if content.name_typed not in ("", self._clause.text):
            return True  # In "24 Hour Fitness", the time is a part of the name.
        if not (self._typed_time and content.offers):
            return False
        # A list for that day says more than the usual hours, and a menu more than no hours.
        offer = content.offers[0]
        if offer.item.is_event:
            return True
        is_listed_then = offer.day is not None or not place.opening_hours
        return self._typed_time.is_only_a_day and is_listed_then

    @cached_property
    def _open_terms(self) -> Collection[str]:
        """Returns the terms of the hours that are meant, by any clock in the area."""
        when, request = self._given_time or self._typed_time, self._request
        assert when
        radius = request.radius
        if "beyond_radius" in self._reading.doubts:
            radius = MAX_NEIGHBOURING_ZONES_M
        spans = set()
        for local_time in _local_times(request.centre, radius, self._now):
            spans.update(when.spans(local_time))
        return terms_between(spans)


def _local_times(centre: Point, radius: float, now: datetime) -> list[datetime]:
    """Returns every time that the clocks within the radius may show, to the hour."""
    if radius <= MAX_SAMPLED_RADIUS_M:
        box = Box.around(centre, radius)
        localities = set()
        for lat in (box.south, centre.lat, box.north):
            for lon in (box.west, centre.lon, box.east):
                localities.add(region_at(round(lat, 1), round(lon, 1), None))
        times = {locality.local_time(now) for locality in localities}
        if len(times) == 1:
            return list(times)
    here = region_at(round(centre.lat, 1), round(centre.lon, 1), None).local_time(now)
    hours = MAX_OFFSET_HOURS
    if radius <= MAX_NEIGHBOURING_ZONES_M:
        hours = MAX_NEIGHBOURING_OFFSET_HOURS
    return [here + timedelta(hours=offset) for offset in range(-hours, hours + 1)]


def times_asked(request: SearchRequest, reading: Reading) -> tuple[When | None, When | None]:
    """Returns the times in the parameters and in the words at which a place must be open."""
    if reading.is_emergency or request.reading.is_emergency:
        return None, None
    return request.when, None if reading.is_name else reading.when
