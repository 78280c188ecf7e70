"""A search as the user asked for it, checked and located."""

import math
from dataclasses import dataclass
from enum import StrEnum

from django.utils.translation import gettext as _

from gazetteer import sample
from gazetteer.current import current_gazetteer
from gazetteer.gazetteer import Gazetteer
from gazetteer.geometry import Box, Point
from gazetteer.lookup import Address, Location
from search.errors import ParameterError
from search.query.kinds import keywords
from search.query.phrasing import split_place, without_phrases
from search.runtime.metrics import timed
from search.viewer import ANONYMOUS, Viewer

LONGEST_TEXT = 200
DEFAULT_RADIUS_M = 20_000
"""Reaches the edge of all but the largest towns from their centre."""
LARGEST_RADIUS_M = 20_000_000
DEFAULT_LIMIT, LARGEST_LIMIT = 20, 100
LARGEST_OFFSET = 500


class Sort(StrEnum):
    BEST = "best"
    DISTANCE = "distance"
    RECENT = "recent"


@dataclass(frozen=True, slots=True, kw_only=True)
class Parameters:
    """What the page, the API and the command all accept, under the API's names."""

    q: str
    lat: float | None = None
    lon: float | None = None
    near: str | None = None
    bbox: str | None = None
    radius: float | None = None
    sort: Sort = Sort.BEST
    open_now: bool = False
    limit: int = DEFAULT_LIMIT
    offset: int = 0


@dataclass(frozen=True, slots=True)
class SearchRequest:
    words: str
    """In lower case, without the place and without phrases such as "near me"."""
    origin: Location
    """Where distances are measured from."""
    namesakes: tuple[Location, ...]
    """The other places that a typed name may have meant."""
    origin_was_typed: bool
    radius: float
    box: Box | None
    """Given, it takes the place of the radius."""
    sort: Sort
    open_now: bool
    limit: int
    offset: int
    viewer: Viewer
    language: str
    surroundings: Location
    """The place whose town the providers are asked about."""
    gazetteer: Gazetteer
    """One edition serves the whole search."""

    @property
    def centre(self) -> Point:
        return self.box.centre if self.box else self.origin.point

    def reaches(self, address: Address) -> bool:
        """The sample town and the real world never see each other's places."""
        return sample.holds(address) == sample.holds(self.surroundings.address)


@timed("locate")
def make_request(
    given: Parameters, viewer: Viewer = ANONYMOUS, language: str = "en"
) -> SearchRequest:
    """A place in the words beats `near`, which beats `lat` and `lon`, which beat the box."""
    check_range("radius", given.radius, 1, LARGEST_RADIUS_M)
    check_range("limit", given.limit, 1, LARGEST_LIMIT)
    check_range("offset", given.offset, 0, LARGEST_OFFSET)
    text = clean_text("q", given.q).lower()
    if not keywords(text):
        raise ParameterError("q", _("Type what you are looking for, such as “pizza”."))
    box = parse_box(given.bbox) if given.bbox else None
    position = parse_position(given.lat, given.lon) or (box.centre if box else None)
    gazetteer = current_gazetteer()
    typed = locate(gazetteer, given.near, position) if given.near and given.near.strip() else []
    known = typed[0] if typed else gazetteer.reverse(position) if position else None

    text, open_now = without_phrases(text)
    text, named = split_place(gazetteer, text, known) if box is None else (text, [])
    typed = named or typed
    origin = typed[0] if typed else known
    if origin is None:
        raise ParameterError("near", _("Say where to search: name a town, or give lat and lon."))
    corner = box.centre.distance_to(Point(box.north, box.west)) if box else None
    return SearchRequest(
        words=text,
        origin=origin,
        namesakes=tuple(typed[1:]),
        origin_was_typed=bool(typed),
        radius=given.radius or DEFAULT_RADIUS_M if corner is None else corner,
        box=box,
        sort=given.sort,
        open_now=given.open_now or open_now,
        limit=given.limit,
        offset=given.offset,
        viewer=viewer,
        language=language,
        surroundings=gazetteer.reverse(box.centre) if box else origin,
        gazetteer=gazetteer,
    )


def clean_text(parameter: str, text: str) -> str:
    """On one line, without control characters."""
    if len(text) > LONGEST_TEXT:
        message = _("Use at most %(count)d characters.") % {"count": LONGEST_TEXT}
        raise ParameterError(parameter, message)
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def parse_position(lat: float | None, lon: float | None) -> Point | None:
    check_range("lat", lat, -90, 90)
    check_range("lon", lon, -180, 180)
    if lat is None and lon is None:
        return None
    if lat is None or lon is None:
        raise ParameterError("lat" if lat is None else "lon", _("Give both lat and lon."))
    return Point(lat, lon)


def parse_box(text: str) -> Box:
    """Longitudes may run past 180, as a map that was panned over the date line gives them."""
    try:
        west, south, east, north = map(float, text.split(","))
    except ValueError:
        west = south = east = north = math.nan
    if not (-90 <= south <= north <= 90 and abs(west) <= 540 and abs(east) <= 540):
        raise ParameterError("bbox", _("Give four numbers: west, south, east, north."))
    if east - west >= 360:
        return Box(-180, south, 180, north)
    return Box(math.remainder(west, 360), south, math.remainder(east, 360), north)


def locate(gazetteer: Gazetteer, near: str, position: Point | None) -> list[Location]:
    name = clean_text("near", near)
    if found := gazetteer.geocode(name, position):
        return found
    message = _("No place called “%(name)s” is known. Check the spelling, or try a nearby town.")
    raise ParameterError("near", message % {"name": name})


def check_range(parameter: str, value: float | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:  # NaN fails it too.
        message = _("Give a number from %(least)d to %(most)d.")
        raise ParameterError(parameter, message % {"least": least, "most": most})
