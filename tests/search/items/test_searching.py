"""Searches for dishes, priced services and events, on a Wednesday at ten."""

from datetime import date, time, timedelta

import pytest
from django.apps import apps
from django.utils import translation

from mopsi.backup.tables import read_rows, stored_models, write_rows
from search.models import Authority, HiddenSite, ListedItem, Listing, SourceName
from search.places.items import choose_items, listed_item
from search.places.reindexing import derive_terms_again
from search.places.store import delete_listings
from search.ranking.notices import NoticeKind
from tests.support.items import (
    FRIDAY,
    MONDAY,
    SATURDAY,
    SUNDAY,
    THURSDAY,
    TUESDAY,
    WEDNESDAY,
    add_offering,
    add_page,
    dish,
    event,
    set_clock,
)
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.searching import answer_to, names, names_for
from tests.support.town import HERE

RESTAURANT, CAFE, VENUE = "amenity=restaurant", "amenity=cafe", "amenity=music_venue"


@pytest.fixture(autouse=True)
def wednesday(db, settings, monkeypatch):
    settings.MOPSI_PROVIDERS = ["none"]
    set_clock(monkeypatch)


def offered(words, **parameters):
    """Returns each result's name, with the names of its items."""
    found = []
    for result in answer_to(words, **parameters).results:
        found.append((result.place.name, [one.item.name for one in result.match.content.offers]))
    return found


def notices(answer):
    return {notice.kind for notice in answer.notices} - {NoticeKind.NO_MAP_DATA}


def features(client, words, **parameters):
    reply = client.get("/api/v1/search", {"q": words, **HERE, **parameters})
    return [feature["properties"] for feature in reply.json()["features"]]


def test_a_soup_today_is_only_todays(client):
    add_offering("Aamu", 100, RESTAURANT, dish("Lohikeitto", 11, TUESDAY))
    add_offering("Ilta", 200, RESTAURANT, dish("Lohikeitto", 12, FRIDAY))
    soups = [dish("Kermainen lohikeitto", 13.5, day) for day in (TUESDAY, WEDNESDAY, FRIDAY)]
    add_offering("Rusko", 900, RESTAURANT, *soups)

    first, *others = features(client, "lohikeitto tänään")

    assert first["name"] == "Rusko"
    [item] = first["items"]
    assert (item["name"], item["price"], item["currency"]) == ("Kermainen lohikeitto", 13.5, "EUR")
    assert (item["date"], item["weekday"]) == ("2027-03-10", "We")
    assert (item["time"], item["event"]) == (None, False)
    assert not any(other["items"] for other in others)


def test_an_old_list_is_not_todays_lunch_and_the_kind_is_given():
    old = dish("Makkarakeitto", 9, date(2019, 3, 13))
    add_offering("Aamu", 100, RESTAURANT, old, read_on=date(2019, 3, 11))

    assert offered("today's lunch") == [("Aamu", [])]
    assert notices(answer_to("today's lunch")) == {NoticeKind.NO_ITEMS}


def test_a_lunch_with_no_day_counts_only_while_it_is_fresh():
    buffet = dish("Noutopöytä", 12, lunch=True)
    add_offering("Aamu", 100, RESTAURANT, buffet, read_on=date(2019, 3, 11))
    add_offering("Ilta", 200, RESTAURANT, buffet)
    assert offered("lunch") == [("Ilta", ["Noutopöytä"]), ("Aamu", [])]
    assert not any(items for _, items in offered("lunch on sunday"))


def test_todays_lunch_comes_before_nearer_restaurants():
    add_place("Lähin", north_of(JOENSUU, 50), categories=RESTAURANT, opening_hours="24/7")
    add_offering("Aamu", 2000, CAFE, dish("Kanapata", 11, WEDNESDAY), dish("Kala", 11, FRIDAY))

    assert offered("lunch today") == [("Aamu", ["Kanapata"]), ("Lähin", [])]
    assert notices(answer_to("lunch today")) == set()
    assert offered("lunch at aamu on friday")[0] == ("Aamu", ["Kala"])


