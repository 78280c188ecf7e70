import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazetteer.gazetteer import open_gazetteer
from gazetteer.geocode.envelope import envelopes
from gazetteer.geocode.plus_codes import DIGITS, plus_code_in
from gazetteer.geometry import Point
from gazetteer.lookup import Precision
from gazetteer.map_links import map_link_in
from search.formats.geocodejson import feature_collection
from tests.gazetteer import files
from tests.gazetteer.pasted_places import ADDRESSES, HOUSES, LINKS, SPOT
from tests.support.datasets import address_store

JOENSUU = Point(62.6, 29.76)
quick = settings(derandomize=True, max_examples=60, deadline=None)


@pytest.fixture(scope="module")
def gazetteer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pasted")
    store = address_store(folder / "gazetteer")
    first_parts = files.text(files.postcode_row("GB", "EC1M", "London", 51.53, -0.11))
    for name, content in {"houses": files.own_csv(HOUSES), "codes": first_parts}.items():
        (folder / name).write_bytes(content)
        store.load(folder / name)
    return open_gazetteer(folder / "gazetteer")


@pytest.mark.parametrize("text", ADDRESSES)
def test_a_pasted_address_gives_its_house(gazetteer, text):
    for written in (text, text.lower(), text.upper()):
        address = gazetteer.geocode(written)[0].address
        assert (address.street, address.housenumber) == ADDRESSES[text]
    pasted = gazetteer.pasted_address(text)
    assert pasted.is_sure
    assert pasted.location.address.housenumber == ADDRESSES[text][1]


@pytest.mark.parametrize(
    "text",
    [
        "Tikkakuja 7, 2. krs, Tampere",
        "Tampere, Tikkakuja 7, 2. krs",
        "Falkenauer Str. 6, 2. OG, München, Deutschland",
        "Falkenauer Str. 6, 2. OG, Kleinkleckersdorf",
        "97 Plover St, Apt 4B, Boston, MA",
        "97 Plover St, Apt 4B, Albany, New York",
        "Iso Tikkakuja 7",
        "Flat 3, Tower Street, London",
    ],
)
def test_no_house_is_given_for_another_town_or_street_or_a_flats_number(gazetteer, text):
    assert Precision.HOUSE not in [found.precision for found in gazetteer.geocode(text, JOENSUU)]


def test_a_firm_is_kept_apart_and_is_an_unused_word(gazetteer):
    text = "Leipomo Aamu, c/o Virtanen, Tikkakuja 7, 2. krs, Joensuu"
    assert gazetteer.pasted_address(text).names == ("Leipomo Aamu",)
    assert gazetteer.geocode(text, exact=True) == []
    assert gazetteer.geocode("Tikkakuja 7, 2. krs, Joensuu", exact=True)


@pytest.mark.parametrize("text", ["Forever 21, Boston", "tram 4", "pizza for 2, Joensuu"])
def test_words_with_a_number_are_no_address(gazetteer, text):
    assert gazetteer.pasted_address(text, JOENSUU) is None


@quick
@given(
    st.lists(st.sampled_from(["c/o Virtanen", "Firma Oy", "Osoite:", "PL 12"]), max_size=2),
    st.lists(st.sampled_from(["A", "as. 4", "3. krs", "rappu B", "(sisäpiha)"]), max_size=2),
    st.sampled_from(["", "Joensuu", "80100 Joensuu", "FI-80100 Joensuu, Finland"]),
    st.sampled_from(["", "+358 13 123456", "puh. 013 123456", "info@example.com"]),
    st.sampled_from([", ", "\n", " · "]),
)
def test_any_mix_of_extras_leaves_the_house(gazetteer, lead, dwelling, area, contact, separator):
    text = separator.join(filter(None, [*lead, "Tikkakuja 7", *dwelling, area, contact]))
    assert gazetteer.geocode(text, JOENSUU)[0].label == "Tikkakuja 7, 80100 Joensuu, Finland"


@quick
@given(st.text("Tie 7,.#/-()+\nº:", max_size=40))
def test_any_text_is_taken_apart_into_its_own_words(text):
    for envelope in envelopes(text, lambda street: "T" in street):
        assert all(word in text for word in envelope.street.split() + envelope.number.split())


