"""Cafes with sites of their own, for an installation to crawl."""

from tests.gazetteer.files import node, osm
from tests.support.places import JOENSUU, north_of

NAMES = ["Aamu", "Ilta", "Kuutamo", "Rusko", "Sarastus", "Tuike"]


def cafe_pages(name):
    return {
        "/": f'<title>{name}</title><a href="/menu">Menu</a>',
        "/menu": f"<title>Menu | {name}</title><p>Shakshuka 12 €",
    }


def write_cafes(path, sites):
    """`sites` are by their cafes' names."""
    nodes = (
        node(
            number,
            north_of(JOENSUU, 200 * number).lat,
            JOENSUU.lon,
            {"amenity": "cafe", "name": name, "website": site.url},
        )
        for number, (name, site) in enumerate(sites.items(), 1)
    )
    path.write_bytes(osm(*nodes))
    return path
