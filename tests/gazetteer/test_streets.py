"""Crossings and numbered streets, on a small map of Salem, Oregon."""

import pytest

from gazetteer.current import current_gazetteer
from gazetteer.geometry import Point
from gazetteer.index.records import HouseRecord
from gazetteer.lookup import Precision
from tests.gazetteer import files

SALEM = Point(44.94, -123.03)
STREETS = {
    "Heron Street": [(-300, 0), (500, 0)],
    "Quince Avenue": [(130, -250), (130, 400)],
    "North Larch Road": [(-170, 0), (-100, 300)],  # It ends at Heron Street.
    "Plover Street": [(-300, -70), (60, -70)],
    "Tern Corner": [(310, 0), (310, 45)],
    "Sepänkatu": [(1000, 0), (1400, 0)],
    "Myllytie": [(1250, -200), (1250, 200)],
    "West 43rd Street": [(-100, 200), (400, 200)],
}


def at(east, north):
    return Point(SALEM.lat + north / 111_195, SALEM.lon + east / 78_709)


@pytest.fixture
def gazetteer(load):
    points = [at(*end) for ends in STREETS.values() for end in ends]
    nodes = [files.node(n, p.lat, p.lon) for n, p in enumerate(points, 1)]
    ways = [
        files.way(n, [2 * n - 1, 2 * n], {"highway": "residential", "name": name})
        for n, name in enumerate(STREETS, 1)
    ]
    load(files.osm(*nodes, *ways))
    return current_gazetteer()


CROSSINGS = {
    "Heron Street & Quince Avenue, Salem, OR": (130, 0),
    "quince ave and heron st salem oregon": (130, 0),
    "Heron St at Quince Ave": (130, 0),
    "corner of Heron/Quince, Salem": (130, 0),
    "Heron & Larch": (-170, 0),
    "Tern Corner & Heron Street": (310, 0),
    "Forty-Third and Quince": (130, 200),
    "Sepänkadun ja Myllytien kulma": (1250, 0),
    "Heron Street Ecke Quince Avenue": (130, 0),
    "hörnet av Heron Street och Quince Avenue": (130, 0),
    "Heron Street esquina con Quince Avenue": (130, 0),
}


def test_a_crossing_is_found_however_it_is_written(gazetteer):
    for text, spot in CROSSINGS.items():
        found = gazetteer.geocode(text)[0]
        assert found.point.distance_to(at(*spot)) < 5, text
        assert gazetteer.position_or_crossing(text, SALEM) == found
        assert gazetteer.geocode(found.label) == [found]
    assert found.label == "Heron Street & Quince Avenue, Salem, OR, United States"


def test_streets_that_do_not_meet_there_have_no_crossing(gazetteer):
    for text in (
        "Heron Street & Plover Street",
        "Heron Street & Myllytie",
        "Heron Street & Heron St",
        "Heron Street & Quince Avenue, Portland, OR",
        "fish and chips",
        "Heron Street",
    ):
        assert gazetteer.position_or_crossing(text, SALEM) is None, text


def test_houses_alone_show_where_streets_cross(load):
    houses = [
        HouseRecord(point.lat, point.lon, street, str(number))
        for number, metres in enumerate(range(-100, 101, 40), 1)
        for street, point in (("Elm Street", at(metres, 10)), ("Oak Street", at(10, metres)))
    ]
    load(files.own_csv(houses))
    assert current_gazetteer().position_or_crossing("Elm & Oak").point.distance_to(SALEM) < 20


@pytest.mark.parametrize(
    ("mapped", "typed"),
    [
        ("Twenty-First Street", "8 21st St"),
        ("West 43rd Street", "8 West Forty-Third Street"),
        ("13th Avenue", "8 thirteenth ave"),
        ("Thirtieth Street", "8 30th Street"),
        ("East 125th Street", "8 E One Hundred and Twenty-Fifth St"),
        ("Toinen linja", "2. linja 8"),
        ("Andra Långgatan", "2:a Långgatan 8"),
        ("1e Helmersstraat", "Eerste Helmersstraat 8"),
        ("Rue du Quatre-Septembre", "8 rue du 4 Septembre"),
        ("Via XX Settembre", "Via Venti Settembre 8"),
    ],
)
def test_a_number_in_a_name_may_be_in_words_or_digits(load, mapped, typed):
    decoys = ["1st Street", "West 3rd Street", "East 25th Street"]
    load(files.own_csv([HouseRecord(44.94, -123.03, name, "8") for name in (*decoys, mapped)]))
    [found] = current_gazetteer().geocode(f"{typed}, Salem, OR")
    assert (found.address.street, found.precision) == (mapped, Precision.HOUSE)
