import pytest
from lxml import html

from tests.search.ui.reading import HERE, text_of
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.town import load_addresses


@pytest.fixture
def complete(client):
    def complete(text, where=HERE, language="en"):
        url = f"/search/completions?q={text}&{where}"
        response = client.get(url, headers={"Accept-Language": language})
        assert response.status_code == 200 and "private" in response["Cache-Control"]
        return html.fromstring(f"<ul>{response.text}</ul>").findall("li")

    return complete


@pytest.mark.parametrize(
    ("text", "language", "words"),
    [
        ("phar", "en", "pharmacy"),
        ("vegan piz", "en", "vegan pizzeria"),
        ("cafe wheelc", "en", "cafe wheelchair accessible"),
        ("apt", "fi", "apteekki"),
        ("aptee", "en", "apteekki"),
        ("BACKE", "de", "Bäckerei"),
    ],
)
def test_kinds_and_facts_are_completed(complete, text, language, words):
    assert complete(text, language=language)[0].get("data-q") == words


def test_the_kind_that_is_commoner_nearby_comes_first(complete):
    def first():
        return complete("bo")[0].get("data-q")

    add_place("Sivu", categories="shop=books")
    assert first() == "bookshop"
    for metres in (300, 600):
        add_place(f"Kaato {metres}", north_of(JOENSUU, metres), categories="leisure=bowling_alley")
    assert first().startswith("bowling")


def test_every_letter_can_be_completed(complete):
    assert all(complete(f"vegan {letter}") for letter in "abcdefghilmnoprstw")
    assert complete("central st")


@pytest.mark.parametrize("where", [HERE, "near=Joensuu"])
def test_a_place_nearby_has_its_distance_and_leads_to_its_page(complete, where):
    far = add_place("Zorba", north_of(JOENSUU, 3000), categories="amenity=cafe")
    near = add_place("Zorba", north_of(JOENSUU, 500), street="Tikkakuja", housenumber="7")

    options = complete("zorb", where)

    paths = [one.get("data-path") for one in options[:2]]
    assert paths == [f"/places/{near.key}", f"/places/{far.key}"]
    assert text_of(options[0]).startswith("Zorba Tikkakuja 7 ") and text_of(options[0])[-2:] == " m"


@pytest.mark.parametrize("text", ["espresso", "espresso h", "espresso ho", "Espresso House"])
def test_a_name_stays_on_offer_while_it_is_typed(complete, text):
    place = add_place("Espresso House", categories="amenity=cafe")
    assert f"/places/{place.key}" in [one.get("data-path") for one in complete(text)]


def test_an_address_is_looked_up_and_a_town_is_searched_in(complete, tmp_path):
    load_addresses(tmp_path)

    def first(text):
        option = complete(text)[0]
        return option.get("data-q"), option.get("data-near")

    assert first("Tikkakuja 7")[0].startswith("Tikkakuja 7, ")
    assert first("Jyväsk") == ("", "Jyväskylä, Finland")
    assert first("pizza in Jyväsk") == ("pizza", "Jyväskylä, Finland")


@pytest.mark.parametrize("text", ["", "%00", "?!", "a" * 201, "pizza&lat=north", "in in in"])
def test_a_slip_is_no_error(complete, text):
    assert not any(one.get("data-path") for one in complete(text, where=""))


def test_a_name_stays_text(complete):
    add_place('Zorba "><img id=x src=x>')
    [option] = complete("zorba")[:1]
    assert option.xpath(".//img") == [] and "<img id=x" in text_of(option)
