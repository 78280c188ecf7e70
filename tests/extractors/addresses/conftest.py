import pytest

from gazetteer.index import open_gazetteer


@pytest.fixture(scope="session")
def towns_only(tmp_path_factory):
    """The gazetteer of a new installation."""
    return open_gazetteer(tmp_path_factory.mktemp("nothing"))
