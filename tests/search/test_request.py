import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazetteer.geometry import Box
from search.errors import ParameterError
from search.request import Parameters, make_request, parse_box

pytestmark = pytest.mark.django_db
OULU = {"lat": 65.0121, "lon": 25.4651}


def request(q, **parameters):
    return make_request(Parameters(q=q, **parameters))


@pytest.mark.parametrize(
    ("q", "words", "town"),
    [
        ("pizza", "pizza", "Oulu"),
        ("Pizza in Turku", "pizza", "Turku"),
        ("pizza near turku", "pizza", "Turku"),
        ("pizza Turku", "pizza", "Turku"),
        ("pizza Oulu", "pizza", "Oulu"),
        ("ice cream in New York", "ice cream", "New York"),
        ("drive in cinema in Turku", "drive in cinema", "Turku"),
        ("walk in clinic", "walk in clinic", "Oulu"),
        ("bed and breakfast", "bed and breakfast", "Oulu"),
        ("pizza napoli", "pizza napoli", "Oulu"),
        ("best western", "best western", "Oulu"),
        ("cheap hotel near me", "hotel", "Oulu"),
        ("lähin apteekki", "apteekki", "Oulu"),
        ("nearest", "nearest", "Oulu"),
        ("Turku", "turku", "Oulu"),
    ],
)
def test_the_words_may_set_the_place(q, words, town):
    made = request(q, **OULU)
    assert (made.words, made.origin.town.name) == (words, town)


def test_the_place_field_beats_the_device():
    made = request("pizza", near="Turku", **OULU)
    assert made.origin.label.startswith("Turku")
    assert made.origin_was_typed


def test_naming_ones_own_town_keeps_ones_own_position():
    assert request("pizza oulu", **OULU).origin.point.lat == OULU["lat"]


def test_the_words_alone_can_say_where():
    assert request("pizza joensuu").origin.town.name == "Joensuu"


def test_an_ambiguous_name_takes_the_likeliest_and_keeps_the_others():
    made = request("pizza", near="Paris")
    assert made.origin.town.country_code == "FR"
    assert "US" in {other.address.country_code for other in made.namesakes}


@pytest.mark.parametrize(
    ("parameter", "wrong"),
    [
        ("q", {"q": ""}),
        ("q", {"q": " \x00 ?! "}),
        ("q", {"q": "pizza " * 100}),
        ("lat", {"lat": 91}),
        ("lat", {"lat": math.nan}),
        ("lon", {"lon": -math.inf}),
        ("lon", {"lon": None}),
        ("near", {"lat": None, "lon": None}),
        ("near", {"near": "Xqzzyville"}),
        ("radius", {"radius": 0}),
        ("radius", {"radius": math.nan}),
        ("limit", {"limit": 101}),
        ("offset", {"offset": -1}),
        ("bbox", {"bbox": "1,2,3"}),
        ("bbox", {"bbox": "24,61,25,60"}),
        ("bbox", {"bbox": "nan,60,25,61"}),
    ],
)
def test_a_wrong_parameter_is_named(parameter, wrong):
    with pytest.raises(ParameterError) as refusal:
        make_request(Parameters(**{"q": "pizza", **OULU} | wrong))
    assert refusal.value.parameter == parameter


@pytest.mark.parametrize("text", ["170,-20,-170,-10", "170,-20,190,-10", "-190,-20,-170,-10"])
def test_a_box_may_span_the_date_line(text):
    assert parse_box(text) == Box(170, -20, -170, -10)


@given(
    st.text(max_size=40)
    | st.lists(st.sampled_from("in near me best a Oulu ,".split())).map(" ".join)
)
def test_any_text_gives_words_or_a_refusal(q):
    try:
        words = request(q, **OULU).words
    except ParameterError as refusal:
        assert refusal.parameter == "q"
    else:
        assert words and words.isprintable()