def test_live_music_tonight_is_only_tonights():
    far_off = [event("Kesäbändi", date(2027, 6, 5)), event("Syysbändi", date(2027, 11, 3))]
    add_offering("Kellari", 100, VENUE, *far_off)
    add_offering(
        "Ullakko",
        900,
        VENUE,
        event("Päivätrio", WEDNESDAY, time(12)),
        event("Pub quiz", WEDNESDAY, time(18)),
        event("Ruostehirvi", WEDNESDAY, time(21)),
        event("Huominen", THURSDAY, time(21)),
    )
    add_offering("Kino", 50, "amenity=cinema", event("Pitkä talvi", WEDNESDAY, time(20)))

    first, *others = offered("live music tonight")
    assert first == ("Ullakko", ["Ruostehirvi"])
    assert not any(items for _, items in others)
    assert offered("ullakko tonight")[0] == ("Ullakko", ["Pub quiz", "Ruostehirvi"])


@pytest.mark.parametrize(
    "words",
    [
        "what's on this weekend",
        "what's on this weekend near me",
        "things to do this weekend",
        "mitä tapahtuu viikonloppuna",
    ],
)
def test_whats_on_this_weekend(words):
    add_place("Kuppila", categories=CAFE, opening_hours="24/7")
    days = {"Perjantai": FRIDAY, "Lauantai": SATURDAY, "Sunnuntai": SUNDAY}
    add_offering("Kirjasto", 300, "amenity=library", *(event(*one) for one in days.items()))
    assert offered(words) == [("Kirjasto", ["Lauantai", "Sunnuntai"])]


def test_a_band_is_found_by_its_name_until_its_concert_is_over(client, monkeypatch):
    add_offering("Kellari", 100, VENUE, event("The Rusty Herons", FRIDAY, time(19, 30)))

    [venue] = features(client, "the rusty herons")
    [item] = venue["items"]
    assert (item["date"], item["time"], item["event"]) == ("2027-03-12", "19:30", True)
    assert venue["snippet"] == "Fri, Mar 12 19:30 · The Rusty Herons"

    set_clock(monkeypatch, FRIDAY, 23)
    assert features(client, "the rusty herons") == []


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("salmon soup", "Lohikeitto"),
        ("meatballs", "Mummon lihapullat"),
        ("köttbullar", "Mummon lihapullat"),
        ("wieninleike", "Wieninleike"),
        ("kuha", "Paistettua kuhafileetä"),
    ],
)
def test_a_dish_is_found_in_any_language_with_its_own_price(client, words, name):
    prices = {"Lohikeitto": 9, "Wieninleike": 19.5, "Mummon lihapullat": 14}
    prices |= {"Paistettua kuhafileetä": 24, "Uunilohi": 18, "Tomaattikeitto": 8}
    add_offering("Aamu", 100, RESTAURANT, *(dish(*one) for one in prices.items()))

    [item] = features(client, words)[0]["items"]
    assert (item["name"], item["price"]) == (name, prices[name])


def test_the_one_cafe_that_lists_a_dish_is_first():
    for number in range(40):
        point = north_of(JOENSUU, 10 * number)
        add_place(f"Falafel {number}", point, categories=f"{RESTAURANT} cuisine=middle_eastern")
    add_offering("Aamu", 3000, CAFE, dish("Shakshuka", 12))
    assert offered("shakshuka")[0] == ("Aamu", ["Shakshuka"])


def test_a_far_place_that_is_named_after_a_dish_does_not_list_it():
    add_place("Leipomo", north_of(JOENSUU, 100), categories="shop=bakery")
    add_place("Croissant Corner", north_of(JOENSUU, 2500), categories="shop=bakery")
    results = answer_to("croissant").results
    assert [result.match.content.precedence for result in results] == [0, 0]


def test_a_guides_entry_with_the_dish_beats_the_kind():
    add_place("Beirut", categories=f"{RESTAURANT} cuisine=middle_eastern")
    add_place(
        "Aamu",
        north_of(JOENSUU, 1500),
        SourceName.WEB,
        authority=Authority.THIRD_PARTY,
        passages="Aamu makes the best shakshuka in town.",
    )
    assert names_for("shakshuka") == ["Aamu", "Beirut"]


def test_a_menu_takes_no_search_from_the_shops_or_the_kind():
    add_place("Kauppa", north_of(JOENSUU, 400), categories="shop=supermarket")
    add_place("Kuppila", north_of(JOENSUU, 400), categories=CAFE)
    add_offering("Aamu", 300, RESTAURANT, dish("Maito", 1), dish("Kahvi", 2))
    assert names_for("milk")[0] == "Kauppa"
    assert names_for("coffee")[0] == "Kuppila"


