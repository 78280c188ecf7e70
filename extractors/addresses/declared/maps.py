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
# Three decimals are about 100 m. Fewer mark a town, not a door.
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
    """True for a marker, false for the middle of a map's view."""
    source: str


@dataclass(frozen=True, slots=True)
class MapLink:
    lines: range
    position: MapPosition | None
    query: str
    """What the map is asked to show: often an address."""


def map_links(page: Page) -> Iterator[MapLink]:
    hrefs = (
        link
        for link in page.links
        if "map" in link.href or "geo:" in link.href or "waze" in link.href
    )
    sources = [(link.element, link.href) for link in hrefs]
    for frame in page.tags("iframe"):
        sources += [(frame, frame.get(name, "")) for name in ("src", "data-src", "data-lazy-src")]
    for element, url in sources:
        if _MAP_URL.match(url):
            url = url[:MAX_URL_LENGTH]
            yield MapLink(page.span(element), _position_in(unquote_plus(url)), _query_in(url))


def map_widgets(page: Page) -> Iterator[MapLink]:
    """The elements from which scripts draw a map with a marker."""
    for element in _WIDGETS(page.root) if page.may_have("data-lat") else ():
        lat = element.get("data-lat") or element.get("data-latitude")
        names = ("data-lng", "data-lon", "data-long", "data-longitude")
        if point := _point(lat, next(filter(None, map(element.get, names)), None)):
            yield MapLink(page.span(element), MapPosition(point, True, "a map"), "")


def _position_in(url: str) -> MapPosition | None:
    for pattern in (*_MARKERS, *_VIEWS):
        if (match := pattern.search(url)) and (point := _point(match["lat"], match["lon"])):
            return MapPosition(point, pattern in _MARKERS, "a map link")
    return None


def _query_in(url: str) -> str:
    for name, value in parse_qsl(url.partition("?")[2]):
        if name in _ADDRESS_PARAMETERS:
            return " ".join(value.split())
    match = _ADDRESS_IN_PATH.search(url)
    return " ".join(unquote_plus(match[1] or match[2]).split()) if match else ""


def marked_position(thing: Thing) -> MapPosition | None:
    for holder in (*thing.things("geo"), thing, *thing.things("address")):
        if point := _point(holder.text("latitude"), holder.text("longitude")):
            return MapPosition(point, True, "the markup")
    return next(filter(None, map(_position_in, thing.texts("hasmap"))), None)


def tagged_position(page: Page) -> MapPosition | None:
    meta = page.meta
    pairs = [(meta.get(f"{p}latitude"), meta.get(f"{p}longitude")) for p in _GEO_PREFIXES]
    for name in ("geo.position", "icbm"):
        if match := _GEO_TAG.match(meta.get(name, "")):
            pairs.append((match[1], match[2]))
    point = next(filter(None, (_point(*pair) for pair in pairs)), None)
    return MapPosition(point, True, "a geo-tag") if point else None


def _point(lat: str | None, lon: str | None) -> Point | None:
    """None unless both are degrees on the globe, and one is exact enough for a door."""
    degrees = [(text or "").strip().replace(",", ".") for text in (lat, lon)]
    if not all(re.fullmatch(r"-?\d{1,3}\.\d+", text) for text in degrees):
        return None
    point = Point(*map(float, degrees))
    is_fine = any(re.fullmatch(_DEGREES, text.rstrip("0")) for text in degrees)
    return point if is_fine and abs(point.lat) <= 90 and abs(point.lon) <= 180 else None
