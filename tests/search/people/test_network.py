"""Following, saves and interests, and what they do to a search."""

import pytest
from django.test import Client

from search.models import HiddenPlace, SourceName
from search.people import limits
from search.people.models import Follow, Save
from search.people.viewers import viewer_for
from tests.support.people import add_user, browser_of
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.searching import names_for

USUAL = ["Muki", "Pannu"]


@pytest.fixture
def farther_cafe():
    add_place("Muki", north_of(JOENSUU, 300), categories="amenity=cafe")
    return add_place("Pannu", north_of(JOENSUU, 340), categories="amenity=cafe", passages="Vegan")


def test_a_saved_place_rises_for_its_user_alone(client, aino, farther_cafe):
    client.post(f"/places/{farther_cafe.key}/save")
    assert names_for("cafe", viewer_for(aino)) == USUAL[::-1]
    assert names_for("cafe") == USUAL
    assert "Pannu" in client.get("/account/saved").text

    client.post(f"/places/{farther_cafe.key}/unsave")
    assert names_for("cafe", viewer_for(aino)) == USUAL


def test_an_interest_raises_the_places_that_meet_it(client, aino, farther_cafe):
    client.post("/account/", {"interests": "vegan"})
    assert names_for("cafe", viewer_for(aino)) == USUAL[::-1]


def test_anothers_saves_count_once_they_approve(client, aino, farther_cafe):
    eino = browser_of(add_user("eino"))
    eino.post(f"/places/{farther_cafe.key}/save")

    client.post("/@eino/follow")
    assert "1 request" in eino.get("/account/").text
    assert names_for("cafe", viewer_for(aino)) == USUAL

    eino.post("/@aino/approve")
    assert names_for("cafe", viewer_for(aino)) == USUAL[::-1]

    client.post("/@eino/unfollow")
    assert names_for("cafe", viewer_for(aino)) == USUAL


def test_no_one_follows_themselves_or_another_twice(client):
    add_user("eino")
    for name in ("aino", "eino", "eino", "nobody"):
        client.post(f"/@{name}/follow")
    assert [str(follow) for follow in Follow.objects.all()] == ["aino → eino"]


def test_a_person_is_found_however_the_name_is_typed(client):
    add_user("Eino")
    assert client.get("/account/people?name=@eino").url == "/@Eino"
    assert "No one has that username" in client.get("/account/people?name=ein").text


def test_a_save_outlives_the_merging_of_its_place(client):
    door = {"street": "Tikkakuja", "housenumber": "7"}
    add_place("Forno", **door)
    later = add_place("Forno", north_of(JOENSUU, 5000), SourceName.WEB)
    client.post(f"/places/{later.key}/save")

    add_place("Forno", source=SourceName.WEB, key=later.key, **door)

    assert "Tikkakuja 7" in client.get("/account/saved").text


def test_saves_are_limited_and_those_of_vanished_places_make_room(client, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SAVES", 1)
    first, second = add_place("Muki"), add_place("Forno")
    client.post(f"/places/{first.key}/save")
    assert client.post(f"/places/{second.key}/save").status_code == 409

    HiddenPlace.objects.create(place_id=first.key)
    client.post(f"/places/{second.key}/save")

    assert Save.objects.get().place_id == second.key


def test_an_anonymous_search_sets_no_cookie_and_writes_nothing(
    farther_cafe, django_assert_max_num_queries
):
    client = Client()
    with django_assert_max_num_queries(100) as made:
        assert "Muki" in client.get("/search?q=cafe&near=Joensuu").text

    assert not client.cookies
    assert made
    assert not {query["sql"].split()[0] for query in made} & {"INSERT", "UPDATE", "DELETE"}
