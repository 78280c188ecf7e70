"""Works out the places anew around the listings that have changed, many at a time."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from extractors.portals import is_portal
from gazetteer.geometry import Box, Point
from gazetteer.lookup import Precision
from search.models import Listing, Ruling, SourceName
from search.places.cells import cells_around
from search.places.identity.candidates import Sketch, candidate_pairs
from search.places.identity.comparison import MAX_APART_M, shipped_comparison
from search.places.identity.grouping import Rulings, group, is_compared
from search.places.identity.profile import COLUMNS, UNCERTAINTY_M, Profile
from search.places.ids import assign_ids
from search.places.revision import places_changed

AREA_LISTINGS = 4_000
"""About this many of a data set are compared with their neighbours at a time."""
MOST_VALUES = 10_000
"""In one query: SQLite limits them."""
NAMESAKE_REACH_M = 2 * UNCERTAINTY_M[Precision.TOWN]
WIDEST_OUTLINE_M = 2_000

Profiles = dict[str, Profile]
"""By key."""


def merge_listings(keys: Collection[str]) -> None:
    """Each joins its best match, and leaves a place that it no longer matches."""
    changed = _read_by("key", keys)
    compared = list(filter(is_compared, changed.values()))
    _regroup(changed | _matched(_neighbours(compared), changed))


def merge_dataset(dataset_id: str, cells: Mapping[int, int]) -> None:
    """`cells` has the number of its named listings in each cell."""
    area: list[int] = []
    count = 0
    for cell in sorted(cells):
        area.append(cell)
        if (count := count + cells[cell]) >= AREA_LISTINGS:
            _merge_area(dataset_id, area)
            area, count = [], 0
    if area:
        _merge_area(dataset_id, area)


def regroup_places(place_ids: Collection[str]) -> None:
    """After listings are gone, those that they held together may fall apart."""
    keys = defaultdict(set)
    for place_id, key in _rows_by("place_id", place_ids, "place_id", "key"):
        keys[place_id].add(key)
    _regroup(_read_by("place_id", [place_id for place_id in keys if len(keys[place_id]) > 1]))


def _merge_area(dataset_id: str, cells: list[int]) -> None:
    around = _sketches(_compared().filter(_in_cells(cells_around(cells, MAX_APART_M))))
    inside = set(cells)
    own = {one.key: one for one in around if one.dataset == dataset_id and one.cell in inside}
    # Those that an earlier edition merged may have changed since.
    shared = {one.place_id for one in around if one.place_id != one.key}
    merged = [key for key, one in own.items() if one.place_id in shared]
    latest = {one.key: one for one in around} | own
    _regroup(_matched(latest.values(), own) | _read_by("key", merged))


def _matched(around: Collection[Sketch], keys: Collection[str]) -> Profiles:
    """Those with these keys that match any other, and the others that they match."""
    comparison = shipped_comparison()
    pairs = [(a.key, b.key) for a, b in candidate_pairs(around, comparison.rarity, keys)]
    profiles = _read_by("key", {key for pair in pairs for key in pair})
    return {
        key: profiles[key]
        for a, b in pairs
        if a in profiles and b in profiles and comparison.score(profiles[a], profiles[b]) > 0
        for key in (a, b)
    }


def _regroup(seeds: Profiles) -> None:
    """The long part holds no lock."""
    profiles, rulings = _with_their_places(seeds)
    if len(profiles) > 1:
        places = group(profiles.values(), rulings, shipped_comparison())
        with transaction.atomic():
            if assign_ids(places):
                places_changed(Point(one.lat, one.lon) for one in profiles.values())


def _with_their_places(seeds: Profiles) -> tuple[Profiles, Rulings]:
    """And with whatever is bound to those, by an anchor, a tie or the operator."""
    profiles = dict(seeds)
    rulings: dict[frozenset[str], bool] = {}
    seen: set[str] = set()
    new = seeds
    while new:
        place_ids = {one.place_id for one in new.values()} - seen
        seen |= place_ids
        found = _rulings_on(new)
        rulings |= found
        bound = {key for one in new.values() for key in (one.anchor, one.tied_to) if key}
        bound.update(*(keys for keys, same in found.items() if same))
        bound.update(key for (key,) in _rows_by("anchor", new, "key", rows=_anchored()))
        bound.update(key for (key,) in _rows_by("place_id", place_ids, "key"))
        new = _read_by("key", bound - profiles.keys())
        profiles |= new
    return profiles, rulings


def _rulings_on(keys: Collection[str]) -> dict[frozenset[str], bool]:
    if not Ruling.objects.exists():
        return {}
    rows = (
        row
        for column in ("first", "second")
        for row in _rows_by(column, keys, "first", "second", "same", rows=Ruling.objects.all())
    )
    return {frozenset((first, second)): same for first, second, same in rows}


def _neighbours(profiles: list[Profile]) -> Collection[Sketch]:
    """They themselves, those close by, and those in the region that have the same door or site."""
    if not profiles:
        return []
    reach = max(map(_reach_m, profiles))
    cells = cells_around({one.cell for one in profiles}, reach)
    region = _compared().filter(_around(profiles, NAMESAKE_REACH_M))
    searches = [
        _compared().filter(_in_cells(cells), _around(profiles, reach)),
        region.filter(door__in={one.door for one in profiles} - {""}),
        # Those at another door are other places, and a directory has thousands of them.
        # Asked for an empty door, SQLite would read all that have one.
        region.filter(site__in=_sites(profiles)).exclude(door__gt=""),
        region.filter(site__in=_sites(one for one in profiles if not one.door)),
    ]
    return {one.key: one for search in searches for one in _sketches(search)}.values()


def _sites(profiles: Iterable[Profile]) -> set[str]:
    return {one.site for one in profiles if one.site and not is_portal(f"//{one.site}")}


def _reach_m(profile: Profile) -> float:
    if not profile.outline:
        return MAX_APART_M
    west, south, east, north = profile.outline
    across = Point(south, west).distance_to(Point(north, east))
    return max(MAX_APART_M, min(across, WIDEST_OUTLINE_M) / 2)


def _compared() -> QuerySet[Listing]:
    is_named = ~Q(name="") | Q(source=SourceName.WEB)
    return Listing.objects.exclude(source=SourceName.POST).filter(is_named, anchor="")


def _anchored() -> QuerySet[Listing]:
    return Listing.objects.exclude(anchor="")


def _in_cells(cells: Iterable[int]) -> Q:
    return Q(cell__in=RawSQL(",".join(map(str, cells)), ()))  # Too many to be parameters.


def _around(profiles: list[Profile], reach_m: float) -> Q:
    boxes = [Box.around(Point(one.lat, one.lon), reach_m) for one in profiles]
    band = Q(lat__range=(min(box.south for box in boxes), max(box.north for box in boxes)))
    if any(box.west > box.east for box in boxes):
        return band
    return band & Q(lon__range=(min(box.west for box in boxes), max(box.east for box in boxes)))


def _sketches(listings: QuerySet[Listing]) -> list[Sketch]:
    return list(map(Sketch._make, listings.values_list(*Sketch._fields)))


def _read_by(column: str, values: Collection[str]) -> Profiles:
    return _profiles(_rows_by(column, values, *COLUMNS))


def _rows_by(
    column: str, values: Collection[str], *columns: str, rows: QuerySet[Any] | None = None
) -> Iterator[tuple[Any, ...]]:
    rows, rest = Listing.objects.all() if rows is None else rows, iter(values)
    while some := list(islice(rest, MOST_VALUES)):
        yield from rows.filter(**{f"{column}__in": some}).values_list(*columns)


def _profiles(rows: Iterable[tuple[Any, ...]]) -> Profiles:
    """Of one key in several data sets, the last loaded is compared. It is as old as the first."""
    profiles: Profiles = {}
    for row in sorted(rows):
        profile = Profile(*row)
        if earlier := profiles.get(profile.key):
            profile.pk, profile.lists = earlier.pk, profile.lists | earlier.lists
        profiles[profile.key] = profile
    return profiles
