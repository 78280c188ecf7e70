from datetime import timedelta

import pytest
from django.utils import timezone

from search.models import Authority, HiddenPlace, HiddenSite, Listing, SourceName
from search.places.indexing import refresh_listings
from search.places.visibility import place_by_id
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.searching import answer_to, names_for

pytestmark = pytest.mark.django_db


def at_the_address(name, source=SourceName.WEB, metres=0, **fields):
    door = {"street": "Tikkakuja", "housenumber": "7", "passages": "Pizza here."}
    return add_place(name, north_of(JOENSUU, metres), source, **door | fields)


def in_a_guide(name, **fields):
    return at_the_address(
        name, url="https://guide.example/", authority=Authority.THIRD_PARTY, **fields
    )


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"name": "Pizzeria Forno"}, {"name": "PIZZERIA FORNO Oy", "housenumber": "7 B"}),
        ({"name": "Pizzeria Forno"}, {"name": "Forno", "source": "osm"}),
        ({"name": "Café Röd"}, {"name": "Cafe Rod", "street": "", "housenumber": "", "metres": 50}),
        ({"name": "Forno"}, {"name": "Forno", "precision": "postcode", "metres": 3000}),
        (
            {"name": "Forno", "street": "N. Main St"},
            {"name": "Forno", "street": "North Main Street"},
        ),
        ({"name": "Forno", "phone": "+358131"}, {"name": "", "phone": "+358131"}),
        (
            {"name": "Forno", "url": "https://forno.example/"},
            {"name": "Lunch menu", "url": "https://www.forno.example/lunch"},
        ),
    ],
)
def test_one_place(first, second):
    assert at_the_address(**first).place_id == at_the_address(**second).place_id
    assert len(names_for("pizza")) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"name": "Pizzeria Forno"}, {"name": "Pizzeria Bella"}),
        (
            {"name": "Hotel Aurora", "phone": "+358131"},
            {"name": "Restaurant Aurora", "phone": "+358131"},
        ),
        ({"name": "Studio 1"}, {"name": "Studio 2"}),
        ({"name": "Forno"}, {"name": "Forno", "housenumber": "40", "metres": 300}),
        ({"name": "Forno"}, {"name": "Forno", "metres": 9000}),
        (
            {"name": "Forno", "url": "https://mall.example/forno"},
            {"name": "Bella", "url": "https://mall.example/bella"},
        ),
        ({"name": "Forno"}, {"name": "Forno", "source": SourceName.POST}),
    ],
)
def test_two_places(first, second):
    assert at_the_address(**first).place_id != at_the_address(**second).place_id
    assert len(names_for("pizza")) == 2


def test_two_entries_of_one_guide_at_one_address_stay_two():
    assert in_a_guide("Forno").place_id != in_a_guide("Bella").place_id


def test_each_source_beats_those_less_trusted_and_the_id_stays():
    place_id = in_a_guide("Forno", phone="+1", opening_hours="24/7").place_id
    for source, phone in [
        ("osm", "+2"),
        (SourceName.WEB, "+3"),
        (SourceName.DIRECTORY, "+4"),
    ]:
        at_the_address("Forno", source, phone=phone, url="https://forno.example/")
        [result] = answer_to("pizza").results
        assert (result.place.id, result.place.phone) == (place_id, phone)
    at_the_address("Forno", "overture", phone="+5", categories="amenity=restaurant")

    place = place_by_id(place_id)
    assert (place.phone, place.opening_hours) == ("+4", None)  # The guide is now a stranger.
    assert place.sources == ["directory", "web", "osm", "overture"]


def test_the_best_pin_is_kept_whoever_gives_it():
    at_the_address("Forno", precision="town", metres=4000)
    place = place_by_id(at_the_address("Forno", "osm").place_id)
    assert (place.point, place.precision) == (JOENSUU, "house")


def test_an_old_id_leads_to_the_place_that_it_joined():
    first, second = at_the_address("Forno"), at_the_address("Bella")
    old_id = second.place_id

    at_the_address("Forno", key=second.key)

    assert place_by_id(old_id).id == first.place_id


@pytest.mark.parametrize("place_id", ["", "nothing", "\x00", "ä" * 500])
def test_an_unknown_id_leads_nowhere(place_id):
    at_the_address("Forno")
    assert place_by_id(place_id) is None


def test_a_hidden_place_stays_hidden_when_another_page_names_it():
    listing = at_the_address("Forno")
    assert names_for("pizza") == ["Forno"]
    HiddenPlace.objects.create(place_id=listing.place_id)
    in_a_guide("Pizzeria Forno")
    assert names_for("pizza") == []


def test_a_hidden_site_takes_its_subdomains_but_not_what_others_say():
    at_the_address("Forno", url="https://spam.guide.example/1", phone="+1")
    at_the_address("Bella", url="https://guide.example/2")
    at_the_address("Forno", "osm")
    at_the_address("Napoli", url="https://otherguide.example/")

    HiddenSite.objects.create(site="guide.example")

    places = {result.place.name: result.place for result in answer_to("pizza").results}
    assert places.keys() == {"Forno", "Napoli"}
    assert places["Forno"].phone is None


def test_a_missed_place_sinks_and_then_goes():
    missed = Listing.objects.filter(pk=at_the_address("Forno").pk)
    at_the_address("Bella", metres=900, housenumber="90")
    for days, expected in [(0, ["Bella", "Forno"]), (8, ["Bella"])]:
        missed.update(missing_since=timezone.now() - timedelta(days))
        refresh_listings(missed)
        assert names_for("pizza") == expected
