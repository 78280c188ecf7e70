"""The one record of a page, as the crawler makes, stores and reopens it."""

import json
from datetime import timedelta

from search.models import Listing
from search.responses import Document
from search.runtime.workers import page_workers
from search.sources.web.crawler.finds import crawled_listings
from search.sources.web.crawler.models import CrawledPage
from search.sources.web.listings import listings_of
from search.sources.web.understanding import PageTask, read_record
from tests.search.sources.web.crawler.conftest import (
    AT_400_M,
    HOURS,
    crawl,
    found,
    let_days_pass,
    page,
)
from tests.support import town
from tests.support.places import JOENSUU, add_place, north_of

NEW_IN_FORMAT_2 = ("function", "is_third_party", "name_score", "is_name_doubtful", "contact_links")


def store_records_in_format(number):
    """Keeps only the fields that format 1 had."""
    for stored in CrawledPage.objects.all():
        record = json.loads(stored.notes) | {"format": number}
        for name in NEW_IN_FORMAT_2:
            del record[name]
        for premises in record["premises"]:
            del premises["link"], premises["categories"]
        stored.notes = json.dumps(record)
        stored.save()


def add_branch(site):
    add_place("Aamu Niinivaara", url=f"{site.url}/", point=north_of(JOENSUU, 2000))


def test_a_page_goes_to_a_worker_once(cafe, monkeypatch):
    works = []
    run = page_workers.run

    def noting(work, *arguments):
        works.append(work)
        return run(work, *arguments)

    monkeypatch.setattr(page_workers, "run", noting)
    assert crawl().pages == 2
    assert works == [read_record, read_record, crawled_listings]


def test_a_search_and_the_crawler_say_the_same_of_one_page(serve_site):
    html = page("Kahvila Aamu", f"<p>{town.AT_400_M}<p>Tel. +358 13 123 4567{HOURS}")
    site = serve_site({"/": html})
    add_place("Kahvila Aamu", url=f"{site.url}/", **AT_400_M)
    crawl()
    crawled = Listing.objects.exclude(anchor="").get()

    document = Document(f"{site.url}/", html.encode(), "text/html; charset=utf-8", None)
    [searched] = listings_of(read_record(PageTask(document, JOENSUU)))

    for name in ("source", "authority", "heading", "phone", "opening_hours", "passages"):
        assert getattr(crawled, name)
        assert getattr(crawled, name) == getattr(searched, name)


def test_records_of_format_1_serve_a_new_branch_without_a_request(cafe):
    crawl()
    store_records_in_format(1)
    add_branch(cafe)
    assert crawl().pages == 0
    assert found("shakshuka") == ["Kahvila Aamu", "Aamu Niinivaara"]


def test_a_new_format_is_no_change_of_the_page(cafe):
    crawl()
    store_records_in_format(1)
    let_days_pass(15)
    assert crawl().pages == 2
    for stored in CrawledPage.objects.all():
        assert json.loads(stored.notes)["format"] == 3
        assert stored.due_at - stored.checked_at > timedelta(days=27)


def test_a_page_whose_record_has_an_unknown_format_is_read_again(cafe):
    crawl()
    store_records_in_format(99)
    add_branch(cafe)
    assert crawl().pages == 2
    assert found("shakshuka") == ["Kahvila Aamu", "Aamu Niinivaara"]
