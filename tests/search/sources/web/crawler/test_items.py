"""Items from crawled sites: how they are stored, when they go stale and when pages are reread."""

import json
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import call_command
from django.utils import timezone

from extractors.items.item import Item
from extractors.results import Function
from gazetteer.lookup import Address
from search.items.offers import current_offers
from search.models import ListedItem
from search.sources.web.crawler.finds import crawled_listings
from search.sources.web.crawler.models import CrawledPage, CrawledSite
from search.sources.web.crawler.page_urls import page_key
from search.sources.web.crawler.site_map import LinkingPlace, SiteMap
from search.sources.web.crawler.survey import due_sites, due_sites_by_urgency
from search.sources.web.record import Details, PageRecord, Premises
from tests.search.sources.web.crawler.conftest import crawl, found, links, page, place_of
from tests.support.items import FRIDAY, MONDAY, SATURDAY, WEDNESDAY, ZONE, set_clock
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.sites import Reply
from tests.support.warc import write_warc

DAYS = ["Maanantai", "Tiistai", "Keskiviikko", "Torstai", "Perjantai"]
DISHES = ["Kanapata", "Uunimakkara", "Lohikeitto", "Hernekeitto", "Wieninleike"]
WEEK = timedelta(weeks=1)
CALENDAR = """BEGIN:VCALENDAR
BEGIN:VEVENT
UID:1
SUMMARY:Ruostehirvi
DTSTART:20270312T180000Z
END:VEVENT
END:VCALENDAR
"""


def lunch_list(monday=None, dishes=DISHES):
    body = ""
    for number, (name, dish) in enumerate(zip(DAYS, dishes, strict=True)):
        if monday:
            day = monday + timedelta(number)
            name += f" {day.day}.{day.month}.{day.year}"
        body += f"<h3>{name}</h3><p>{dish} 12,50 €</p>"
    return page("Lounas | Aamu", f"<h2>Lounaslista</h2>{body}")


def offered(place):
    return [offer.item.name for offer in current_offers(place_of(place), timezone.now())]


def next_reading():
    return CrawledSite.objects.get().due_at.astimezone(ZONE).strftime("%a %d %H:%M")


@pytest.fixture
def diner(serve_site, monkeypatch):
    set_clock(monkeypatch)
    site = serve_site({"/": page("Aamu", links("lounas")), "/lounas": lunch_list(MONDAY)})
    site.place = add_place("Aamu", url=f"{site.url}/", categories="amenity=restaurant")
    return site


def test_a_past_dish_is_found_neither_as_an_item_nor_as_text(diner):
    diner.pages["/lounas"] += f'<meta name="description" content="{", ".join(DISHES)}">'
    crawl()
    assert offered(diner.place) == DISHES[2:]
    assert found("wieninleike") == ["Aamu"]
    assert found("uunimakkara") == []


def test_a_list_is_read_again_on_monday_until_it_is_new(diner, monkeypatch):
    crawl()
    assert next_reading() == "Mon 15 06:30"

    set_clock(monkeypatch, MONDAY + WEEK, 7)
    diner.requests.clear()
    crawl()
    assert [path for path in diner.paths if path != "/robots.txt"] == ["/lounas"]
    assert (offered(diner.place), next_reading()) == ([], "Mon 15 09:30")

    set_clock(monkeypatch, MONDAY + WEEK, 10)
    diner.pages["/lounas"] = lunch_list(MONDAY + WEEK)
    crawl()
    assert offered(diner.place) == DISHES
    set_clock(monkeypatch, FRIDAY + WEEK)
    crawl()
    assert CrawledPage.objects.get(url__endswith="lounas").due_at.date() == MONDAY + 2 * WEEK


def test_a_list_of_bare_weekdays_goes_stale_until_it_changes(diner, monkeypatch):
    diner.pages["/lounas"] = lunch_list()
    crawl()
    assert offered(diner.place) == DISHES[2:]

    set_clock(monkeypatch, MONDAY + WEEK, 7)
    assert offered(diner.place) == []
    crawl()
    assert offered(diner.place) == []

    set_clock(monkeypatch, MONDAY + WEEK, 10)
    diner.pages["/lounas"] = lunch_list(dishes=DISHES[::-1])
    crawl()
    assert offered(diner.place) == DISHES[::-1]


def test_a_list_first_seen_at_a_weekend_may_be_the_coming_weeks(diner, monkeypatch):
    diner.pages["/lounas"] = lunch_list()
    set_clock(monkeypatch, SATURDAY)
    crawl()
    set_clock(monkeypatch, MONDAY + WEEK, 7)
    crawl()
    assert offered(diner.place) == DISHES


