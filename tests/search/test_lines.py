"""Lines of public transport: from the map's routes to a stop's card, page and feature."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazetteer.lines import Line, Mode, format_lines, parse_lines, sorted_lines
from search.models import Listing
from search.places.place import Place
from search.query.lines import find_lines
from search.query.sentence import Sentence
from search.sources.map_data.store import dataset_store
from tests.gazetteer.files import node, osm, tags, way
from tests.support.places import JOENSUU, north_of
from tests.support.searching import answer_to, names

HERE = {"lat": JOENSUU.lat, "lon": JOENSUU.lon}


def spot(number, metres, written=""):
    point = north_of(JOENSUU, metres)
    pairs = [tag.split("=") for tag in written.split(" | ") if tag]
    return node(number, point.lat, point.lon, dict(pairs))


def relation(number, members, **given):
    """Each member is written as "n12" or "n12:platform"."""
    listed = ""
    for member in members.split():
        key, _, role = member.partition(":")
        kind = {"n": "node", "w": "way"}[key[0]]
        listed += f'<member type="{kind}" ref="{key[1:]}" role="{role}"/>'
    return f'<relation id="{number}">{listed}{tags(given)}</relation>'


def route(number, mode, ref, members):
    return relation(number, members, type="route", route=mode, ref=ref)


ON_TRACK = "public_transport=stop_position"
MAP = osm(
    spot(1, 100, "name=Tori | railway=tram_stop"),
    spot(2, 600, "name=Satama | railway=tram_stop"),
    spot(3, 1100, "name=Koulu | highway=bus_stop"),
    spot(4, 1600, "name=Syvänne | railway=station | station=subway"),
    spot(5, 1700, f"name=Syvänne | {ON_TRACK}"),
    spot(6, 2100, "name=Keskus | railway=station"),
    spot(7, 2600, f"name=Keskus 1 | {ON_TRACK}"),
    spot(8, 3100, "name=Mylly | highway=bus_stop"),
    spot(9, 3110, ON_TRACK),
    spot(10, 3600),
    spot(11, 3620),
    spot(12, 1105, "name=Kioski | shop=kiosk"),
    spot(13, 1650, "name=Syvänne maan päällä | highway=bus_stop"),
    spot(14, 50, "name=Viking Line | office=company"),
    way(1, [10, 11], {"name": "Laituri", "public_transport": "platform", "bus": "yes"}),
    route(1, "tram", "10", "n1:stop"),
    route(2, "tram", "4", "n1:stop n2:stop"),
    route(3, "tram", "4", "n2:stop n1:stop"),
    route(4, "bus", "33;N4", "n3:platform w1:platform n12"),
    route(5, "subway", "U2", "n5:stop"),
    relation(6, "n7:stop", type="route", route="train", name="Airport Express: Keskus => Airport"),
    relation(7, "n6 n7:stop", type="public_transport", public_transport="stop_area"),
    route(8, "bus", "07", "n9:stop"),
    route(9, "hiking", "E1", "n3"),
    relation(10, "n6:stop", type="route", route="train", name="Keskus - Oulu"),
)


@pytest.fixture
def town(db, tmp_path):
    path = tmp_path / "map.osm"
    path.write_bytes(MAP)
    dataset_store().load(path)


def test_each_stop_gets_the_lines_that_call_there(town):
    assert dict(Listing.objects.values_list("name", "lines")) == {
        "Tori": "tram 4\ntram 10",
        "Satama": "tram 4",
        "Koulu": "bus 33\nbus N4",
        "Laituri": "bus 33\nbus N4",
        "Syvänne": "subway U2",
        "Keskus": "train Airport Express",
        "Mylly": "bus 07",
        "Kioski": "",
        "Viking Line": "",
        "Syvänne maan päällä": "",
    }


def test_a_stop_shows_its_lines_on_its_card_and_page_and_in_the_api(town, client):
    feature = client.get("/api/v1/search", {"q": "Tori", **HERE}).json()["features"][0]
    lines = [{"mode": "tram", "ref": "4"}, {"mode": "tram", "ref": "10"}]
    assert feature["properties"]["lines"] == lines
    assert feature["properties"]["osm_ids"] == ["node/1"]
    assert "Tram 4, 10" in client.get("/search", {"q": "Tori", **HERE}).text
    assert "Tram 4, 10" in client.get(f"/places/{feature['id']}").text


def test_a_stop_of_several_platforms_has_the_lines_and_ids_of_all(town):
    place = Place.of(Listing.objects.filter(name__in=["Tori", "Laituri"]))
    assert [line.ref for line in place.lines] == ["4", "10", "33", "N4"]
    assert sorted(place.osm_ids) == ["node/1", "way/1"]


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.builds(Line, st.sampled_from(Mode), st.from_regex(r"\A\w+( \w+)?\Z"))))
def test_stored_lines_read_back_the_same(lines):
    assert tuple(parse_lines(format_lines(sorted_lines(lines)))) == sorted_lines(lines)


STOPS = {
    "tram 4|Tram line 4|the 4 tram|ratikka 4|tram 4 stops|where does tram 4 stop": [
        "Tori",
        "Satama",
    ],
    "tram 10|line 10|nearest stop of the tram no. 10": ["Tori"],
    "Bus 33|33 bus|bussi 33|bus N4|night bus n 4|N4": ["Koulu", "Laituri"],
    "U2|u 2|metro 2|metro U2|U2 station": ["Syvänne"],
    "bus 7|bus 07": ["Mylly"],
    "airport express line": ["Keskus"],
    "Viking Line": ["Viking Line"],
}


def test_a_line_gives_its_stops_and_no_town(town):
    for texts, stops in STOPS.items():
        for text in texts.split("|"):
            answer = answer_to(text)
            assert (text, names(answer)) == (text, stops)
            assert not answer.request.origin_was_typed
            assert not answer.reading.dropped


def test_a_line_may_say_where(town):
    answer = answer_to("kiosk near bus 33")
    assert names(answer) == ["Kioski"]
    assert answer.request.origin.name == "Koulu"


def test_an_unknown_line_gives_other_stops_with_a_notice(town):
    answer = answer_to("tram 99")
    assert names(answer) == ["Tori", "Satama"]
    assert "leave out “99”" in answer.notices[0].message
    assert answer_to("bus 4").reading.dropped == ("4",)  # It is not the night bus N4.


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Straßenbahn 4", "de"),
        ("U-Bahn Linie 4", "de"),
        ("ligne de bus n° 4", "fr"),
        ("autobús línea 4", "es"),
        ("metro linea 4", "it"),
        ("buslijn 4", "nl"),
        ("spårvagn 4", "sv"),
        ("s-tog linje 4", "da"),
        ("raitiovaunu 4", "fi"),
    ],
)
def test_a_line_is_recognised_in_each_language(text, language):
    sentence = Sentence(text.lower(), (language, "en"))
    whole = [span for span in find_lines(sentence) if len(span.positions) == len(sentence.words)]
    assert whole[0].meaning.line_ref == "4"


@pytest.mark.parametrize(
    "text", ["2 train tickets", "take a bus", "metro 24h", "vitamin b12", "subway 5th ave", "o2"]
)
def test_other_numbers_are_no_line(text):
    assert list(find_lines(Sentence(text, ("en",)))) == []


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from("bus line no 4 u the stop of a near me x".split()), max_size=6))
def test_a_lines_span_lies_within_the_words(words):
    for span in find_lines(Sentence(" ".join(words), ("en",))):
        assert 0 <= span.positions[0] <= span.positions[-1] < len(words)
