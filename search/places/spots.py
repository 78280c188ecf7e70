"""An address or a position shown as a place. It is not stored: its id encodes its position."""

import re
from dataclasses import replace

from gazetteer.current import current_gazetteer
from gazetteer.geometry import Point
from gazetteer.lookup import Location, Precision
from gazetteer.names.formatting import format_street
from search.models import Authority, Listing, SourceName
from search.places.place import Place

_STEPS_PER_DEGREE = 10**6
_ID = re.compile(r"x([0-9a-f]{7})([0-9a-f]{8})")


def spot_place(location: Location) -> Place:
    point = location.point
    north = round((point.lat + 90) * _STEPS_PER_DEGREE)
    east = round((point.lon + 180) * _STEPS_PER_DEGREE)
    key = f"x{north:07x}{east:08x}"
    is_street = location.precision is Precision.STREET and "&" not in location.label
    listing = Listing(
        key=key,
        place_id=key,
        source=SourceName.GAZETTEER,
        authority=Authority.MAP,
        name=format_street(location.address) if is_street else location.label,
        precision=(location.precision or Precision.HOUSE).value,
    )
    return Place.of([listing.at(point, location.address)])


def spot_by_id(place_id: str) -> Place | None:
    point = spot_point(place_id)
    if not point:
        return None
    location = current_gazetteer().reverse(point)
    return spot_place(replace(location, point=point))


def spot_point(place_id: str) -> Point | None:
    """Returns the position that the id encodes, or None if it is another kind of id."""
    match = _ID.fullmatch(place_id)
    if not match:
        return None
    north = int(match[1], 16) / _STEPS_PER_DEGREE
    east = int(match[2], 16) / _STEPS_PER_DEGREE
    if north > 180 or east > 360:
        return None
    return Point(round(north - 90, 6), round(east - 180, 6))
