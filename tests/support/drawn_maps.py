"""OpenStreetMap files with ways and relations, drawn in metres east and north of a point."""

from math import cos, radians
from xml.sax.saxutils import quoteattr

import mapbox_vector_tile
import numpy as np
import shapely

from gazetteer.tiles.grid import EXTENT, WORLD, Tile
from gazetteer.tiles.shapes import project
from tests.support.places import JOENSUU

METRES_PER_DEGREE = 111_195


def position(east, north):
    """Returns the longitude and the latitude."""
    east_degrees = east / METRES_PER_DEGREE / cos(radians(JOENSUU.lat))
    return JOENSUU.lon + east_degrees, JOENSUU.lat + north / METRES_PER_DEGREE


def tile_at(east, north, zoom=15):
    x, y = project(np.array([position(east, north)]))[0] // (WORLD >> zoom)
    return Tile(zoom, int(x), int(y))


def square(east, north, half):
    """Returns a ring that goes anticlockwise, as an island's coast does."""
    corners = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
    return [(east + x * half, north + y * half) for x, y in corners]


def layers_of(content):
    """Decodes a tile with the library, and returns each layer's features."""
    layers = mapbox_vector_tile.decode(content, default_options={"y_coord_down": True})
    return {name: layer["features"] for name, layer in layers.items()}


def kinds_at(content, east, north, zoom=15):
    """Returns the kinds of the areas that the tile has at a spot, as "layer kind"."""
    tile = tile_at(east, north, zoom)
    x, y = (project(np.array([position(east, north)]))[0] - tile.bounds()[:2]) * EXTENT / tile.width
    kinds = set()
    for name, features in layers_of(content).items():
        for feature in features:
            shape = shapely.geometry.shape(feature["geometry"])
            assert shape.is_valid
            if shapely.intersects_xy(shape, x, y):
                kinds.add(name if name == "earth" else f"{name} {feature['properties']['kind']}")
    return kinds


class DrawnMap:
    """With `cut`, it is an extract: it states that box, and lacks the nodes beyond it."""

    def __init__(self, cut=None):
        self._cut = cut
        self._nodes, self._tagged, self._ways, self._relations = {}, {}, [], []

    def node(self, spot, tags):
        self._tagged[spot] = tags
        self._nodes.setdefault(spot, len(self._nodes) + 1)

    def way(self, spots, tags=""):
        ids = [self._nodes.setdefault(tuple(spot), len(self._nodes) + 1) for spot in spots]
        self._ways.append("".join(f'<nd ref="{each}"/>' for each in ids) + _tags(tags))
        return len(self._ways)

    def relation(self, tags, outer, inner=()):
        members = [(way, "outer") for way in outer] + [(way, "inner") for way in inner]
        written = "".join(f'<member type="way" ref="{w}" role="{role}"/>' for w, role in members)
        self._relations.append(written + _tags(tags))

    def streets(self, west, south, east, north, every=200):
        for x in range(west, east + 1, every):
            self.way([(x, y) for y in range(south, north + 1, every)], "highway=residential")

    def write(self, path):
        lines = []
        if self._cut:
            (west, south), (east, north) = (
                position(-self._cut, -self._cut),
                position(*[self._cut] * 2),
            )
            edges = (
                f'minlon="{west:.7f}" minlat="{south:.7f}" maxlon="{east:.7f}" maxlat="{north:.7f}"'
            )
            lines.append(f"<bounds {edges}/>")
        for spot, number in self._nodes.items():
            if not self._cut or max(map(abs, spot)) <= self._cut:
                lon, lat = position(*spot)
                tags = _tags(self._tagged.get(spot, ""))
                lines.append(f'<node id="{number}" lat="{lat:.7f}" lon="{lon:.7f}">{tags}</node>')
        for kind, elements in (("way", self._ways), ("relation", self._relations)):
            lines += [f'<{kind} id="{n}">{each}</{kind}>' for n, each in enumerate(elements, 1)]
        path.write_text(f'<osm version="0.6">{"".join(lines)}</osm>', "utf-8")
        return path


def small_town(street="Rantakatu"):
    """It is two kilometres wide, with the sea in the south."""
    town = DrawnMap(cut=1000)
    town.streets(-900, -300, 900, 900)
    town.way([(x, -400) for x in range(-1200, 1201, 100)], "natural=coastline")
    for west in (-300, 0):
        tags = f"highway=primary | name={street} | name:sv=Strandgatan"
        town.way([(west, 10), (west + 300, 10)], tags)
    town.way(square(40, 50, 15), f"building=yes | addr:street={street} | addr:housenumber=7")
    town.node((60, 20), "amenity=cafe | name=Muki")
    return town


def _tags(text):
    pairs = (tag.split("=", 1) for tag in text.split(" | ") if tag)
    return "".join(f"<tag k={quoteattr(key)} v={quoteattr(value)}/>" for key, value in pairs)


SCRIBBLED_TAGS = (
    "natural=coastline",
    "natural=water | name=Lampi",
    "highway=primary | name=Tie",
    "building=yes | addr:housenumber=1",
    "leisure=park | name=Puisto",
    "type=multipolygon | natural=water",
    "type=multipolygon | landuse=forest",
    "type=multipolygon | building=yes",
    "type=boundary | boundary=administrative | admin_level=2",
)


def scribble(data):
    """Returns a map for any bytes, whose lines cross, touch, double back and break off."""
    drawn = DrawnMap(cut=1000 if len(data) % 2 else None)
    drawn.streets(-900, -900, 900, 900, every=600)
    for start in range(0, min(len(data), 400) - 7, 8):
        kind, shape, *numbers = data[start : start + 8]
        spots = [(n // 16 * 150 - 1150, n % 16 * 150 - 1150) for n in numbers[: 1 + shape % 6]]
        spots += spots[:1] * (shape > 100)
        tags = SCRIBBLED_TAGS[kind % len(SCRIBBLED_TAGS)]
        if tags.startswith("type="):
            way = drawn.way(spots)
            drawn.relation(tags, [way, way - shape % 3], [way + 1][: shape % 2])
        else:
            drawn.way(spots, tags)
    return drawn
