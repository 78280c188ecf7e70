import pytest

from search.responses import Document
from search.sources.web.listings import listings_of
from search.sources.web.store import remember_page
from search.sources.web.understanding import PageTask, read_record
from tests.support.places import JOENSUU


@pytest.fixture
def read_page(db):
    """Stores a page as a search that found it would."""

    def read(url, html):
        document = Document(url, html.encode(), "text/html; charset=utf-8", None)
        listings = listings_of(read_record(PageTask(document, JOENSUU)))
        remember_page([url], listings)
        return listings

    return read


@pytest.fixture(autouse=True)
def _known_places_only(settings):
    settings.MOPSI_PROVIDERS = ["none"]
