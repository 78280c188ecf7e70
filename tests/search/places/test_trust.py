"""Whose word counts, and places that have closed or moved."""

import json
from datetime import date, timedelta

import pytest
from django.utils import timezone

from search.formats.geojson import feature_collection
from search.models import Authority, SourceName
from search.people.saves import save_place
from search.places.place import Place
from search.places.visibility import place_by_id
from search.ranking.snippets import description
from tests.support.people import add_user, browser_of
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.searching import answer_to, names_for
from tests.support.town import AT_400_M, AT_900_M, load_addresses, shop_page

pytestmark = pytest.mark.django_db

DOOR = {"street": "Tikkakuja", "housenumber": "7", "point": north_of(JOENSUU, 400)}
OWN, FRAUD = "https://forno.example/", "https://forno-booking.example/"
TRUE, FALSE = "+358131111111", "+358409999999"


def mapped(source="osm", **fields):
    return add_place("Forno", source=source, categories="amenity=restaurant", **DOOR | fields)


def page(url, **fields):
    return add_place("Forno", source=SourceName.WEB, url=url, **DOOR | fields)


def fraud(text="Truffle pizza: call 040 999 9999"):
    claims = {"phone": FALSE, "opening_hours": "24/7", "image": f"{FRAUD}a.png"}
    return page(FRAUD, passages=text, facts={"booking": FRAUD, "wifi": "yes"}, **claims)


def shown(words="truffle"):
    [feature] = feature_collection(answer_to(words))["features"]
    return feature["properties"]


def years_ago(count):
    return timezone.now().date() - timedelta(days=365 * count)


@pytest.mark.parametrize("fraud_first", [False, True])
def test_an_untrusted_page_overrules_nothing(fraud_first):
    steps = [lambda: mapped(phone=TRUE, url=OWN, opening_hours="Mo 10:00-12:00"), fraud]
    for step in reversed(steps) if fraud_first else steps:
        step()
    found = shown()
    assert (found["phone"], found["url"], found["opening_hours"]) == (TRUE, OWN, "Mo 10:00-12:00")


@pytest.mark.parametrize("know", [mapped, lambda: page(OWN)])
def test_an_untrusted_page_fills_no_gap_that_could_lead_to_it(know, client):
    known = know()
    fraud()

    found = shown()

    assert found["phone"] is None
    if found["confirmed"]:
        assert (found["opening_hours"], found["facts"], found["unconfirmed"]) == (None, [], [])
    else:
        assert found["opening_hours"] == "24/7"
        assert {"opening_hours", "facts.wifi"} <= set(found["unconfirmed"])
    pages = [
        f"/places/{known.key}",
        f"/api/v1/places/{known.key}",
        "/search?q=truffle&near=Joensuu",
    ]
    for text in (json.dumps(found), *(client.get(path, follow=True).text for path in pages)):
        assert "Forno" in text
        assert "Truffle pizza" not in text
        assert FRAUD not in text
        assert "999 9999" not in text


@pytest.mark.parametrize(
    "contact",
    ["+358 (0)40-999 99 99", "0 4 0 9 9 9", "040 – 999 / 99", "1-999-FLOWERS", "a@999.example"],
)
def test_no_spelling_of_a_cancelled_number_reaches_a_snippet(contact):
    listing = fraud(f"Truffle pizza 12,50 €: {contact} today")
    place = Place.of([listing], [("phone", FALSE)])
    assert description(listing, place) == "Truffle pizza 12,50 €: … today"


def test_a_place_that_only_a_page_knows_is_shown_and_marked():
    fraud()
    found = shown()
    assert (found["phone"], found["confirmed"]) == (FALSE, False)
    assert {"name", "address", "phone", "url"} <= set(found["unconfirmed"])


@pytest.mark.parametrize(
    ("link", "url", "is_owner"),
    [
        (OWN, "http://www.forno.example/contact", True),
        ("https://forno.example/joensuu", "https://shop.forno.example/", True),
        ("https://oven.example/en/", "https://oven.example/contact", True),
        ("https://mall.example/shops/7", "https://mall.example/shops/7/menu", True),
        ("https://mall.example/shops/7", "https://mall.example/shops/77", False),
        ("https://facebook.com/forno", "https://facebook.com/forno.booking", False),
        ("https://facebook.com/", "https://facebook.com/forno", False),
        ("https://forno.wixsite.com/", "https://forno2.wixsite.com/", False),
        (OWN, "https://forno.example.evil.example/", False),
        ("http://127.0.0.1:8001/", "http://127.0.0.1:8002/", False),
    ],
)
def test_a_page_is_the_owners_if_the_place_links_to_it(link, url, is_owner):
    known = mapped(url=link, phone="+358130")
    page(url, phone=TRUE)
    assert (place_by_id(known.key).phone == TRUE) == is_owner


