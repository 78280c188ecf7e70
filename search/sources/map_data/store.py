"""Keeps the listings in step with the gazetteer: its data sets' places, and its better pins."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from django.db.models import Q, QuerySet
from django.utils import timezone

from gazetteer.current import current_gazetteer, gazetteer_folder
from gazetteer.datasets.catalogue import Dataset
from gazetteer.datasets.formats.base import FileFormat
from gazetteer.datasets.store import DatasetStore
from gazetteer.geometry import Box, Point
from gazetteer.lookup import PointOfInterest, Precision
from search.directory.services import pin_services_better
from search.models import Listing, SourceName
from search.places.identity import UNCERTAINTY_M
from search.places.index import listing_index
from search.places.merging import merge_dataset, merge_listings
from search.places.revision import places_changed
from search.places.store import delete_listings, derive_fields, save_listings
from search.runtime.parallel import seldom_collecting
from search.sources.map_data.bulk import store_points
from search.sources.map_data.source import MapData

BATCH = 1000
"""Each is a transaction, short enough that searches can store their finds in between."""
SMALL_BATCH = 100
"""Of listings that lie far apart, and have pages of text."""


def dataset_store() -> DatasetStore:
    """This installation's data sets, whose places become listings."""
    return DatasetStore(gazetteer_folder(), DatasetListings())


class DatasetListings:
    def __init__(self) -> None:
        self._left_over: dict[str, set[str]] = {}
        """Of each data set read through: the stored keys that its files have not named again."""
        self._began = timezone.now()

    @seldom_collecting()
    def add(self, dataset_id: str, form: FileFormat, points: Iterable[PointOfInterest]) -> int:
        source = MapData(dataset_id, form.source, form.name, form.licence)
        if (left_over := self._left_over.pop(dataset_id, None)) is None:
            self._began = timezone.now()
            stored = Listing.objects.filter(source=form.source, dataset=dataset_id)
            left_over = set(stored.values_list("key", flat=True).iterator())
        cells: Counter[int] = Counter()
        count = 0
        for row in store_points(source, points):
            left_over.discard(row.key)
            if row.is_named:
                cells[row.cell] += 1
            count += 1
        if count:
            merge_dataset(dataset_id, cells)
            listing_index().tidy()
            places_changed()
        self._left_over[dataset_id] = left_over
        return count

    def keep_only(self, dataset_ids: Collection[str]) -> None:
        # Where the earlier reading is still the published one, this one has failed.
        failed = {one.id for one in current_gazetteer().datasets if one.loaded < self._began}
        loaded = {one: keys for one, keys in self._left_over.items() if one not in failed}
        self._left_over = {}
        for dataset_id, keys in loaded.items():
            rest = iter(keys)
            while some := list(islice(rest, BATCH)):
                delete_listings(Listing.objects.filter(dataset=dataset_id, key__in=some))
        stored = Listing.objects.exclude(dataset__in=["", *dataset_ids])
        for source, dataset_id in list(stored.values_list("source", "dataset").distinct()):
            dropped = Listing.objects.filter(source=source, dataset=dataset_id)
            while ids := list(dropped.values_list("pk", flat=True)[:BATCH]):
                delete_listings(Listing.objects.filter(pk__in=ids))
        for dataset in current_gazetteer().datasets:
            if dataset.id in loaded:
                _reconsider_rough_pins(dataset)
        if loaded:
            pin_services_better()


def _reconsider_rough_pins(dataset: Dataset) -> None:
    """Those in its area that it may know better, or have a place for."""
    if dataset.area is None:
        return
    has_doors = bool(dataset.counts.keys() - {"postcodes", "towns"})
    rough = ~Q(precision=Precision.HOUSE) if has_doors else Q(precision=Precision.TOWN)
    sources = [SourceName.WEB, SourceName.DIRECTORY]
    listings = Listing.objects.filter(rough, _near(dataset.area), source__in=sources, anchor="")
    for batch in _batches(listings):
        save_listings(one for one in batch if one.source == SourceName.WEB and _pin_better(one))
        if "points of interest" in dataset.counts:
            merge_listings([one.key for one in batch if one.precision != Precision.HOUSE])


def _near(area: Box) -> Q:
    margin = UNCERTAINTY_M[Precision.TOWN]
    low = Box.around(Point(area.south, area.west), margin)
    high = Box.around(Point(area.north, area.east), margin)
    band = Q(lat__range=(low.south, high.north))
    spans_date_line = not low.west <= area.west <= area.east <= high.east
    return band if spans_date_line else band & Q(lon__range=(low.west, high.east))


def _pin_better(listing: Listing) -> bool:
    pin = current_gazetteer().pin(listing.address, listing.point)
    if not pin or pin.precision.vagueness >= Precision(listing.precision).vagueness:
        return False
    listing.point, listing.precision = pin.point, pin.precision.value
    derive_fields(listing)
    return True


def _batches(listings: QuerySet[Listing]) -> Iterator[list[Listing]]:
    ids = list(listings.order_by("cell").values_list("pk", flat=True))
    for start in range(0, len(ids), SMALL_BATCH):
        yield list(Listing.objects.filter(pk__in=ids[start : start + SMALL_BATCH]))
