"""Whole searches with not, or, distances and wishes, over one made-up map."""

from datetime import UTC, datetime
from io import StringIO

import pytest
from django.core.management import call_command

from search.matching.similar_names import similar_kinds
from tests.support.maps import load_places
from tests.support.places import JOENSUU

pytestmark = pytest.mark.django_db

PLACES = [
    (10, "name=Starbucks Coffee | amenity=cafe"),
    (300, "name=Muki | amenity=cafe"),
    (900, "name=Kuppi | amenity=cafe | internet_access=wlan"),
    (20, "name=Savu | amenity=pub | smoking=yes"),
    (400, "name=Raikas | amenity=pub"),
    (30, "name=Uuni | amenity=restaurant | cuisine=pizza"),
    (40, "name=Arina | amenity=restaurant | cuisine=pizza"),
    (50, "name=Pizza Kebab House | amenity=fast_food | cuisine=pizza;kebab"),
    (2500, "name=Maki | amenity=restaurant | cuisine=sushi"),
    (600, "name=Kardemumma | amenity=restaurant | cuisine=indian | diet:halal=yes"),
    (700, "name=No Pizza | amenity=bar"),
    (800, "name=Liberty or Death | amenity=bar"),
    (850, "name=Salon Why Not | shop=hairdresser"),
    (80, "name=Saksi | shop=hairdresser"),
    (100, "name=Aldi | shop=supermarket"),
    (1500, "name=Lidl | shop=supermarket"),
    (2000, "name=Aallokko | tourism=museum | wikidata=Q1 | opening_hours=Tu-Su 10:00-18:00"),
    (1990, "name=Aallokko | amenity=bicycle_rental | opening_hours=24/7"),
    (2100, "name=Museokahvila | amenity=cafe"),
    (60, "name=Parkki | amenity=parking"),
    (70, "name=Keinu | leisure=playground"),
]


@pytest.fixture
def ask(client, tmp_path, monkeypatch, settings):
    settings.MOPSI_PROVIDERS = []
    monkeypatch.setattr("django.utils.timezone.now", lambda: datetime(2026, 1, 14, 12, tzinfo=UTC))
    load_places(tmp_path, *PLACES)

    def ask(q, language="en", **more):
        given = {"q": q, "lat": JOENSUU.lat, "lon": JOENSUU.lon} | more
        return client.get("/api/v1/search", given, headers={"Accept-Language": language}).json()

    return ask


def names(answer):
    return [feature["properties"]["name"] for feature in answer["features"]]


def notices(answer):
    return [notice["kind"] for notice in answer["notices"] if notice["kind"] != "no_map_data"]


def test_what_is_ruled_out_is_not_listed(ask):
    others = ["Muki", "Kuppi", "Museokahvila"]
    for words in (
        "not starbucks",
        "-starbucks",
        "except starbuks",
        "but no chains",
        "not part of starbucks",
    ):
        answer = ask(f"coffee {words}")
        assert (names(answer), notices(answer)) == (others, []), words
    assert "Savu" not in names(ask("Kneipe ohne Rauchen", "de"))
    assert names(ask("anything but pizza"))[0] == "Kardemumma"
    assert names(ask("supermarket, neither Aldi nor Lidl")) == []
    assert names(ask("xqzzy cafe not starbucks")) == others
    assert names(ask("cafe not starbucks near Aallokko"))[0] == "Museokahvila"


def test_the_parameter_leaves_out_kinds_facts_and_names(ask, client):
    assert names(ask("cafe", without="Starbucks, wifi")) == ["Muki", "Museokahvila"]
    assert names(ask("restaurant", without="pizza")) == ["Kardemumma", "Maki"]
    assert names(ask("aldi", without="aldi")) == ["Lidl"]
    page = client.get("/search", {"q": "pub", "near": "Joensuu", "without": "smoking"}).text
    assert "Raikas" in page
    assert "Savu" not in page


def test_an_exclusion_that_no_data_answers_is_said_to_be_so(ask):
    answer = ask("pizza without peanuts")
    assert answer["understood"]["set_aside"] == ["without peanuts"]
    assert notices(answer) == ["set_aside"]
    assert notices(ask("cafe with wifi, not Muki")) == []


def test_cheap_is_said_to_be_unknown(ask):
    for words, language, aside in [("cheap pizza", "en", "cheap"), ("halpa pizza", "fi", "halpa")]:
        answer = ask(words, language)
        assert answer["understood"]["set_aside"] == [aside]
        assert (notices(answer), names(answer)) == (["set_aside"], names(ask("pizza", language)))
    assert ask("pizza, not cheap")["understood"]["set_aside"] == ["not cheap"]


def test_each_alternative_is_near_the_top_and_each_place_is_listed_once(ask):
    assert names(ask("pizza or sushi"))[:2] == ["Uuni", "Maki"]
    assert names(ask("pizza or kebab")).count("Pizza Kebab House") == 1
    assert "Uuni" in names(ask("pizza or kebab"))
    for words in ("Aldi oder Lidl", "Aldi und Lidl"):
        assert names(ask(words, "de")) == ["Aldi", "Lidl"]
    assert ask("aldi or xqzzy")["understood"]["dropped"] == ["xqzzy"]


def test_a_name_may_have_a_not_or_an_or(ask):
    assert names(ask("salon why not"))[0] == "Salon Why Not"
    for name in ("No Pizza", "Liberty or Death"):
        assert names(ask(name)) == [name]


