"""Regroups listings into places around the listings that have changed, many at a time."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from math import inf
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from extractors.portals import is_portal
from gazetteer.geometry import Box, Point
from gazetteer.lookup import Precision
from search.models import Listing, SourceName
from search.places.bonds import Bonds, bound_keys
from search.places.cells import cells_around
from search.places.identity.candidates import Sketch, candidate_pairs
from search.places.identity.comparison import MAX_APART_M, shipped_comparison
from search.places.identity.grouping import Rulings, group, is_compared
from search.places.identity.profile import COLUMNS, UNCERTAINTY_M, Profile
from search.places.ids import assign_ids
from search.places.index import place_index
from search.places.indexing import refresh_regrouped

LISTINGS_PER_AREA = 2_000
"""About this many listings of a data set are compared with their neighbours at a time."""
MAX_QUERY_VALUES = 10_000
"""SQLite limits the number of parameters in one query."""
SAME_ADDRESS_RADIUS_M = 2 * UNCERTAINTY_M[Precision.TOWN]
MAX_OUTLINE_WIDTH_M = 2_000

Profiles = dict[str, Profile]
"""Maps a listing's key to its profile."""


def merge_listings(keys: Collection[str]) -> None:
    """Moves each listing to the place that it matches best, or out of one that no longer fits."""
    changed = _read_by("key", keys)
    comparable = [profile for profile in changed.values() if is_compared(profile)]
    _regroup(changed | _matched(_neighbours(comparable), changed))


def merge_dataset(dataset_id: str, cells: Mapping[int, int]) -> None:
    """Merges a data set area by area. `cells` has its number of named listings in each cell."""
    for area in areas_of(cells):
        _merge_area(dataset_id, area)
    _regroup(_read_by("key", bound_keys(dataset_id)))


def merge_moved(keys: Collection[str]) -> None:
    """Merges the listings of data sets whose pins have moved, however far apart they lie."""
    if not keys:
        return
    moved = _read_by("key", keys)
    cells = cells_around({profile.cell for profile in moved.values()}, MAX_APART_M)
    nearby = {one.key: one for one in _sketches(_comparable_listings().filter(in_cells(cells)))}
    _regroup(moved | _matched(nearby.values(), moved))


def areas_of(cells: Mapping[int, int]) -> Iterator[list[int]]:
    """Yields runs of cells that hold about `LISTINGS_PER_AREA` listings each."""
    area: list[int] = []
    count = 0
    for cell in sorted(cells):
        area.append(cell)
        count += cells[cell]
        if count >= LISTINGS_PER_AREA:
            yield area
            area, count = [], 0
    if area:
        yield area


def regroup_places(place_ids: Collection[str]) -> None:
    """Regroups places that lost listings, since those may have been what held them together."""
    keys = defaultdict(set)
    for place_id, key in _rows_by("place_id", place_ids, "place_id", "key"):
        keys[place_id].add(key)
    with_several = [place_id for place_id in keys if len(keys[place_id]) > 1]
    _regroup(_read_by("place_id", with_several))


def _merge_area(dataset_id: str, cells: list[int]) -> None:
    nearby = _comparable_listings().filter(in_cells(cells_around(cells, MAX_APART_M)))
    inside = set(cells)
    by_key = {}
    own = {}
    shared_places = set()
    for sketch in _sketches(nearby):
        by_key[sketch.key] = sketch
        if sketch.dataset == dataset_id and sketch.cell in inside:
            own[sketch.key] = sketch
        if sketch.place_id != sketch.key:
            shared_places.add(sketch.place_id)
    by_key |= own
    # Listings that were merged in an earlier edition of the data set may have changed since.
    merged = [key for key in own if own[key].place_id in shared_places]
    _regroup(_matched(by_key.values(), own) | _read_by("key", merged))


def _matched(nearby: Collection[Sketch], keys: Collection[str]) -> Profiles:
    """Returns both sides of every matching pair that includes one of these keys."""
    comparison = shipped_comparison()
    pairs = []
    paired_keys: set[str] = set()
    for first, second in candidate_pairs(nearby, comparison.rarity, keys):
        pairs.append((first.key, second.key))
        paired_keys.update((first.key, second.key))
    profiles = _read_by("key", paired_keys)
    matched = {}
    for a, b in pairs:
        if a in profiles and b in profiles and comparison.score(profiles[a], profiles[b]) > 0:
            matched[a] = profiles[a]
            matched[b] = profiles[b]
    return matched


def _regroup(seeds: Profiles) -> None:
    """Groups these listings and their relatives again. Only storing the result takes a lock."""
    if not seeds:
        return
    profiles, places = _grouped(seeds)
    if len(profiles) < 2:
        return
    with transaction.atomic(savepoint=False):
        place_index().lock()
        if _were_regrouped(profiles):
            profiles, places = _grouped(_read_by("key", profiles))
        if assign_ids(places):
            refresh_regrouped({key: one.place_id for key, one in profiles.items()})


def _grouped(seeds: Profiles) -> tuple[Profiles, list[list[Profile]]]:
    """Returns these listings with their relatives, and the places that they make."""
    profiles, rulings = _with_their_places(seeds)
    if len(profiles) < 2:
        return profiles, []
    return profiles, group(profiles.values(), rulings, shipped_comparison())


