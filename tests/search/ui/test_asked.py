"""Times, questions and emergencies, from the typed words to the page, the API and the command."""

from datetime import UTC, datetime
from io import StringIO
from urllib.parse import quote

import pytest
from django.core.management import call_command

from tests.search.ui.reading import HERE, names, text_of, texts
from tests.support.maps import load_places
from tests.support.places import JOENSUU, add_place, north_of


@pytest.fixture(autouse=True)
def wednesday_at_noon(monkeypatch):
    monkeypatch.setattr("django.utils.timezone.now", lambda: datetime(2026, 12, 9, 10, tzinfo=UTC))


@pytest.fixture
def ask(client):
    return lambda words, more="": client.get(f"/api/v1/search?q={quote(words)}&{HERE}{more}").json()


def found(reply):
    return sorted(feature["properties"]["name"] for feature in reply["features"])


def test_the_hours_filter_honours_each_kind_of_time(ask):
    hours = {
        "Day": "Mo-Fr 08:00-18:00; PH off",
        "Eve": "Mo-Sa 16:00-22:00; Dec 24 off",
        "Night": "Th 22:00-04:00",
        "Sun": "Su 12:00-16:00",
    }
    for number, (name, opening_hours) in enumerate(hours.items()):
        point = north_of(JOENSUU, 200 * number)
        add_place(name, point, categories="amenity=bar", opening_hours=opening_hours)
    expected = {
        "today": "Day Eve",
        "tonight": "Eve",
        "tomorrow morning": "Day",
        "this weekend": "Eve Sun",
        "until 10 pm": "Eve",
        "before 9": "Day",
        "on thursday after midnight": "Night",
        "on 24 December": "Night",
        "on new year's day": "Eve",
    }
    assert {when: " ".join(found(ask(f"bar open {when}"))) for when in expected} == expected


def test_a_negated_time_is_not_read_as_that_time(ask):
    add_place("Day", categories="amenity=bar", opening_hours="Mo-Fr 08:00-18:00")
    understood = ask("bar not open on sunday")["understood"]
    assert (understood["when"], understood["set_aside"]) == (None, ["not open on sunday"])


@pytest.fixture
def museum():
    add_place(
        "Carelicum",
        categories="tourism=museum",
        opening_hours="Tu-Su 10:00-17:00",
        phone="+358132675222",
        facts={"wheelchair": "yes", "dogs": "no"},
    )


@pytest.mark.parametrize(
    ("words", "about", "value", "text"),
    [
        ("is Carelicum open on monday", "hours", False, "Monday: Closed"),
        ("when does Carelicum close", "hours", True, "Today: 10:00–17:00"),
        ("is Carelicum open at 9 pm", "hours", False, "Today: Closed at that time (10:00–17:00)"),
        ("is Carelicum closed on mondays", "hours", False, "Monday: Closed"),
        ("Carelicum open on monday", "hours", False, "Monday: Closed"),
        (
            "is Carelicum open on christmas day",
            "hours",
            None,
            "Fri December 25: 10:00–17:00 (Christmas Day: hours may differ)",
        ),
        ("phone number for Carelicum", "phone", "+358 13 2675222", "Phone: +358 13 2675222"),
        ("Carelicum website", "website", None, "Website: Not known"),
        ("is Carelicum wheelchair accessible", "wheelchair", True, "Wheelchair accessible: Yes"),
        ("Carelicum wifi", "wifi", None, "Wi-Fi: Not known"),
        ("wifi at Carelicum", "wifi", None, "Wi-Fi: Not known"),
        ("how much is a ticket to Carelicum", "prices", None, "Prices: Not known"),
        ("ticket to Carelicum", "prices", None, "Prices: Not known"),
        ("tickets to Carelicum", "prices", None, "Prices: Not known"),
        ("how much does a ticket to Carelicum cost", "prices", None, "Prices: Not known"),
        ("does Carelicum have wifi", "wifi", None, "Wi-Fi: Not known"),
    ],
)
def test_the_card_leads_with_what_was_asked(museum, ask, page_at, words, about, value, text):
    (feature,) = ask(words)["features"]
    (reply,) = feature["properties"]["asked"]
    assert (reply["about"], reply["value"], reply["text"].lower()) == (about, value, text.lower())
    page = page_at(f"/search?q={quote(words)}&{HERE}")
    assert text_of(page.xpath("//li//h2/following-sibling::p")[0]) == reply["text"]


