"""Finds the items that answer a clause, and scores their places by them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import reduce
from operator import or_
from typing import NamedTuple

from django.db.models import Q, QuerySet

from search.items.offers import (
    Offer,
    local_time,
    next_offers,
    offer_at,
    offering_listings,
    rows_by_listing,
)
from search.items.wanted import ItemFilter, ItemQuery, Need, Topic, asks_for_dish, item_queries
from search.matching.content import ContentScore, Precedence
from search.matching.evidence import OTHER_KIND_NAME_SCORE, Evidence
from search.models import Authority, ListedItem
from search.places.place import Place
from search.query.clauses import Query
from search.query.facts import YES
from search.query.glossary import GENRES, entry_term

MAX_OFFERS_SHOWN = 10
TOPIC_SCORES = {Topic.PLACE: 0.3, Topic.CUISINE: 0.8, Topic.ERRAND: 0.88, Topic.THING: 0.88}
"""A place's whole name scores a little more than any item."""
MIN_LISTING_PASSAGE_SCORE = 0.3
"""A mention by a place of quite another kind scores less."""

# A weaker match multiplies an item's score by one of these.
SECTION_FACTOR = 0.9
DESCRIPTION_FACTOR = 0.8
TRANSLATED_FACTOR = 0.98
EXTRA_WORDS_SHARE = 0.04
"""An item loses up to this for the other words of its name, so the plainest comes first."""
OTHER_KIND_FACTOR = 0.45
"""A glass of milk on a menu is no answer to "milk"."""
PRESUMED_MUSIC_FACTOR = 0.85

_MUSIC_KINDS = frozenset({"music_venue", "nightclub", "bar", "pub", "arts_centre"})
_CONCERT = entry_term("concert")
_CHILD = entry_term("child")
_GENRE_TERMS = frozenset(map(entry_term, GENRES))
_MAX_ZONE_OFFSET = timedelta(days=2)


class _Scored(NamedTuple):
    score: float
    offer: Offer
    topic: Topic


