"""Errors, caching and CORS."""

import pytest
from django.contrib.auth.models import User

from search import pipeline
from tests.support.town import HERE

SEARCH = "/api/v1/search"
PIZZA = {"q": "pizza", **HERE}


@pytest.mark.parametrize("route", [SEARCH, f"{SEARCH}/stream"])
@pytest.mark.parametrize(
    ("given", "parameter"),
    [
        (HERE, "q"),
        (PIZZA | {"q": " "}, "q"),
        (PIZZA | {"q": "x" * 201}, "q"),
        (PIZZA | {"lat": 91}, "lat"),
        (PIZZA | {"lat": "nan"}, "lat"),
        (PIZZA | {"lon": "east"}, "lon"),
        ({"q": "pizza", "lat": 60}, "lon"),
        ({"q": "pizza"}, "near"),
        ({"q": "pizza", "near": "Qqzzxxyy"}, "near"),
        (PIZZA | {"bbox": "1,2,3"}, "bbox"),
        (PIZZA | {"radius": -1}, "radius"),
        (PIZZA | {"sort": "cheap"}, "sort"),
        (PIZZA | {"limit": 1000}, "limit"),
        (PIZZA | {"offset": -1}, "offset"),
    ],
)
def test_a_bad_parameter_is_named(client, route, given, parameter):
    reply = client.get(route, given)
    assert (reply.status_code, reply.json()["parameter"]) == (400, parameter)
    assert reply.json()["message"].startswith(f"{parameter}: ")


def test_every_error_has_one_shape(client, monkeypatch):
    monkeypatch.setattr(pipeline, "search", lambda request: 1 / 0)
    client.raise_request_exception = False
    replies = {
        401: client.get(SEARCH, PIZZA, headers={"Authorization": "Bearer revoked"}),
        404: client.get("/api/v1/nothing"),
        405: client.post(SEARCH),
        500: client.get(SEARCH, PIZZA),
    }
    for status, reply in [*replies.items(), (404, client.get("/api/v1/places/0123"))]:
        assert (reply.status_code, set(reply.json())) == (status, {"message", "parameter"})


def test_too_many_searches_are_told_when_to_come_back(client, settings):
    settings.MOPSI_RATE_LIMIT = 2
    replies = [client.get(SEARCH, PIZZA) for _ in range(3)]

    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert 1 <= int(replies[-1]["Retry-After"]) <= 60
    assert client.get(SEARCH, PIZZA, REMOTE_ADDR="127.0.0.9").status_code == 200


@pytest.mark.parametrize("kind", ["geojson", "gpx", "csv"])
def test_only_an_anonymous_answer_may_be_shared(client, token_header, kind):
    given = PIZZA | {"format": kind}
    anonymous = client.get(SEARCH, given)
    with_token = client.get(SEARCH, given, headers=token_header)
    client.force_login(User.objects.get())
    with_session = client.get(SEARCH, given)

    assert anonymous["Cache-Control"].startswith("public")
    assert {"Authorization", "Cookie"} <= set(anonymous["Vary"].split(", "))
    assert not anonymous.cookies
    assert with_token["Cache-Control"] == with_session["Cache-Control"] == "private, no-store"


def test_only_the_listed_origins_may_read_the_api(client, settings):
    settings.CORS_ALLOWED_ORIGINS = ["https://map.example"]

    def allowed(path, origin):
        return client.get(path, PIZZA, headers={"Origin": origin}).get(
            "Access-Control-Allow-Origin"
        )

    assert allowed(SEARCH, "https://map.example") == "https://map.example"
    assert allowed(SEARCH, "https://other.example") is None
    assert allowed("/healthz", "https://map.example") is None
