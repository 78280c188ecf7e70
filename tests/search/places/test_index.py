import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazetteer.geometry import Box, Point
from search.models import Listing
from search.places.cells import cell_of, cell_ranges
from search.places.index import Field, IndexQuery, place_index
from search.places.nearest import nearest
from search.places.store import delete_listings, derive_fields, save_listings
from tests.support.places import JOENSUU, add_place, add_unmerged, make_listing, north_of
from tests.support.searching import names_for

AROUND = Box.around(JOENSUU, 20_000)
points = st.builds(Point, st.floats(-90, 90), st.floats(-180, 180))


def found(*groups, field=Field.ANYWHERE, box=AROUND):
    spots = place_index().find(IndexQuery(groups, field), box, 10)
    return {Listing.objects.get(place_id=spot.place_id).name for spot in spots}


@given(points, st.floats(1, 2e7))
def test_the_ranges_of_a_box_hold_its_corners_and_centre(centre, radius):
    box = Box.around(centre, radius)
    ranges = cell_ranges(box)
    for point in (centre, Point(box.south, box.west), Point(box.north, box.east)):
        assert any(first <= cell_of(point) <= last for first, last in ranges)


@pytest.mark.django_db
def test_every_group_needs_one_of_its_terms():
    add_place("Alfa", passages="red fox")
    add_place("Beta", passages="red\nowl")
    add_place("Fox", passages="grey")

    assert found(["red"], ["fox", "owl"]) == {"Alfa", "Beta"}
    assert found(["fox"]) == {"Alfa", "Fox"}
    assert found(["fox"], field=Field.HEAD) == {"Fox"}
    assert found(["fox"], field=Field.POST) == set()
    assert found(["grey", (frozenset({"red"}), frozenset({"owl"}))]) == {"Beta", "Fox"}


@pytest.mark.django_db
@pytest.mark.parametrize("term", ['"', "'", "\\", "NOT", "fo:", "!owl", "%s"])
def test_a_term_is_never_syntax(term):
    add_place("Fox")
    assert found([term], ["fox"]) == set()


@pytest.mark.django_db
def test_a_final_star_is_any_ending():
    add_place("Fox")
    assert found(["fo*"]) == found(["fox"]) != set()


@pytest.mark.django_db
@pytest.mark.parametrize("words", ['"fox', "fox*", "fox OR", "!fox & (", "fox'; --", "fox\0"])
def test_typed_words_are_never_syntax(words):
    add_place("Fox")
    assert names_for(words) == ["Fox"]


@pytest.mark.django_db
def test_the_index_follows_changes_and_deletions():
    listing = add_place("Fox")
    listing.name, listing.point = "Owl", north_of(JOENSUU, 50_000)
    save_listings([derive_fields(listing)])
    everywhere = Box(-180, -90, 180, 90)

    assert (found(["fox"], box=everywhere), found(["owl"])) == (set(), set())
    assert found(["owl"], box=everywhere) == {"Owl"}
    delete_listings(Listing.objects.all())
    assert found(["owl"], box=everywhere) == set()


@pytest.mark.django_db(transaction=True)
def test_the_index_can_be_rebuilt():
    add_place("Fox")
    place_index().rebuild()
    add_place("Fox cub", north_of(JOENSUU, 900))
    assert found(["fox"]) == {"Fox", "Fox cub"}


@pytest.mark.django_db(transaction=True)
def test_tidying_the_index_loses_nothing():
    names = {add_place(f"Fox {n}", north_of(JOENSUU, 500 * n)).name for n in range(6)}
    place_index().tidy()
    assert found(["fox"]) == names


@pytest.mark.django_db
def test_an_area_may_span_the_date_line():
    for name, lon in [("Kava west", 179.99), ("Kava east", -179.98), ("Kava far", 170)]:
        add_place(name, Point(-16.8, lon))
    assert names_for("kava", lat=-16.8, lon=180) == ["Kava west", "Kava east"]
    assert set(names_for("kava", bbox="179,-17,-179,-16")) == {"Kava west", "Kava east"}


@pytest.mark.django_db
@pytest.mark.parametrize("metres_away", [0, 3_000, 15_000])
def test_the_nearest_are_found_in_and_beside_a_dense_town(metres_away):
    chance = random.Random(1)
    scattered = [
        Point(chance.gauss(JOENSUU.lat, 0.005), chance.gauss(JOENSUU.lon, 0.01)) for _ in range(600)
    ]
    add_unmerged(make_listing("Fox", point) for point in scattered)
    user = north_of(JOENSUU, metres_away)

    near = nearest(IndexQuery([["fox"]], Field.HEAD), Box.around(user, 20_000), 20)

    truly = sorted(Listing.objects.all(), key=lambda listing: user.distance_to(listing.point))
    assert near == [listing.place_id for listing in truly[:20]]


@pytest.mark.django_db
def test_a_narrow_box_gives_as_many_as_were_asked_for():
    box = Box(JOENSUU.lon - 0.1, JOENSUU.lat - 0.001, JOENSUU.lon + 0.1, JOENSUU.lat + 0.001)
    inside = [Point(JOENSUU.lat, JOENSUU.lon + 0.09)] * 20
    outside = [north_of(JOENSUU, 500)] * 5
    add_unmerged(make_listing("Fox", point) for point in inside + outside)

    assert len(nearest(IndexQuery([["fox"]], Field.HEAD), box, 5)) == 5
