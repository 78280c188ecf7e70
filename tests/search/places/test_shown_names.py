"""A name in the user's language is only shown. Nothing is stored or judged by it."""

import pytest

from search.directory.services import promote
from search.places.shown_names import name_language
from search.places.visibility import place_by_id
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.searching import names_for


@pytest.fixture(autouse=True)
def russian_user(db):
    token = name_language.set("ru")
    yield
    name_language.reset(token)


def test_the_directory_takes_the_local_name():
    place = place_by_id(add_place("Kaupungintalo", translated_names={"ru": "Ратуша"}).place_id)
    assert place.name == "Ратуша"
    assert promote(place).name == "Kaupungintalo"


def test_a_fake_follows_the_place_whose_local_name_it_uses():
    trade = {"categories": "craft=locksmith"}
    add_place(
        "Karhu Locksmith", north_of(JOENSUU, 900), translated_names={"ru": "Медведь"}, **trade
    )
    add_place("Karhu Locksmith", north_of(JOENSUU, 50), "web", **trade)
    assert names_for("locksmith") == ["Медведь", "Karhu Locksmith"]


def test_a_dental_hospital_takes_no_emergencies():
    kind = {"categories": "amenity=hospital"}
    add_place("Dental Hospital", translated_names={"ru": "Стоматология"}, **kind)
    add_place("General Hospital", north_of(JOENSUU, 900), **kind)
    assert names_for("chest pain") == ["General Hospital"]
