import pytest

from tests.support.district import load_district


@pytest.fixture
def ask(db, client):
    """Gives each feature's properties, with its position as `at`."""

    def ask(route="api", headers=None, **given):
        reply = client.get(f"/photon/{route}", given, headers=headers)
        assert reply.status_code == 200, reply.content
        features = reply.json()["features"]
        return [one["properties"] | {"at": one["geometry"]["coordinates"]} for one in features]

    return ask


@pytest.fixture
def district(db, tmp_path):
    load_district(tmp_path)
