import gzip
import math
import random
import uuid
import zipfile

import pytest
import shapely

from gazetteer.tiles.builder import build_map
from gazetteer.tiles.grid import Tile
from gazetteer.tiles.layers import Language
from gazetteer.tiles.library import WORLD_MAP
from gazetteer.tiles.rendering import covers, render
from tests.support.drawn_maps import (
    DrawnMap,
    kinds_at,
    layers_of,
    position,
    scribble,
    small_town,
    square,
    tile_at,
)
from tests.support.places import JOENSUU
from tests.support.shared import SHARED, needs_shared

LAND, SEA, LAKE = {"earth"}, {"earth", "water sea"}, {"earth", "water water"}


class Built:
    def __init__(self, folder, source):
        workspace = folder / uuid.uuid4().hex
        workspace.mkdir()
        if isinstance(source, DrawnMap):
            source = source.write(workspace / "source.osm")
        self.path = workspace / "map"
        build_map(source, self.path, workspace)

    def tile(self, east, north, zoom=15, language=Language()):  # noqa: B008
        return render([self.path], tile_at(east, north, zoom), language)

    def at(self, east, north, zoom=15):
        return kinds_at(self.tile(east, north, zoom), east, north, zoom)

    def names(self, layer, *where, **options):
        features = layers_of(self.tile(*where, **options)).get(layer, [])
        return [each["properties"]["name"] for each in features if "name" in each["properties"]]


@pytest.fixture
def build(tmp_path):
    return lambda source: Built(tmp_path, source)


def test_a_town_has_its_streets_houses_and_sea_and_less_from_afar(build):
    town = build(small_town())

    assert town.at(40, 50) == {"earth", "buildings building"}
    assert town.names("addresses", 40, 50) == ["7"]
    assert town.names("roads", 0, 10, zoom=13) == ["Rantakatu"]  # Its two ways are joined.
    assert town.at(0, -390) == town.at(-980, 980) == LAND
    assert town.at(0, -410) == town.at(980, -980) == town.at(0, -800, zoom=9) == SEA
    assert town.at(0, -1100) == set()
    assert layers_of(town.tile(0, 0, zoom=10)).keys() == {"earth", "water", "roads"}
    assert town.tile(50_000, 0) == b""


def test_labels_are_in_the_language_asked_for_or_else_in_one_that_can_be_read(build):
    drawn = small_town()
    drawn.node((0, 0), "place=suburb | name=Центр | name:en=Centre | name:fi=Keskusta")
    town = build(drawn)

    def label(*language):
        return town.names("places", 0, 0, language=Language(*language))

    assert label() == label("ru", True) == ["Центр"]
    assert label("fi") == ["Keskusta"]
    assert label("de") == ["Centre"]
    assert town.names("roads", 0, 10, 13, Language("sv")) == ["Strandgatan"]


@pytest.mark.parametrize("seed", range(4))
def test_the_sea_is_right_however_the_box_cuts_the_coast(build, seed):
    chance = random.Random(seed)
    drawn, islands = DrawnMap(cut=1000), []
    for east, north in [(-900, -900), (900, -700), (0, 1000), (0, 0)]:
        radius, waves = chance.uniform(250, 380), chance.randrange(2, 6)
        ring = []
        for step in range(90):
            turn = math.tau * step / 90
            reach = radius * (1 + 0.25 * math.sin(waves * turn + seed))
            ring.append((east + reach * math.cos(turn), north + reach * math.sin(turn)))
        for start in chance.sample(range(0, 90, 30), 3):
            drawn.way([*ring, ring[0]][start : start + 31], "natural=coastline")
        drawn.way(ring[::9], "highway=path")
        islands.append(shapely.Polygon(ring))
    land, built = shapely.union_all(islands), build(drawn)

    for _ in range(25):
        spot = shapely.Point(chance.uniform(-950, 950), chance.uniform(-950, 950))
        if land.boundary.distance(spot) > 40:
            assert ("water sea" in built.at(spot.x, spot.y, zoom=13)) != land.contains(spot)


def test_a_gap_in_the_coast_or_a_piece_drawn_backwards_floods_nothing(build):
    drawn = DrawnMap(cut=1000)
    drawn.streets(-900, 100, 900, 900)
    for xs in ([-990, -300], [-250, 0], [50, 0], [50, 990]):
        drawn.way([(x, 0) for x in xs], "natural=coastline")
    built = build(drawn)

    assert (built.at(0, 500), built.at(0, -500)) == (LAND, SEA)


