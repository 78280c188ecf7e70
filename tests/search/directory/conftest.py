import pytest

from tests.support.people import add_user, browser_of
from tests.support.town import load_addresses


@pytest.fixture(autouse=True)
def _known_places_only(db, settings):
    settings.MOPSI_PROVIDERS = ["archive"]


@pytest.fixture
def town(tmp_path):
    load_addresses(tmp_path)


@pytest.fixture
def operator():
    return browser_of(add_user("operator", is_staff=True, is_superuser=True))


@pytest.fixture
def act(operator):
    """Runs an action of an admin list on some of its rows."""

    def act(model, action, *rows, client=operator):
        chosen = {"action": action, "_selected_action": [row.pk for row in rows], "index": 0}
        return client.post(f"/admin/directory/{model}/", chosen, follow=True)

    return act
