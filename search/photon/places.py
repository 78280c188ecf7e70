"""Finds known places by name or by position, as features."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

from extractors.terms import words
from gazetteer.datasets.formats.osmtags import CATEGORY_KEYS, OTHER_CATEGORIES
from gazetteer.gazetteer import Gazetteer
from gazetteer.geocode.features.feature import Candidate, Feature, Layer, Scope, Tag
from gazetteer.geocode.features.name_costs import Typed
from gazetteer.geometry import Box, Point
from gazetteer.index.combined import WORLD
from gazetteer.lookup import Precision
from search.photon.filters import Filters, TagPattern
from search.photon.place_names import is_of_kind, name_cost, term_groups, without_kind
from search.places.index import Field, IndexHit, IndexQuery, place_index
from search.places.nearest import Area, nearest_first
from search.places.place import Place
from search.places.terms import FAMOUS_TERM
from search.places.visibility import places_of
from search.query.kinds import all_kinds
from search.query.names import whole_name_terms
from search.query.terms import query_terms
from search.runtime.batches import batched
from search.viewer import ANONYMOUS

MIN_CANDIDATES = 20
KIND_WORD_COST = 0.7
NEARBY_M = 50_000
SAME_REGION_M = 400_000
BATCH = 15
MAX_NEAREST = 600
MAX_HITS_ABROAD = 2_000
"""So many matches are passed over to find those in the countries asked for."""
UNKNOWN_TAG = Tag("place", "yes")
OTHER_LAYER_KEYS = frozenset({"natural", "landuse", "waterway", "place"})

# Importance is in powers of ten of population. A place comes just after a street of its name.
PLACE_IMPORTANCE = 3.7
PROMINENCE_IMPORTANCE = 1.6
LANDMARK_IMPORTANCE = 0.15
MINOR_IMPORTANCE = -0.5

Groups = Sequence[Collection[str]]


class PlaceFinder:
    """It serves one request."""

    def __init__(self, gazetteer: Gazetteer, filters: Filters, limit: int) -> None:
        self._gazetteer = gazetteer
        self._filters = filters
        self._count = max(MIN_CANDIDATES, limit)
        self._tag_terms = _tag_terms(filters.sought)
        self._is_wanted = not filters.layers or bool(filters.layers & {Layer.HOUSE, Layer.OTHER})

    def called(self, typed: Typed, scopes: Sequence[Scope]) -> Iterator[Candidate]:
        """The scopes differ only in where they prefer places."""
        for cost, place in self._named(typed, scopes):
            for feature in self._features(place):
                yield Candidate(cost, feature)
        for name, kind_word in without_kind(typed):
            for cost, place in self._named(name, scopes):
                if is_of_kind(place, kind_word):
                    for feature in self._features(place):
                        yield Candidate(cost + KIND_WORD_COST, feature)

    def of_kind(self, scope: Scope) -> Iterator[Feature]:
        """Yields places that have the tags sought."""
        if self._tag_terms and self._is_wanted:
            for place in _confirmed_places(self._ids([self._tag_terms], scope)):
                yield from self._features(place)

    def around(self, point: Point, reach_m: float) -> Iterator[Feature]:
        """Yields the nearest places first. One with no name must be asked for by its tag."""
        if not self._is_wanted:
            return
        groups = [self._tag_terms] if self._tag_terms else []
        nearest = nearest_first(IndexQuery(groups, Field.HEAD), Area.around(point, reach_m), BATCH)
        for batch in batched(islice(nearest, MAX_NEAREST), BATCH):
            places = _confirmed_places([near.hit.place_id for near in batch])
            for place in sorted(places, key=lambda one: (point.distance_to(one.point), one.id)):
                if place.precision is Precision.HOUSE and (place.named_by or self._filters.sought):
                    yield from self._features(place)

    def _named(self, typed: Typed, scopes: Sequence[Scope]) -> Iterator[tuple[float, Place]]:
        groups = term_groups(typed) if self._is_wanted else []
        if not groups:
            return
        ids = self._ids(groups, scopes[0])
        if len(ids) >= self._count:  # The name is common, so the likeliest are sought apart.
            searches: list[Groups] = [
                groups,
                [*groups, [FAMOUS_TERM]],
                [whole_name_terms(typed.text)],
            ]
            if self._tag_terms:
                searches.append([*groups, self._tag_terms])
            for search in searches[1:]:
                ids |= self._ids(search, scopes[0])
            for scope in scopes[1:]:
                for search in searches:
                    ids |= self._ids(search, _around_centre(scope))
        for place in _confirmed_places(ids):
            cost = name_cost(place, typed)
            if cost is not None and place.precision in (Precision.HOUSE, Precision.STREET):
                yield cost, place

    def _ids(self, groups: Groups, scope: Scope) -> set[str]:
        ids: set[str] = set()
        for hit in _hits(IndexQuery(groups, Field.HEAD), scope, self._count):
            if not hit.country_code or scope.allows_country(hit.country_code):
                ids.add(hit.place_id)
            if len(ids) == self._count:
                break
        return ids

    def _features(self, place: Place) -> Iterator[Feature]:
        """Yields the place under the first of its main tags that is wanted, if any is."""
        for tag in _main_tags(place):
            layer = Layer.HOUSE
            if tag.key in OTHER_LAYER_KEYS and tag != UNKNOWN_TAG:
                layer = Layer.OTHER
            if self._filters.wants(layer, tag):
                yield self._feature(place, layer, tag)
                return

    def _feature(self, place: Place, layer: Layer, tag: Tag) -> Feature:
        address, town = self._gazetteer.features.completed(place.address, place.point)
        outline = place.named_by and place.named_by.outline
        return Feature(
            layer=layer,
            tag=tag,
            point=place.point,
            name=place.name if place.named_by else "",
            address=address,
            town=town,
            importance=_importance(place),
            extent=Box(*outline) if outline else None,
            osm_id=next(iter(place.osm_ids), ""),
        )


def _around_centre(scope: Scope) -> Scope:
    """Narrows a scope to its point's surroundings, since the rest has been searched already."""
    if scope.box or not scope.near:
        return scope
    return replace(scope, box=Box.around(scope.near, NEARBY_M))


