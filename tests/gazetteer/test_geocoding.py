import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazetteer.current import current_gazetteer
from gazetteer.errors import GazetteerError
from gazetteer.geometry import Point
from gazetteer.index.records import HouseRecord
from search.formats.geocodejson import feature_collection
from tests.gazetteer import files

DOOR = "Tikkakuja 7, 80100 Joensuu, Finland"
KUOPIO = Point(62.89, 27.68)


@pytest.fixture
def gazetteer(load):
    others = [
        HouseRecord(KUOPIO.lat, KUOPIO.lon, "Sepänkuja", "3", "70100", "Kuopio"),
        HouseRecord(44.94, -123.03, "9th Street", "72", "97301", "Salem"),
        HouseRecord(50.776, 6.085, "Falkenauerstraße", "6", "52062", "Aachen"),
    ]
    load(files.own_csv(files.HOUSES + others))
    load(files.postcodes())
    return current_gazetteer()


def first(gazetteer, text, near=None):
    return next((each.label for each in gazetteer.geocode(text, near)), None)


@pytest.mark.parametrize(
    ("lat", "lon", "town"),
    [
        (60.1699, 24.9441, "Helsinki"),
        (60.21, 25.08, "Helsinki"),
        (51.5136, -0.1365, "London"),
        (51.515, -0.09, "London"),
        (40.7158, -73.997, "New York"),
        (40.68, -73.95, "New York"),
        (48.886, 2.343, "Paris"),
        (52.499, 13.418, "Berlin"),
        (59.315, 18.07, "Stockholm"),
        (35.66, 139.70, "Tokyo"),
        (34.10, -118.33, "Los Angeles"),
        (-33.885, 151.21, "Sydney"),
        # Towns beside a city, and across a border, stay their own.
        (60.2055, 24.6559, "Espoo"),
        (40.744, -74.03, "Hoboken"),
        (42.3736, -71.11, "Cambridge"),
        (55.678, 12.533, "Frederiksberg"),
        (65.835, 24.135, "Haparanda"),
        (-16.8, 179.99, "Labasa"),
    ],
)
def test_a_position_is_in_its_town_not_its_district(towns_only, lat, lon, town):
    assert towns_only.reverse(Point(lat, lon)).town.name == town


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("turku", "Turku, Finland"),
        ("Åbo", "Turku, Finland"),
        ("Turussa", "Turku, Finland"),
        ("Koeln", "Köln, Germany"),
        ("Москва", "Moscow, Russia"),
        ("Helsnki", "Helsinki, Finland"),
        ("Gelsinki", "Helsinki, Finland"),
        ("San Fransisco", "San Francisco, California, United States"),
        ("Paris", "Paris, France"),
        ("Paris, TX", "Paris, Texas, United States"),
        ("London Ontario", "London, Ontario, Canada"),
        ("Bath, Somerset, UK", "Bath, United Kingdom"),
        ("Kallio, Helsinki", "Kallio, Helsinki, Finland"),
        ("Ojatie 4, Joensuu", "Joensuu, Finland"),
        ("Texas", "Texas, United States"),
        ("Georgia, USA", "Georgia, United States"),
        ("Washington", "Washington, District of Columbia, United States"),
        ("Suomi", "Finland"),
        ("Bavaria", None),
        ("5 Alder Street", None),
        ("xyzzy", None),
        ("91.5, 24.9", None),
    ],
)
def test_places_are_found_with_nothing_loaded(towns_only, text, label):
    assert first(towns_only, text) == label


@pytest.mark.parametrize(
    "text",
    [
        "44.95, -123.05",
        "44,95 −123,05",
        "(44.95;-123.05)",
        "geo:44.95,-123.05",
        "44.95° N, 123.05° W",
        "N44.95 W123.05",
        "44°57'00.0\"N 123°03'00.0\"W",
    ],
)
def test_positions_are_read_as_maps_copy_them(towns_only, text):
    [found] = towns_only.geocode(text)
    assert found.point.distance_to(Point(44.95, -123.05)) < 1


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Tikkakuja 7, 80100 Joensuu", DOOR),
        ("tikkakuja 7 b 15 joensuu", DOOR),
        ("Joensuu, Tikkakuja 7", DOOR),
        ("Tikkakuja 7 80100", DOOR),
        ("Tikkakuja 7", DOOR),
        ("Tikkakuja 7, 80100, Kanervala, Joensuu, Suomi", DOOR),
        ("Tikakuja 7, Joensuu", DOOR),
        ("Tikkakjua 7, Joensuu", DOOR),
        ("Tikkakuja 7, Jeonsuu", DOOR),
        ("Tikkakuja 99, Joensuu", "Tikkakuja, Joensuu, Finland"),
        ("00100", "00100 Helsinki, Finland"),
        ("72 ninth st salem or", "72 9th Street, Salem, OR 97301, United States"),
        ("72 8th Street, Salem, OR", "Salem, Oregon, United States"),
        ("Falkenauer Str. 6 Aachen", "Falkenauerstraße 6, 52062 Aachen, Germany"),
        ("Falkenauerstrase 6, Aachen", "Falkenauerstraße 6, 52062 Aachen, Germany"),
    ],
)
def test_addresses_are_found_as_people_type_them(gazetteer, text, label):
    assert first(gazetteer, text) == label


