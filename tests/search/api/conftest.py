import pytest
from django.contrib.auth.models import User

from search.people.tokens import issue_token


@pytest.fixture(autouse=True)
def _known_places_only(db, settings):
    settings.MOPSI_PROVIDERS = ["archive"]


@pytest.fixture
def token_header():
    token = issue_token(User.objects.create_user("client"), "map")
    return {"Authorization": f"Bearer {token}"}
