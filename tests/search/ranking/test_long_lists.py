"""The lists that are refused: those that would fill the memory, or could not be right."""

import pytest

from search import pipeline
from search.places import nearest
from search.runtime.gate import Gate
from tests.support.places import JOENSUU, add_unmerged, make_listing, north_of

pytestmark = pytest.mark.django_db

CAFES = {"q": "cafe", "lat": JOENSUU.lat, "lon": JOENSUU.lon}
RECENT = CAFES | {"sort": "recent"}


@pytest.fixture(autouse=True)
def cafes():
    spots = [north_of(JOENSUU, 100 * step) for step in range(100)]
    add_unmerged(make_listing("Muki", spot, categories="amenity=cafe") for spot in spots)


def streamed(response):
    return b"".join(response.streaming_content).decode()


def test_a_list_that_is_too_long_to_sort_is_refused(client, monkeypatch):
    monkeypatch.setattr(nearest, "MAX_SORTED_HITS", 60)
    world = {"bbox": "-180,-90,180,90"}
    for asked in (RECENT, world | {"sort": "recent"}, world | {"offset": 90}):
        reply = client.get("/api/v1/search", asked)
        assert reply.status_code == 400
        assert "smaller area" in reply.json()["message"]
    assert "smaller area" in client.get("/", RECENT).text
    assert "smaller area" in streamed(client.get("/api/v1/search/stream", RECENT))
    assert "smaller area" in streamed(client.get("/search/live", RECENT))
    in_finnish = {"Accept-Language": "fi"}
    assert "pienempi alue" in client.get("/", RECENT, headers=in_finnish).text
    assert "pienempi alue" in streamed(client.get("/search/live", RECENT, headers=in_finnish))

    for asked in (CAFES, RECENT | {"radius": 3000}):
        assert len(client.get("/api/v1/search", asked).json()["features"]) == 20


def test_long_lists_take_turns_and_others_do_not_wait(client, monkeypatch):
    monkeypatch.setattr(pipeline, "_long_lists", Gate(1, 1))
    with pipeline._long_lists.turn():
        assert client.get("/api/v1/search", CAFES).status_code == 200
        assert client.get("/api/v1/search", CAFES | {"offset": 100_000}).status_code == 429
        assert client.get("/", RECENT).status_code == 429
        live = client.get("/search/live", RECENT, headers={"Accept-Language": "fi"})
        assert "Liian monta hakua" in streamed(live)
    assert client.get("/api/v1/search", RECENT).status_code == 200


@pytest.mark.parametrize("price", [{"max_price": 10}, {"sort": "price"}])
def test_a_price_needs_words_to_say_of_what(client, price):
    reply = client.get("/api/v1/search", {"bbox": "29,62,30,63"} | price)
    assert (reply.status_code, reply.json()["parameter"]) == (400, "q")
