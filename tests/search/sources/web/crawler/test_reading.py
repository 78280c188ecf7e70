"""From a known place's link to what a search finds."""

import json

import pytest

from search.archive import writing
from search.models import Listing
from search.sources.web import understanding
from search.sources.web.crawler.models import Outcome
from tests.search.sources.web.crawler.conftest import (
    HOURS,
    MENU,
    crawl,
    found,
    let_days_pass,
    links,
    page,
    place_of,
)
from tests.support.pdfs import pdf_of
from tests.support.places import JOENSUU, add_place
from tests.support.sites import Reply
from tests.support.warc import write_warc

SEARCH = {"q": "shakshuka", "lat": JOENSUU.lat, "lon": JOENSUU.lon}


def only_feature(client):
    [feature] = client.get("/api/v1/search", SEARCH).json()["features"]
    return feature["properties"]


def test_a_dish_is_found_with_its_price_and_its_page(cafe, client):
    assert found("shakshuka") == []

    assert crawl().summary == "1 site, 2 pages: 1 read."

    result = only_feature(client)
    assert (result["name"], result["sources"]) == ("Kahvila Aamu", ["web", "osm"])
    assert result["snippet"] == "Shakshuka · eggs in tomato · 12,50 €"
    assert result["url"] == result["snippet_url"] == f"{cafe.url}/menu"
    assert f'<p class="snippet"><a href="{cafe.url}/menu"' in client.get("/search", SEARCH).text
    assert found("aamu") == ["Kahvila Aamu"]
    assert place_of(cafe.place).url == f"{cafe.url}/"


@pytest.mark.parametrize(
    "item",
    [
        f"<tr><td>Shakshuka<td>{'eggs in tomato, ' * 15}<td>12,50 €",
        f"<tr><td>Shakshuka {'with eggs in tomato, ' * 12} 12,50 €",
        f"<tr><td>Breakfast<td>{'with bread and butter, ' * 10} and shakshuka<td>12,50 €",
    ],
    ids=["a long description", "one long line", "a match far from the price"],
)
def test_a_snippet_that_is_cut_keeps_its_price(cafe, client, item):
    cafe.pages["/menu"] = page("Menu", f"<table>{item}<tr><td>Falafel<td>9 €</table>")
    crawl()
    snippet = only_feature(client)["snippet"].lower()
    assert "shakshuka" in snippet and "12,50 €" in snippet and "9 €" not in snippet


def test_details_go_to_the_place_though_no_page_gives_an_address(cafe):
    picture = '<meta property="og:image" content="/room.jpg">'
    cafe.pages["/"] = page("Aamu", picture + links("lunch", "contact"))
    cafe.pages["/lunch"] = page("Lunch | Aamu", "<p>Open Mon-Fri 11:00-14:00")
    cafe.pages["/contact"] = page("Contact | Aamu", f"<p>Tel. 013 123 456{HOURS}")

    crawl()

    place = place_of(cafe.place)
    assert (place.phone, place.opening_hours) == ("+35813123456", "Mo-Fr 09:00-17:00")
    assert (place.image, place.point) == (f"{cafe.url}/room.jpg", JOENSUU)


def test_facts_that_the_site_states_go_to_the_place(cafe):
    cafe.pages["/menu"] += "<p>We have vegan dishes and a terrace."
    crawl()
    assert place_of(cafe.place).facts.items() >= {("vegan", "yes"), ("terrace", "yes")}
    assert found("vegan cafe") == ["Kahvila Aamu"]


def test_the_hours_on_a_lunch_list_say_nothing_of_other_times(cafe):
    cafe.pages["/"] = page("Aamu", links("lounas"))
    cafe.pages["/lounas"] = page("Lounas | Aamu", "<p>Avoinna ma-pe 11-14<p>Lohikeitto 11 €")
    crawl()
    assert found("lohikeitto") == ["Kahvila Aamu"]
    assert place_of(cafe.place).opening_hours == "Mo-Fr 11:00-14:00 || unknown"


def test_a_menu_in_a_pdf_is_read_also_from_a_site_builders_file_host(cafe, serve_site, client):
    files = serve_site(
        {"/a1.pdf": Reply(pdf_of(["Shakshuka 12 €", "Falafel 9 €"]), "application/pdf")}
    )
    cafe.pages["/menu"] = page("Menu | Aamu", f'<a href="{files.url}/a1.pdf">Download</a>')

    crawl()

    result = only_feature(client)
    assert (result["snippet"], result["snippet_url"]) == ("Shakshuka · 12 €", f"{files.url}/a1.pdf")
    assert "a1.pdf" not in result["reader"]