@pytest.mark.parametrize(
    ("guide", "minutes_later", "is_believed"),
    [({}, 0, True), ({}, 5, False), ({"phone": FALSE}, 0, False), ({"url": OWN}, 5, True)],
)
def test_a_guide_gives_way_to_a_site_that_it_links_to_or_that_was_found_with_it(
    guide, minutes_later, is_believed
):
    entry = {"url": "https://guide.example/", "page": "https://guide.example/"} | guide
    known = page(authority=Authority.THIRD_PARTY, **entry)
    page(OWN, phone=TRUE, first_seen=timezone.now() + timedelta(minutes=minutes_later))
    assert (place_by_id(known.key).phone == TRUE) == is_believed


def test_agreement_beats_one_source_and_a_fresh_value_an_old_one():
    known = mapped(phone=FALSE, updated=years_ago(1), opening_hours="24/7")
    mapped("overture", phone=TRUE, updated=years_ago(2), opening_hours="Mo 10:00-12:00")
    assert place_by_id(known.key).phone == FALSE

    mapped("register", phone=TRUE, updated=years_ago(2))

    place = place_by_id(known.key)
    assert (place.phone, place.opening_hours) == (TRUE, "24/7")


@pytest.mark.parametrize(("age", "phone"), [(1, TRUE), (9, FALSE)])
def test_the_owner_beats_the_map_unless_the_page_is_very_old(age, phone):
    known = mapped(phone=FALSE, url=OWN, updated=years_ago(0))
    page(OWN, phone=TRUE, updated=years_ago(age))
    assert place_by_id(known.key).phone == phone


def test_a_card_and_its_page_agree_on_a_vote_years_later(monkeypatch):
    known = mapped(phone=TRUE, updated=years_ago(0))
    mapped("register", phone=FALSE, updated=None)

    later = timezone.now() + timedelta(days=1000)
    monkeypatch.setattr(timezone, "now", lambda: later)

    [card] = answer_to("forno").results
    assert card.place.phone == place_by_id(known.key).phone == TRUE


def test_a_places_page_says_where_each_fact_is_from(client):
    known = page(OWN, phone=TRUE)
    fraud()
    rows = client.get(f"/places/{known.key}").text.split("<li>")
    [hours] = [row for row in rows if "<table" in row]
    assert '<span class="tag">unconfirmed' in hours
    assert "<b>forno.example</b>: name, address, phone, site</li>" in "".join(rows)
    assert "<b>forno-booking.example</b>: hours, features</li>" in "".join(rows)


@pytest.mark.parametrize(
    ("others", "is_closed"),
    [
        (lambda: mapped("overture", closed=True), True),
        (lambda: mapped("overture", closed=True, updated=date(2019, 1, 1)), False),
        (lambda: page(OWN, closed=True, updated=date(2019, 1, 1)), True),
        (lambda: page(FRAUD, closed=True), False),
        (lambda: (page(OWN, closed=True), mapped(SourceName.DIRECTORY)), False),
    ],
    ids=["a data set", "one that is out of date", "the owner", "a stranger", "the operator"],
)
def test_whose_word_closes_a_place(others, is_closed):
    mapped(url=OWN, updated=date(2024, 1, 1))
    others()
    assert names_for("forno") == ([] if is_closed else ["Forno"])


def test_a_closed_place_says_so_on_its_page_and_among_saves():
    known = mapped(opening_hours="24/7")
    save_place(user := add_user("saver"), known.key)
    mapped(key=known.key, opening_hours="24/7", closed=True)
    browser = browser_of(user)

    own_page = browser.get(f"/places/{known.key}").text
    assert "has closed for good" in own_page
    assert 'class="open"' not in own_page
    assert "closed for good" in browser.get("/account/saved").text
    found = browser.get(f"/api/v1/places/{known.key}").json()["properties"]
    assert (found["closed"], found["open_now"]) == (True, False)


MOVED = f"Pizza! We have moved, our old shop at {AT_400_M} is closed."


def streets_for(words):
    return [result.place.address.street for result in answer_to(words).results]


def test_a_page_that_says_permanently_closed_leaves_search(read_page):
    read_page(OWN, shop_page("Forno", "Pizza. We are permanently closed.", AT_400_M).body)
    assert names_for("pizza") == []


@pytest.mark.parametrize("text", [MOVED, "Pizza!"])
@pytest.mark.parametrize("is_mapped", [False, True])
def test_a_place_moves_with_its_own_page_and_keeps_its_id(read_page, tmp_path, is_mapped, text):
    load_addresses(tmp_path)
    if is_mapped:
        mapped(url=OWN)
    [old] = read_page(OWN, shop_page("Forno", "Pizza!", AT_400_M).body)

    for now in (text, text, "Pizza!"):
        read_page(OWN, shop_page("Forno", now, AT_900_M).body)
        assert streets_for("forno") == ["Sepänkuja"]
        place = place_by_id(old.place_id)
        assert (round(place.point.distance_to(JOENSUU)), place.confirmed) == (900, is_mapped)


def test_an_untrusted_page_moves_no_known_place(read_page, tmp_path):
    load_addresses(tmp_path)
    mapped(url=OWN)
    read_page(FRAUD, shop_page("Forno", MOVED, AT_900_M).body)
    assert streets_for("forno") == ["Tikkakuja", "Sepänkuja"]
