"""Labels for the place field. An exact one leads back to one place, and may end in its position."""

from gazetteer.gazetteer import Gazetteer
from gazetteer.geocode.positions import with_position, without_position
from gazetteer.geometry import Point
from gazetteer.lookup import Address, Location
from gazetteer.names.formatting import format_street
from search.locating.place_field import places_called
from search.request import MAX_NAMESAKES

MAX_NAME_CHARS = 160
"""A label with its position must still fit in `near`."""


def exact_label(location: Location, gazetteer: Gazetteer) -> str:
    if location.name:
        return landmark_label(location.name, location.address, location.point)
    if without_position(location.label)[1]:
        return location.label
    return gazetteer.with_unique_label(location).label


def label_for_link(location: Location, gazetteer: Gazetteer) -> str:
    """Returns an exact label, which has a position only if the name alone would not do."""
    if location.name:
        found = places_called(gazetteer, location.label, None, MAX_NAMESAKES)
        namesakes = [one for one in found if one.label == location.label]
        if len(namesakes) == 1 and found[0].point == location.point:
            return location.label
    return exact_label(location, gazetteer)


def landmark_label(name: str, address: Address, point: Point) -> str:
    """Returns an exact label with the street, since a chain has many branches in a town."""
    where = address.city
    if address.street:
        where = format_street(address)
    if where:
        name = f"{name}, {where}"
    return with_position(name[:MAX_NAME_CHARS].rstrip(), point)


def shown_label(label: str) -> str:
    """Returns the label without its position, which is no help to a reader."""
    return without_position(label)[0]
