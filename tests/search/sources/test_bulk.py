"""A large data set's listings are made in a second process."""

import pytest

from search.models import Listing
from search.sources.map_data import bulk
from search.sources.map_data.store import dataset_store
from tests.gazetteer.overture import lines, place


@pytest.fixture
def load(db, tmp_path, monkeypatch):
    monkeypatch.setattr(bulk, "CHUNK_SIZE", 10)
    monkeypatch.setattr(bulk, "BATCH_SIZE", 120)

    def load(rows):
        (tmp_path / "places").write_bytes(lines(rows))
        return dataset_store().load(tmp_path / "places")

    return load


def test_each_place_arrives_whole_and_the_last_of_one_id_counts(load):
    door = {"addresses": [{"freeform": "Tikkakuja 7", "locality": "Joensuu", "country": "FI"}]}
    rows = [place(f"Cafe {at}", lat=62 + at / 100, **door) for at in range(250)]
    load([place("Former", id=rows[0]["id"], lat=62), *rows])

    stored = Listing.objects.values_list("name", "lat", "street")
    assert set(stored) == {(row["names"]["primary"], row["at"][1], "Tikkakuja") for row in rows}
