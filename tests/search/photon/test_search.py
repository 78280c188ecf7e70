import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazetteer.geometry import Point
from search.directory.hiding import hide_place
from tests.support.district import KUOPIO
from tests.support.people import add_post, add_user
from tests.support.places import JOENSUU, add_place, north_of

HERE = {"lat": JOENSUU.lat, "lon": JOENSUU.lon}


def label(found):
    parts = [found.get("name") or f"{found['street']} {found['housenumber']}"]
    return ", ".join([*parts, found.get("city") or found["countrycode"]])


def labels(features):
    return [label(found) for found in features]


def test_a_place_has_flat_properties_and_its_id_and_a_house_has_no_id(ask, district):
    museum = north_of(JOENSUU, 500)
    assert ask(q="Taidemuseo Onni")[0] == {
        "osm_type": "N",
        "osm_id": 7,
        "osm_key": "tourism",
        "osm_value": "museum",
        "type": "house",
        "name": "Taidemuseo Onni",
        "housenumber": "9",
        "street": "Tikkakuja",
        "postcode": "80100",
        "city": "Joensuu",
        "country": "Finland",
        "countrycode": "FI",
        "at": pytest.approx([museum.lon, museum.lat]),
    }
    house = ask(q="Tikkakuja 7, Joensuu")[0]
    assert (house["type"], house["osm_key"], house["osm_value"]) == ("house", "place", "house")
    assert house.keys().isdisjoint({"osm_id", "osm_type", "name"})

    street = ask(q="Tikkakuja, Joensuu")[0]
    west, north, east, south = street["extent"]
    assert west <= street["at"][0] <= east
    assert south <= street["at"][1] <= north
    assert (street["type"], street["name"], "street" in street) == ("street", "Tikkakuja", False)


def test_the_first_answer_to_what_people_type(ask, district):
    expected = {
        "Tikkakuja 7": "Tikkakuja 7, Joensuu",
        "tikkakuja 7b": "Tikkakuja 7 B, Joensuu",
        "Tikkakuja 7 Kuopio": "Tikkakuja 7, Kuopio",
        "Tikkakuja 7, Kuo": "Tikkakuja 7, Kuopio",
        "Tikkakuja 7, 70100": "Tikkakuja 7, Kuopio",
        "Kuopio, Tikkakuja 7": "Tikkakuja 7, Kuopio",
        "Tikkakuja 7, 70100 Kuopio, Pohjois-Savo, Finnland": "Tikkakuja 7, Kuopio",
        "Tikakuja 7 Kuopoi": "Tikkakuja 7, Kuopio",
        "Tikkakuja 7 as. 12, 2. krs, 70100 Kuopio": "Tikkakuja 7, Kuopio",
        "Spettgränd 7": "Tikkakuja 7, Joensuu",
        "Tikkakuja 999": "Tikkakuja, Joensuu",
        "Tikkak": "Tikkakuja, Joensuu",
        "Tikakkuj": "Tikkakuja, Joensuu",
        "Baker Stre": "Baker Street, Joensuu",
        "221 Baker": "Baker Street 221, Joensuu",
        "Via Giolitti 3": "Via Giovanni Giolitti 3, Joensuu",
        "Via Giolitti 3/a Joensuu": "Via Giovanni Giolitti 3/a, Joensuu",
        "Baker S": "Baker Street, Joensuu",
        "Onni": "Taidemuseo Onni, Joensuu",
        "Onni B": "Onni Bistro, Joensuu",
        "bistro onni": "Onni Bistro, Joensuu",
        "Onni Bistor": "Onni Bistro, Joensuu",
        "cafe Mokkapala Kuopio": "Mokkapala, Kuopio",
        "Onni restaurant": "Onni Bistro, Joensuu",
        "Tademus": "Taidemuseo Onni, Joensuu",
        "Taidemuseo Onni, Tikkakuja 9, Joensuu": "Taidemuseo Onni, Joensuu",
        "Mokkapala": "Mokkapala, Joensuu",
        "Mokkapala Kuopio": "Mokkapala, Kuopio",
        "Tikkala": "Tikkala, Joensuu",
        "80100": "80100, Joensuu",
        "801": "80100, Joensuu",
        "Helsin": "Helsinki, FI",
        "Helsniki": "Helsinki, FI",
        "Paris": "Paris, FR",
        "Paris, Texas": "Paris, US",
        "Sweden": "Sweden, SE",
    }
    assert {text: label(ask(q=text, **HERE)[0]) for text in expected} == expected


