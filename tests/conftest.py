import ipaddress
from contextlib import ExitStack

import hypothesis
import pytest
from django.core.cache import caches

from tests.support.installation import Installation
from tests.support.sites import Site

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(settings, tmp_path):
    """Each test has its own data folder and empty caches."""
    settings.MOPSI_HOME = tmp_path / "home"
    settings.MOPSI_HOME.mkdir()
    for cache in caches.all():
        cache.clear()
    return settings.MOPSI_HOME


@pytest.fixture
def serve_site(settings):
    """Starts sites on loopback, which pages may then be fetched from."""
    settings.MOPSI_ALLOW_NETWORKS = [ipaddress.ip_network("127.0.0.0/8")]
    with ExitStack() as running:
        yield lambda pages=None, **options: running.enter_context(Site(pages, **options))


@pytest.fixture
def mopsi(tmp_path):
    """The real command, in processes of its own."""
    return Installation(tmp_path / "installation")
