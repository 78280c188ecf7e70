"""Improves the pins around a data set that has just been published."""

from django.db.models import Q

from gazetteer.current import current_gazetteer
from gazetteer.datasets.catalogue import Dataset
from gazetteer.geometry import Box, Point
from gazetteer.lookup import Precision
from search.models import Listing, SourceName
from search.places.identity import UNCERTAINTY_M
from search.places.merging import merge_listings
from search.places.store import derive_fields, save_listings
from search.runtime.batches import batched

PIN_BATCH_SIZE = 100
"""It is small because these listings lie far apart, and have pages of text."""


def improve_rough_pins(dataset: Dataset) -> None:
    """Pins and merges again the roughly pinned listings that the data set may know better."""
    if dataset.area is None:
        return
    rough = Q(precision=Precision.TOWN)
    if dataset.counts.keys() - {"postcodes", "towns"}:  # It has streets, houses or places.
        rough = ~Q(precision=Precision.HOUSE)
    sources = [SourceName.WEB, SourceName.DIRECTORY]
    listings = Listing.objects.filter(rough, near(dataset.area), source__in=sources, anchor="")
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


def near(area: Box) -> Q:
    """Selects the listings whose true position may be in the area."""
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
