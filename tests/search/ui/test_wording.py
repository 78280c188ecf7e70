"""Hours, distances and kinds in words."""

from datetime import UTC, datetime

import pytest

from gazetteer.geometry import Point
from search.formats.hours import NextChange, coming_week, next_change
from search.places.place import Place
from search.ui.measures import compass_point, measures_in
from search.ui.wording import kind_label
from tests.support.places import make_listing

FRIDAY_NOON_IN_FINLAND = datetime(2026, 1, 16, 10, tzinfo=UTC)


def place_with(**fields):
    return Place.of([make_listing("Forno", **fields)])


@pytest.mark.parametrize(
    ("hours", "change"),
    [
        ("Mo-Fr 10:00-18:00", NextChange("until 18:00")),
        ("Mo-Fr 10:00-12:20", NextChange("until 12:20", closes_soon=True)),
        ('Fr 10:00-13:00 open "lunch", Fr 13:00-02:00', NextChange("until 2:00")),
        ("Mo-Fr 10:00-24:00", NextChange("until 24:00")),
        ("Mo-Fr 16:00-22:00", NextChange("opens 16:00")),
        ("Mo-Th 09:00-17:00", NextChange("opens Mon 9:00")),
        ("24/7", NextChange("around the clock")),
        ("Jun-Aug 10:00-18:00", NextChange()),
        ("10:00-18:00 unknown", NextChange()),
        ("when it suits", NextChange()),
    ],
)
def test_the_next_change_is_told_by_the_places_own_clock(hours, change):
    assert next_change(place_with(opening_hours=hours), FRIDAY_NOON_IN_FINLAND) == change


def test_america_has_its_own_zone_and_a_twelve_hour_clock():
    diner = place_with(opening_hours="07:30-15:00", point=Point(40.72, -73.99), country_code="US")
    assert next_change(diner, FRIDAY_NOON_IN_FINLAND).words == "opens 7:30\N{NO-BREAK SPACE}a.m."


def test_a_night_stands_on_the_day_when_it_began():
    bar = place_with(opening_hours="Fr 11:00-14:00,20:00-03:00, Su 00:00-24:00")

    friday, saturday, sunday, *_ = coming_week(bar, FRIDAY_NOON_IN_FINLAND)

    assert friday.hours == ["11:00–14:00", "20:00–3:00"]
    assert (saturday.hours, sunday.hours) == ([], ["Open all day"])


def test_hours_that_change_all_the_time_get_no_table():
    restless = ",".join(f"{hour:02}:00-{hour:02}:30" for hour in range(24))
    assert coming_week(place_with(opening_hours=restless), FRIDAY_NOON_IN_FINLAND) == []


@pytest.mark.parametrize(
    ("country", "metres", "said"),
    [
        ("FI", 2, "10 m"),
        ("FI", 954, "950 m"),
        ("FI", 997, "1 km"),
        ("FI", 2440, "2.4 km"),
        (None, 11_400, "11 km"),
        ("US", 100, "330 ft"),
        ("US", 800, "0.5 mi"),
        ("GB", 100, "110 yd"),
    ],
)
def test_distances(country, metres, said):
    assert measures_in(country).distance(metres).split() == said.split()


def test_the_compass_comes_round():
    assert [compass_point(b) for b in (0, 44, 181, 350)] == [
        "north",
        "north-east",
        "south",
        "north",
    ]


@pytest.mark.parametrize(
    ("tags", "label"),
    [
        ("amenity=cafe cuisine=coffee_shop", "Café"),
        ("amenity=fast_food cuisine=thai cuisine=sushi", "Fast food, Thai restaurant"),
        ("shop=yes", "Shop"),
    ],
)
def test_kinds(tags, label):
    assert kind_label(place_with(categories=tags)) == label