@dataclass(frozen=True, slots=True)
class ItemSearch:
    query: Query
    wanted: ItemFilter
    now: datetime

    def places_listing(
        self, query: ItemQuery, place_ids: Sequence[str], with_price: bool
    ) -> set[str]:
        """Returns those of the places that have the words in one current item, not in several."""
        rows = self._current_rows().filter(_having_terms(query), listing__place_id__in=place_ids)
        if with_price:
            rows = rows.filter(price__isnull=False)
        if with_price and self.wanted.max_price is not None:
            rows = rows.filter(price__lte=self.wanted.max_price)
        return set(rows.values_list("listing__place_id", flat=True).distinct())

    def rescore(
        self, places: Sequence[tuple[Place, ContentScore | None]]
    ) -> list[tuple[Place, ContentScore]]:
        """Returns the places that match by their content or their items, with those items."""
        rows = self._rows_of([place for place, _ in places])
        found = []
        for place, content in places:
            if rows and offering_listings(place):
                content = self._with_items(place, content, rows)
            if content:
                found.append((place, content))
        return found

    @property
    def _queries(self) -> tuple[ItemQuery, ...]:
        return item_queries(self.query, self.wanted)

    def _current_rows(self) -> QuerySet[ListedItem]:
        is_current = Q(last_day=None) | Q(last_day__gte=self.now.date() - _MAX_ZONE_OFFSET)
        return ListedItem.objects.filter(is_current)

    def _rows_of(self, places: Sequence[Place]) -> dict[int, list[ListedItem]]:
        ids = []
        for place in places:
            ids += [listing.pk for listing in place.listings if listing.item_terms]
        if not (ids and self._queries):
            return {}
        having_terms = reduce(or_, map(_having_terms, self._queries))
        return rows_by_listing(self._current_rows().filter(having_terms, listing__in=ids))

    def _with_items(
        self, place: Place, content: ContentScore | None, rows: dict[int, list[ListedItem]]
    ) -> ContentScore | None:
        now = local_time(place, self.now)
        matching = list(self._matching(place, next_offers(place, rows, now)))
        if not matching:
            return content
        timely = self._timely(matching, now)
        if not timely:
            # Its list has the dish only on other days, whatever its kind usually has.
            is_named = content and content.name_similarity
            return content if is_named or not self._queries[0].words else None
        affordable = [one for one in timely if not self.wanted.is_too_dear(one.offer.item)]
        if not affordable:
            return None
        if self.wanted.max_price is not None:
            priced = [one for one in affordable if self.wanted.has_price(one.offer.item)]
            affordable = priced or affordable
        affordable.sort(key=self._order)
        return self._content(content, affordable)

    def _matching(self, place: Place, offers: Sequence[Offer]) -> Iterator[_Scored]:
        factors = {one: _place_factor(one, place, self.query) for one in self._queries}
        for offer in offers:
            if self.wanted.is_unwanted(offer.item):
                continue
            scored = []
            for one, factor in factors.items():
                score = factor and factor * _score_item(one, offer, place)
                if score:
                    topic = one.topic if factor == 1 else min(one.topic, Topic.ERRAND)
                    scored.append(_Scored(score, offer, topic))
            if scored:
                yield max(scored, key=lambda one: (one.topic, one.score))

    def _timely(self, matching: list[_Scored], now: datetime) -> list[_Scored]:
        if self.wanted.when is None:
            return matching
        timely = []
        for one in matching:
            offer = offer_at(one.offer, self.wanted.when, now)
            if offer:
                timely.append(one._replace(offer=offer))
        return timely

    def _order(self, scored: _Scored) -> tuple[object, ...]:
        """Puts today's first. A child's price is not the cheapest, unless it was asked for."""
        offer, item = scored.offer, scored.offer.item
        day = offer.day or offer.today
        if not self.wanted.asks_for_price:
            return day, -scored.score, offer.day is None, item.price is None, str(item.time)
        is_named = scored.score > DESCRIPTION_FACTOR
        price = item.price if self.wanted.has_price(item) else float("inf")
        return day, not is_named, _CHILD in item.terms.split(), price

    def _content(self, content: ContentScore | None, scored: list[_Scored]) -> ContentScore:
        best = scored[0]
        score = best.score * TOPIC_SCORES[best.topic]
        content = content or ContentScore(0, False, best.offer.listing)
        offers = tuple(one.offer for one in scored[:MAX_OFFERS_SHOWN])
        precedence = Precedence.NONE
        if best.topic is Topic.THING:
            precedence = self._precedence(best.offer)
        return replace(
            content, score=max(score, content.score), offers=offers, precedence=precedence
        )

    def _precedence(self, offer: Offer) -> Precedence:
        if self.wanted.asks_for_price and not self.wanted.has_price(offer.item):
            return Precedence.NONE
        if self.wanted.when and offer.day:
            return Precedence.AS_ASKED
        if self.wanted.asks_for_price:
            return Precedence.AS_ASKED_ANOTHER_DAY if offer.is_later else Precedence.AS_ASKED
        return Precedence.ANOTHER_DAY if offer.is_later else Precedence.LISTED

    def with_precedence(
        self, found: list[tuple[Place, ContentScore]]
    ) -> list[tuple[Place, ContentScore]]:
        """Lets a name, or a text that has the dish, keep up with the places that list it."""
        is_dish = asks_for_dish(self.query)
        is_listed = any(content.precedence for _, content in found)
        if not (is_dish or is_listed):
            return found
        listed = []
        for place, content in found:
            # A mapper's remark is no menu, and must not pass nearer places of the same kind.
            may_rise = is_listed or content.listing.authority != Authority.MAP
            if may_rise and not content.offers and self._is_in_passage(place, content):
                content = replace(content, precedence=Precedence.LISTED)
            listed.append((place, content))
        if is_dish or self.wanted.asks_for_price:
            return listed  # A place that is named after a dish does not thereby list it.

        highest = max(content.precedence for _, content in listed)
        raised = []
        for place, content in listed:
            if content.name_similarity:
                content = replace(content, precedence=highest)
            raised.append((place, content))
        return raised

    def _is_in_passage(self, place: Place, content: ContentScore) -> bool:
        """Tells whether the place's own text, or the guide that it is known from, has the words."""
        if content.passage is None or content.score < MIN_LISTING_PASSAGE_SCORE:
            return False
        if place.is_post:
            return False
        terms = set(content.listing.passage_terms.split("\n")[content.passage].split())
        for one in self._queries:
            if one.words and not one.marks and all(need.is_met_by(terms) for need in one.words):
                return True
        return False


