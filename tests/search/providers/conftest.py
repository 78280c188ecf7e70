"""Each provider, set up against a stand-in for the service that it asks."""

import pytest

from search.providers import brave as brave_module
from search.providers.searxng import SearxngProvider
from tests.support.engines import Engines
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
    with Engines(monkeypatch) as running:
        yield running
