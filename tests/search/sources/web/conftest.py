import threading

import pytest

from tests.support.searxng import Searxng
from tests.support.town import load_addresses
from tests.support.waiting import wait_until


@pytest.fixture
def engine(settings, tmp_path, transactional_db, monkeypatch):
    """The only provider, in a town whose addresses are known."""
    from search.sources.web.warmup import warm_up_reading

    load_addresses(tmp_path)
    warm_up_reading()
    monkeypatch.setattr("search.thumbnails.tasks.prepare_thumbnails", lambda pictures: None)
    with Searxng() as running:
        settings.MOPSI_PROVIDERS, settings.MOPSI_SEARXNG_URL = ["searxng"], running.url
        settings.MOPSI_DEADLINE = 20
        yield running
    wait_for_web_searches()


def wait_for_web_searches():
    wait_until(lambda: not any(one.name == "web search" for one in threading.enumerate()))