def _were_regrouped(profiles: Profiles) -> bool:
    """Tells whether another writer has changed who is in their places since they were read."""
    place_ids = {key: profile.place_id for key, profile in profiles.items()}
    return dict(_rows_by("place_id", set(place_ids.values()), "key", "place_id")) != place_ids


def _with_their_places(seeds: Profiles) -> tuple[Profiles, Rulings]:
    """Adds the other listings of their places, and those that an anchor, tie or ruling binds."""
    profiles = dict(seeds)
    bonds = Bonds()
    seen_places: set[str] = set()
    new = seeds
    while new:
        place_ids = set()
        related = bonds.follow(new)
        for profile in new.values():
            if profile.place_id not in seen_places:
                place_ids.add(profile.place_id)
            if profile.anchor:
                related.add(profile.anchor)
            if profile.tied_to:
                related.add(profile.tied_to)
        seen_places |= place_ids
        for (key,) in _rows_by("anchor", new, "key", rows=_anchored()):
            related.add(key)
        for (key,) in _rows_by("place_id", place_ids, "key"):
            related.add(key)
        new = _read_by("key", related - profiles.keys())
        profiles |= new
    return profiles, bonds.rulings(profiles)


def _neighbours(profiles: list[Profile]) -> Collection[Sketch]:
    """Returns these listings, those close by, and those further off with their address or site."""
    if not profiles:
        return []
    radius = max(map(_radius_m, profiles))
    cells = cells_around({profile.cell for profile in profiles}, radius)
    addresses = {profile.door for profile in profiles} - {""}
    without_address = [profile for profile in profiles if not profile.door]
    region = _comparable_listings().filter(_in_box_around(profiles, SAME_ADDRESS_RADIUS_M))
    queries = [
        _comparable_listings().filter(in_cells(cells), _in_box_around(profiles, radius)),
        region.filter(door__in=addresses),
        # A site's listings at other addresses are other places, and it may have thousands.
        # With a filter on door="", SQLite would read every listing that has no address.
        region.filter(site__in=_own_sites(profiles)).exclude(door__gt=""),
        region.filter(site__in=_own_sites(without_address)),
    ]
    first, *others = [query.values_list(*Sketch._fields) for query in queries]
    by_key = {}
    for sketch in map(Sketch._make, first.union(*others, all=True)):
        by_key[sketch.key] = sketch
    return by_key.values()


def _own_sites(profiles: Iterable[Profile]) -> set[str]:
    sites = set()
    for profile in profiles:
        if profile.site and not is_portal(f"//{profile.site}"):
            sites.add(profile.site)
    return sites


def _radius_m(profile: Profile) -> float:
    """Returns how far from this listing a match may lie. A large outline widens it."""
    if not profile.outline:
        return MAX_APART_M
    west, south, east, north = profile.outline
    across = Point(south, west).distance_to(Point(north, east))
    return max(MAX_APART_M, min(across, MAX_OUTLINE_WIDTH_M) / 2)


def _comparable_listings() -> QuerySet[Listing]:
    is_named = ~Q(name="") | Q(source=SourceName.WEB)
    return Listing.objects.exclude(source=SourceName.POST).filter(is_named, anchor="")


def _anchored() -> QuerySet[Listing]:
    return Listing.objects.exclude(anchor="")


def in_cells(cells: Iterable[int]) -> Q:
    return Q(cell__in=RawSQL(",".join(map(str, cells)), ()))  # Too many to be parameters.


def _in_box_around(profiles: list[Profile], radius_m: float) -> Q:
    south, north, west, east = inf, -inf, inf, -inf
    spans_date_line = False
    for profile in profiles:
        box = Box.around(Point(profile.lat, profile.lon), radius_m)
        south, north = min(south, box.south), max(north, box.north)
        west, east = min(west, box.west), max(east, box.east)
        spans_date_line |= box.west > box.east
    if spans_date_line:
        return Q(lat__range=(south, north))
    return Q(lat__range=(south, north), lon__range=(west, east))


def _sketches(listings: QuerySet[Listing]) -> list[Sketch]:
    return list(map(Sketch._make, listings.values_list(*Sketch._fields)))


def _read_by(column: str, values: Collection[str]) -> Profiles:
    return _profiles(_rows_by(column, values, *COLUMNS))


def _rows_by(
    column: str, values: Collection[str], *columns: str, rows: QuerySet[Any] | None = None
) -> Iterator[tuple[Any, ...]]:
    """Yields `columns` of the listings, or other `rows`, whose `column` has one of the values."""
    if rows is None:
        rows = Listing.objects.all()
    remaining = iter(values)
    while batch := list(islice(remaining, MAX_QUERY_VALUES)):
        yield from rows.filter(**{f"{column}__in": batch}).values_list(*columns)


def _profiles(rows: Iterable[tuple[Any, ...]]) -> Profiles:
    """Makes one profile for each key.

    Where several data sets have a key, the last loaded is used, with the age of the first.
    """
    profiles: Profiles = {}
    for row in sorted(rows):
        profile = Profile(*row)
        earlier = profiles.get(profile.key)
        if earlier:
            profile.pk, profile.lists = earlier.pk, profile.lists | earlier.lists
        profiles[profile.key] = profile
    return profiles