@pytest.mark.parametrize("words", ["museum tomorrow", "when does Carelicum open"])
def test_the_time_in_new_words_replaces_one_that_was_chosen_earlier(museum, page_at, words):
    page = page_at(f"/search?q={quote(words)}&{HERE}&open_at=monday")
    assert names(page) == ["Carelicum"]
    assert not page.xpath("//a[contains(@href, 'open_at=monday')]")


def test_a_place_without_an_address_answers_with_the_nearest(tmp_path, ask):
    house = "addr:street=Torikatu | addr:housenumber=5"
    load_places(tmp_path, (300, "name=Carelicum | tourism=museum"), (310, house))
    (reply,) = ask("how do I get to Carelicum")["features"][0]["properties"]["asked"]
    assert reply["value"] is None
    assert reply["text"].startswith("Address: Near Torikatu 5")


def test_a_fact_near_a_landmark_is_sought_around_it(museum, ask):
    add_place("Muki", north_of(JOENSUU, 200), categories="amenity=cafe", facts={"wifi": "yes"})
    assert found(ask("wifi near Carelicum")) == ["Muki"]


@pytest.mark.parametrize("words", ["fox near", "fox next to", "fox close to"])
def test_a_link_without_a_place_is_no_part_of_a_name(ask, words):
    add_place("The Fox", categories="amenity=pub")
    reply = ask(words)
    assert found(reply) == ["The Fox"]
    assert "some_words" not in [notice["kind"] for notice in reply["notices"]]


def test_a_search_for_a_kind_asks_nothing(museum, ask):
    reply = ask("is there a museum open on sunday")
    assert reply["understood"]["question"] is None
    assert [feature["properties"]["asked"] for feature in reply["features"]] == [[]]


@pytest.fixture
def healers():
    places = {
        "Heart Healers": "healthcare=alternative",
        "Foot Clinic": "amenity=clinic healthcare:speciality=podiatry",
        "Animal Hospital": "amenity=hospital",
        "Lakeside": "amenity=hospital healthcare:speciality=psychiatry",
        "The Heart Attack": "amenity=pub",
        "Central": "amenity=hospital",
    }
    for number, (name, categories) in enumerate(places.items()):
        add_place(name, north_of(JOENSUU, 300 * number), categories=categories)


def test_an_emergency_gives_the_number_and_then_only_hospitals(healers, ask, page_at):
    words = "I think I'm having a heart attack"

    reply = ask(words, "&open_now=true&with=wifi&radius=100")
    page = page_at(f"/search?q={quote(words)}&{HERE}")
    printed = StringIO()
    call_command("search", words, near="Joensuu", stdout=printed, stderr=StringIO())

    assert reply["emergency"] == {"service": "ambulance", "number": "112"}
    assert reply["notices"][0]["kind"] == "emergency"
    assert found(reply) == names(page) == ["Central"]
    assert page.xpath("//*[@id='summary']/*[1]/a/@href") == ["tel:112"]
    assert printed.getvalue().startswith("In an emergency, call 112 now.")


def test_an_injury_leads_to_no_clinic_of_another_sort(healers, ask):
    assert found(ask("emergency room")) == found(ask("broken arm")) == ["Central"]


def test_a_pubs_name_raises_no_alarm(healers, ask):
    reply = ask("The Heart Attack")
    assert (reply["emergency"], found(reply)) == (None, ["The Heart Attack"])
    assert ask("heart attack")["emergency"]


def test_the_number_comes_even_without_a_hospital_or_a_place(ask, client, page_at):
    assert ask("he is not breathing")["emergency"]["number"] == "112"
    assert "112 or 911" in client.get("/api/v1/search?q=he+is+not+breathing").text
    assert "112 or 911" in texts(page_at("/search?q=he+is+not+breathing"), "emergency")[0]


def test_understood_has_all_of_the_reading(ask):
    add_place("Forno", categories="amenity=restaurant cuisine=pizza", opening_hours="24/7")
    add_place("Ali", north_of(JOENSUU, 90), categories="cuisine=kebab", opening_hours="24/7")
    words = "nearest pizza or kebab within 500 m under 12 euros on 24 December for six"

    understood = ask(words, "&without=Subway")["understood"]

    assert [one["kinds"][0] for one in understood["any_of"]] == ["pizza", "kebab"]
    assert understood["without"][-1]["what"] == "subway"
    assert understood["max_distance_m"] == 500
    assert understood["max_price"] == {"amount": 12, "currency": "EUR", "per": None}
    assert (understood["when"], understood["sort"]) == ("2026-12-24", "distance")
    assert "for six" in understood["set_aside"]
