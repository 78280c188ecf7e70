import pytest

from gazetteer.current import current_gazetteer
from gazetteer.geometry import Point
from gazetteer.lookup import Address, Precision
from tests.gazetteer.files import as_pbf, node, osm, way

START, BEND, END = Point(44.94, -123.03), Point(44.942, -123.03), Point(44.942, -123.027174)
STREET = {"addr:street": "Larch Road"}


def bent_line(first, last, method, on_line=None, on_ends=STREET, more=()):
    """Its bend is halfway."""
    return osm(
        node(1, START.lat, START.lon, {"addr:housenumber": first, **on_ends}),
        node(2, BEND.lat, BEND.lon),
        node(3, END.lat, END.lon, {"addr:housenumber": last, **on_ends}),
        *more,
        way(1, [1, 2, 3], {"addr:interpolation": method, **(on_line or {})}),
    )


def house(number):
    pin = current_gazetteer().pin(Address("Larch Road", number), START)
    return pin.point if pin.precision is Precision.HOUSE else None


@pytest.mark.parametrize(
    ("first", "last", "method", "halfway", "absent"),
    [
        ("2", "102", "even", "52", "53"),
        ("101", "1", "odd", "51", "52"),
        ("1", "3", "all", "2", "4"),
        ("10", "50", "4", "30", "32"),
        ("7", "7d", "alphabetic", "7b", "8"),
    ],
)
def test_a_house_on_a_line_lies_at_its_share_of_the_way(load, first, last, method, halfway, absent):
    load(as_pbf(bent_line(first, last, method)))
    assert house(halfway).distance_to(BEND) < 1
    assert house(absent) is None


def test_the_line_may_name_the_street(load):
    load(bent_line("2", "10", "even", on_line=STREET, on_ends={}))
    assert house("2") == START
    assert house("6").distance_to(BEND) < 1


def test_a_mapped_house_beats_an_implied_one(load):
    mapped = node(4, 44.941, -123.031, {"addr:housenumber": "6", **STREET})
    load(bent_line("2", "10", "even", more=[mapped]))
    assert house("6") == Point(44.941, -123.031)


@pytest.mark.parametrize(
    ("last", "method"), [("99998", "even"), ("x", "even"), ("2", "all"), ("10", "0"), ("10", "yes")]
)
def test_a_senseless_line_implies_nothing(load, last, method):
    assert load(bent_line("2", last, method)).dataset.contents == "2 addresses, 1 street"