def test_a_site_that_is_all_data_for_its_scripts_is_read(cafe, client):
    data = {
        "site": {"name": "Aamu", "phone": "013 123 456", "openingText": "Open Mon-Fri 9:00-17:00"},
        "dishes": [{"name": "Shakshuka", "price": 12.5, "currency": "EUR"}],
    }
    cafe.pages["/"] = f'<div id="app"></div><script>window.STATE = {json.dumps(data)}</script>'
    crawl()
    result = only_feature(client)
    assert result["phone"] == "+35813123456"
    assert (result["snippet"], result["opening_hours"]) == (
        "Shakshuka · 12,50 €",
        "Mo-Fr 09:00-17:00",
    )


@pytest.mark.parametrize(
    "entrance",
    [
        '<meta http-equiv="Refresh" content="0; URL=/inner">',
        '<frameset cols="20%,*"><frame src="/side"><frame src="/inner"></frameset>',
        '<title>Aamu</title><p>Welcome<iframe src="inner"></iframe>',
        Reply(status=301, headers={"Location": "/inner"}),
    ],
    ids=["meta refresh", "frameset", "iframe", "redirect"],
)
def test_what_a_browser_would_show_is_read(cafe, client, entrance):
    cafe.pages |= {"/": entrance, "/inner": page("Aamu", HOURS + links("menu"))}
    crawl()
    result = only_feature(client)
    assert (result["url"], result["opening_hours"]) == (f"{cafe.url}/menu", "Mo-Fr 09:00-17:00")


def test_ten_pages_at_most_and_the_likeliest_among_them(cafe):
    menus = [f"menu/{name}" for name in "abcdefghijklmno"]
    dull = ["blog", "privacy", "login", "cart", "news/2020"]
    cafe.pages["/"] = page("Aamu", links(*dull, *menus, "prices", "hours", "contact"))
    cafe.pages |= {f"/{path}": page("Aamu", links(*menus)) for path in menus}

    crawl()

    asked = [path[1:] for path in cafe.paths if path != "/robots.txt"]
    assert len(asked) == len(set(asked)) == 10
    assert {"prices", "hours", "contact", "menu/a"} <= set(asked)
    assert not set(dull) & set(asked)
    assert crawl().total == 0


def test_each_page_is_parsed_once(cafe, monkeypatch):
    parsed, parse = [], understanding._parse
    monkeypatch.setattr(understanding, "_parse", lambda one: parsed.append(one.url) or parse(one))
    cafe.pages["/menu"] += '<a href="/index.html">About</a> <a href="/menu/?utm_source=x">Menu</a>'
    crawl()
    assert parsed == [f"{cafe.url}/", f"{cafe.url}/menu"]


def test_a_link_that_has_gone_leads_to_the_home_page(serve_site):
    site = serve_site({"/": page("Aamu", MENU)})
    add_place("Aamu", url=f"{site.url}/old/start.php")
    crawl()
    assert found("shakshuka") == ["Aamu"]


def test_broken_pages_cost_the_others_nothing(cafe):
    cafe.pages["/"] = page("Aamu\0", links("prices.pdf", "services", "hours", "contact", "menu"))
    cafe.pages |= {
        "/prices.pdf": Reply(b"%PDF-1.4 and no more", "application/pdf"),
        "/services": "<div>" * 100_000,
        "/hours": Reply(b"\x89PNG", "image/png"),
        "/contact": '<script type="application/json">{"name": "A\\u0000 b\\ud800 c"}</script>',
    }
    assert (crawl().outcomes, found("shakshuka")) == ({Outcome.READ: 1}, ["Kahvila Aamu"])


def test_a_dish_that_is_taken_off_the_menu_is_no_longer_found(cafe):
    crawl()
    cafe.pages["/menu"] = page("Menu | Aamu", "<p>Borscht 8 €")
    let_days_pass(15)
    crawl()
    assert (found("shakshuka"), found("borscht")) == ([], ["Kahvila Aamu"])
    assert Listing.objects.count() == 2


def test_offline_the_archive_stands_in_and_a_site_out_of_reach_stays_due(tmp_path):
    add_place("Aamu", url="https://aamu.example/")
    assert crawl().outcomes == {Outcome.OUT_OF_REACH: 1}

    home = page("Aamu", links("hours", "menu"))
    saved = {"http://www.aamu.example/": home, "http://www.aamu.example/menu": page("Menu", MENU)}
    writing.add([write_warc(tmp_path / "town.warc.gz", saved)])

    assert (crawl().outcomes, found("shakshuka")) == ({Outcome.READ: 1}, ["Aamu"])
