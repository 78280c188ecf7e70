"""One list of results, of which any page can be asked for. See docs/ranking.md.

The list begins with the best of a pool that does not depend on the page. The other matches follow
tier by tier, in the order in which the index lists them, so most are counted without being read.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import merge
from itertools import chain, islice
from typing import NamedTuple

from search.matching import lookups
from search.matching.lookups import MIN_BEST_RULE_WEIGHT, Lookup
from search.places.index import Field, IndexHit
from search.places.nearest import Near
from search.places.trust import publisher
from search.query.clauses import Naming
from search.ranking.hospitals import surest_first
from search.ranking.matcher import Selection
from search.ranking.order import MIN_SHARE_OF_BEST_SCORE, Ranking, best_content_score, good_matches
from search.ranking.results import Match, Result
from search.request import SearchRequest, Sort
from search.runtime.batches import batched

LEAD_SIZE = 20
"""So many results are ordered by their scores. Each sort of match has more in the pool."""
BATCH_SIZE = 32


class Tier(NamedTuple):
    lookups: Callable[[Selection], list[Lookup]]
    admits_hit: Callable[[IndexHit], bool] = lambda _hit: True
    admits: Callable[[Match], bool] = lambda _match: True
    """This is not asked of a hit that is sure to match."""
    only_reliable: bool = False


class Unread(NamedTuple):
    """A result that is known only by its id."""

    place_id: str
    selection: Selection
    ranking: Ranking


class Page(NamedTuple):
    results: list[Result]
    has_more: bool


class PlaceList:
    def __init__(
        self, request: SearchRequest, selections: Sequence[Selection], pool: Sequence[Match]
    ) -> None:
        """`request` is as it was read, and `pool` has the selections' first matches."""
        self._request, self._selections = request, selections
        reading = selections[0].reading
        self._only_good = reading.nearest and not reading.is_emergency
        if self._only_good:  # The nearest sushi bar is not the pub next door that mentions sushi.
            pool = good_matches(pool)
        self._pool = pool
        self._ranking = Ranking(pool, request)
        self._ranked = self._ranking.results
        if reading.is_emergency:
            self._ranked = surest_first(self._ranked)
        self._is_complete = all(one.candidates.is_complete for one in selections)
        self._lead = self._ranked if self._is_complete else self._ranked[: self._lead_size()]

    def has_more_than(self, count: int) -> bool:
        """Tells whether that many need no look beyond the pool, and some result follows them."""
        return count <= len(self._lead) and count < len(self._ranked)

    def entries(self, expected: int) -> Iterator[Result | Unread]:
        """Yields the whole list. `expected` is how far it will be read, and affects only speed."""
        yield from self._lead
        if self._is_complete:
            return
        listed = {result.place.id for result in self._lead}
        for tier in self._tiers():
            yield from self._tier_entries(tier, listed, max(expected - len(listed), BATCH_SIZE))
        for result in self._ranked:
            if result.place.id not in listed:
                yield result

    def _lead_size(self) -> int:
        if self._request.sort is not Sort.PRICE:
            return LEAD_SIZE
        with_items = sum(bool(result.match.content.precedence) for result in self._ranked)
        return max(LEAD_SIZE, with_items)

    def _tiers(self) -> list[Tier]:
        if self._only_good:
            min_score = MIN_SHARE_OF_BEST_SCORE * best_content_score(self._pool)
            return [Tier(_every_lookup, admits=lambda match: match.content.score >= min_score)]
        rest = Tier(_every_lookup_and_tags)
        if self._request.lists_area:
            return [rest]
        if self._request.sort in (Sort.DISTANCE, Sort.RECENT):
            return [rest._replace(admits_hit=self._is_outside_floods), rest]

        lesser = set()
        for match in self._pool:
            if not self._is_good(match):
                lesser.add(match.place.id)
        good = Tier(
            _best_lookups,
            lambda hit: hit.place_id not in lesser,
            self._is_good,
            only_reliable=True,
        )
        if not any(match.content.precedence for match in self._pool):
            return [good, rest]
        listing = Tier(
            lambda selection: selection.candidates.item_lookups,
            admits=lambda match: bool(match.content.precedence),
            only_reliable=True,
        )
        return [listing, good, rest]

    def _is_good(self, match: Match) -> bool:
        return self._ranking.is_good(match) and not match.unconfirmed_site

    def _is_outside_floods(self, hit: IndexHit) -> bool:
        return not hit.site or publisher(hit.site) not in self._ranking.floods

    def _tier_entries(self, tier: Tier, listed: set[str], expected: int) -> Iterator[Unread]:
        """Yields the tier's matches that are not yet listed, and adds them to `listed`."""
        streams = []
        for number, selection in enumerate(self._selections):
            for lookup in tier.lookups(selection):
                streams.append(self._hits(number, lookup, tier, listed, expected))
        for batch in batched(merge(*streams), BATCH_SIZE):
            admitted = self._admitted(batch, tier, listed)
            for near, is_unsure, number in batch:
                place_id = near.hit.place_id
                if place_id not in listed and (not is_unsure or (number, place_id) in admitted):
                    listed.add(place_id)
                    yield Unread(place_id, self._selections[number], self._ranking)

    def _hits(
        self, number: int, lookup: Lookup, tier: Tier, listed: set[str], expected: int
    ) -> Iterator[tuple[Near, bool, int]]:
        """Yields hits with whether each is unsure, so that of one place the sure one is first."""
        candidates = self._selections[number].candidates
        for near in candidates.hits(lookup, expected + LEAD_SIZE, tier.only_reliable):
            if near.hit.place_id not in listed and tier.admits_hit(near.hit):
                yield near, not candidates.is_sure(near.hit, lookup), number

    def _admitted(
        self, batch: list[tuple[Near, bool, int]], tier: Tier, listed: set[str]
    ) -> set[tuple[int, str]]:
        """Reads the unsure hits, and returns those that belong, with their selection's number."""
        sure = set()
        unsure: dict[int, set[str]] = {}
        for near, is_unsure, number in batch:
            place_id = near.hit.place_id
            if not is_unsure:
                sure.add(place_id)
            elif place_id not in sure and place_id not in listed:
                unsure.setdefault(number, set()).add(place_id)
        admitted = set()
        for number, place_ids in unsure.items():
            for match in self._selections[number].matches(place_ids):
                if tier.admits(match):
                    admitted.add((number, match.place.id))
        return admitted