def test_words_that_do_not_fit_give_no_answer(ask, district):
    for text in [
        "Tikkakuja 7, Lisbon",
        "Tikkakuja 7, Joensuu, Sweden",
        "Tikkakuja 7, 99999",
        "Olematonkatu 7, Joensuu",
        "Mokkapala Tampere",
        "Mokkapala pharmacy",
        "Mokkapala, too, many, unknown, counties, Joensuu",
        "?!",
    ]:
        assert labels(ask(q=text)) == [], text


def test_an_unknown_number_gives_the_street_before_the_numbers_that_begin_so(ask, district):
    found = labels(ask(q="Tikkakuja 5", **HERE))
    assert found[:2] == ["Tikkakuja, Joensuu", "Tikkakuja 51, Joensuu"]


def test_the_bias_decides_between_namesakes_and_its_scale_against_importance(ask, district):
    there = {"lat": KUOPIO.lat, "lon": KUOPIO.lon}
    assert labels(ask(q="Mokkapala", **there))[:2] == ["Mokkapala, Kuopio", "Mokkapala, Joensuu"]

    oklahoma = {"lat": 35.5, "lon": -97.5}
    assert ask(q="Paris", location_bias_scale=0, **oklahoma)[0]["countrycode"] == "US"
    assert ask(q="Paris", location_bias_scale=1, **oklahoma)[0]["countrycode"] == "FR"
    assert ask(q="Paris", zoom=1, **oklahoma)[0]["countrycode"] == "FR"


def test_filters(ask, district):
    def names(**given):
        return [found["name"] for found in ask(bbox="29,62,30,63", **given)]

    museum, bistro = ["Taidemuseo Onni"], ["Onni Bistro"]
    assert names(q="Onni") == museum + bistro
    assert names(q="Onni", limit=1) == museum
    for tag in ("amenity", "amenity:restaurant", ":restaurant", "!tourism", ":!museum"):
        assert names(q="Onni", osm_tag=tag) == bistro, tag
    assert names(q="Onni", osm_tag=["amenity:!restaurant", "tourism"]) == museum
    assert names(q="Onni", osm_tag="cuisine:regional") == []
    assert names(q="Onni", exclude="osm.tourism") == bistro
    assert names(include="osm.amenity.cafe") == ["Mokkapala"]
    assert names(q="Tikka", layer="street") == ["Tikkakuja"]
    assert names(q="Tikka", layer=["district", "city"]) == ["Tikkala"]
    assert labels(ask(q="Tikkakuja 7", bbox="27,62,28,63")) == ["Tikkakuja 7, Kuopio"]
    assert {found["countrycode"] for found in ask(q="Lo", countrycode=["fi", "EE"])} == {"FI", "EE"}
    assert ask(q="Mokkapala", countrycode="SE") == []


def test_a_filter_finds_what_a_crowd_of_namesakes_would_hide(ask):
    for number in range(30):
        add_place(f"Aurora {number}", north_of(JOENSUU, 60 * number), categories="shop=clothes")
    add_place("Aurora Apteekki", north_of(JOENSUU, 9_000), categories="amenity=pharmacy")

    assert ask(q="Aurora", osm_tag="amenity:pharmacy", **HERE)[0]["name"] == "Aurora Apteekki"
    assert ask(q="Aurora Apt", **HERE)[0]["name"] == "Aurora Apteekki"


def test_names_follow_lang_before_the_browsers_language(ask, district):
    english = {"Accept-Language": "en-GB,en"}
    assert ask(q="Taidemuseo", headers=english)[0]["name"] == "Onni Art Museum"
    local = ask(q="Onni Art", lang="default", headers=english)[0]
    assert (local["name"], local["country"]) == ("Taidemuseo Onni", "Suomi")
    vienna = ask(q="Vienna", lang="de")[0]
    assert (vienna["name"], vienna["country"]) == ("Wien", "Österreich")


