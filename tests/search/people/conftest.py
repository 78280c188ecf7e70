import pytest

from tests.support.people import add_user, browser_of


@pytest.fixture(autouse=True)
def _known_places_only(db, settings):
    settings.MOPSI_PROVIDERS = ["archive"]


@pytest.fixture
def aino():
    return add_user("aino")


@pytest.fixture
def client(aino):
    return browser_of(aino)
