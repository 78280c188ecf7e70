"""A search as the user asked for it, checked and located."""

import math
import re
from dataclasses import dataclass
from enum import StrEnum

from django.utils.translation import gettext as _

from gazetteer import sample
from gazetteer.current import current_gazetteer
from gazetteer.gazetteer import Gazetteer
from gazetteer.geometry import Box, Point
from gazetteer.lookup import Address, Location
from search.errors import ParameterError
from search.locating.place_field import places_called
from search.locating.query_location import locate_query
from search.locating.user_context import UserContext
from search.query.facts import all_facts
from search.query.languages import query_languages, understood_language
from search.query.parser import Query, parse_query
from search.query.phrases import tokens_of
from search.query.times import NOW, When, written_time
from search.runtime.metrics import timed
from search.viewer import ANONYMOUS, Viewer

MAX_TEXT_CHARS = 200
DEFAULT_RADIUS_M = 20_000
"""Reaches the edge of all but the largest towns from their centre."""
MAX_RADIUS_M = 20_000_000
DEFAULT_LIMIT, MAX_LIMIT = 20, 100
MAX_OFFSET = 500
MAX_NAMESAKES = 5
BESIDE_AREA_M = 5_000
"""Farther than this from the map's area, distances from the user would say nothing."""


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
    open_at: str | None = None
    with_: str | None = None
    """The API's `with`: the ids of facts, parted by commas."""
    limit: int = DEFAULT_LIMIT
    offset: int = 0


@dataclass(frozen=True, slots=True)
class SearchRequest:
    query: Query
    place_typed: str
    """The words that said where, as typed."""
    spot: Location | None
    """The address or position that was all that was typed."""
    origin: Location
    """Where distances are measured from."""
    namesakes: tuple[Location, ...]
    """The other places that a typed name may have meant."""
    origin_was_typed: bool
    origin_is_area: bool
    """Whether it is the middle of the box, as it is unless the user is in or beside it."""
    radius: float
    box: Box | None
    """Given, it takes the place of the radius."""
    sort: Sort
    when: When | None
    facts: tuple[str, ...]
    """These two are from the parameters. Unlike those in the words, they are never dropped."""
    limit: int
    offset: int
    viewer: Viewer
    language: str
    surroundings: Location
    """The place whose town the providers are asked about."""
    gazetteer: Gazetteer
    """One edition serves the whole search."""

    @property
    def words(self) -> str:
        """In lower case, without the place and without phrases such as "near me"."""
        return self.query.text

    @property
    def open_now(self) -> bool:
        return NOW in (self.when, self.query.when)

    @property
    def centre(self) -> Point:
        return self.box.centre if self.box else self.origin.point

    def reaches(self, address: Address) -> bool:
        """The sample town and the real world never see each other's places."""
        return sample.holds(address) == sample.holds(self.surroundings.address)


@timed("locate")
def make_request(
    given: Parameters, viewer: Viewer = ANONYMOUS, language: str = "en", spoken: str | None = None
) -> SearchRequest:
    """A place in the words beats `near`, which beats `lat` and `lon`, which beat the box.

    `spoken` is the user's own language, where the answer's `language` is another.
    """
    check_range("radius", given.radius, 1, MAX_RADIUS_M)
    check_range("limit", given.limit, 1, MAX_LIMIT)
    check_range("offset", given.offset, 0, MAX_OFFSET)
    text = clean_text("q", given.q).lower()
    if not tokens_of(text):
        raise ParameterError("q", _("Type what you are looking for, such as “pizza”."))
    box = parse_box(given.bbox) if given.bbox else None
    device = parse_position(given.lat, given.lon)
    position = device or (box.centre if box else None)
    gazetteer, spoken = current_gazetteer(), understood_language([spoken or language]) or "en"
    typed = locate(gazetteer, given.near, position) if given.near and given.near.strip() else []
    area = gazetteer.reverse(box.centre) if box else None
    known = typed[0] if typed else gazetteer.reverse(device) if device else area

    where = locate_query(text, UserContext(gazetteer, area or known, spoken))
    typed = list(where.places) or typed
    if (origin := typed[0] if typed else known or where.spot) is None:
        raise ParameterError("near", _("Say where to search: name a town, or give lat and lon."))
    radius = given.radius or DEFAULT_RADIUS_M
    if box and area:
        radius = box.centre.distance_to(Point(box.north, box.west))
        if box.centre.distance_to(origin.point) > radius + BESIDE_AREA_M:
            origin, typed = area, []
    surroundings = area or origin
    return SearchRequest(
        query=parse_query(where.what, query_languages(surroundings.address.country_code, spoken)),
        place_typed=where.typed,
        spot=where.spot,
        origin=origin,
        namesakes=tuple(typed[1:]),
        origin_was_typed=bool(typed),
        origin_is_area=origin is area,
        radius=radius,
        box=box,
        sort=given.sort,
        when=parse_time(given.open_at) if given.open_at else NOW if given.open_now else None,
        facts=parse_facts(given.with_ or ""),
        limit=given.limit,
        offset=given.offset,
        viewer=viewer,
        language=language,
        surroundings=surroundings,
        gazetteer=gazetteer,
    )


def parse_facts(text: str) -> tuple[str, ...]:
    names = [name for name in re.split("[ ,]", clean_text("with", text).lower()) if name]
    for name in names:
        if name.replace("-", "_") not in all_facts():
            message = _("No fact is called “%(name)s”. These are known: %(known)s.")
            raise ParameterError("with", message % {"name": name, "known": ", ".join(all_facts())})
    return tuple(sorted({name.replace("-", "_") for name in names}))


def parse_time(text: str) -> When:
    if when := written_time(clean_text("open_at", text).lower()):
        return when
    message = _("Give a local time, such as 21:30, sunday 12:00 or 2027-01-31T21:30.")
    raise ParameterError("open_at", message)


def clean_text(parameter: str, text: str) -> str:
    """On one line, without control characters."""
    if len(text) > MAX_TEXT_CHARS:
        message = _("Use at most %(count)d characters.") % {"count": MAX_TEXT_CHARS}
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
    if found := places_called(gazetteer, name, position, MAX_NAMESAKES):
        return found
    message = _("No place called “%(name)s” is known. Check the spelling, or try a nearby town.")
    raise ParameterError("near", message % {"name": name})


def check_range(parameter: str, value: float | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:  # NaN fails it too.
        message = _("Give a number from %(least)d to %(most)d.")
        raise ParameterError(parameter, message % {"least": least, "most": most})
