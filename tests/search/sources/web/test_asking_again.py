"""What is remembered of a search, shared between searches, and refreshed."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from search.models import Listing
from search.pipeline import search, stream
from search.places.revision import announce_writing
from search.sources.web import live_search, query_cache
from search.sources.web.refresh import refresh_due_pages
from search.sources.web.store import writing
from tests.search.sources.web.conftest import wait_for_web_searches
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.searching import answer_to, names, names_for, request_for
from tests.support.sites import Reply
from tests.support.town import AT_400_M, AT_900_M, shop_page
from tests.support.waiting import wait_until

BREAD = "Our bakery has fresh rye bread every morning."


@pytest.fixture
def bakery(engine, serve_site):
    site = serve_site({"/": shop_page("Aamu", BREAD, AT_400_M)})
    engine.results = [f"{site.url}/"]
    return site


def let_days_pass(days):
    for listing in Listing.objects.all():
        for field in ("seen_at", "checked_at", "missing_since"):
            if moment := getattr(listing, field):
                setattr(listing, field, moment - timedelta(days))
        listing.save()


def test_the_same_words_in_the_same_town_are_asked_once(engine, bakery):
    first = answer_to("bakery")
    second = answer_to(" Bakery", lat=62.61, lon=29.75)
    assert names(first) == names(second) == ["Aamu"]
    assert second.complete
    answer_to("bakery", near="Turku")
    assert engine.queries == ["bakery Joensuu", "bakery Turku"]


def test_what_one_search_found_answers_another(engine, bakery):
    answer_to("bakery")
    engine.results = []
    assert names_for("rye bread") == ["Aamu"]


def test_a_stale_answer_comes_at_once_and_is_refreshed_behind(engine, bakery, monkeypatch):
    monkeypatch.setattr(query_cache, "FRESH_SECONDS", 0)
    answer_to("bakery")
    bakery.pages["/"] = shop_page("Aamu", BREAD, AT_900_M)
    bakery.delay = 1

    assert [round(result.distance_m) for result in answer_to("bakery").results] == [400]
    wait_for_web_searches()
    assert [round(result.distance_m) for result in answer_to("bakery").results] == [900]


def test_failed_engines_are_not_remembered_as_nothing(engine, bakery, monkeypatch):
    monkeypatch.setattr("search.providers.backoff.BACKOFF_SECONDS", {})
    found, engine.results, engine.failed = engine.results, [], [["google", "timeout"]]
    failed = answer_to("bakery")
    assert (failed.complete, [problem.source for problem in failed.problems]) == (
        False,
        ["searxng"],
    )

    engine.results, engine.failed = found, []
    assert names_for("bakery") == ["Aamu"]


def test_nor_are_pages_that_all_failed(engine, bakery):
    page, bakery.pages["/"] = bakery.pages["/"], Reply(status=503)
    assert not answer_to("bakery").complete
    bakery.pages["/"] = page
    assert names_for("bakery") == ["Aamu"]


@pytest.mark.parametrize("path", ["/", "/robots.txt"])
def test_a_retry_reads_the_pages_that_failed_and_asks_no_one_once_all_is_read(
    engine, bakery, serve_site, path
):
    page = shop_page("Yö", BREAD, AT_900_M)
    dead = serve_site({"/": page} | {path: Reply(status=500)})
    engine.results.append(f"{dead.url}/")

    def retry():
        return search(request_for("bakery"), retry=True)

    assert not answer_to("bakery").complete
    assert not retry().complete
    del dead.pages[path]
    dead.pages["/"] = page

    for answer in (retry(), retry(), answer_to("bakery")):
        assert (names(answer), answer.complete) == (["Aamu", "Yö"], True)
    assert len(engine.queries) == 3


def test_a_retry_respects_a_site_that_said_to_wait(engine, bakery):
    bakery.pages["/robots.txt"] = Reply(status=429, headers={"Retry-After": "120"})
    answer_to("bakery")
    search(request_for("bakery"), retry=True)
    assert bakery.paths == ["/robots.txt"]


def test_a_late_provider_is_named_and_known_places_still_come(engine, settings):
    add_place("Ilta", categories="shop=bakery")
    engine.delay, settings.MOPSI_DEADLINE = 60, 0.3
    answer = answer_to("bakery")
    assert (names(answer), [problem.source for problem in answer.problems]) == (
        ["Ilta"],
        ["searxng"],
    )


def test_identical_searches_in_flight_share_their_work(engine, bakery):
    engine.delay = 1

    def search_and_leave(_):
        try:
            return names_for("bakery")
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(search_and_leave, range(4))) == [["Aamu"]] * 4
    assert (len(engine.queries), bakery.paths.count("/")) == (1, 1)


def test_a_stream_gives_known_places_first_and_the_webs_as_they_come(engine, bakery, serve_site):
    add_place("Ilta", north_of(JOENSUU, 5000), categories="shop=bakery")
    engine.delay = 0.3
    slow = serve_site({"/": shop_page("Yö", BREAD, AT_900_M)}, delay=1)
    engine.results.append(f"{slow.url}/")

    answers = list(stream(request_for("bakery")))

    assert list(dict.fromkeys(len(answer.results) for answer in answers)) == [1, 2, 3]
    assert [answer.progress.finished for answer in answers].count(True) == 1
    assert (answers[-1].progress.pages_read, answers[-1].complete) == (2, True)


def test_a_search_that_no_one_awaits_stops_and_is_not_remembered(engine, bakery):
    bakery.delay = 60
    answers = stream(request_for("bakery"))
    next(answers)
    wait_until(lambda: bakery.requests)

    answers.close()

    started = time.monotonic()
    wait_for_web_searches()
    assert time.monotonic() - started < 10
    engine.results = []
    answer_to("bakery")
    assert len(engine.queries) == 2


def test_a_search_goes_on_for_its_follower_when_its_own_client_leaves(engine, bakery):
    bakery.delay = 1
    first, second = stream(request_for("bakery")), stream(request_for("bakery"))
    next(first)
    next(second)

    first.close()

    *_, answer = second
    assert (names(answer), answer.complete, len(engine.queries)) == (["Aamu"], True, 1)


def test_a_follower_is_told_the_problems_and_does_not_ask_again(engine, bakery):
    engine.delay, bakery.pages["/"] = 0.5, Reply(status=500)
    first, second = stream(request_for("bakery")), stream(request_for("bakery"))
    next(first)
    next(second)

    (*_, own), (*_, followed) = first, second

    assert followed.progress == own.progress
    assert (followed.progress.nothing_read, len(engine.queries)) == (True, 1)


def test_a_follower_searches_by_itself_when_the_other_process_has_died(engine, bakery, monkeypatch):
    with monkeypatch.context() as dying:
        dying.setattr(live_search.WebSearch, "start", lambda search: None)
        next(stream(request_for("bakery")))
    assert names_for("bakery") == ["Aamu"]


@pytest.mark.parametrize(
    ("limit", "value"), [("_client_slots", threading.Semaphore(0)), ("MAX_SEARCHES", 0)]
)
def test_past_a_limit_on_searches_known_places_still_come(engine, monkeypatch, limit, value):
    add_place("Ilta", categories="shop=bakery")
    monkeypatch.setattr(live_search, limit, value)
    answer = answer_to("bakery")
    assert (names(answer), answer.problems, engine.queries) == (["Ilta"], (live_search.BUSY,), [])


@pytest.mark.parametrize("is_ours", [True, False])
def test_waiting_behind_another_page_is_no_storage_problem_but_behind_a_stranger_is(
    engine, bakery, settings, monkeypatch, is_ours
):
    settings.MOPSI_DEADLINE = 3
    monkeypatch.setattr(live_search, "MAX_WRITE_WAIT_SECONDS", 0)
    announce_writing(60 if is_ours else 0)
    with writing:
        answer = answer_to("bakery")
    wait_until(Listing.objects.exists)

    assert not answer.complete
    assert any(problem.source == "storage" for problem in answer.problems) is not is_ours
    assert names_for("bakery") == ["Aamu"]


@pytest.mark.parametrize("cause", ["database is locked", "database or disk is full"])
def test_when_places_cannot_be_stored_the_known_ones_come_and_the_web_is_asked_again(
    engine, bakery, monkeypatch, cause
):
    add_place("Ilta", north_of(JOENSUU, 5000), categories="shop=bakery")

    def refuse(*_):
        raise OperationalError(cause)

    with monkeypatch.context() as broken:
        broken.setattr(live_search, "remember_page", refuse)
        answer = answer_to("bakery")

    assert (names(answer), [problem.source for problem in answer.problems]) == (
        ["Ilta"],
        ["storage"],
    )
    assert sorted(names_for("bakery")) == ["Aamu", "Ilta"]
    assert len(engine.queries) == 2


@pytest.mark.parametrize("now", [Reply(status=404), shop_page("Aamu", "We have closed.")])
def test_a_place_whose_page_is_gone_or_has_lost_the_address_fades_out(engine, bakery, now):
    before = answer_to("bakery").results[0].score.total
    bakery.pages["/"] = now

    let_days_pass(8)
    refresh_due_pages()
    assert answer_to("bakery").results[0].score.total < 0.6 * before

    let_days_pass(8)
    refresh_due_pages()
    assert (names_for("bakery"), Listing.objects.count()) == ([], 0)


def test_a_page_that_comes_back_brings_its_place_back_under_the_same_id(engine, bakery):
    [before] = answer_to("bakery").results
    page = bakery.pages.pop("/")
    let_days_pass(8)
    refresh_due_pages()

    bakery.pages["/"] = page
    let_days_pass(2)
    refresh_due_pages()

    [after] = answer_to("bakery").results
    assert (after.place.id, after.score.total) == (before.place.id, before.score.total)


def test_a_site_that_is_down_loses_nothing_for_a_month(engine, bakery):
    answer_to("bakery")
    bakery.pages["/"] = Reply(status=500)
    for days, is_missing in [(8, False), (30, True)]:
        let_days_pass(days)
        refresh_due_pages()
        assert (Listing.objects.get().missing_since is not None) == is_missing
    assert Listing.objects.get().checked_at > timezone.now() - timedelta(hours=1)


def test_a_page_stored_with_the_rest_of_its_text_is_no_storage_problem(engine, bakery, monkeypatch):
    store, refusals = live_search.remember_page, [OperationalError("database is locked")]

    def refuse_once(*page):
        if refusals:
            raise refusals.pop()
        store(*page)

    monkeypatch.setattr(live_search, "remember_page", refuse_once)
    bakery.pages["/"] = shop_page("Aamu", BREAD, AT_400_M, f"<p>{BREAD}" * 100)
    answer = answer_to("bakery")

    assert (names(answer), answer.complete, Listing.objects.count()) == (["Aamu"], True, 1)
