"""Reads the position and the search text in a link to a map. No link is ever fetched."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, unquote_plus

from gazetteer.geometry import Point

MAX_LINK_CHARS = 2_000
MIN_STREET_ZOOM = 15

_SHORTENED = (
    r"maps\.app\.goo\.gl|goo\.gl/maps|g\.co/kgs|g\.page|share\.google|maps\.apple/p|binged\.it"
    r"|her\.is|mapy\.(?:cz|com)/s/|yandex\.[a-z.]+/maps/-/|bit\.ly|tinyurl\.com|goo\.gl"
)
_MAPS = (
    r"google\.[a-z.]+/maps|maps\.(?:google|googleapis|apple)\.|openstreetmap\.[a-z]+|osm\.org"
    r"|bing\.com/maps|waze\.com|here\.com|mapquest\.com|osmand\.net|mapy\.(?:cz|com)"
    r"|yandex\.[a-z.]+/maps|plus\.codes/|mapillary\.com"
)
_HOST_START = r"(?:(?:https?:)?//)?(?:[\w-]{1,30}\.){0,3}"
_LINK = re.compile(
    rf"(?<![^\s(<\"'])(?:(?:geo|maps|comgooglemaps|google\.navigation):(?=\S)"
    rf"|{_HOST_START}(?:(?P<shortened>{_SHORTENED})|{_MAPS})(?=\S*[/?#]|(?<=/)))[^\s>]*",
    re.IGNORECASE,
)

_LAT, _LON = r"(?P<lat>-?\d{1,2}(?:\.\d+)?)", r"(?P<lon>-?\d{1,3}(?:\.\d+)?)"
_PAIR = rf"{_LAT} ?[,~_] ?{_LON}(?![\d.]| ?[a-z]{{2}})"
_OSM_VIEW = rf"#(?:map=)?(?P<zoom>\d\d?)(?:\.\d+)?/{_LAT}/{_LON}"
_ADDRESS_KEYS = ("daddr", "destination", "address", "where1", "q", "query", "text")
_MARKER_KEYS = r"q|query|daddr|destination|markers?|coordinate|pin|where1|viewpoint|to"
_MARKERS = (
    rf"!3d{_LAT}!4d{_LON}(?!.*!4d)",
    rf"mlat={_LAT}&(?:.*&)?mlon={_LON}",
    rf"yandex\..*[?&](?:pt|whatshere\[point\]|poi\[point\])={_LON},{_LAT}",
    rf"[?&:](?:{_MARKER_KEYS})=(?:loc: ?|ll\.)?{_PAIR}",
    rf"[?&](?:sp=point\.|rtp=[^&]*~pos\.|route=[^&]*;){_PAIR}",
    rf"(?:^geo:|/place/|/search/|/dir/[^/]*/|here\.com/l/){_PAIR}",
    rf"apple\.com/(?=.*[?&]q=).*[?&]ll={_PAIR}",  # There "q" only labels the pin.
    rf"/dir/.*!1d{_LON}!2d{_LAT}(?!.*!2d)",
    rf"mapy\..*[?&]id={_LON},{_LAT}",
)
_VIEWS = (
    rf"!2d{_LON}!3d{_LAT}",
    _OSM_VIEW,
    rf"yandex\..*[?&]ll={_LON},{_LAT}",
    rf"mapy\..*[?&]x={_LON}&y={_LAT}",
    rf"(?:/@|[?&](?:ll|center|cp|map)=){_PAIR}",
    rf"[?&]lat={_LAT}&(?:lon|lng)={_LON}",
)
_POSITIONS = {re.compile(shape, re.IGNORECASE): shape in _MARKERS for shape in _MARKERS + _VIEWS}
_TEXT_IN_PATH = re.compile(
    r"/maps/(?:place/|search/|dir/[^/]*/)([^/?@]+)|!2s([^!]{8,})|plus\.codes/([^/?]+)"
)
_OSM_ELEMENT = re.compile(r"(?:openstreetmap|osm)\.org/(?:browse/)?(node|way|relation)/(\d{1,15})")
_OSM_SHORT_LINK = re.compile(r"(?:openstreetmap|osm)\.org/go/([\w~@]{4,12})", re.ASCII)
_OSM_SHORT_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_~"


class LinkPosition(NamedTuple):
    point: Point
    is_marker: bool
    """It is false for the middle of the map's view."""
    is_overview: bool = False
    """The view is known to show more than a few streets."""


class MapUrl(NamedTuple):
    url: str
    is_shortened: bool = False
    """Only its server knows where it leads."""

    @property
    def positions(self) -> Iterator[LinkPosition]:
        """Yields the link's markers, and then the middle of its view."""
        url = unquote_plus(self.url)
        for pattern, is_marker in _POSITIONS.items():
            found = pattern.search(url)
            if not found:
                continue
            point = Point(float(found["lat"]), float(found["lon"]))
            zoom = int(found.groupdict().get("zoom", MIN_STREET_ZOOM))
            # "geo:0,0?q=..." says that the position is unknown.
            if abs(point.lat) <= 90 and abs(point.lon) <= 180 and point != Point(0, 0):
                yield LinkPosition(point, is_marker, zoom < MIN_STREET_ZOOM)
        short = _OSM_SHORT_LINK.search(self.url)
        if short:
            yield LinkPosition(_interleaved_point(short[1]), is_marker=False)

    @property
    def text(self) -> str:
        """Returns what the link searches for, which is often an address."""
        parameters = dict(parse_qsl(self.url.partition("?")[2].partition("#")[0]))
        for key in _ADDRESS_KEYS:
            if key in parameters:
                return " ".join(parameters[key].split())
        found = _TEXT_IN_PATH.search(self.url)
        if not found:
            return ""
        if found[3]:
            return unquote(found[3])
        return " ".join(unquote_plus(found[1] or found[2]).split())

    @property
    def osm_element(self) -> str:
        """Returns an id such as "n123" if the link is to an element of OpenStreetMap."""
        found = _OSM_ELEMENT.search(self.url)
        return found[1][0] + found[2] if found else ""


def is_map_url(url: str) -> bool:
    return bool(_LINK.match(url[:MAX_LINK_CHARS]))


def map_link_in(text: str) -> MapUrl | None:
    """Returns the first link to a map. Apps share it after the place's name or address."""
    found = _LINK.search(text[:MAX_LINK_CHARS])
    return MapUrl(found[0], bool(found["shortened"])) if found else None


def _interleaved_point(code: str) -> Point:
    """Decodes a short link of OpenStreetMap, whose bits halve longitude and latitude by turns."""
    bits = ""
    for digit in code.replace("@", "~"):
        bits += f"{_OSM_SHORT_DIGITS.index(digit):06b}"
    cells = 2 ** (len(bits) // 2)
    east, north = int(bits[0::2], 2), int(bits[1::2], 2)
    return Point(north / cells * 180 - 90, east / cells * 360 - 180)
