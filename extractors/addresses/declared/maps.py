"""Positions and addresses in a page's map links, embedded maps, geo-tags and markup."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from extractors.markup import Thing
from extractors.page import Page
from gazetteer.geometry import Point
from gazetteer.map_links import MAX_LINK_CHARS, MapUrl, is_map_url

# Three decimals are about 100 m. Coordinates with fewer mark a town, not a building.
_DEGREES = r"-?\d{1,3}\.\d{3,}"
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
        if is_map_url(url):
            link_url = MapUrl(url[:MAX_LINK_CHARS])
            yield MapLink(page.span(element), _position_in(link_url), link_url.text)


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


def _position_in(link: MapUrl) -> MapPosition | None:
    for position in link.positions:
        point = _point(str(position.point.lat), str(position.point.lon))
        if point and not position.is_overview:
            return MapPosition(point, position.is_marker, "a map link")
    return None


def markup_position(thing: Thing) -> MapPosition | None:
    """Returns the position that schema.org markup gives for an item."""
    for holder in (*thing.things("geo"), thing, *thing.things("address")):
        point = _point(holder.text("latitude"), holder.text("longitude"))
        if point:
            return MapPosition(point, True, "the markup")
    for url in thing.texts("hasmap"):
        position = _position_in(MapUrl(url[:MAX_LINK_CHARS]))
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
