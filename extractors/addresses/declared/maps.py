"""Positions and addresses in a page's map links, embedded maps, geo-tags and markup."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote_plus

from lxml import etree

from extractors.markup import Thing
from extractors.page import Page
from gazetteer.geometry import Point

MAX_URL_LENGTH = 2_000
# Three decimals are about 100 m. Coordinates with fewer mark a town, not a building.
_DEGREES = r"-?\d{1,3}\.\d{3,}"
_MAP_URL = re.compile(
    r"geo:|(?:https?:)?//(?:[\w.-]*\.)?(?:google\.[a-z.]+/maps|maps\.(?:google|apple|app\.goo)\."
    r"|goo\.gl/maps|maps\.googleapis\.|openstreetmap\.org|bing\.com/maps|waze\.com|here\.com"
    r"|mapquest\.com)"
)
_PAIR = rf"(?P<lat>{_DEGREES}) ?[,~] ?(?P<lon>{_DEGREES})"
_MARKERS = (
    re.compile(rf"!3d(?P<lat>{_DEGREES})!4d(?P<lon>{_DEGREES})"),
    re.compile(rf"mlat=(?P<lat>{_DEGREES})&mlon=(?P<lon>{_DEGREES})"),
    re.compile(
        rf"(?:^geo:|/place/|/dir//|[?&](?:q|query|daddr|destination|markers?|coordinate)=(?:loc:)?){_PAIR}"
    ),
)
_VIEWS = (
    re.compile(rf"!2d(?P<lon>{_DEGREES})!3d(?P<lat>{_DEGREES})"),
    re.compile(rf"#map=1[5-9]/(?P<lat>{_DEGREES})/(?P<lon>{_DEGREES})"),
    re.compile(rf"(?:/@|[?&](?:ll|center|cp)=){_PAIR}"),
)
_ADDRESS_PARAMETERS = frozenset({"q", "query", "daddr", "destination", "address", "where1"})
_ADDRESS_IN_PATH = re.compile(r"/maps/(?:place/|search/|dir/[^/]*/)([^/?@]+)|!2s([^!]{8,})")
_GEO_TAG = re.compile(rf"({_DEGREES})\s*[;, ]\s*({_DEGREES})")
_GEO_PREFIXES = ("place:location:", "og:", "geo.")
_WIDGETS = etree.XPath("//div/@data-lat/.. | //div/@data-latitude/..")


@dataclass(frozen=True, slots=True)
class MapPosition:
    point: Point
    exact: bool
    """This is true for a marker, and false for the centre of a map's view."""
    source: str


@dataclass(frozen=True, slots=True)
class MapLink:
    lines: range
    position: MapPosition | None
    query: str
    """This is the map's search text, which is often an address."""


def map_links(page: Page) -> Iterator[MapLink]:
    """Yields the page's links to maps, and its embedded maps."""
    sources = []
    for link in page.links:
        if "map" in link.href or "geo:" in link.href or "waze" in link.href:
            sources.append((link.element, link.href))
    for frame in page.tags("iframe"):
        for attribute in ("src", "data-src", "data-lazy-src"):
            sources.append((frame, frame.get(attribute, "")))
    for element, url in sources:
        if _MAP_URL.match(url):
            url = url[:MAX_URL_LENGTH]
            yield MapLink(page.span(element), _position_in(unquote_plus(url)), _query_in(url))


def map_widgets(page: Page) -> Iterator[MapLink]:
    """Yields the elements from which scripts draw a map with a marker."""
    if not page.may_have("data-lat"):
        return
    for element in _WIDGETS(page.root):
        lat = element.get("data-lat") or element.get("data-latitude")
        lon = (
            element.get("data-lng")
            or element.get("data-lon")
            or element.get("data-long")
            or element.get("data-longitude")
        )
        point = _point(lat, lon)
        if point:
            yield MapLink(page.span(element), MapPosition(point, True, "a map"), "")


def _position_in(url: str) -> MapPosition | None:
    for pattern in (*_MARKERS, *_VIEWS):
        match = pattern.search(url)
        if not match:
            continue
        point = _point(match["lat"], match["lon"])
        if point:
            return MapPosition(point, pattern in _MARKERS, "a map link")
    return None


def _query_in(url: str) -> str:
    for name, value in parse_qsl(url.partition("?")[2]):
        if name in _ADDRESS_PARAMETERS:
            return " ".join(value.split())
    match = _ADDRESS_IN_PATH.search(url)
    if not match:
        return ""
    return " ".join(unquote_plus(match[1] or match[2]).split())


def markup_position(thing: Thing) -> MapPosition | None:
    """Returns the position that schema.org markup gives for an item."""
    for holder in (*thing.things("geo"), thing, *thing.things("address")):
        point = _point(holder.text("latitude"), holder.text("longitude"))
        if point:
            return MapPosition(point, True, "the markup")
    for url in thing.texts("hasmap"):
        position = _position_in(url)
        if position:
            return position
    return None


def meta_tag_position(page: Page) -> MapPosition | None:
    """Returns the position in the page's meta tags."""
    meta = page.meta
    pairs = []
    for prefix in _GEO_PREFIXES:
        pairs.append((meta.get(f"{prefix}latitude"), meta.get(f"{prefix}longitude")))
    for name in ("geo.position", "icbm"):
        match = _GEO_TAG.match(meta.get(name, ""))
        if match:
            pairs.append((match[1], match[2]))
    for lat, lon in pairs:
        point = _point(lat, lon)
        if point:
            return MapPosition(point, True, "a geo-tag")
    return None


def _point(lat: str | None, lon: str | None) -> Point | None:
    """Returns the point if both values are valid degrees, and one has three decimals or more."""
    degrees = []
    is_precise = False
    for value in (lat, lon):
        text = (value or "").strip().replace(",", ".")
        if not re.fullmatch(r"-?\d{1,3}\.\d+", text):
            return None
        if re.fullmatch(_DEGREES, text.rstrip("0")):
            is_precise = True
        degrees.append(float(text))
    point = Point(*degrees)
    if is_precise and abs(point.lat) <= 90 and abs(point.lon) <= 180:
        return point
    return None
