import shutil

import pytest

from tests.support.installation import Installation
from tests.support.operating import furnish
from tests.support.searxng import Searxng


@pytest.fixture(scope="session")
def furnished_home(tmp_path_factory):
    return furnish(Installation(tmp_path_factory.mktemp("furnished") / "home")).home


@pytest.fixture
def furnished(furnished_home, mopsi):
    shutil.copytree(furnished_home, mopsi.home)
    return mopsi


@pytest.fixture
def engine(mopsi):
    with Searxng() as running:
        mopsi.settings["MOPSI_SEARXNG_URL"] = running.url
        yield running
