import pytest

from tests.support.places import JOENSUU, north_of
from tests.support.town import load_addresses


def first(client, route, **given):
    feature = client.get(f"/api/v1/{route}", given).json()["features"][0]
    return feature["properties"]["geocoding"] | {"at": feature["geometry"]["coordinates"]}


def test_a_position_gives_its_town_with_nothing_loaded(client):
    found = first(client, "reverse", lat=60.1699, lon=24.9441)
    assert (found["city"], found["country"]) == ("Helsinki", "Finland")


def test_an_address_and_its_position_lead_to_each_other(client, tmp_path):
    load_addresses(tmp_path)
    door = north_of(JOENSUU, 400)

    found = first(client, "geocode", q="Tikakuja 7, Joensuu")
    assert found["at"] == pytest.approx([door.lon, door.lat])
    again = first(client, "reverse", lat=door.lat, lon=door.lon)
    assert (again["type"], again["street"], again["housenumber"]) == ("house", "Tikkakuja", "7")


def test_a_suggestion_can_be_searched_near(client):
    suggested = first(client, "suggest", q="Joens")
    answer = client.get("/api/v1/search", {"q": "pizza", "near": suggested["label"]}).json()
    assert [answer["origin"]["lon"], answer["origin"]["lat"]] == suggested["at"]


@pytest.mark.parametrize(
    ("route", "parameter"),
    [("geocode?q=+", "q"), ("reverse?lat=nan&lon=0", "lat"), ("suggest?q=a&limit=99", "limit")],
)
def test_a_bad_parameter_is_named(client, route, parameter):
    reply = client.get(f"/api/v1/{route}")
    assert (reply.status_code, reply.json()["parameter"]) == (400, parameter)
