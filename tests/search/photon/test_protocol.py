import pytest
from geopy.exc import GeocoderQueryError
from geopy.geocoders import Photon

from search.runtime.ratelimit import LOOKUPS_PER_SEARCH
from tests.support.district import KUOPIO, load_district
from tests.support.places import JOENSUU, north_of


def test_geopy_works_unchanged(live_server, tmp_path):
    load_district(tmp_path)
    domain = live_server.url.removeprefix("http://") + "/photon"
    photon = Photon(domain=domain, scheme="http", timeout=30, proxies={})
    door = north_of(JOENSUU, 400)

    house = photon.geocode("Tikkakuja 7, Joensuu")
    assert (house.latitude, house.longitude) == pytest.approx((door.lat, door.lon))
    assert photon.reverse(house.point).address == house.address
    cafes = photon.geocode(
        "Mokkap", exactly_one=False, location_bias=(KUOPIO.lat, KUOPIO.lon), osm_tag=["amenity"]
    )
    assert [cafe.raw["properties"]["city"] for cafe in cafes] == ["Kuopio", "Joensuu"]
    museum = photon.geocode("Onni", language="en", bbox=[(62, 29), (63, 30)])
    assert museum.address.startswith("Onni Art Museum, 9, Tikkakuja")
    assert photon.geocode(museum.address).point == museum.point
    assert photon.geocode("Olematonkatu 7") is None
    with pytest.raises(GeocoderQueryError):
        photon.geocode("Onni", language="klingon")


def test_typing_has_the_limit_of_look_ups(db, client, settings):
    settings.MOPSI_RATE_LIMIT = 1
    for _ in range(LOOKUPS_PER_SEARCH):
        assert client.get("/photon/api?q=Oulu").status_code == 200
    refusal = client.get("/photon/api?q=Oulu")
    assert (refusal.status_code, list(refusal.json())) == (429, ["message"])
    assert 0 < int(refusal["Retry-After"]) <= 60


def test_each_route_answers_with_and_without_a_slash_and_to_allowed_origins(db, client, settings):
    settings.CORS_ALLOWED_ORIGINS = ["https://map.example"]
    for path in ("api?q=Oulu", "structured?city=Oulu", "reverse?lat=65&lon=25.5", "status?"):
        for url in (f"/photon/{path}", f"/photon/{path.replace('?', '/?')}"):
            reply = client.get(url, headers={"Origin": "https://map.example"})
            assert reply.status_code == 200
            assert reply["Content-Type"].startswith("application/json")
            assert reply["Access-Control-Allow-Origin"] == "https://map.example"
    stranger = client.get("/photon/api?q=Oulu", headers={"Origin": "https://other.example"})
    assert "Access-Control-Allow-Origin" not in stranger
    assert "Accept-Language" in stranger["Vary"]


def test_a_bad_request_gets_a_message_that_names_the_parameter(db, client):
    faults = {
        "api": "q",
        "api?q=" + "a" * 1000: "q",
        "api?q=a&format=json": "format",
        "api?q=a&radius=1": "radius",
        "api?q=a&lat=60": "lon",
        "api?q=a&lat=91&lon=0": "lat",
        "api?q=a&limit=many": "limit",
        "api?q=a&zoom=nan": "zoom",
        "api?q=a&bbox=1,2,3": "bbox",
        "api?q=a&layer=poi": "layer",
        "api?q=a&osm_tag=a:b:c": "osm_tag",
        "api?q=a&osm_tag=!": "osm_tag",
        "api?q=a&include=food": "include",
        "api?q=a&countrycode=FIN": "countrycode",
        "api?q=a&lang=xx": "lang",
        "api?q=a&geometry=true": "geometry",
        "structured": "street",
        "structured?q=a": "q",
        "reverse": "lat",
        "reverse?lat=1&lon=1&radius=0": "radius",
    }
    for path, parameter in faults.items():
        reply = client.get(f"/photon/{path}")
        assert (reply.status_code, list(reply.json())) == (400, ["message"]), path
        assert reply.json()["message"].startswith(f"{parameter}: "), path
    assert client.get("/photon/lookup").json()["message"] == "Not Found."
    assert client.post("/photon/api").status_code == 405


def test_the_limit_has_a_default_and_a_cap(ask):
    assert len(ask(q="San")) == 15
    assert len(ask("reverse", lat=50, lon=8, radius=1e9, limit=1000, distance_sort="true")) == 50
