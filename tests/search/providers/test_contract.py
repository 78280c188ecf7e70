"""What the pipeline may expect of every provider."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import pytest

from search.archive import writing
from search.archive.index import index_path
from search.providers import Hit, Provider, Question, Reply, ask
from search.providers.archive import ArchiveProvider
from search.providers.ddgs import DdgsProvider
from search.providers.registry import PROVIDERS
from search.runtime.deadline import Deadline
from tests.support import sites
from tests.support.searxng import json_reply
from tests.support.warc import write_warc

QUESTION = Question("leipomo", "Joensuu", "FI", "fi")
HIT = Hit("https://aamu.example/", "Leipomo Aamu", "Tuoretta leipää")


@dataclass
class Rig:
    provider: Provider
    """Its service knows HIT, and one result that is no web page."""
    break_service: Callable[[], object]
    stall_service: Callable[[], object]


@pytest.fixture
def searxng_rig(searxng):
    searxng.results = [{"url": HIT.url, "title": HIT.title, "content": HIT.snippet}, "javascript:1"]
    return Rig(
        searxng.provider,
        lambda: setattr(searxng, "reply", json_reply({"error": "leipomo"}, 500)),
        lambda: setattr(searxng, "delay", 30),
    )


@pytest.fixture
def brave_rig(brave):
    results = [{"url": HIT.url, "title": HIT.title, "description": HIT.snippet}, {"url": "ftp://a"}]
    brave.pages["/search"] = json_reply({"web": {"results": results}})
    return Rig(
        brave.provider,
        lambda: brave.pages.update({"/search": sites.Reply("leipomo secret-key", status=502)}),
        lambda: setattr(brave, "delay", 30),
    )


@pytest.fixture
def ddgs_rig(engines):
    engines.set_all(hits=[HIT, Hit("/a", "", "")])
    return Rig(
        DdgsProvider(),
        lambda: engines.set_all(error=OSError("error for url /?q=leipomo")),
        lambda: engines.set_all(delay=30),
    )


@pytest.fixture
def archive_rig(tmp_path):
    page = f"<title>{HIT.title}</title><p>{HIT.snippet}"
    writing.add([write_warc(tmp_path / "a.warc", {HIT.url: page, "ftp://a.example/": page})])
    return Rig(ArchiveProvider(), lambda: index_path().write_text("junk" * 99), lambda: None)


@pytest.fixture(params=PROVIDERS)
def rig(request):
    return request.getfixturevalue(f"{request.param}_rig")


def test_it_gives_web_pages(rig):
    assert ask(rig.provider, QUESTION, Deadline(20)) == Reply([HIT])


def test_hits_that_are_all_unusable_are_a_problem(rig, monkeypatch):
    batches = [[Hit("https%3A%2F%2Faamu.example", "Aamu", "")], [Hit("", "", "")]]
    monkeypatch.setattr(rig.provider, "search_in_batches", lambda *_: batches)
    reply = ask(rig.provider, QUESTION, Deadline(20))
    assert reply == Reply([], "None of its results has a usable web address.")


def test_any_text_is_a_question(rig):
    question = replace(QUESTION, words='!!g "leipomo* NEAR( -ä&q=\r\n\0', town="L'Haÿ-les-Roses")
    assert ask(rig.provider, question, Deadline(20)) == Reply([HIT])


def test_a_failure_is_a_problem_that_reveals_neither_query_nor_key(rig, caplog):
    rig.break_service()
    reply = ask(rig.provider, QUESTION, Deadline(20))
    assert reply.hits == []
    assert reply.problem
    assert "unexpectedly" not in reply.problem
    assert not any(secret in reply.problem + caplog.text for secret in ("leipomo", "secret-key"))


def test_it_keeps_the_deadline(rig):
    rig.stall_service()
    started = time.monotonic()
    reply = ask(rig.provider, QUESTION, Deadline(0 if rig.provider.local else 0.2))
    assert time.monotonic() - started < 3
    assert reply == Reply([], "It did not answer in time.")
