import tomllib
from datetime import UTC, datetime
from pathlib import Path

import pytest

from gazetteer.geometry import Point
from search.hours import schedule_at
from tests.support.maps import load_places
from tests.support.places import JOENSUU

TOWN = tomllib.loads(Path(__file__).with_name("everyday.toml").read_text("utf-8"))

pytestmark = pytest.mark.django_db


def hours_say_open(hours, point, moment):
    schedule = schedule_at(hours, point)
    return schedule.state(schedule.local_time(moment))


@pytest.fixture
def ask(client, tmp_path, monkeypatch):
    monkeypatch.setattr("django.utils.timezone.now", lambda: datetime(2026, 1, 14, 12, tzinfo=UTC))
    load_places(tmp_path, *TOWN["places"])

    def ask(q, language="en", status=200, route="search", **more):
        given = {"q": q, "lat": JOENSUU.lat, "lon": JOENSUU.lon} | more
        reply = client.get(f"/api/v1/{route}", given, headers={"Accept-Language": language})
        assert reply.status_code == status
        return reply.json()

    return ask


def names(answer):
    return [feature["properties"]["name"] for feature in answer["features"]]


@pytest.mark.parametrize("group", TOWN["searches"])
def test_the_right_place_comes_first(ask, group):
    wrong = {}
    for words, language, right in TOWN["searches"][group]:
        found = names(ask(words, language))
        if (found if isinstance(right, list) else next(iter(found), "")) != right:
            wrong[words] = found[:3]
    assert wrong == {}


def test_the_thing_itself_beats_what_is_named_after_it(ask):
    kinds = [feature["properties"]["kinds"][0] for feature in ask("aallokko")["features"]]
    assert kinds == ["museum", "gifts", "bicycle_rental"]


def test_the_answer_says_how_the_words_were_read(ask):
    answer = ask("vegan restaurant near Tivoli open sunday")

    understood = answer["understood"]
    assert understood.pop("where")["label"] == "Tivoli, Joensuu"
    expected = {
        "what": "vegan restaurant",
        "kinds": ["restaurant"],
        "words": [],
        "facts": ["vegan"],
        "when": "sunday",
        "dropped": [],
        "any_of": [],
        "without": [],
        "max_distance_m": None,
        "max_price": None,
        "sort": "best",
        "question": None,
        "asked_facts": [],
        "emergency": False,
        "set_aside": [],
    }
    assert {name: understood[name] for name in expected} == expected
    assert answer["features"][0]["properties"]["facts"] == ["vegan", "vegetarian", "wheelchair"]


def test_the_kind_is_kept_and_the_answer_says_what_was_dropped(ask):
    for words, dropped, first in [
        ("dog friendly pub", ["dog friendly"], "Kolmio"),
        ("xqzzy dentist", ["xqzzy"], "Hymy"),
        ("dentist open late", ["open late"], "Hymy"),
        ("vegan restaurant with wifi", ["wifi"], "Papu"),
        ("lidl", ["lidl"], "Tasco Express"),
    ]:
        answer = ask(words)
        assert answer["understood"]["dropped"] == dropped
        assert dropped[0] in answer["notices"][0]["message"]
        assert first in names(answer)[:2]


def test_facts_and_times_in_parameters_are_never_dropped(ask):
    assert names(ask("restaurant", **{"with": "vegan,wheelchair"})) == ["Papu"]
    assert names(ask("restaurant", **{"with": "wifi"})) == []
    assert names(ask("restaurant", open_at="2026-01-18T13:00")) == ["Papu"]
    assert names(ask("restaurant", open_at="11:30")) == ["Pihvi"]
    assert names(ask("dentist", open_at="11:30")) == []
    assert ask("pub", status=400, **{"with": "moat"})["parameter"] == "with"
    assert ask("pub", status=400, open_at="25:00")["parameter"] == "open_at"


def test_a_village_stands_in_for_the_street(ask):
    assert ask("muki")["features"][0]["properties"]["address"].startswith("Oberfichtach 60")


def test_geocoding_and_suggestions_know_named_places(ask):
    [first, *_] = ask("Aallokko", route="geocode")["features"]
    [picked, *_] = ask("Aallok", route="suggest")["features"]

    assert first["properties"]["geocoding"]["type"] == "poi"
    assert picked["geometry"] == first["geometry"]
    label = picked["properties"]["geocoding"]["label"]
    assert names(ask("pizza", near=label, lat=0, lon=0))[0] == "Uuni"
    assert names(ask("pizza", near="Aallokko, Joensuu", lat=0, lon=0))[0] == "Uuni"
    city = ask("Berlin", route="geocode")["features"][0]["properties"]["geocoding"]
    assert city["country_code"] == "DE"


def test_a_box_far_from_the_device_is_measured_from_its_middle(ask):
    oulu, box = {"lat": 65.01, "lon": 25.47}, "29.70,62.59,29.82,62.64"

    answer = ask("pizza in Turku", bbox=box, **oulu)

    assert set(names(answer)) == {"Uuni", "Kotipizza"}
    assert answer["origin"]["lat"] == pytest.approx(62.615)
    assert all(feature["properties"]["distance_m"] < 2000 for feature in answer["features"])


@pytest.mark.parametrize(
    ("day", "is_open"), [((2026, 1, 18), True), ((2026, 4, 5), False), ((2026, 4, 6), True)]
)
def test_a_rule_for_holidays_on_sundays_is_for_no_other_day(day, is_open, monkeypatch):
    monkeypatch.setattr("django.utils.timezone.now", lambda: datetime(2026, 1, 14, tzinfo=UTC))
    noon = datetime(*day, 10, tzinfo=UTC)
    assert hours_say_open("00:00-24:00; PH Su closed", Point(62.6, 29.76), noon) is is_open


@pytest.mark.parametrize(
    ("where", "hours"),
    [
        (Point(65.85, 24.15), "14:00-15:00"),  # Tornio
        (Point(65.83, 24.13), "13:00-14:00"),  # Haparanda, across the river
        (Point(40.72, -73.99), "07:00-08:00"),
        (Point(27.7, 85.32), "17:40-17:50"),
        (Point(60.17, 24.94), "sunrise-sunset"),
    ],
)
def test_hours_go_by_the_local_clock(where, hours):
    noon = datetime(2026, 1, 14, 12, tzinfo=UTC)
    assert hours_say_open(hours, where, noon)
    assert not hours_say_open(hours, where, noon.replace(hour=14))
