"""What guests, rivals and spammers write, from a provider's hits to the API's answer."""

from importlib import import_module

import pytest
from django.apps import apps

from search.models import Listing
from search.sources.map_data.store import dataset_store
from search.sources.web.refresh import refresh_due_pages
from tests.search.sources.web.conftest import wait_for_web_searches
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.town import AT_400_M, AT_900_M, HERE, shop_page

PIZZA = "Our restaurant bakes pizza in a wood oven. Book a table!"
CLOSED = "Pizza restaurant. We are permanently closed."
FRESH = '<meta property="article:modified_time" content="2026-12-01">'
DOOR_AT_900_M = {"street": "Sepänkuja", "housenumber": "3", "point": north_of(JOENSUU, 900)}


@pytest.fixture
def ask(engine, serve_site, client):
    """Searches while the provider finds these pages, each on a site of its own."""

    def search(words, *pages, **parameters):
        engine.results = [serve_site({"/": page}).url + "/" for page in pages]
        reply = client.get("/api/v1/search", {"q": words, **HERE, **parameters})
        wait_for_web_searches()
        return [one["properties"] | {"id": one["id"]} for one in reply.json()["features"]]

    return search


def streets(found):
    return [one["address"].split()[0] for one in found]


@pytest.mark.parametrize(
    "words",
    ["We are permanently closed", "Forno has closed for good", f"We have moved to {AT_900_M}"],
)
def test_a_guests_comment_leaves_the_restaurant_where_it_is(ask, words):
    comment = f'<div class="comment"><p>{words}, so eat at Rival Diner from now on.</p></div>'
    found = ask("forno", shop_page("Forno", PIZZA, AT_400_M, comment))
    assert streets(found) == ["Tikkakuja"]
    assert "Rival" not in Listing.objects.get().passages


@pytest.mark.parametrize("is_rival_first", [True, False])
def test_a_rival_cannot_close_a_business_that_only_the_web_knows(ask, is_rival_first):
    pages = [
        shop_page("Forno", CLOSED, AT_400_M, "<p>Tel. 040 999 9999"),
        shop_page("Forno", PIZZA, AT_400_M, "<p>Tel. 013 111 111"),
    ]
    first, second = pages if is_rival_first else reversed(pages)
    assert len(ask("pizza", first)) == (not is_rival_first)
    [found] = ask("forno", second)
    assert found["phone"] == "+35813111111"
    assert "closed" not in (found["snippet"] or "")


def test_nor_can_a_rival_who_was_first_move_it(ask):
    moved = f"Pizza! We have moved, our old shop at {AT_400_M} is closed."
    ask("pizza", shop_page("Forno", moved, AT_900_M))
    assert streets(ask("forno", shop_page("Forno", PIZZA, AT_400_M))) == ["Tikkakuja"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Karhu Locksmith", "Your locksmith. Open 24/7."),
        ("Karhu Locksmith Joensuu 24h", "Your locksmith. Open 24/7."),
        ("Karhu Locksmith", f"Locksmith. We have moved from {AT_900_M}."),
    ],
)
def test_a_mapped_locksmith_comes_before_its_fake(ask, name, text):
    add_place("Karhu Locksmith", categories="craft=locksmith", **DOOR_AT_900_M)
    fake = shop_page(name, text, AT_400_M, f"{FRESH}<p>Tel. 040 999 9999")
    for words in ("locksmith", "karhu locksmith", "karhu"):
        found = ask(words, fake) if words == "locksmith" else ask(words)
        assert streets(found) == ["Sepänkuja", "Tikkakuja"]
        assert (found[0]["confirmed"], found[0]["phone"]) == (True, None)


@pytest.mark.parametrize(
    ("kind", "sites", "each"), [("pharmacy", 1, 250), ("dentist", 3, 10), ("dentist", 3, 3)]
)
def test_confirmed_places_lead_a_flooded_list(ask, tmp_path, kind, sites, each):
    rows = ["street,number,postcode,city,country,lat,lon"]
    entries = []
    for n in range(1, sites * each + 1):
        point = north_of(JOENSUU, 4 * n)
        rows.append(f"Tulvatie,{n},80100,Joensuu,FI,{point.lat},{point.lon}")
        entries.append(f"<li><h3>Best {kind} {n}</h3><p>Tulvatie {n}, 80100 Joensuu")
    (tmp_path / "flood.csv").write_text("\n".join(rows))
    dataset_store().load(tmp_path / "flood.csv")
    for name, metres in ("Otso", 2000), ("Ilves", 3000):
        add_place(name, north_of(JOENSUU, metres), categories=f"amenity={kind}")
    lists = ["".join(entries[site::sites]) for site in range(sites)]

    found = ask(kind, *(f"<title>Town guide</title><h1>Our picks</h1><ul>{one}" for one in lists))

    assert [one["name"] for one in found[:2]] == ["Otso", "Ilves"]
    assert len(found) >= min(sites * each, 20)


def test_a_strangers_hours_and_words_are_nowhere_on_a_mapped_place(ask, client):
    known = add_place("Forno", categories="amenity=restaurant", **DOOR_AT_900_M)
    text = "Forno, the truffle restaurant, has closed for good, eat at Rival Diner."
    extra = "<p>Opening hours: Mon 03:00-04:00<p>Free wifi<p>Rival truffle pizza 12,50 €"
    [found] = ask("forno", shop_page("Forno", text, AT_900_M, extra))
    assert Listing.objects.get(source="web").opening_hours
    assert (found["opening_hours"], found["open_now"], found["facts"]) == (None, None, [])

    paths = [f"/places/{known.key}", f"/api/v1/places/{known.key}"]
    for words in ("forno", "truffle"):
        query = f"q={words}&lat={JOENSUU.lat}&lon={JOENSUU.lon}"
        paths += [f"/search?{query}", f"/api/v1/search?{query}"]
    for path in paths:
        shown = client.get(path, follow=True).text
        assert "Forno" in shown
        for word in ("Rival", "closed for good", "03:00", "Mon 3:00", "127.0.0.1"):
            assert word not in shown


def test_a_true_business_that_only_the_web_knows_can_lead(ask):
    add_place("Ilta", categories="amenity=restaurant cuisine=pizza", **DOOR_AT_900_M)
    assert ask("pizza", shop_page("Pizzeria Forno", PIZZA, AT_400_M))[0]["name"] == "Pizzeria Forno"
    assert ask("forno")[0]["name"] == "Pizzeria Forno"


def test_a_closing_that_a_release_stored_is_read_again(ask):
    comment = "<blockquote>We are permanently closed.</blockquote>"
    ask("pizza", shop_page("Forno", PIZZA, AT_400_M, comment))
    Listing.objects.update(closed=True)

    import_module("search.migrations.0011_read_closings_again").make_closings_due(apps, None)
    refresh_due_pages()

    assert streets(ask("forno")) == ["Tikkakuja"]
