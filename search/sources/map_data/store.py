"""Keeps the listings in step with the gazetteer: its data sets' places, and its better pins."""

from collections import Counter
from collections.abc import Collection, Iterable

from django.db.models import Q
from django.utils import timezone

from gazetteer.current import current_gazetteer, gazetteer_folder
from gazetteer.datasets.catalogue import Dataset, read_catalogue
from gazetteer.datasets.formats.base import FileFormat
from gazetteer.datasets.store import DatasetStore
from gazetteer.datasets.undo import replaced_by
from gazetteer.geometry import Box, Point
from gazetteer.lookup import PointOfInterest, Precision
from search.directory.services import improve_service_pins
from search.models import Listing, SourceName
from search.places.identity import UNCERTAINTY_M
from search.places.index import listing_index
from search.places.merging import merge_dataset, merge_listings
from search.places.revision import places_changed
from search.places.store import delete_listings, derive_fields, save_listings
from search.places.unlisted import forget_returned, remember_dropped, restore_ids
from search.runtime.parallel import rare_garbage_collection
from search.sources.map_data.audit.run import audit_records
from search.sources.map_data.bulk import batched, store_points
from search.sources.map_data.source import MapData

DELETE_BATCH_SIZE = 1000
"""Each batch is a transaction, short enough that searches can store their finds in between."""
PIN_BATCH_SIZE = 100
"""It is small because these listings lie far apart, and have pages of text."""


def dataset_store() -> DatasetStore:
    """Returns this installation's data sets, whose places become listings."""
    return DatasetStore(gazetteer_folder(), DatasetListings())


class DatasetListings:
    """Stores the places of data sets as listings. It is the gazetteer's `PlaceStore`."""

    def __init__(self) -> None:
        self._stale_keys: dict[str, set[str]] = {}
        """For each data set that was read, these are the stored keys that it no longer has."""
        self._began = timezone.now()

    @rare_garbage_collection()
    def add(self, dataset_id: str, form: FileFormat, points: Iterable[PointOfInterest]) -> int:
        source = MapData(dataset_id, form.source, form.name, form.licence)
        stale_keys = self._stale_keys.pop(dataset_id, None)
        if stale_keys is None:
            self._began = timezone.now()
            stored = Listing.objects.filter(source=form.source, dataset=dataset_id)
            stale_keys = set(stored.values_list("key", flat=True).iterator())
        cells: Counter[int] = Counter()
        count = 0
        for row in store_points(source, points):
            stale_keys.discard(row.key)
            if row.is_named:
                cells[row.cell] += 1
            count += 1
        if count:
            restore_ids(dataset_id)
            merge_dataset(dataset_id, cells)
            listing_index().tidy()
            places_changed()
        self._stale_keys[dataset_id] = stale_keys
        return count

    def keep_only(self, dataset_ids: Collection[str]) -> None:
        loaded, self._stale_keys = self._stale_keys, {}
        for dataset in current_gazetteer().datasets:
            # If an earlier reading is still the published one, this reading has failed.
            if dataset.loaded < self._began:
                loaded.pop(dataset.id, None)
        published = read_catalogue(gazetteer_folder())
        for dataset_id, stale_keys in loaded.items():
            _delete_stale(dataset_id, stale_keys, [dataset.id for dataset in published])
        _delete_other_datasets(dataset_ids, published)
        for dataset in current_gazetteer().datasets:
            if dataset.id in loaded:
                _audit_records_near(dataset)
                _improve_rough_pins(dataset)
        if loaded:
            improve_service_pins()


def _delete_stale(dataset_id: str, keys: Collection[str], published_ids: list[str]) -> None:
    """Deletes the listings that a data set no longer has, now that it has been read again."""
    is_published = dataset_id in published_ids
    for batch in batched(keys, DELETE_BATCH_SIZE):
        stale = Listing.objects.filter(dataset=dataset_id, key__in=batch)
        if is_published:
            remember_dropped(stale, published_ids)
        delete_listings(stale)
    if is_published:
        forget_returned(dataset_id)


def _delete_other_datasets(kept_ids: Collection[str], published: list[Dataset]) -> None:
    """Notes the places that a replacement drops. A removal or a failed load leaves no notes."""
    replaced_ids: set[str] = set()
    for dataset in published:
        replaced_ids.update(old.id for old, _ in replaced_by(gazetteer_folder(), dataset))
    others = Listing.objects.exclude(dataset__in=["", *kept_ids])
    for source, dataset_id in list(others.values_list("source", "dataset").distinct()):
        dropped = Listing.objects.filter(source=source, dataset=dataset_id)
        if dataset_id in replaced_ids:
            remember_dropped(dropped, [dataset.id for dataset in published])
        while ids := list(dropped.values_list("pk", flat=True)[:DELETE_BATCH_SIZE]):
            delete_listings(Listing.objects.filter(pk__in=ids))


@rare_garbage_collection()
def _audit_records_near(dataset: Dataset) -> None:
    if dataset.area:
        audit_records(_near(dataset.area))


def _improve_rough_pins(dataset: Dataset) -> None:
    """Pins and merges again the roughly pinned listings that the data set may know better."""
    if dataset.area is None:
        return
    rough = Q(precision=Precision.TOWN)
    if dataset.counts.keys() - {"postcodes", "towns"}:  # It has streets, houses or places.
        rough = ~Q(precision=Precision.HOUSE)
    sources = [SourceName.WEB, SourceName.DIRECTORY]
    listings = Listing.objects.filter(rough, _near(dataset.area), source__in=sources, anchor="")
    all_ids = list(listings.order_by("cell").values_list("pk", flat=True))
    for ids in batched(all_ids, PIN_BATCH_SIZE):
        moved = []
        still_rough = []
        for listing in Listing.objects.filter(pk__in=ids):
            if listing.source == SourceName.WEB and _pin_better(listing):
                moved.append(listing)
            if listing.precision != Precision.HOUSE:
                still_rough.append(listing.key)
        save_listings(moved)
        if "points of interest" in dataset.counts:
            merge_listings(still_rough)


def _near(area: Box) -> Q:
    margin = UNCERTAINTY_M[Precision.TOWN]
    low = Box.around(Point(area.south, area.west), margin)
    high = Box.around(Point(area.north, area.east), margin)
    band = Q(lat__range=(low.south, high.north))
    spans_date_line = not low.west <= area.west <= area.east <= high.east
    if spans_date_line:
        return band
    return band & Q(lon__range=(low.west, high.east))


def _pin_better(listing: Listing) -> bool:
    """Moves the listing if the gazetteer now has a more exact pin, and says whether it did."""
    pin = current_gazetteer().pin(listing.address, listing.point)
    if not pin or pin.precision.vagueness >= Precision(listing.precision).vagueness:
        return False
    listing.point, listing.precision = pin.point, pin.precision.value
    derive_fields(listing)
    return True
