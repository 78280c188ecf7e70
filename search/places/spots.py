"""An address or a position as a place of its own. It is not stored: its id holds where it is."""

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
    north, east = (round(part * _STEPS_PER_DEGREE) for part in (point.lat + 90, point.lon + 180))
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
    return spot_place(replace(current_gazetteer().reverse(point), point=point)) if point else None


def spot_point(place_id: str) -> Point | None:
    if not (found := _ID.fullmatch(place_id)):
        return None
    north, east = (int(part, 16) / _STEPS_PER_DEGREE for part in found.groups())
    return (
        Point(round(north - 90, 6), round(east - 180, 6)) if north <= 180 and east <= 360 else None
    )
