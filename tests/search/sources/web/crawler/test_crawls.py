"""Crawls as jobs: their area, their limits, the background, and the admin."""

import threading
from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.db import connection
from django.utils import timezone

from search.sources.web.crawler import crawls, runner, tasks
from search.sources.web.crawler.models import Crawl, CrawledSite, Outcome
from tests.search.sources.web.crawler.conftest import MENU, crawl, found, let_days_pass, page
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.waiting import wait_until

CRAWLS = "/admin/crawler/crawl/"


@pytest.fixture
def sites(serve_site):
    """By their places' distance from the centre, in km. The farthest was loaded first."""
    sites = {km: serve_site({"/": page("Aamu", MENU)}) for km in (30, 5, 1)}
    for km, site in sites.items():
        add_place(f"Aamu {km}", north_of(JOENSUU, 1000 * km), url=site.url)
    return sites


def asked(sites):
    return [km for km, site in sites.items() if site.requests]


def test_an_area_is_read_from_its_centre_outwards(sites):
    crawl(crawls.area_around("Joensuu", None), limit=1)
    assert asked(sites) == [1]
    assert crawl(crawls.area_around("Joensuu", 3000)).total == 0
    crawl(crawls.area_around("Joensuu", None))
    assert asked(sites) == [5, 1]


def test_a_site_out_of_reach_does_not_hold_up_the_others(sites):
    add_place("Ilta", url="https://ilta.example/")
    outcomes = [crawl(crawls.area_around("Joensuu", None), limit=1).outcomes for _ in range(2)]
    assert outcomes == [{Outcome.OUT_OF_REACH: 1}, {Outcome.READ: 1}]


def test_at_the_cap_on_disk_use_no_new_site_is_read_but_the_old_stay_current(sites, settings):
    crawl(limit=1)
    settings.MOPSI_CRAWL_MEGABYTES = CrawledSite.objects.get().size / 1e6
    let_days_pass(15)
    summary = "3 sites, 1 page: 1 read. No room for 2: raise MOPSI_CRAWL_MEGABYTES."
    assert (crawl().summary, asked(sites)) == (summary, [30])


def test_a_fault_of_ours_at_one_site_costs_the_others_nothing(sites, monkeypatch):
    update = runner.update_site
    monkeypatch.setattr(
        runner,
        "update_site",
        lambda host, stop: 1 / 0 if sites[5].url.endswith(host) else update(host, stop),
    )
    assert (crawl().outcomes, crawl().total) == ({Outcome.READ: 2, Outcome.UNREADABLE: 1}, 0)


@pytest.mark.parametrize(
    ("providers", "is_on", "count"),
    [(["searxng"], True, 2), (["searxng"], False, 0), (["archive"], True, 0), (["none"], True, 0)],
)
def test_the_background_keeps_to_its_budget_and_needs_a_web_provider(
    sites, settings, providers, is_on, count
):
    settings.MOPSI_PROVIDERS, settings.MOPSI_SEARXNG_URL = providers, sites[1].url
    settings.MOPSI_CRAWL, settings.MOPSI_CRAWL_SITES_A_DAY = is_on, 2
    tasks.look_after_crawls()
    add_place("Ilta", url=sites[1].url)
    tasks.look_after_crawls()
    assert asked(sites) == [30, 5][:count], [site.paths for site in sites.values()]

    Crawl.objects.update(created=timezone.now() - timedelta(hours=25))
    tasks.look_after_crawls()
    assert len(asked(sites)) == (3 if count else 0)


def test_cancelled_the_background_rests_for_a_day(sites, settings):
    settings.MOPSI_PROVIDERS, settings.MOPSI_SEARXNG_URL = ["searxng"], sites[1].url
    crawls.request_background_crawl()
    Crawl.objects.get().cancel()
    add_place("Ilta", url=sites[1].url)
    tasks.look_after_crawls()
    assert asked(sites) == []


def test_the_admin_reads_an_area_and_shows_how_it_went(sites, admin_client):
    refused = admin_client.post(f"{CRAWLS}add/", {"near": "Nowhereville Xq"})
    assert ("No place called" in refused.text, asked(sites)) == (True, [])

    overview = admin_client.post(f"{CRAWLS}add/", {"near": "Joensuu", "radius": 9000}, follow=True)

    assert "9 km around Joensuu" in overview.text
    assert "2 sites, 2 pages: 2 read." in overview.text
    assert found("shakshuka") == ["Aamu 1", "Aamu 5"]


def test_the_admin_lists_a_sites_pages_and_reads_it_again(cafe, admin_client):
    crawl()
    site = CrawledSite.objects.get()
    assert f"{cafe.url}/menu" in admin_client.get(f"/admin/crawler/crawledsite/{site}/change/").text
    cafe.pages["/menu"] = page("Menu", "<p>Borscht 8 €")
    chosen = {"action": "read_again", "_selected_action": site.pk}
    admin_client.post("/admin/crawler/crawledsite/", chosen)
    assert found("borscht") == ["Kahvila Aamu"]


def test_cancel_stops_a_visit_under_way_and_the_next_crawl_goes_on(cafe, admin_client):
    cancelled, home = threading.Event(), cafe.pages["/"]
    cafe.pages["/"] = lambda _: cancelled.wait(60) and home
    under_way = crawls.request_crawl()
    working = runner.Runner()
    worker = threading.Thread(target=lambda: (working.run(), connection.close()))
    worker.start()
    wait_until(lambda: "/" in cafe.paths)
    assert "0 of 1 site" in admin_client.get(f"{CRAWLS}progress/").text

    admin_client.post(f"{CRAWLS}{under_way.pk}/cancel/")
    wait_until(lambda: all(stop.is_set() for _, stop in list(working._visits.values())))
    cancelled.set()
    worker.join()

    assert "Cancelled" in admin_client.get(CRAWLS).text
    assert "/menu" not in cafe.paths
    assert (crawl().pages, found("shakshuka")) == (1, ["Kahvila Aamu"])


def test_who_may_only_look_cannot_start_or_cancel(cafe, client, django_user_model):
    user = django_user_model.objects.create_user("viewer", is_staff=True)
    client.force_login(user)
    assert client.get(CRAWLS).status_code == 403
    user.user_permissions.add(Permission.objects.get(codename="view_crawl"))
    under_way = crawls.request_crawl()
    replies = [client.get(CRAWLS), client.post(f"{CRAWLS}add/")]
    replies.append(client.post(f"{CRAWLS}{under_way.pk}/cancel/"))
    assert [reply.status_code for reply in replies] == [200, 403, 403]
