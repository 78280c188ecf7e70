"""What the map asks for while it is explored."""

import logging

import pytest

from search.models import SourceName
from tests.search.sources.web.conftest import engine  # noqa: F401
from tests.search.ui.reading import HERE, text_of
from tests.support.places import JOENSUU, add_place, north_of

AROUND = "/map/places?bbox=29.7,62.55,29.8,62.65"


def test_the_most_notable_places_come_first_and_rough_pins_not_at_all(client):
    add_place("Muki", categories="amenity=cafe")
    add_place("Carelicum", north_of(JOENSUU, 90), categories="tourism=museum", prominence=0.9)
    add_place("Somewhere", source=SourceName.DIRECTORY, precision="town")
    add_place("Outside", north_of(JOENSUU, 9000))

    places = client.get(AROUND).json()["places"]

    assert [(one["name"], one["kind"]) for one in places] == [
        ("Carelicum", "culture"),
        ("Muki", "cafe"),
    ]


def test_browsing_asks_no_provider_spends_no_search_and_keeps_no_position(
    client, settings, request, caplog
):
    provider = request.getfixturevalue("engine")
    settings.MOPSI_RATE_LIMIT = 1
    caplog.set_level(logging.DEBUG)
    key = add_place("Muki").key
    urls = [AROUND, f"/map/view?{HERE}", f"/map/card?place={key}&{HERE}"]

    for url in [*urls, f"/places/{key}/distance?{HERE}"]:
        assert "no-store" in client.get(url)["Cache-Control"]
    statuses = [client.get(AROUND).status_code for _ in range(27)]

    assert statuses == [200] * 26 + [429]
    assert provider.requests == []
    assert "62." not in caplog.text
    assert client.get(f"/search?q=muki&{HERE}").status_code == 200


@pytest.mark.parametrize(
    ("url", "status"),
    [
        ("/map/places", 400),
        ("/map/places?bbox=nan,1,2,3", 400),
        ("/map/view?lat=91&lon=0", 400),
        ("/map/card?place=%00", 404),
        ("/places/0123456789abcdef/distance", 400),
    ],
)
def test_bad_input_is_refused(client, url, status):
    assert client.get(url).status_code == status


def test_a_view_tells_the_units_and_the_sample_town(client):
    def view(near):
        return client.get("/map/view", {"near": near}).json()["view"]

    assert view("London, United Kingdom")["miles"]
    assert view("Mopsiville")["sampleTown"]
    assert view("Xyzzyqwerty") is None


def test_a_distance_is_no_more_exact_than_the_pin_and_its_label_stays_text(page_at):
    key = add_place("Muki", north_of(JOENSUU, 900), precision="town").key

    text = text_of(page_at(f"/places/{key}/distance?{HERE}&label=<b>Tori"))

    assert text == "Somewhere in town (<b>Tori)"
