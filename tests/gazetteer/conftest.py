import pytest

from gazetteer.datasets import retries
from gazetteer.gazetteer import open_gazetteer
from search.sources.map_data.store import dataset_store
from tests.gazetteer.files import osm_pbf
from tests.gazetteer.mirror import publish
from tests.gazetteer.overture import Publisher


@pytest.fixture
def store(db):
    return dataset_store()


@pytest.fixture
def load(store, tmp_path):
    """Loads bytes under a file name, which by default tells nothing of their format."""

    def load(content, name="download", **options):
        path = tmp_path / name
        path.write_bytes(content)
        return store.load(path, **options)

    return load


@pytest.fixture(scope="session")
def towns_only(tmp_path_factory):
    return open_gazetteer(tmp_path_factory.mktemp("nothing"))


@pytest.fixture(autouse=True)
def retries_without_backoff(monkeypatch):
    monkeypatch.setattr(retries, "RETRY", retries.RETRY.new(backoff_factor=0))


@pytest.fixture
def mirror(serve_site, settings):
    site = serve_site()
    publish(site, osm_pbf())
    settings.MOPSI_GEOFABRIK_URL = settings.MOPSI_GEONAMES_URL = site.url
    return site


@pytest.fixture
def publisher(serve_site, settings):
    site = serve_site()
    settings.MOPSI_OVERTURE_URL = site.url
    return Publisher(site)