def test_with_no_day_today_comes_first_and_another_day_is_named(client):
    add_offering("Aamu", 100, RESTAURANT, dish("Hernekeitto", 9, THURSDAY))
    add_offering("Ilta", 2500, RESTAURANT, dish("Hernekeitto", 10, WEDNESDAY))

    snippets = [(one["name"], one["snippet"]) for one in features(client, "pea soup")]
    assert snippets == [
        ("Ilta", "Today · Hernekeitto · 10 €"),
        ("Aamu", "Tomorrow · Hernekeitto · 9 €"),
    ]
    assert offered("pea soup on thursday") == [("Aamu", ["Hernekeitto"])]


def test_a_vegan_lunch_under_a_price():
    vegan = {"diets": ("vegan",)}
    add_offering("Aamu", 100, RESTAURANT, dish("Tofu", 14, WEDNESDAY, **vegan))
    add_offering("Ilta", 200, RESTAURANT, dish("Nakit", 9, WEDNESDAY))
    dishes = [dish("Linssit", 11.5, WEDNESDAY, **vegan), dish("Kana", 11, WEDNESDAY)]
    add_offering("Rusko", 900, RESTAURANT, *dishes)

    assert offered("vegan lunch under 12 €") == [("Rusko", ["Linssit"])]
    assert offered("vegan lunch", max_price=12) == [("Rusko", ["Linssit"])]
    assert notices(answer_to("vegan lunch under 12 €")) == set()


def test_an_item_with_what_is_ruled_out_is_not_offered():
    dishes = [dish("Porsaanleike", 12, WEDNESDAY), dish("Kanapata", 12, WEDNESDAY)]
    add_offering("Aamu", 100, RESTAURANT, *dishes)
    assert offered("lunch without pork") == [("Aamu", ["Kanapata"])]


def test_the_cheapest_haircut_is_an_adults():
    hairdresser = "shop=hairdresser"
    add_place("Lähin", categories=hairdresser)
    prices = [dish("Lasten hiustenleikkaus", 15), dish("Hiustenleikkaus", 45), dish("Pesu", 5)]
    add_offering("Sakset", 100, hairdresser, *prices)
    add_offering("Kampa", 3000, hairdresser, dish("Miesten leikkaus", 28))

    assert offered("cheapest haircut") == [
        ("Kampa", ["Miesten leikkaus"]),
        ("Sakset", ["Hiustenleikkaus", "Lasten hiustenleikkaus"]),
        ("Lähin", []),
    ]


@pytest.mark.parametrize("words", ["cheapest haircut", "haircut under 30 €"])
def test_where_no_place_states_a_price_the_kind_is_given(words):
    add_place("Lähin", categories="shop=hairdresser")
    answer = answer_to(words)
    assert (names(answer), notices(answer)) == (["Lähin"], {NoticeKind.SET_ASIDE})


def test_a_price_is_found_behind_any_number_of_dearer_places():
    for number in range(30):
        add_offering(f"Kallis {number}", 300 * number, RESTAURANT, dish("Lohikeitto", 50 - number))
    add_offering("Halpa", 15_000, RESTAURANT, dish("Lohikeitto", 9))

    assert names_for("lohikeitto", max_price=10) == ["Halpa"]
    assert names_for("cheapest lohikeitto")[:2] == ["Halpa", "Kallis 29"]
    assert names_for("cheapest lohikeitto", offset=29) == ["Kallis 1", "Kallis 0"]
    assert len(names_for("lohikeitto", max_price=48, limit=100)) == 29


def test_a_place_that_is_known_to_be_dearer_is_left_out():
    add_offering("Sakset", 100, "shop=hairdresser", dish("Hiustenleikkaus", 45))
    assert names_for("haircut", max_price=30) == []


@pytest.mark.parametrize("price", ["-1", "nan", "cheap"])
def test_a_wrong_max_price_is_refused(client, price):
    reply = client.get("/api/v1/search", {"q": "soup", "max_price": price, **HERE})
    assert reply.status_code == 400
    assert "max_price" in reply.text


def test_a_price_parameter_that_no_place_answers_is_told_of():
    add_place("Lähin", categories="shop=hairdresser")
    answer = answer_to("haircut", max_price=30)
    assert (names(answer), notices(answer)) == (["Lähin"], {NoticeKind.NO_ITEMS})


