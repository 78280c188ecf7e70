"""Each provider, set up against a stand-in for its service."""

import time

import ddgs
import pytest
from ddgs.exceptions import DDGSException

from search.providers import brave as brave_module
from search.providers.searxng import SearxngProvider
from tests.support.searxng import Searxng, json_reply
from tests.support.sites import Site


@pytest.fixture
def searxng(settings):
    with Searxng() as service:
        settings.MOPSI_SEARXNG_URL = service.url
        service.provider = SearxngProvider()
        yield service


@pytest.fixture
def brave(settings, monkeypatch):
    with Site({"/search": json_reply({})}) as service:
        monkeypatch.setattr(brave_module, "ENDPOINT", f"{service.url}/search")
        monkeypatch.setattr(brave_module.BraveProvider, "works_offline", True)
        settings.MOPSI_BRAVE_KEY = "secret-key"
        service.provider = brave_module.BraveProvider()
        yield service


@pytest.fixture
def engines(monkeypatch):
    """Replaces the ddgs library, whose traffic no mock of requests would catch."""

    class Engines:
        results = []
        error = None
        delay = 0
        calls = []

        def __init__(self, proxy=None, timeout=5, *, verify=True):
            pass

        def text(self, query, **options):
            self.calls.append((query, options))
            time.sleep(self.delay)
            if self.error or not self.results:
                raise self.error or DDGSException("No results found.")
            return self.results

    monkeypatch.setattr(ddgs, "DDGS", Engines)
    monkeypatch.setattr("search.providers.ddgs.DdgsProvider.works_offline", True)
    return Engines
