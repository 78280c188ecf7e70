import time

import pytest

from search.providers import Hit, Question, Reply, ask
from search.providers.backoff import BACKOFF_SECONDS, MAX_BACKOFF_SECONDS
from search.providers.base import Fault
from search.providers.searxng import SearxngProvider
from search.runtime.deadline import Deadline
from tests.support import sites
from tests.support.installation import free_port
from tests.support.searxng import json_reply

QUESTION = Question("bakery", "Joensuu", "FI", "fi")
SHOP = "https://aamu.example/"


def search(provider, question=QUESTION):
    return ask(provider, question, Deadline(10))


def test_the_request_follows_its_api(searxng):
    assert search(searxng.provider) == Reply([])
    [request] = searxng.requests
    assert request.query.items() >= {"q": "bakery Joensuu", "language": "fi-FI"}.items()
    assert "timeout_limit" not in request.query
    assert "text/html" in request.headers["Accept"]
    assert request.headers["Accept-Language"] == "fi-FI"


@pytest.mark.parametrize(
    ("question", "query"),
    [
        (Question("!!g pizza !wp :de <3 !", "Oulu", "FI", "fi"), "g pizza wp de 3 Oulu"),
        (Question("pizza oulu", "Oulu", "FI", "fi"), "pizza oulu"),
        (Question("pizza", "Salem", "US", "en", region="MA"), "pizza Salem, MA"),
        (Question("pizza", "Oulu", "FI", "fi", region="North Ostrobothnia"), "pizza Oulu"),
    ],
)
def test_the_query_names_the_town_and_holds_no_commands(searxng, question, query):
    search(searxng.provider, question)
    assert searxng.queries == [query]


@pytest.mark.parametrize("ending", ["/", "/search", "/search/", "/search?q="])
def test_its_address_may_be_written_in_several_ways(searxng, settings, ending):
    settings.MOPSI_SEARXNG_URL += ending
    assert search(SearxngProvider()) == Reply([])


def test_odd_results_are_passed_over_and_some_engines_may_fail(searxng):
    searxng.results = [
        {"url": None},
        7,
        {"url": SHOP, "title": ["x"], "content": "a\n\ud800"},
        SHOP,
    ]
    searxng.failed = [["brave", "timeout"]]
    assert search(searxng.provider) == Reply([Hit(SHOP, "", "a ?")])


FAULTS = [
    (sites.Reply("<h1>Forbidden</h1>", status=403), "search.formats", Fault.DENIED),
    (sites.Reply(status=302, headers={"Location": "/"}), "redirect", Fault.DENIED),
    (sites.Reply("Too Many Requests", "text/plain", 429), "too many", Fault.RATE_LIMITED),
    (sites.Reply('<div class="g-recaptcha">'), "CAPTCHA", Fault.CAPTCHA),
    (sites.Reply('{"results": [', "application/json"), "JSON", Fault.BAD_REPLY),
    (sites.Reply("[" * 100_000, "application/json"), "JSON", Fault.BAD_REPLY),
    (json_reply([]), "JSON", Fault.BAD_REPLY),
    (json_reply({"results": None}), "JSON", Fault.BAD_REPLY),
    (json_reply({"error": "search error"}, 500), "500", Fault.BAD_REPLY),
    (
        json_reply({"results": [], "unresponsive_engines": [["brave", "Suspended: CAPTCHA"]]}),
        "The search engines failed: brave (Suspended: CAPTCHA)",
        Fault.ENGINES_FAILED,
    ),
]


@pytest.fixture
def wait(monkeypatch):
    real = time.time
    return lambda seconds: monkeypatch.setattr(time, "time", lambda: real() + seconds)


@pytest.mark.parametrize(("reply", "message", "fault"), FAULTS)
def test_a_fault_is_named_through_its_rest_and_then_forgotten(searxng, wait, reply, message, fault):
    searxng.reply = reply
    assert message in search(searxng.provider).problem
    searxng.reply, searxng.results = None, [SHOP]
    wait(BACKOFF_SECONDS[fault] - 4)
    assert message in search(SearxngProvider()).problem
    assert len(searxng.requests) == 1
    wait(BACKOFF_SECONDS[fault] + 1)
    assert search(searxng.provider) == Reply([Hit(SHOP, "", "")])


@pytest.mark.parametrize(("asked", "rest"), [(7, 7), (10**8, MAX_BACKOFF_SECONDS)])
def test_retry_after_sets_the_rest_within_reason(searxng, wait, asked, rest):
    searxng.reply = sites.Reply(status=429, headers={"Retry-After": str(asked)})
    search(searxng.provider)
    searxng.reply = None
    wait(rest - 4)
    assert search(searxng.provider).problem
    wait(rest + 1)
    assert search(searxng.provider) == Reply([])


def test_one_bad_query_does_not_rest_it_for_everyone(searxng):
    searxng.reply = json_reply({"error": "No query"}, 400)
    assert search(searxng.provider).problem
    searxng.reply = None
    assert search(searxng.provider) == Reply([])


def test_a_corrected_address_is_asked_at_once(searxng, settings):
    settings.MOPSI_SEARXNG_URL = f"http://127.0.0.1:{free_port()}"
    assert "could not be reached" in search(SearxngProvider()).problem
    assert search(searxng.provider) == Reply([])


def test_a_bug_is_a_problem_and_is_logged_without_the_query(searxng, monkeypatch, caplog):
    monkeypatch.setattr(SearxngProvider, "search", lambda *_: {}["bakery"])
    assert search(searxng.provider) == Reply([], "It failed unexpectedly.")
    assert "KeyError" in caplog.text
    assert "bakery" not in caplog.text