def test_a_diet_outlasts_the_dish_and_never_goes_in_silence(ask):
    halal, kosher = ask("halal pizza"), ask("kosher pizza")
    assert (names(halal), halal["understood"]["dropped"]) == (["Kardemumma"], ["pizza"])
    assert (kosher["understood"]["dropped"], notices(kosher)) == (["kosher"], ["some_words"])


def test_distance_and_nearest_apply(ask):
    answer = ask("cafe within 500 m")
    assert (names(answer), answer["radius"]) == (["Starbucks Coffee", "Muki"], 500)
    assert names(ask("cafe within 200 m of Aallokko")) == ["Museokahvila"]
    assert names(ask("the nearest cafe to Aallokko"))[:2] == ["Museokahvila", "Kuppi"]
    assert notices(ask("sushi within 100 m")) == ["beyond_radius"]


def test_a_closed_place_is_not_replaced_by_its_namesake(ask):
    for words in ("Aallokko open on monday", "is Aallokko open on monday"):
        assert ask(words)["features"][0]["properties"]["kinds"] == ["museum"]


def test_an_idle_word_does_not_move_the_search(ask):
    for words in ("parking under 2 euros an hour", "parking at sunset", "parking near my hotel"):
        answer = ask(words)
        assert (names(answer), answer["understood"]["where"]) == (["Parkki"], None), words


@pytest.mark.usefixtures("ask")
def test_the_command_explains_the_readings_and_their_costs():
    output = StringIO()
    arguments = ["xqzzy cafe near Aallokko", "--near", "Joensuu", "--without", "wifi", "--explain"]
    call_command("search", *arguments, stdout=output, stderr=StringIO())

    text = output.getvalue()
    taken = [line for line in text.splitlines() if line.startswith("*")]
    assert "Kuppi" not in text
    assert "“near aallokko” is Aallokko" in taken[0]
    assert "(kind cafe); without xqzzy: 3 found" in taken[1]
    assert "without_rare_word 0.6" in text


@pytest.fixture
def ask_among(client, tmp_path, settings):
    settings.MOPSI_PROVIDERS = []

    def ask_among(places, q, language="en"):
        load_places(tmp_path, *places)
        given = {"q": q, "lat": JOENSUU.lat, "lon": JOENSUU.lon}
        return client.get("/api/v1/search", given, headers={"Accept-Language": language}).json()

    return ask_among


@pytest.mark.parametrize(
    ("words", "language", "right"),
    [
        ("pub rather than a bar", "en", ["Savu", "Raikas"]),
        ("Kneipe statt Bar", "de", ["Savu", "Raikas"]),
        ("bar, not a pub", "en", ["No Pizza", "Liberty or Death"]),
        ("cafe that doesn't have wifi", "en", ["Starbucks Coffee", "Muki", "Museokahvila"]),
        ("pub that doesn't permit smoking", "en", ["Raikas", "No Pizza", "Liberty or Death"]),
        ("kuppi kahvia", "fi", ["Starbucks Coffee", "Muki", "Kuppi", "Museokahvila"]),
    ],
)
def test_a_kind_is_read_whole_beside_what_is_ruled_out_or_measured(ask, words, language, right):
    assert sorted(names(ask(words, language))) == sorted(right)


@pytest.mark.parametrize(
    ("place", "words"),
    [
        ("name=Kotka Street | railway=station", "Kotka Street station"),
        ("name=The Kotka Castle | amenity=pub", "Kotka castle pub"),
        ("name=Old Kotka Baking Company | shop=bakery", "Kotka bakery"),
    ],
)
def test_a_towns_name_within_a_local_name_does_not_move_the_search(ask_among, place, words):
    answer = ask_among([(500, place), (100, "name=Side Street | railway=station")], words)
    assert answer["understood"]["where"] is None
    assert f"name={names(answer)[0]} |" in place


def test_a_town_with_no_local_namesake_still_moves_it(ask):
    assert ask("Kotka bakery")["origin"]["label"].startswith("Kotka")


def test_a_chain_is_sought_at_the_station(ask_among):
    places = [
        (10, "name=Lidl | shop=supermarket | addr:housenumber=1"),
        (3000, "name=Joensuu | railway=station"),
        (3050, "name=Lidl | shop=supermarket | addr:housenumber=2"),
    ]
    answer = ask_among(places, "lidl railway station")
    assert names(answer) == ["Lidl", "Lidl"]
    assert answer["features"][0]["properties"]["distance_m"] == pytest.approx(50, abs=2)


def test_a_station_comes_before_a_stationer_of_its_name(ask_among):
    places = [(100, "name=Rauma Stationers | shop=stationery")]
    places.append((300, "name=Rauma | railway=station"))
    assert names(ask_among(places, "rauma station"))[0] == "Rauma"


def test_a_correction_keeps_everyday_words_and_most_letters(ask_among):
    places = [(100, "name=Uni | shop=bed"), (200, "name=Meri | amenity=bar | cuisine=seafood")]
    places.append((300, "name=Sivu | amenity=library"))
    assert "Uni" not in names(ask_among(places, "public libery", "fr"))
    assert similar_kinds("oyster card", ("en",)) == []
    assert [one.text for one in similar_kinds("oister bar", ("en",))] == ["oyster bar"]


@pytest.mark.parametrize(
    "words",
    [
        "we just left the car park and want some sushi",
        "we have the kids with us so ideally a sushi place",
    ],
)
def test_what_a_sentence_only_mentions_is_not_listed(ask, words):
    assert names(ask(words)) == ["Maki"]


def test_a_chance_need_does_not_take_the_place_of_a_restaurant(ask):
    assert names(ask("a restaurant where you can actually hear each other"))[0] == "Uuni"
