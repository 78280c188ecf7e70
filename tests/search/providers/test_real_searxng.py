import pytest

from search.providers import Hit, Question, Reply, ask
from search.providers.searxng import SearxngProvider
from search.runtime.deadline import Deadline
from tests.support import sites
from tests.support.searxng import SEARXNG_PYTHON, Searxng, real_searxng

pytestmark = pytest.mark.skipif(not SEARXNG_PYTHON, reason="SEARXNG_PYTHON is not set")

HIT = Hit("https://aamu.example/Our%20Menu.html", "Bäckerei Aamu", "Brot & Brezn")


@pytest.fixture
def engine(settings, tmp_path):
    """The one that SearXNG asks."""
    result = {"url": HIT.url, "title": HIT.title, "content": HIT.snippet}
    with Searxng([result]) as running, real_searxng(tmp_path, running.url) as url:
        settings.MOPSI_SEARXNG_URL = url
        yield running


def search(words="bäckerei", seconds=5):
    return ask(SearxngProvider(), Question(words, "München", "DE", "en"), Deadline(seconds))


def test_words_reach_the_engine_as_words_and_a_refusal_is_named(engine):
    assert search("!!g :fi <1 bäckerei", 20) == Reply([HIT])
    assert engine.queries == ["g fi 1 bäckerei München"]
    assert engine.requests[0].query["language"] == "en"
    engine.reply = sites.Reply(status=429)
    assert "loopback (too many requests)" in search(seconds=20).problem


def test_our_hurry_does_not_get_a_healthy_engine_suspended(engine):
    engine.delay = 2
    assert search(seconds=1).problem == "It did not answer in time."
    assert search(seconds=20) == Reply([HIT])
