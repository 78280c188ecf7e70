"""What is pasted into the words, into `near` and into the geocoding routes."""

import pytest

from search.errors import ParameterError
from search.sources.web.live_search import _question_for
from tests.support.maps import load_places
from tests.support.places import JOENSUU, north_of
from tests.support.searching import answer_to, names, names_for, request_for

HOUSE = north_of(JOENSUU, 2000)
LABEL = "Tikkakuja 7, 80100 Joensuu, Finland"
AT = f"{HOUSE.lat:.6f},{HOUSE.lon:.6f}"
LONG_LINK = (
    f"https://www.google.com/maps/place/Muki/@62.5,29.7,12z/data={'!4m6' * 70}"
    f"!3d{HOUSE.lat:.6f}!4d{HOUSE.lon:.6f}"
)


@pytest.fixture(autouse=True)
def town(db, tmp_path):
    street = "addr:street=Tikkakuja | addr:postcode=80100 | addr:city=Joensuu"
    load_places(
        tmp_path,
        (2000, f"name=Muki | amenity=cafe | {street} | addr:housenumber=7"),
        (50, "name=Muki | amenity=cafe"),
        (2200, "name=Uuni | amenity=restaurant | cuisine=pizza"),
        (100, "name=Pala | amenity=restaurant | cuisine=pizza"),
        (150, "name=Ruutu | shop=electronics"),
    )


def first(text, **parameters):
    place = answer_to(text, **parameters).results[0].place
    return place.name, round(place.point.distance_to(HOUSE))


def test_a_whole_address_gives_its_house_alone_and_the_web_is_not_asked():
    for text in (
        "Tikkakuja 7, 3. tv, 80100 Joensuu",
        "c/o Virtanen, Tikkakuja 7 B 14, Joensuu, puh. 013 123456",
        "Matti Virtanen\nTikkakuja 7 as. 4\n80100 Joensuu",
        "Tikkakuja 7, 2. krs, Joensuu https://maps.app.goo.gl/AbC123",
    ):
        assert names_for(text) == [LABEL]
        assert _question_for(request_for(text)) is None
    assert first("Tikkakuja 7 as. 4") == (LABEL, 0)


def test_the_web_is_not_told_an_address_or_a_position_that_was_not_found():
    for text in (
        "Matti Virtanen, Olematonkatu 28, 2. krs",
        "pizza near Olematonkatu 28",
        "12 Nowhere Road",
        "5 rue Introuvable",
        "Via Introvabile 5",
        "5W9P+R5 Nowhereville",
        "https://maps.apple.com/?address=Olematonkatu+5",
        f"https://example.org/?lat={HOUSE.lat:.5f}&lon={HOUSE.lon:.5f}",
    ):
        assert _question_for(request_for(text)) is None, text


def test_the_web_is_asked_other_numbers_and_the_words_beside_a_position():
    for text in ("7-eleven", "studio 54", "route 66 diner", "5 star hotel", "24 hour drive in"):
        assert _question_for(request_for(text)), text
    for text in (f"pizza near {HOUSE.lat:.5f}, {HOUSE.lon:.5f}", "pizza near Tikkakuja 7"):
        assert _question_for(request_for(text)).query == "pizza Joensuu"


def test_a_firm_is_the_branch_at_the_address_or_link():
    link = "https://www.openstreetmap.org/node/1"
    for text in ("Muki, Tikkakuja 7, Joensuu", "Muki Tikkakuja 7", LONG_LINK, link):
        assert first(text) == ("Muki", 0)
    assert first("Muki, Tikkakuja 7, Joensuu", with_="vegan") == (LABEL, 0)
    assert first("Ruutu, Tikkakuja 7, Joensuu") == (LABEL, 0)


def test_a_kind_is_sought_around_what_is_pasted():
    for text in (
        "pizza, Tikkakuja 7, Joensuu",
        "pizza Tikkakuja 7",
        "pizza near Tikkakuja 7 B 14, 3. krs, FI-80100 Joensuu, Finland",
        f"https://www.google.com/maps/search/pizza/@{AT},17z",
    ):
        assert names_for(text) == ["Uuni", "Pala"]


def test_a_name_is_sought_near_an_address_and_other_numbers_are_no_houses():
    assert names_for("Ruutu near Tikkakuja 7, 2. krs, 80100 Joensuu") == ["Ruutu"]
    for text in ("pizza for 7 Tikkakuja", "pizza open at 7, Tikkakuja"):
        request = request_for(text)
        assert not request.spot
        assert not request.origin.address.housenumber


def test_near_and_the_geocoding_routes_take_the_same(client):
    for text in (
        "Firma Oy, Tikkakuja 7, 3. krs, 80100 Joensuu",
        LONG_LINK,
        f"geo:{AT}",
        "https://www.openstreetmap.org/node/1",
    ):
        assert names_for("pizza", near=text) == ["Uuni", "Pala"]
        for route in ("geocode", "suggest"):
            feature = client.get(f"/api/v1/{route}", {"q": text}).json()["features"][0]
            assert feature["geometry"]["coordinates"] == pytest.approx([HOUSE.lon, HOUSE.lat])


def test_a_link_or_a_plus_code_needs_no_position(client):
    for text in ("https://osm.org/go/0E6w0ZBW", "9F4734RC+7H", "34RC+7H Utrecht"):
        features = client.get("/api/v1/search", {"q": text}).json()["features"]
        assert features[0]["properties"]["sources"] == ["gazetteer"]


@pytest.mark.parametrize("link", ["https://maps.app.goo.gl/AbC123", "Muki goo.gl/maps/x1"])
def test_a_shortened_link_is_refused_with_the_reason(client, link):
    for route, given in [("search", {"q": link}), ("geocode", {"q": link})]:
        reply = client.get(f"/api/v1/{route}", given)
        assert reply.status_code == 400
        assert "shortened link" in reply.text
    with pytest.raises(ParameterError, match="shortened link"):
        request_for("pizza", near=link)


def test_a_link_without_a_place_and_long_words_are_refused():
    for link in ("https://www.google.com/maps?cid=123", "https://osm.org/way/404"):
        for given in ({"words": link}, {"words": "pizza", "near": link}):
            with pytest.raises(ParameterError, match="names no position"):
                request_for(**given)
    with pytest.raises(ParameterError, match="at most 200"):
        request_for("pizza " * 50)


def test_an_unknown_house_number_is_said_to_be_unknown():
    for answer in (answer_to("Tikkakuja 999"), answer_to("pizza", near="Tikkakuja 999")):
        assert "House number 999 is not known" in answer.notices[0].message
    assert names(answer_to("Tikkakuja 7"))[0] == LABEL
    assert "unknown_number" not in [notice.kind for notice in answer_to("Tikkakuja 7").notices]


def test_reverse_gives_the_houses_own_position(client):
    asked = north_of(HOUSE, 30)
    reply = client.get("/api/v1/reverse", {"lat": asked.lat, "lon": asked.lon}).json()
    assert reply["features"][0]["geometry"]["coordinates"] == pytest.approx([HOUSE.lon, HOUSE.lat])