def test_a_place_keeps_its_nearest_days_when_it_has_too_many_items():
    days = [MONDAY + timedelta(number) for number in (-3, 40, 2, 20)]
    rows = [listed_item(event(f"Act {day}", day), "https://a.example/", MONDAY) for day in days]
    assert [row.first_day for row in choose_items(rows * 2, 2)] == days[2:]


def test_a_strangers_page_puts_no_items_on_a_place(client):
    place = add_place("Aamu", categories=CAFE, url="https://aamu.example/")
    items = [dish("Shakshuka, call 555 0100", 1)]
    add_page("Aamu", JOENSUU, "https://stranger.example/", items, tied_to=place.key)

    assert Listing.objects.filter(place_id=place.place_id).count() == 2
    assert not any(items for _, items in offered("shakshuka"))
    assert client.get(f"/api/v1/places/{place.key}").json()["properties"]["items"] == []


def test_items_go_with_a_hidden_site_or_a_deleted_listing():
    add_offering("Aamu", 100, CAFE, dish("Ruostehirvi", 12))
    hidden = HiddenSite.objects.create(site="aamu.example")
    assert offered("ruostehirvi") == []
    hidden.delete()
    assert offered("ruostehirvi") == [("Aamu", ["Ruostehirvi"])]
    delete_listings(Listing.objects.filter(source=SourceName.WEB))
    assert not ListedItem.objects.exists()


def test_items_come_back_whole_from_a_backups_table(tmp_path):
    add_offering("Aamu", 100, CAFE, event("Ruostehirvi", FRIDAY, time(19, 30), price=12.5))
    before = list(ListedItem.objects.values())
    with (tmp_path / "items").open("wb") as file:
        write_rows(ListedItem, file)
    ListedItem.objects.all().delete()
    with (tmp_path / "items").open("rb") as file:
        read_rows(ListedItem, file)
    assert ListedItem in stored_models(apps)
    assert list(ListedItem.objects.values()) == before


def test_terms_are_derived_again():
    add_offering("Aamu", 100, CAFE, dish("Lohikeitto", 12))
    ListedItem.objects.update(terms="\n\n")
    Listing.objects.exclude(item_terms="").update(item_terms="outdated")
    derive_terms_again()
    assert offered("salmon soup") == [("Aamu", ["Lohikeitto"])]


def test_a_place_by_id_and_its_page_have_all_that_is_current_or_coming(client):
    place = add_offering(
        "Aamu",
        100,
        CAFE,
        dish("Eilinen", 9, TUESDAY),
        dish("Huominen", 9, THURSDAY),
        dish("<b>Pulla</b>", 3.5, section="Makeat"),
        event("Mennyt", MONDAY),
        event("Tuleva", SUNDAY + timedelta(30), time(19)),
    )
    items = client.get(f"/api/v1/places/{place.key}").json()["properties"]["items"]
    assert [item["name"] for item in items] == ["Huominen", "<b>Pulla</b>", "Tuleva"]

    page = client.get(f"/places/{place.key}", follow=True).text
    for text in ("Lunch", "Tomorrow", "Coming events", "Makeat", "&lt;b&gt;Pulla", "3,50 €"):
        assert text in page
    assert page.count("Read March 8, 2027") == 3
    assert "Eilinen" not in page


def test_the_start_page_has_buttons_only_for_what_there_is(client):
    add_offering("Ilta", 100, CAFE, dish("Eilinen", 9, TUESDAY), event("Huominen", THURSDAY))
    assert 'class="today"' not in client.get("/").text

    add_offering("Aamu", 100, CAFE, dish("Pata", 9, WEDNESDAY), event("Trio", WEDNESDAY, time(20)))
    page = client.get("/").text
    assert 'value="lunch today"' in page
    assert 'value="events tonight"' in page


@pytest.mark.parametrize("language", ["en", "fi", "sv", "de", "fr"])
def test_the_start_pages_buttons_find_their_items_in_every_language(client, language):
    add_offering("Aamu", 100, CAFE, dish("Pata", 9, WEDNESDAY), event("Trio", WEDNESDAY, time(20)))
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = language
    buttons = client.get("/").context["today_buttons"]
    with translation.override(language):
        lunch, tonight = buttons()

    for button, name in ((lunch, "Pata"), (tonight, "Trio")):
        [card] = client.get("/", {"q": button.words, **HERE}).context["results"].cards
        assert [line.name for line, _ in card.offers] == [name]
