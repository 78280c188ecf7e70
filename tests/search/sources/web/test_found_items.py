"""Items from the pages that a search finds."""

import pytest

from search.models import ListedItem
from tests.search.sources.web.crawler.test_items import CALENDAR
from tests.support.items import set_clock
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.searching import answer_to
from tests.support.sites import Reply
from tests.support.town import AT_400_M, shop_page

MENU = """<h2>Ruokalista</h2><table><tr><td>Lohikeitto<td>12,50 €<tr><td>Wieninleike<td>19 €
    <tr><td>Lihapullat<td>14 €</table>"""


@pytest.fixture
def diner(engine, serve_site):
    site = serve_site({"/": shop_page("Ravintola Aamu", "Tervetuloa ravintolaan.", AT_400_M, MENU)})
    engine.results = [f"{site.url}/"]
    return site


def offered(words):
    items = []
    for result in answer_to(words).results:
        items += [(one.item.name, one.item.price) for one in result.match.content.offers]
    return items


def test_a_dish_on_a_found_page_is_offered_with_its_own_price(diner):
    assert offered("salmon soup") == [("Lohikeitto", 12.5)]
    assert offered("wieninleike") == [("Wieninleike", 19)]


def test_a_page_that_the_place_does_not_link_to_gives_it_no_items(diner):
    here = {"street": "Tikkakuja", "housenumber": "7", "point": north_of(JOENSUU, 400)}
    add_place("Ravintola Aamu", url="https://aamu.example/", **here)
    assert offered("salmon soup") == []
    assert ListedItem.objects.exists()


def test_a_found_pages_calendar_is_read(diner, monkeypatch):
    set_clock(monkeypatch)
    link = '<a href="/keikat.ics">Kalenteri</a>'
    diner.pages["/"] = shop_page("Ravintola Aamu", "Tervetuloa ravintolaan.", AT_400_M, link)
    diner.pages["/keikat.ics"] = Reply(CALENDAR, "text/calendar")
    assert offered("ruostehirvi") == [("Ruostehirvi", None)]
