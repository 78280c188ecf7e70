"""Photon and Nominatim, as stand-ins on loopback."""

import json
from dataclasses import replace

import pytest

from gazetteer import external
from gazetteer.current import current_gazetteer
from gazetteer.geometry import Point
from gazetteer.lookup import Address, Pin, Precision
from tests.support.sites import Reply

ASKED = Address("Tikkakuja", "7", "80100", "Joensuu")
DOOR = Point(62.6012, 29.7634)
RIGHT = {
    "street": "Tikkakuja",
    "number": "7",
    "postcode": "80100",
    "city": "Joensuu",
    "country": "FI",
}


def photon(point, street, number, postcode, city, country):
    properties = {"street": street, "housenumber": number, "type": "house"}
    if not number:
        properties = {"name": street, "type": "street"}
    feature = {
        "geometry": {"type": "Point", "coordinates": [point.lon, point.lat]},
        "properties": properties | {"postcode": postcode, "city": city, "countrycode": country},
    }
    return {"type": "FeatureCollection", "features": [feature]}


def nominatim(point, street, number, postcode, city, country):
    address = {"road": street, "postcode": postcode, "town": city, "country_code": country.lower()}
    address |= {"house_number": number} if number else {}
    return [{"lat": str(point.lat), "lon": str(point.lon), "display_name": "x", "address": address}]


SERVERS = {
    "MOPSI_PHOTON_URL": ("/api", photon, {"features": []}),
    "MOPSI_NOMINATIM_URL": ("/search", nominatim, []),
}


@pytest.fixture(params=SERVERS)
def server(request, serve_site, settings, monkeypatch):
    monkeypatch.setattr(external, "TIMEOUT_SECONDS", 10)
    site = serve_site()
    site.path, write, site.nothing = SERVERS[request.param]

    def answer(point=DOOR, **changes):
        site.pages[site.path] = json.dumps(write(point, **RIGHT | changes))

    site.answer = answer
    answer()
    setattr(settings, request.param, site.url)
    return site


def refined(address=ASKED):
    return external.refine(address, current_gazetteer().pin(address))


def test_it_is_off_by_default():
    assert refined().precision is Precision.TOWN


def test_the_server_places_the_house_and_is_asked_once(server):
    assert [(pin.point, pin.precision) for pin in (refined(), refined())] == [(DOOR, "house")] * 2
    [request] = server.requests
    assert request.query["q"] == "Tikkakuja 7, 80100 Joensuu"
    assert request.query.keys() <= {
        "q",
        "limit",
        "lang",
        "format",
        "addressdetails",
        "countrycodes",
    }
    assert request.headers["User-Agent"].startswith("Mopsi/")


@pytest.mark.parametrize(
    ("changes", "precision"),
    [
        ({"street": "Tikkatie"}, "town"),
        ({"postcode": "81100", "city": "Kontiolahti"}, "town"),
        ({"country": "SE"}, "town"),
        ({"point": Point(60.17, 24.94)}, "town"),
        ({"number": "9"}, "street"),
        ({"number": ""}, "street"),
        ({"postcode": "80110"}, "house"),
    ],
)
def test_the_answer_is_checked_against_the_question(server, changes, precision):
    server.answer(**changes)
    assert refined().precision == precision


def test_finding_nothing_is_remembered(server):
    server.pages[server.path] = json.dumps(server.nothing)
    assert refined().precision is refined().precision is Precision.TOWN
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "reply", [Reply(status=429), Reply(status=500), "<p>Blocked", "[1]", '{"features": [{}]}']
)
def test_a_failing_server_keeps_the_pin_and_gets_a_rest(server, reply, caplog):
    server.pages[server.path] = reply
    assert (
        refined().precision is refined(replace(ASKED, housenumber="9")).precision is Precision.TOWN
    )
    assert len(server.requests) == 1
    assert "Tikkakuja" not in caplog.text


def test_requests_over_the_rate_are_left_out(server, monkeypatch):
    monkeypatch.setattr(external, "OWN_RATE", 2)
    monkeypatch.setattr("time.time", lambda: 1e9)
    for number in "12345":
        refined(replace(ASKED, housenumber=number))
    assert len(server.requests) == 2


def test_known_houses_and_bare_streets_are_not_sent(server):
    known = Pin(Point(62.6, 29.7), Precision.HOUSE, ASKED)
    assert external.refine(ASKED, known) is known
    assert external.refine(Address("Tikkakuja", "7"), None) is None
    assert server.requests == []


def test_offline_a_server_elsewhere_is_not_asked(settings, monkeypatch):
    settings.MOPSI_PHOTON_URL = "https://photon.example"
    monkeypatch.setattr(external, "_ask", lambda *_: pytest.fail("It asked."))
    assert refined().precision is Precision.TOWN