def test_a_cut_lake_lies_on_the_side_that_has_no_streets(build):
    drawn = DrawnMap(cut=1000)
    drawn.streets(-1000, 520, 1000, 1000, every=80)
    shore = drawn.way([(x, 500) for x in range(-1500, 1501, 100)])
    island = drawn.way(square(0, -500, 100))
    drawn.relation("type=multipolygon | natural=water", [shore, 999], [island])
    drawn.way(
        [(900, 950), (1200, 950), (1200, 700), (900, 700), (850, 800), (900, 950)], "natural=water"
    )
    built = build(drawn)

    assert built.at(0, 0) == built.at(-950, -950) == built.at(970, 820) == LAKE
    assert built.at(10, 750) == LAND
    assert "water water" not in built.at(0, -500)


def test_a_country_ends_at_its_border_and_has_the_sea_up_to_there(build):
    drawn = DrawnMap()
    drawn.streets(-90_000, 10_000, 92_000, 90_000, every=7000)
    drawn.way([(x, 0) for x in range(-95_000, 95_001, 5000)], "natural=coastline")
    corners = [(-90_000, -70_000), (90_000, -70_000), (90_000, 90_000), (-90_000, 90_000)]
    border = [drawn.way(corners), drawn.way([corners[-1], corners[0]])]
    drawn.relation("type=boundary | boundary=administrative | admin_level=2", border)
    built = build(drawn)

    assert built.at(89_500, 50_000) == built.at(0, 80_000, zoom=7) == LAND
    assert built.at(90_500, 50_000) == set()
    assert built.at(0, -100) == built.at(0, -65_000) == built.at(0, -65_000, zoom=7) == SEA
    assert covers([built.path], tile_at(0, 50_000, 12))
    assert not covers([built.path], tile_at(90_000, 50_000, 12))


def test_a_file_without_streets_hides_no_other_map(build):
    drawn = DrawnMap(cut=1000)
    drawn.way(square(0, 0, 20), "building=yes | shop=bakery")

    assert build(drawn).tile(0, 0) == b""


@pytest.mark.parametrize("seed", [0, 1, 2, 5, 7, 249])
def test_any_tangle_of_lines_gives_valid_tiles(build, seed):
    chance = random.Random(seed)
    built = build(scribble(chance.randbytes(chance.randrange(8, 200))))

    for zoom in (11, 14):
        assert "earth" in built.at(300, 300, zoom)  # It checks every shape.


def test_packed_files_give_the_same_map(build, tmp_path):
    plain = small_town().write(tmp_path / "town.osm")
    (tmp_path / "town.gz").write_bytes(gzip.compress(plain.read_bytes()))
    with zipfile.ZipFile(tmp_path / "town.zip", "w") as archive:
        archive.writestr("README", "A town.")
        archive.write(plain, "town.osm")

    expected = build(plain).tile(40, 50)
    assert build(tmp_path / "town.gz").tile(40, 50) == expected
    assert build(tmp_path / "town.zip").tile(40, 50) == expected


def test_the_world_is_built_in():
    def world(tile, language=""):
        return render([WORLD_MAP], tile, Language(language))

    assert kinds_at(world(tile_at(0, 0, 6)), 0, 0, 6) == LAND
    assert kinds_at(world(tile_at(-480_000, -80_000, 4)), -480_000, -80_000, 4) == SEA
    places = layers_of(world(Tile(3, 4, 2), "de"))["places"]
    assert {"Finnland", "Roma"} <= {place["properties"]["name"] for place in places}


@needs_shared
def test_helsinki_has_its_bays_and_takes_less_room_than_its_source(build):
    source = SHARED / "data" / "osm" / "fi-helsinki-centre.osm.pbf"
    built = build(source)

    def is_wet(lat, lon):
        degrees_east = position(1, 0)[0] - JOENSUU.lon
        degrees_north = position(0, 1)[1] - JOENSUU.lat
        kinds = built.at((lon - JOENSUU.lon) / degrees_east, (lat - JOENSUU.lat) / degrees_north)
        return any(kind.startswith("water ") for kind in kinds)

    assert is_wet(60.1660, 24.9560) and is_wet(60.1800, 24.9355)
    assert not is_wet(60.1695, 24.9522) and not is_wet(60.1620, 24.9400)
    assert built.path.stat().st_size < source.stat().st_size
