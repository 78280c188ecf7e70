import threading

import pytest

from search.sources.web import under_way
from tests.support.searxng import Searxng
from tests.support.town import load_addresses
from tests.support.waiting import wait_until


@pytest.fixture
def engine(settings, tmp_path, transactional_db, monkeypatch):
    """The only provider, in a town whose addresses are known."""
    from search.sources.web.warmup import warm_up_reading

    load_addresses(tmp_path)
    warm_up_reading()
    monkeypatch.setattr(under_way, "prepare_thumbnails", lambda pictures: None)
    with Searxng() as running:
        settings.MOPSI_PROVIDERS, settings.MOPSI_SEARXNG_URL = ["searxng"], running.url
        settings.MOPSI_DEADLINE = 20
        yield running
    wait_for_metasearches()


def wait_for_metasearches():
    wait_until(lambda: not any(one.name == "metasearch" for one in threading.enumerate()))
