"""Finds where the loaded data sets have places, so that the set-up promises no empty search."""

from collections.abc import Sequence

from django.db.models import Avg, Count, F, Q

from gazetteer.current import current_gazetteer
from gazetteer.datasets.area import DEFAULT_AREA_RADIUS_M, has_businesses
from gazetteer.datasets.catalogue import Dataset
from gazetteer.geometry import Box, Point
from gazetteer.lookup import Location
from search.models import Listing
from search.places.cells import cell_ranges

NEARBY_M = 2_000
SQUARE_BITS = 4  # Without these bits, a cell's number is that of a square about a kilometre high.


def datasets_with_places() -> list[Dataset]:
    """Returns the data sets that hold more than addresses, postcodes or towns, newest first."""
    datasets = [
        each for each in current_gazetteer().datasets if "points of interest" in each.counts
    ]
    return sorted(datasets, key=lambda dataset: dataset.loaded, reverse=True)


def has_places_around(point: Point, datasets: Sequence[Dataset]) -> bool:
    """Tells whether the data sets hold the places around a point, and not only a neighbour's."""
    radius_m = NEARBY_M
    if current_gazetteer().covers(point) or has_businesses(datasets, point):
        radius_m = DEFAULT_AREA_RADIUS_M  # In the country, the nearest shop may be this far.
    box = Box.around(point, radius_m)
    in_cells = Q()
    for cells in cell_ranges(box):
        in_cells |= Q(cell__range=cells)
    in_box = Q()
    for part in box.split_at_date_line():
        in_box |= Q(lat__range=(part.south, part.north), lon__range=(part.west, part.east))
    ids = [dataset.id for dataset in datasets]
    return Listing.objects.filter(in_cells, in_box, dataset__in=ids).exists()


def busiest_spot(dataset: Dataset) -> Location | None:
    """Returns where a data set has the most places. The middle of a country may have none."""
    listings = Listing.objects.filter(dataset=dataset.id)
    squares = listings.values(square=F("cell").bitrightshift(SQUARE_BITS))
    counted = squares.annotate(count=Count("pk"), mean_lat=Avg("lat"), mean_lon=Avg("lon"))
    busiest = counted.order_by("-count", "square").first()
    if busiest is None:
        return None
    return current_gazetteer().reverse(Point(busiest["mean_lat"], busiest["mean_lon"]))
