import pytest
from django.utils import translation
from lxml import html


@pytest.fixture(autouse=True)
def _known_places_only(db, settings):
    settings.MOPSI_PROVIDERS = ["archive"]


@pytest.fixture(autouse=True)
def _in_english():
    """A request leaves its language active."""
    with translation.override("en"):
        yield


@pytest.fixture
def page_at(client):
    def page_at(url, status=200, **options):
        response = client.get(url, **options)
        assert response.status_code == status
        return html.fromstring(response.text)

    return page_at
