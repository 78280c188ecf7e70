"""What the published gazetteer knows."""

from pathlib import Path

from django.conf import settings

from gazetteer.current import current_gazetteer
from gazetteer.datasets.catalogue import SOURCE
from gazetteer.datasets.importer import Importer
from gazetteer.geometry import Point
from gazetteer.lookup import Address, Precision


def knows(house):
    pin = current_gazetteer().pin(Address(house.street, house.number, house.postcode, house.city))
    return pin.precision is Precision.HOUSE and pin.point.distance_to(Point(*house[:2])) < 1


def points_of_interest(dataset):
    """Reads the places again from the copy of the source that the data set keeps."""
    folder = Path(settings.MOPSI_HOME, "gazetteer")
    found = []
    for _format, points in Importer(dataset.path(folder, SOURCE)).files():
        found += points
    return found


def assert_knows(houses):
    for house in houses:
        assert knows(house)
        found = current_gazetteer().reverse(Point(*house[:2])).address
        assert (found.street, found.housenumber, found.postcode, found.city) == house[2:6]