def test_nothing_private_hidden_closed_or_unconfirmed_is_shown(ask, client):
    owner = add_user("aino")
    add_post(owner, "Salaisuus yksi", audience="private")
    add_post(owner, "Salaisuus kaksi", audience="public")
    hide_place(add_place("Salaisuus kolme", north_of(JOENSUU, 100)).place_id, "")
    add_place("Salaisuus neljä", north_of(JOENSUU, 200), closed=True)
    add_place("Salaisuus viisi", north_of(JOENSUU, 300), source="web")
    add_place("Salaisuus Oy", north_of(JOENSUU, 400), source="directory")
    client.force_login(owner)

    for found in (ask(q="Salaisuus", **HERE), ask("reverse", limit=50, layer="house", **HERE)):
        assert labels(found) == ["Salaisuus Oy, Joensuu"]
        assert "osm_id" not in found[0]


def test_structured_gives_the_level_of_the_most_exact_part(ask, district):
    def first(**parts):
        return labels(ask("structured", **parts))[:1]

    assert first(street="Tikkakuja", housenumber=7, city="Kuopio") == ["Tikkakuja 7, Kuopio"]
    assert first(street="Tikakuja 7", postcode="70100", state="Savo") == ["Tikkakuja 7, Kuopio"]
    assert first(street="Tikkakuja", housenumber=5, city="Joensuu") == ["Tikkakuja, Joensuu"]
    assert first(street="Tikkakuja", housenumber=7, district="Tikkala") == ["Tikkakuja 7, Joensuu"]
    assert first(district="Tikkala", city="Joensuu") == ["Tikkala, Joensuu"]
    assert first(postcode="80100") == ["80100, Joensuu"]
    assert first(city="Paris", state="TX") == ["Paris, US"]
    assert first(state="Texas") == ["Texas, US"]
    assert first(countrycode="fi") == ["Finland, FI"]
    assert first(street="Tikkakuja", city="Tampere") == []
    assert first(street="Tikkakuja", city="Joensuu", countrycode="SE") == []


def test_reverse_lists_the_nearest_first_each_at_its_own_position(ask, district):
    asked, house = north_of(JOENSUU, 404), north_of(JOENSUU, 400)
    at = {"lat": asked.lat, "lon": asked.lon}

    [nearest] = ask("reverse", **at)
    assert label(nearest) == "Tikkakuja 7, Joensuu"
    assert nearest["at"] == pytest.approx([house.lon, house.lat], abs=1e-6)

    found = ask("reverse", limit=50, radius=0.11, **at)
    distances = [asked.distance_to(Point(one["at"][1], one["at"][0])) for one in found]
    assert distances == sorted(distances)
    assert sorted(labels(found)) == [
        "Taidemuseo Onni, Joensuu",
        "Tikkakuja 51, Joensuu",
        "Tikkakuja 7 B, Joensuu",
        "Tikkakuja 7, Joensuu",
        "Tikkakuja, Joensuu",
    ]
    assert ask("reverse", osm_tag="amenity:toilets", **at)[0]["osm_id"] == 11
    cafes = ask("reverse", osm_tag=":cafe", radius=200, limit=5, **at)
    assert labels(cafes) == ["Mokkapala, Joensuu", "Mokkapala, Kuopio"]
    assert labels(ask("reverse", layer="city", **at)) == ["Joensuu, FI"]


def test_reverse_gives_the_town_where_no_map_is_loaded_but_keeps_to_a_radius(ask):
    outskirts = {"lat": JOENSUU.lat - 0.012, "lon": JOENSUU.lon - 0.02}
    assert labels(ask("reverse", **outskirts)) == ["Joensuu, FI"]
    assert ask("reverse", radius=0.1, **outskirts) == []
    assert ask("reverse", lat=0, lon=0) == []


PIECES = [
    "Tikkakuja",
    "7",
    "0",
    "²",
    "B",
    ",",
    " ",
    "Joensuu",
    "80100",
    "-",
    "東",
    "'",
    "*",
    '"',
    "\0",
]


@given(text=st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=7).map("".join))
def test_any_text_gets_an_answer(ask, district, text):
    assert len(ask(q=f"{text} ", limit=3)) <= 3
    assert len(ask("structured", street="Tikkakuja", housenumber=text, city=text, limit=3)) <= 3