def _having_terms(query: ItemQuery) -> Q:
    """Returns a condition that every matching row meets, and few others."""
    condition = Q(pk__isnull=False)
    for group in query.groups:
        condition &= reduce(or_, (Q(terms__contains=term) for term in group))
    return condition


def _place_factor(one: ItemQuery, place: Place, query: Query) -> float:
    """Returns 0 for a place that lacks the other things asked for, and less than 1 for a misfit."""
    evidence = Evidence(place)
    for concept in one.place_concepts:
        is_in_name = not one.is_for_any_place and evidence.in_name(concept)
        if not is_in_name and evidence.in_head(concept) <= OTHER_KIND_NAME_SCORE:
            return 0.0
    if one.topic is Topic.ERRAND and place.kinds:
        families = {kind.family for kind in place.kinds}
        for concept in query.required:
            if concept.kinds and not (evidence.by_kind(concept) or families & concept.families):
                return OTHER_KIND_FACTOR
    return 1.0


def _score_item(query: ItemQuery, offer: Offer, place: Place) -> float:
    """Returns 1 for an item that is called just what was asked for, and 0 for no match."""
    item = offer.item
    if query.is_event not in (None, item.is_event):
        return 0.0
    if query.is_lunch and not offer.is_current_lunch:
        return 0.0
    name, description, section = (set(line.split()) for line in item.terms.split("\n"))
    everywhere = name | description | section
    for need in query.marks:
        if not (need.is_met_by(everywhere) or _is_all_of_diet(place, need)):
            return 0.0
    score = _music_factor(everywhere, offer, place) if query.is_music else 1.0
    if not query.words:
        return score
    if not all(need.is_met_by(everywhere) for need in query.words):
        return 0.0

    if not all(need.is_met_by(name | section) for need in query.words):
        score *= DESCRIPTION_FACTOR
    elif not all(need.is_met_by(name) for need in query.words):
        score *= SECTION_FACTOR
    if any(need.literal.isdisjoint(everywhere) for need in query.words):
        score *= TRANSLATED_FACTOR
    named = sum(need.is_met_by(name) for need in query.words)
    named_share = min(1, named / len(item.name.split()))
    return score * (1 - EXTRA_WORDS_SHARE * (1 - named_share))


def _is_all_of_diet(place: Place, need: Need) -> bool:
    if not (need.concept and need.concept.fact):
        return False
    diet = need.concept.fact.id
    return not {f"diet:{diet}=only", f"cuisine={diet}"}.isdisjoint(place.tags.split())


def _music_factor(terms: set[str], offer: Offer, place: Place) -> float:
    """An event that is called only by a name is taken for a concert where concerts are usual."""
    if _CONCERT in terms:
        return 1.0
    if offer.last_day or not terms.isdisjoint(_GENRE_TERMS):
        return 0.0
    is_venue = any(kind.id in _MUSIC_KINDS for kind in place.kinds)
    if is_venue or place.facts.get("live_music") == YES or not place.kinds:
        return PRESUMED_MUSIC_FACTOR
    return 0.0