def test_the_budget_keeps_room_for_a_list_that_is_about_to_run_out(diner, monkeypatch):
    crawl()
    for name, kind in [("shop", "shop=shoes"), ("office", "office=yes"), ("pub", "amenity=pub")]:
        add_place(name, north_of(JOENSUU, 900), url=f"https://{name}.example/", categories=kind)
    assert due_sites_by_urgency(2) == ["pub.example", "shop.example"]

    set_clock(monkeypatch, SATURDAY + timedelta(1), 12)
    assert due_sites_by_urgency(3) == ["pub.example"]
    set_clock(monkeypatch, MONDAY + WEEK, 7)
    assert due_sites_by_urgency(1) == [CrawledSite.objects.get().host]


def test_a_linked_calendar_gives_its_events_to_one_venue_but_not_to_a_chain(diner):
    diner.pages["/"] = page("Aamu", '<a href="/keikat.ics">Tilaa</a>')
    diner.pages["/keikat.ics"] = Reply(CALENDAR, "text/calendar")
    crawl()
    [offer] = current_offers(place_of(diner.place), timezone.now())
    assert (offer.item.name, offer.day, offer.item.time.hour) == ("Ruostehirvi", FRIDAY, 20)

    add_place("Aamu Niinivaara", north_of(JOENSUU, 3000), url=f"{diner.url}/")
    crawl()
    assert found("ruostehirvi") == []


def test_a_crawl_from_before_items_gains_them(diner, monkeypatch):
    diner.pages["/lounas"] = lambda request: Reply(
        lunch_list(MONDAY),
        status=304 if "If-None-Match" in request.headers else 200,
        headers={"ETag": '"1"'},
    )
    crawl()
    ListedItem.objects.all().delete()
    for stored in CrawledPage.objects.all():
        record = json.loads(stored.notes) | {"format": 2}
        del record["items"], record["read_at"]
        stored.notes = json.dumps(record)
        stored.save()

    migration = import_module("search.sources.web.crawler.migrations.0003_items")
    migration.read_pages_again(apps, None)
    set_clock(monkeypatch, WEDNESDAY, 11)
    assert len(due_sites()) == 1
    crawl()
    assert offered(diner.place) == DISHES[2:]


def test_a_saved_page_is_read_as_of_the_day_on_which_it_was_saved(tmp_path, monkeypatch):
    set_clock(monkeypatch)
    place = add_place("Aamu", url="https://aamu.example/", categories="amenity=restaurant")
    pages = {"https://aamu.example/": lunch_list()}
    saved = write_warc(tmp_path / "saved.warc", pages, date="2019-03-11T08:00:00Z")
    call_command("archive", "add", str(saved))
    crawl()
    assert ListedItem.objects.filter(read_on="2019-03-11").count() == len(DISHES)
    assert offered(place) == []


def test_links_to_programmes_and_named_services_are_followed(diner):
    others = [f"sivu-{letter}" for letter in "abcde"]
    diner.pages["/"] = page("Aamu", links(*others, "hieronta", "keikat"))
    crawl()
    assert {"/hieronta", "/keikat"} < set(diner.paths)


def test_a_branchs_own_page_gives_its_list_though_it_names_an_office_too():
    branch, office = (
        Premises("Aamu", Address(street=street, housenumber="1"), None, Details(), [], items=items)
        for street, items in [("Tikkakuja", [Item("Kanapata")]), ("Sepänkuja", [])]
    )
    url = "https://aamu.example/lounas/keskusta"
    record = PageRecord(
        url=url,
        read_at=timezone.now(),
        function=Function.BRAND,
        title="Aamu Keskusta",
        premises=[branch, office],
    )
    place = add_place("Aamu Keskusta", url=url)
    linking = [LinkingPlace(place.place_id, place.name, url, place.point)]
    [listing] = crawled_listings(([place], SiteMap({page_key(url): record}, linking)))
    assert [item.name for item in listing.new_items] == ["Kanapata"]


@pytest.mark.parametrize("first_read", [0, 12, 30])
def test_an_abandoned_week_number_is_not_offered_a_year_later(diner, monkeypatch, first_read):
    diner.pages["/lounas"] = lunch_list().replace("Lounaslista", "Lounaslista, viikko 10")
    for weeks in (first_read, 38, 52):
        set_clock(monkeypatch, MONDAY + weeks * WEEK)
        crawl()
        assert offered(diner.place) == (DISHES if weeks == 0 else [])
        assert ListedItem.objects.latest("read_on").read_on == MONDAY + weeks * WEEK

    renewed = lunch_list(dishes=DISHES[::-1])
    diner.pages["/lounas"] = renewed.replace("Lounaslista", "Lounaslista, viikko 10")
    set_clock(monkeypatch, MONDAY + 104 * WEEK)
    crawl()
    assert offered(diner.place) == DISHES[::-1]
