"""Finds the known places that answer a clause in an area, and pass a filter."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from django.utils import timezone
from django.utils.functional import cached_property

from search.items.wanted import NO_FILTER, ItemFilter, item_queries
from search.matching import lookups
from search.matching.content import ContentScore, score_content
from search.matching.items import ItemSearch
from search.matching.lookups import MIN_BEST_RULE_WEIGHT, Finds, Lookup
from search.matching.names import NamesakeLimits, namesake_limits
from search.matching.scope import Scope
from search.models import IndexedPlace, Listing
from search.places.index import Field, IndexHit, IndexQuery
from search.places.nearest import Near, Order, measured, nearest_first
from search.places.place import Place
from search.places.trust import publisher
from search.places.visibility import places_of
from search.query.clauses import Query
from search.query.kinds import rules_met
from search.runtime.batches import batched

POOL_SIZE = 25
"""This many places are scored for each sort of match, whichever page is asked for."""
MIN_STRONG_MATCHES = 20
MIN_STRONG_SCORE = 0.7
"""A place of the wanted kind scores more, and one that only has it in its name scores less."""
MAX_SAVED_SCORED = 100
MAX_HITS_PAST_CROWD = 3_000
MAX_HITS_OF_UNCROWDED_SITE = 6
BATCH_SIZE = 300
NAMESAKE_SCORE_FACTOR = 0.42
"""A place that is only named after the wanted one ranks below it, however near it is."""


class ScoredPlace(NamedTuple):
    place: Place
    content: ContentScore


class Filter:
    """What must hold of a place beside the words. This one passes every place."""

    needs_price = False

    def index_query(self, lookup: Lookup) -> IndexQuery:
        """Returns the lookup with terms that spare reading most of the places that fail."""
        return IndexQuery(lookup.groups, lookup.field)

    def may_pass(self, hit: IndexHit, lookup: Lookup) -> bool:
        return True

    def needs_place(self, hit: IndexHit) -> bool:
        """Tells whether a hit that may pass can still fail once its place is read."""
        return False

    def passes(self, place: Place, content: ContentScore) -> bool:
        return True


ANY = Filter()


class Candidates:
    """The pool is the first few matches of each sort. `hits` and `score` go on past it."""

    def __init__(
        self,
        query: Query,
        scope: Scope,
        *,
        passing: Filter = ANY,
        of_items: ItemFilter = NO_FILTER,
        order: Order = nearest_first,
    ) -> None:
        self.query = query
        self.is_complete = True
        """It stays true while the pool has every match."""
        self._scope, self._area, self._viewer = scope, scope.area, scope.viewer
        self._filter, self._order = passing, order
        self._items = ItemSearch(query, of_items, timezone.now())
        self._scored: dict[str, ScoredPlace | None] = {}
        self._pool: dict[str, ScoredPlace] = {}
        self._namesakes: NamesakeLimits | None = None

    def pool(self) -> list[ScoredPlace]:
        query = self.query
        if not self._take_each(lookups.by_concepts(query, Field.ANYWHERE)):
            self._take_better()
        self._take_named()
        self._take_each(self._post_lookups)
        self._take_each(self.item_lookups)
        self._take_saved()
        return self._finished_pool()

    def head_pool(self) -> list[ScoredPlace]:
        """Works like `pool`, but seeks no posts, items or mentions."""
        query = self.query
        if not self._take_each(lookups.by_concepts(query, Field.HEAD)):
            self._take_each(lookups.by_concepts(query, Field.HEAD, MIN_BEST_RULE_WEIGHT))
        self._take_named()
        return self._finished_pool()

    def whole_pool(self) -> list[ScoredPlace]:
        """Returns every match, for an order that the index cannot give."""
        for lookup in self.all_lookups:
            for batch in batched(self.hits(lookup, BATCH_SIZE), BATCH_SIZE):
                for scored in self._matching(batch):
                    self._pool[scored.place.id] = scored
        return self._finished_pool()

    @property
    def item_lookups(self) -> list[Lookup]:
        if not self._scope.has_items:
            return []
        return lookups.by_items(item_queries(self.query, self._items.wanted))

    @property
    def all_lookups(self) -> list[Lookup]:
        """Returns lookups that together find every match."""
        query = self.query
        found = lookups.by_concepts(query, Field.ANYWHERE) + lookups.by_name(query)
        return found + self._post_lookups + self.item_lookups

    def hits(self, lookup: Lookup, expected: int, only_reliable: bool = False) -> Iterator[Near]:
        """Yields in order all that the lookup finds, but for those that cannot pass."""
        wanted = self._filter.index_query(lookup)
        if only_reliable:
            wanted = replace(wanted, only_reliable=True)
        found = self._order(wanted, self._area, expected)
        passing = (near for near in found if self._filter.may_pass(near.hit, lookup))
        if lookup.items or lookup.finds is Finds.FAMILIAR_POSTS:
            return self._checked(passing, lookup)
        return passing

    def is_sure(self, hit: IndexHit, lookup: Lookup) -> bool:
        """Tells whether one of the lookup's hits is known to match without reading its place."""
        if lookup.finds is not Finds.MATCHES or hit.is_fading:
            return False
        wanted = self._items.wanted
        if hit.has_items and (wanted.when or wanted.asks_for_price):
            return False
        return not self._filter.needs_place(hit)

    def score(self, place_ids: Collection[str]) -> list[ScoredPlace]:
        """Returns those of the places that match, scored against the pool. None is kept."""
        return list(map(self._demoted_if_namesake, self._read(place_ids)))

    @cached_property
    def _post_query(self) -> Query:
        return self.query.for_posts()

    @property
    def _post_lookups(self) -> list[Lookup]:
        if not self._scope.has_posts:
            return []
        return lookups.posts(self._post_query, self._viewer)

    def _take_better(self) -> None:
        """Seeks the best matches by themselves, so that lesser ones cannot crowd them out."""
        for min_weight in (MIN_BEST_RULE_WEIGHT, 0):
            strong = in_head = 0
            for place, content in self._pool.values():
                strong += content.score >= MIN_STRONG_SCORE or self._has_best_tags(place)
                in_head += content.in_head
            if (strong if min_weight else in_head) < MIN_STRONG_MATCHES:
                self._take_each(lookups.by_concepts(self.query, Field.HEAD, min_weight))

    def _has_best_tags(self, place: Place) -> bool:
        rules = rules_met(place.tags)
        for concept in self.query.required:
            if all(concept.rules.get(rule, 0) <= MIN_BEST_RULE_WEIGHT for rule in rules):
                return False
        return True

    def _take_named(self) -> None:
        query = self.query
        parts = lookups.by_part_of_name(query)
        if not (parts and self._take_each(parts) and query.names == (query.text,)):
            self._take_each(lookups.by_whole_name(query))

    def _take_each(self, sought: Iterable[Lookup]) -> bool:
        """Adds each lookup's first matches to the pool, and tells whether those were all."""
        is_all = True
        for lookup in sought:
            hits = self.hits(lookup, POOL_SIZE)
            read = self._take(hits, lookup)
            if read:
                self.is_complete = is_all = False
                self._take_past_crowd(read, hits, lookup)
        return is_all

    def _take(self, hits: Iterator[Near], lookup: Lookup) -> list[Near]:
        """Adds the first matches to the pool. If more may follow, it returns the hits read."""
        read: list[Near] = []
        wanted = POOL_SIZE
        while wanted:
            count = min(max(wanted, len(read) // 2), BATCH_SIZE)
            batch = list(islice(hits, count))
            read += batch
            for scored in self._matching(batch):
                if wanted and (scored.content.offers or not lookup.items):
                    self._pool[scored.place.id] = scored
                    wanted -= 1
            if wanted and len(batch) < count:
                return []
        return read

    def _take_past_crowd(self, read: list[Near], rest: Iterator[Near], lookup: Lookup) -> None:
        """Where unconfirmed pages make up most of the first matches, adds the first others."""
        if sum(bool(near.hit.site) for near in read) < len(read) / 2:
            return
        hits = list(islice(chain(read, rest), MAX_HITS_PAST_CROWD))
        counts = Counter(publisher(near.hit.site) for near in hits if near.hit.site)
        independent, uncrowded = [], []
        for near in hits:
            if not near.hit.site:
                independent.append(near)
            elif counts[publisher(near.hit.site)] <= MAX_HITS_OF_UNCROWDED_SITE:
                uncrowded.append(near)
        self._take(iter(independent), lookup)
        self._take(iter(uncrowded), lookup)

    def _take_saved(self) -> None:
        """Adds the saved places that match, however many others are nearer."""
        saved = self._viewer.saved | self._viewer.saved_by_followed
        if not saved or self.is_complete:
            return
        rows = IndexedPlace.objects.filter(place_id__in=saved).values_list(*IndexHit._fields)
        hits = measured(map(IndexHit._make, rows), self._area)
        for scored in self._matching(hits[:MAX_SAVED_SCORED]):
            self._pool[scored.place.id] = scored

    def _matching(self, hits: list[Near]) -> list[ScoredPlace]:
        """Returns the hits that match, in their order. Each place is read once."""
        place_ids = [near.hit.place_id for near in hits]
        unread = [place_id for place_id in place_ids if place_id not in self._scored]
        self._scored.update(dict.fromkeys(unread))
        for scored in self._read(unread):
            self._scored[scored.place.id] = scored
        return list(filter(None, map(self._scored.get, place_ids)))

    def _read(self, place_ids: Collection[str]) -> list[ScoredPlace]:
        if not place_ids:
            return []
        scored = []
        for place in places_of(place_ids, self._viewer):
            query = self._post_query if place.is_post else self.query
            scored.append((place, score_content(place, query)))
        found = []
        for place, content in self._items.rescore(scored):
            if self._filter.passes(place, content):
                found.append(ScoredPlace(place, content))
        return found

    def _checked(self, hits: Iterator[Near], lookup: Lookup) -> Iterator[Near]:
        """Yields the hits that meet what the lookup asks beyond its terms."""
        for batch in batched(hits, 2 * POOL_SIZE):
            place_ids = [near.hit.place_id for near in batch]
            if lookup.items:
                kept = self._items.places_listing(lookup.items, place_ids, self._filter.needs_price)
            else:
                familiar = self._viewer.followed | {self._viewer.user_id}
                posts = Listing.objects.filter(place_id__in=place_ids, owner__in=familiar)
                kept = set(posts.values_list("place_id", flat=True))
            yield from (near for near in batch if near.hit.place_id in kept)

    def _finished_pool(self) -> list[ScoredPlace]:
        """Applies what depends on the other matches: who lists the thing, and who is meant."""
        if not self._pool:
            return []
        found = self._items.with_precedence(list(self._pool.values()))
        similarities = [(place, content.name_similarity) for place, content in found]
        self._namesakes = namesake_limits(similarities, self.query)
        return [self._demoted_if_namesake(ScoredPlace(*one)) for one in found]

    def _demoted_if_namesake(self, scored: ScoredPlace) -> ScoredPlace:
        place, content = scored
        if self._namesakes and self._namesakes.is_namesake(place, content.name_similarity):
            return ScoredPlace(place, replace(content, score=content.score * NAMESAKE_SCORE_FACTOR))
        return scored
