"""An answer as GPX 1.1 waypoints."""

from lxml import etree
from lxml.builder import ElementMaker

from search.formats.geojson import Feature, FeatureCollection
from search.formats.text import printable

_NAMESPACE = "http://www.topografix.com/GPX/1/1"
_E = ElementMaker(namespace=_NAMESPACE, nsmap={None: _NAMESPACE})


def gpx(collection: FeatureCollection) -> bytes:
    title = f"{collection['query']}, {collection['origin']['label']}"
    about = _E.metadata(_E.name(printable(title)), _E.desc(printable(collection["attribution"])))
    waypoints = map(_waypoint, collection["features"])
    root = _E.gpx(about, *waypoints, version="1.1", creator="Mopsi")
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _waypoint(feature: Feature) -> etree._Element:
    place = feature["properties"]
    lon, lat = feature["geometry"]["coordinates"]
    texts = {
        "name": place["name"],
        "cmt": place["address"],
        "desc": place["snippet"],
        "src": ", ".join(place["sources"]),
    }
    parts = []
    for tag, text in texts.items():
        if text:
            parts.append(_E(tag, printable(text)))
    if place["url"]:
        parts.append(_E.link(href=printable(place["url"])))
    return _E.wpt(*parts, _E.type(place["icon"]), lat=f"{lat:.7f}", lon=f"{lon:.7f}")