@pytest.mark.parametrize("text", ["EC1M 6BP", "ec1m6bp", "London EC1M 6BP, UK"])
def test_a_full_postcode_is_where_the_maps_addresses_have_it(gazetteer, text):
    assert gazetteer.geocode(text)[0].point == Point(51.520, -0.104)


def test_an_unknown_number_is_said_to_be_unknown(gazetteer):
    for found in (gazetteer.geocode("Tikkakuja 999"), gazetteer.suggest("Tikkakuja 999")):
        [feature] = feature_collection(gazetteer, found)["features"]
        properties = feature["properties"]["geocoding"]
        assert (properties["type"], properties["unknown_housenumber"]) == ("street", "999")
    assert gazetteer.geocode("Tikkakuja 7")[0].unknown_number == ""


@pytest.mark.parametrize(
    ("typed", "numbers"), [("Tikkakuja 7", ["7", "70", "71 B"]), ("97 Plov", ["97"])]
)
def test_house_numbers_are_suggested(gazetteer, typed, numbers):
    assert [found.address.housenumber for found in gazetteer.suggest(typed, JOENSUU)] == numbers


def test_the_nearest_address_is_at_its_own_house(gazetteer):
    asked = Point(62.6011, 29.7635)
    assert gazetteer.nearest_address(asked).point == Point(62.601, 29.763)
    assert gazetteer.reverse(asked).point == asked


@pytest.mark.parametrize("link", LINKS)
def test_a_map_link_gives_its_spot(towns_only, link):
    for text in (link, f"Meet me here: {link}"):
        assert towns_only.geocode(text)[0].point.distance_to(SPOT) < 10


def test_a_short_link_of_openstreetmap_holds_its_own_position(towns_only):
    [found] = towns_only.geocode("https://osm.org/go/0EEQjE--")
    assert found.point.distance_to(Point(51.511, 0.055)) < 200


@pytest.mark.parametrize(
    "link",
    [
        "https://maps.apple.com/?q=Home&address=Tikkakuja%207,%20Joensuu",
        "https://www.google.com/maps/place/Tikkakuja+7,+80100+Joensuu/@62.605,29.77,15z",
        "geo:0,0?q=Tikkakuja+7+A+3",
    ],
)
def test_a_link_without_a_marker_gives_the_address_that_it_names(gazetteer, link):
    assert gazetteer.geocode(link)[0].point == Point(62.601, 29.763)


@pytest.mark.parametrize("text", ["waze", "google.com", "https://example.org/?q=52.09,5.12"])
def test_other_text_is_no_map_link(text):
    assert map_link_in(text) is None


@quick
@given(st.floats(-89, 89), st.floats(-179, 179), st.sampled_from(LINKS[:8] + LINKS[9:25]))
def test_a_link_to_anywhere_reads_back(lat, lon, example):
    point = Point(round(lat, 5) or 1.0, round(lon, 5))
    link = example.replace("52.0907", "LAT").replace("5.1214", f"{point.lon:.5f}")
    assert next(map_link_in(link.replace("LAT", f"{point.lat:.5f}")).positions).point == point


@pytest.mark.parametrize(
    ("text", "near"),
    [
        ("9F4734RC+7H", None),
        ("9f4734rc+7h", JOENSUU),
        ("34RC+7H Utrecht", JOENSUU),
        ("34RC+7H, Binnenstad, Utrecht, Netherlands", None),
        ("Utrecht 34RC+7H", None),
        ("34RC+7H", Point(51.9, 4.9)),
    ],
)
def test_a_plus_code_gives_its_spot(towns_only, text, near):
    assert towns_only.position_or_crossing(text, near).point.distance_to(SPOT) < 10


@pytest.mark.parametrize("text", ["34RC+7H", "34RC+7H Xyzzyville", "XF4734RC+7H", "2345+67"])
def test_a_plus_code_that_cannot_be_placed_gives_nothing(towns_only, text):
    assert towns_only.geocode(text) == []


@quick
@given(st.text(DIGITS, min_size=8, max_size=10), st.floats(-0.4, 0.4), st.floats(-0.4, 0.4))
def test_a_short_code_is_its_full_code_from_anywhere_near(digits, north, east):
    short = f"{digits[2:6]}+{digits[6:]}C"
    full = plus_code_in(f"9F{digits[:2]}{short}").point(None)
    found = plus_code_in(short).point(Point(full.lat + north, full.lon + east))
    assert found.distance_to(full) < 0.01