def _hits(wanted: IndexQuery, scope: Scope, count: int) -> Iterator[IndexHit]:
    """Yields the nearest matches, and then others, which would be slow to put in order."""
    limit = MAX_HITS_ABROAD if scope.countries else count
    if scope.near:
        area = Area(scope.near, scope.box or Box.around(scope.near, NEARBY_M), NEARBY_M)
        for near in islice(nearest_first(wanted, area, count), limit):
            yield near.hit
        if not scope.box:
            yield from place_index().find(wanted, Box.around(scope.near, SAME_REGION_M), limit)
    yield from place_index().find(wanted, scope.box or WORLD, limit)


def _confirmed_places(ids: Collection[str]) -> list[Place]:
    """Leaves out posts, and what only web pages claim, since a reply cannot mark it as such."""
    places = places_of(ids, ANONYMOUS)
    return [place.without_untrusted() for place in places if place.confirmed and not place.is_post]


def _importance(place: Place) -> float:
    importance = PLACE_IMPORTANCE + PROMINENCE_IMPORTANCE * place.prominence
    if place.is_minor:
        return importance + MINOR_IMPORTANCE
    if place.kinds and place.kinds[0].landmark:
        return importance + LANDMARK_IMPORTANCE
    return importance


def _main_tags(place: Place) -> list[Tag]:
    """Returns the tags that say what a place is, and not what it offers."""
    tags: list[Tag] = []
    for category in place.tags.split():
        key, _, value = category.partition("=")
        if not tags or key in CATEGORY_KEYS or category in OTHER_CATEGORIES:
            tags.append(Tag(key, value))
    return tags or [UNKNOWN_TAG]


def _tag_terms(patterns: Sequence[TagPattern]) -> set[str]:
    """Returns index terms, one of which nearly every place with such a tag has."""
    terms: set[str] = set()
    for pattern in patterns:
        terms.update(term for tag, term in _listed_tags().items() if pattern.matches(tag))
        if Tag(*pattern) not in _listed_tags():
            # The value of a tag that no kind has is indexed as words.
            for word in words(pattern.value):
                terms |= query_terms(word, ["en"])
    return terms


@cache
def _listed_tags() -> dict[Tag, str]:
    """Returns the index terms of the tags that mark a kind by themselves."""
    terms = {}
    for kind in all_kinds().values():
        for rule in kind.own_rules + kind.second_best:
            if len(rule.required) == 1 and not rule.forbidden:
                key, _, value = rule.required[0].partition("=")
                terms[Tag(key, value)] = rule.term
    return terms