def page_of(first: Sequence[Result], lists: Iterator[PlaceList], offset: int, limit: int) -> Page:
    """Returns a page of `first` and then the lists. A list is not made until it is reached."""
    end = offset + limit
    leading = next(lists, None)
    entries: Iterable[Result | Unread] = first
    has_more = False
    if leading:
        has_more = leading.has_more_than(end - len(first))
        each = (one.entries(end + 1) for one in chain([leading], lists))
        entries = chain(first, chain.from_iterable(each))
    shown = list(islice(entries, offset, end if has_more else end + 1))
    return Page(_results(shown[:limit]), has_more or len(shown) > limit)


def _results(entries: list[Result | Unread]) -> list[Result]:
    """Reads the places that are known only by id. One that has just changed is left out."""
    unread: dict[Selection, list[str]] = {}
    for entry in entries:
        if isinstance(entry, Unread):
            unread.setdefault(entry.selection, []).append(entry.place_id)
    matches = {}
    for selection, place_ids in unread.items():
        for match in selection.matches(place_ids):
            matches[match.place.id] = match
    results = []
    for entry in entries:
        if not isinstance(entry, Unread):
            results.append(entry)
        elif entry.place_id in matches:
            results.append(entry.ranking.result_of(matches[entry.place_id]))
    return results


def _every_lookup(selection: Selection) -> list[Lookup]:
    return selection.candidates.all_lookups


def _every_lookup_and_tags(selection: Selection) -> list[Lookup]:
    """The tags find nothing that the others do not, but spare reading those places."""
    return lookups.by_tags(selection.candidates.query) + _every_lookup(selection)


def _best_lookups(selection: Selection) -> list[Lookup]:
    """Seeks the places of the kind itself, unless the words have turned out to be a name."""
    query = selection.candidates.query
    is_name = query.naming is not Naming.UNLIKELY and any(
        match.content.name_similarity for match in selection.pool
    )
    tagged = lookups.by_tags(query, MIN_BEST_RULE_WEIGHT)
    if tagged and not is_name:
        return tagged
    return lookups.by_name(query) + lookups.by_concepts(query, Field.HEAD, MIN_BEST_RULE_WEIGHT)