def test_the_users_position_decides_only_what_the_text_leaves_open(gazetteer):
    joensuu = Point(62.6, 29.76)
    assert "Kuopio" in first(gazetteer, "Sepänkuja 3", KUOPIO)
    assert "Joensuu" in first(gazetteer, "Sepänkuja 3", joensuu)
    assert "Kuopio" in first(gazetteer, "Sepänkuja 3, Kuopio", joensuu)
    assert "Massachusetts" in first(gazetteer, "Cambridge", Point(42.36, -71.06))
    assert first(gazetteer, "Turku", Point(65.01, 25.47)) == "Turku, Finland"


def test_a_postcode_of_several_countries_is_first_the_largest_towns(load):
    rows = [("EE", "10001", "Kunda", 59.5, 26.53), ("US", "10001", "New York", 40.75, -74, "NY")]
    load(files.text(*(files.postcode_row(*row) for row in rows)))
    assert first(current_gazetteer(), "10001") == "New York, NY 10001, United States"


@pytest.mark.parametrize(
    ("metres_south", "label", "covered"),
    [
        (20, "Tikkakuja 7, Joensuu", True),
        (200, "Tikkakuja, Joensuu", True),
        (3_000, "Joensuu, Finland", False),
    ],
)
def test_reverse_is_as_exact_as_what_is_near(gazetteer, metres_south, label, covered):
    point = Point(62.60123 - metres_south / 111_195, 29.76345)
    assert (gazetteer.reverse(point).label, gazetteer.covers(point)) == (label, covered)


def test_reverse_refuses_what_is_not_on_the_globe(towns_only):
    with pytest.raises(GazetteerError, match="latitude"):
        towns_only.reverse(Point(91, 0))


def test_geocodejson_names_each_level(gazetteer):
    texts = ["Tikkakuja 7", "Tikkakuja, Joensuu", "80100", "Oulu", "Oregon", "Norway", "0.0, -30.0"]
    answer = feature_collection(gazetteer, [gazetteer.geocode(t)[0] for t in texts], "asked")

    assert answer["geocoding"]["version"] == "0.1.0"
    assert "GeoNames" in answer["geocoding"]["attribution"]
    found = [feature["properties"]["geocoding"] for feature in answer["features"]]
    types = ["house", "street", "postcode", "city", "region", "country", "coordinates"]
    assert [each["type"] for each in found] == types
    assert answer["features"][0]["geometry"]["coordinates"] == [29.76345, 62.60123]
    wanted = {"housenumber": "7", "street": "Tikkakuja", "city": "Joensuu", "country": "Finland"}
    assert wanted.items() <= found[0].items()


@pytest.mark.parametrize(("prefix", "start"), [("hels", "Helsinki"), ("Tikkaku", "Tikkakuja")])
def test_each_suggestion_geocodes_to_its_own_place(gazetteer, prefix, start):
    suggested = gazetteer.suggest(prefix)
    assert suggested[0].label.startswith(start)
    for each in suggested:
        assert gazetteer.geocode(each.label)[0].point.distance_to(each.point) < 1_000


@pytest.mark.parametrize("prefix", ["Kuusikkola", "Newport, UK", "Kirkkot", "62.61, 29.7"])
def test_a_picked_suggestion_is_the_very_one_found_wherever_the_user_is(load, prefix):
    hamlets = [Point(63.5, 29.0), Point(63.53, 29.0), Point(61.2, 22.2)]
    place = {"place": "hamlet", "name": "Kuusikkola"}
    load(files.osm(*(files.node(n, p.lat, p.lon, place) for n, p in enumerate(hamlets, 1))))
    ends = [Point(60.16, 24.93), Point(60.22, 25.08)]
    load(files.own_csv([HouseRecord(p.lat, p.lon, "Kirkkotie", "1", "", "Helsinki") for p in ends]))
    gazetteer, users = current_gazetteer(), [None, *hamlets, *ends, Point(50.7, -1.3)]

    picked = {each for near in users for each in gazetteer.suggest(prefix, near)}
    assert picked
    for each in picked:
        assert {gazetteer.geocode(each.label, near)[0].point for near in users} == {each.point}


def test_namesakes_are_told_apart_by_the_town_they_are_near(towns_only):
    isle_of_wight = Point(50.7, -1.3)
    assert first(towns_only, "Newport", isle_of_wight) == "Newport (Portsmouth), United Kingdom"
    assert first(towns_only, "Newport, UK") == "Newport, United Kingdom"


WORDS = (
    "Pug Street Mopsiville 99901 5 7b , . - Finland OR N 60.1 ° ' \0 İ ² ٣ Helsinki & (9.5,".split()
)


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=5), max_size=8).map(" ".join))
def test_any_text_gives_places_on_the_globe(towns_only, text):
    for found in towns_only.geocode(text) + towns_only.suggest(text):
        assert found.label and abs(found.point.lat) <= 90 and abs(found.point.lon) <= 180


@given(st.floats(-90, 90), st.floats(-180, 180))
def test_any_position_has_a_label_and_no_distant_town(towns_only, lat, lon):
    found = towns_only.reverse(Point(lat, lon))
    assert found.label
    assert found.town is None or found.town.point.distance_to(found.point) < 350_000
