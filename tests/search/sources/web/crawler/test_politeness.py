"""The crawler as a guest, and as a neighbour of live searches."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import pairwise

import pytest
from django.db import connection

from search.fetching import fetch_page
from search.fetching.cache import recall
from search.runtime.deadline import Deadline
from search.sources.web import sharing
from search.sources.web.crawler import crawls, politeness
from search.sources.web.crawler.models import CrawledPage, Outcome
from search.sources.web.crawler.runner import Runner
from tests.search.sources.web.crawler.conftest import MENU, crawl, found, let_days_pass, links, page
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.sites import Reply


def robots(*lines):
    return Reply("\n".join(["User-agent: Mopsi", *lines]), "text/plain")


def clocked(site):
    """The start and the end of each answer."""
    spans = []

    def timed(reply):
        def answer(_):
            started = time.monotonic()
            time.sleep(0.02)
            spans.append((started, time.monotonic()))
            return reply

        return answer

    site.pages = {path: timed(reply) for path, reply in site.pages.items()}
    return spans


def test_a_second_run_asks_nothing_whatever_the_answers_were(cafe, serve_site):
    answers = [Reply(status=404), Reply(status=500), Reply(status=403), Reply("x", "video/mp4")]
    sites = [cafe, *(serve_site({"/": answer}) for answer in answers)]
    sites.append(serve_site({"/robots.txt": Reply(status=500)}))
    for number, site in enumerate(sites[1:], 1):
        add_place(f"Shop {number}", north_of(JOENSUU, 500 * number), url=site.url)
    assert crawl().summary == "6 sites, 7 pages: 1 read, 1 gone, 1 unreadable, 3 did not answer."
    asked = [site.paths for site in sites]

    assert (crawl().total, [site.paths for site in sites]) == (0, asked)


def test_robots_txt_is_obeyed(cafe):
    cafe.pages["/robots.txt"] = robots("Disallow: /menu")
    crawl()
    assert (cafe.paths, found("shakshuka")) == (["/robots.txt", "/"], [])
    assert all("Mopsi/" in request.headers["User-Agent"] for request in cafe.requests)


@pytest.mark.parametrize(
    "change",
    [
        {"/robots.txt": robots("Disallow: /")},
        {"/menu": page("Menu", f'<meta name="robots" content="noindex">{MENU}')},
        {"/menu": Reply(page("Menu", MENU), headers={"X-Robots-Tag": "mopsi: noindex"})},
        {"/": page("Aamu", '<meta name="ROBOTS" content="index, nofollow">' + links("menu"))},
        {"/": Reply(page("Aamu", links("menu")), headers={"X-Robots-Tag": "nofollow"})},
    ],
    ids=["robots.txt", "noindex", "noindex in a header", "nofollow", "nofollow in a header"],
)
def test_an_owner_who_says_no_later_has_the_text_removed(cafe, change, monkeypatch):
    monkeypatch.setattr("search.fetching.robots.KEEP_RULES_SECONDS", 0)
    crawl()
    cafe.pages |= change
    let_days_pass(15)
    crawl()
    assert found("shakshuka") == []
    assert not CrawledPage.objects.filter(notes__contains="Shakshuka").exists()


@pytest.mark.parametrize("directives", ["max-image-preview: none", "otherbot: noindex"])
def test_other_directives_keep_no_page_out(cafe, directives):
    html = page("Menu | Aamu", f'<meta name="robots" content="{directives}">{MENU}')
    cafe.pages["/menu"] = Reply(html, headers={"X-Robots-Tag": directives})
    crawl()
    assert found("shakshuka") == ["Kahvila Aamu"]


def test_crawl_delay_parts_every_request(cafe):
    cafe.pages |= {"/robots.txt": robots("Crawl-delay: 0.3"), "/menu/": cafe.pages["/menu"]}
    cafe.pages["/menu"] = Reply(status=301, headers={"Location": "/menu/"})
    spans = clocked(cafe)
    crawl()
    assert (len(spans), found("shakshuka")) == (4, ["Kahvila Aamu"])
    assert all(later[0] - earlier[1] >= 0.3 for earlier, later in pairwise(spans))


def test_a_crawl_delay_too_long_to_wait_out_gives_one_page_a_visit(cafe):
    cafe.pages["/robots.txt"] = robots("Crawl-delay: 3600")
    assert (crawl().pages, crawl().total) == (1, 0)
    let_days_pass(0.05)
    assert (crawl().pages, found("shakshuka")) == (1, ["Kahvila Aamu"])


@pytest.mark.parametrize("path", ["/robots.txt", "/", "/menu"])
@pytest.mark.parametrize("form", ["seconds", "date"])
def test_retry_after_rests_the_whole_site(cafe, monkeypatch, path, form):
    monkeypatch.setattr("search.fetching.robots.KEEP_FAILURE_SECONDS", 0)
    cafe.pages["/"] = page("Aamu", links("menu", "contact"))
    moment = format_datetime(datetime.now(UTC) + timedelta(days=3), usegmt=True)
    headers = {"Retry-After": moment if form == "date" else str(3 * 24 * 3600)}
    well, cafe.pages[path] = dict(cafe.pages), Reply(status=429, headers=headers)
    crawl()
    assert cafe.paths[-1] == path
    cafe.pages, cafe.requests = well, []

    let_days_pass(2.9)
    add_place("Aamu Korpi", north_of(JOENSUU, 3000), url=cafe.url)
    crawl()
    assert cafe.paths == []
    let_days_pass(0.2)
    crawl()
    assert len(found("shakshuka")) == 2


def test_a_short_retry_after_is_waited_out(cafe):
    answers, times = [cafe.pages["/menu"], Reply(status=503, headers={"Retry-After": "1"})], []
    cafe.pages["/menu"] = lambda _: times.append(time.monotonic()) or answers.pop()
    crawl()
    assert (found("shakshuka"), times[1] - times[0] >= 1) == (["Kahvila Aamu"], True)


def test_a_page_is_asked_for_only_if_it_has_changed_and_ever_less_often(cafe):
    menu, modified = cafe.pages["/menu"], "Mon, 01 Jun 2026 10:00:00 GMT"

    def answer(request):
        conditions = (request.headers["If-None-Match"], request.headers["If-Modified-Since"])
        if conditions == ('"v1"', modified):
            return Reply(status=304)
        return Reply(menu, headers={"ETag": '"v1"', "Last-Modified": modified})

    cafe.pages["/menu"] = answer
    crawl()
    menu = "A page that must not be sent"
    let_days_pass(15)
    assert (crawl().pages, found("shakshuka")) == (2, ["Kahvila Aamu"])
    let_days_pass(15)
    assert crawl().total == 0


def test_a_site_that_is_down_keeps_its_text_for_a_month(cafe):
    crawl()
    cafe.pages = {"/": Reply(status=500), "/menu": Reply(status=500)}
    for days, names in [(15, ["Kahvila Aamu"]), (20, [])]:
        let_days_pass(days)
        outcomes = crawl().outcomes
        assert found("shakshuka") == names
    assert outcomes == {Outcome.FAILED: 1}


def test_workers_share_the_sites_and_ask_each_one_thing_at_a_time(serve_site):
    sites = [
        serve_site({"/": page("Aamu", links("menu", "hours")), "/menu": MENU, "/hours": "<p>"})
        for _ in range(4)
    ]
    spans = list(map(clocked, sites))
    for number, site in enumerate(sites * 2):
        add_place("Aamu", north_of(JOENSUU, 500 * number), url=site.url)
    crawls.request_crawl()

    def work(_):
        Runner().run()
        connection.close()

    with ThreadPoolExecutor(3) as workers:
        list(workers.map(work, range(3)))

    assert all(site.paths == ["/robots.txt", "/", "/menu", "/hours"] for site in sites)
    assert all(a[1] <= b[0] for one in spans for a, b in pairwise(sorted(one)))


def test_it_gives_way_to_a_search_that_is_reading_the_web(cafe, monkeypatch):
    monkeypatch.setattr(politeness, "MAX_SEARCH_WAIT_SECONDS", 60)
    sharing.mark_searching(60)
    asked_meanwhile = []
    search = threading.Timer(0.5, lambda: (asked_meanwhile.extend(cafe.paths), sharing.mark_idle()))
    search.start()
    crawl()
    assert (asked_meanwhile, found("shakshuka")) == ([], ["Kahvila Aamu"])


def test_what_it_reads_does_not_depend_on_searches(cafe, serve_site):
    found_by_a_search = serve_site({"/": page("Ilta", MENU)})
    add_place("Ilta", north_of(JOENSUU, 900), source="web", url=found_by_a_search.url)
    fetch_page(f"{cafe.url}/", Deadline(10))
    cafe.requests.clear()

    crawl()

    assert (found_by_a_search.paths, cafe.paths) == ([], ["/", "/menu"])
    assert recall(f"{cafe.url}/menu") is None
