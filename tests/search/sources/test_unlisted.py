"""A place that a new release of its map drops."""

import pytest
from django.core.management import call_command

from gazetteer.datasets.catalogue import CATALOGUE
from gazetteer.datasets.loading import LoadOptions
from gazetteer.datasets.progress import quietly
from gazetteer.datasets.replacement import DoubtfulReplacementError, Replacing
from gazetteer.datasets.store import DatasetStore
from gazetteer.errors import GazetteerError
from mopsi.management.commands import worker
from search.directory.hiding import hide_place
from search.models import CancelledValue, Listing, TermsVersion, UnlistedPlace
from search.people import limits
from search.people.errors import QuotaError
from search.people.saves import save_place
from search.people.tokens import issue_token
from search.places.reindexing import MIN_USABLE_RULES_VERSION, RULES_VERSION
from search.sources.map_data import upkeep
from search.sources.map_data.store import DatasetListings, dataset_store
from tests.support.places import JOENSUU
from tests.support.searching import names_for

pytestmark = pytest.mark.django_db

# The first two are one place, drawn twice.
NODES = {1: "Forno", 2: "Forno", 30: "Muki", 60: "Aamu", 90: "Ilta"}


@pytest.fixture
def release(tmp_path):
    def load(*numbers, replacing=Replacing.ALWAYS):
        nodes = ""
        for number in numbers:
            nodes += (
                f'<node id="{number}" lat="{JOENSUU.lat + number / 10_000}" lon="{JOENSUU.lon}">'
                f'<tag k="amenity" v="cafe"/><tag k="name" v="{NODES[number]}"/></node>'
            )
        path = tmp_path / "map.osm"
        path.write_text(f'<?xml version="1.0"?><osm version="0.6">{nodes}</osm>')
        return dataset_store().load(path, options=LoadOptions(replacing=replacing)).dataset

    return load


def listing(number):
    return Listing.objects.get(record_id=f"n{number}")


def test_its_link_and_saves_say_so_until_it_comes_back(release, admin_client, admin_user):
    release(1, 30, 60)
    place_id = listing(1).place_id
    save_place(admin_user, place_id)
    token = {"Authorization": f"Bearer {issue_token(admin_user, 'App')}"}

    release(30, 60)

    assert names_for("Forno") == []
    for url in (f"/places/{place_id}", f"/api/v1/places/{place_id}"):
        reply = admin_client.get(url)
        assert reply.status_code == 410
        assert "Forno is no longer listed" in reply.text
        assert "no-store" in reply["Cache-Control"]
    assert "no longer listed" in admin_client.get("/account/saved").text
    saves = admin_client.get("/api/v1/saves", headers=token).json()
    assert saves["features"] == []
    assert [(one["id"], one["name"]) for one in saves["no_longer_listed"]] == [(place_id, "Forno")]

    release(1, 30, 60, 90)

    saves = admin_client.get("/api/v1/saves", headers=token).json()
    assert [feature["id"] for feature in saves["features"]] == [place_id]
    assert saves["no_longer_listed"] == []
    assert not UnlistedPlace.objects.exists()


def test_a_cancelled_value_leaves_its_name(release, client):
    release(1, 30, 60)
    place_id = listing(1).place_id
    CancelledValue.objects.create(place_id=place_id, field="brand", value="Forno")
    release(30, 60)
    assert "Forno is no longer listed" in client.get(f"/places/{place_id}").text


def test_a_merged_place_comes_back_with_its_id_by_any_of_its_records(release, client):
    release(1, 2, 30, 60)
    place_id, other_key = listing(1).place_id, listing(2).key
    assert listing(2).place_id == place_id != other_key

    release(2, 30, 60)
    assert client.get(f"/api/v1/places/{place_id}").json()["id"] == place_id
    release(30, 60)
    for given_id in (place_id, other_key):
        assert client.get(f"/api/v1/places/{given_id}").status_code == 410
    release(2, 30, 60, 90)
    for given_id in (place_id, other_key):
        assert client.get(f"/api/v1/places/{given_id}").json()["id"] == place_id


def test_a_hidden_place_stays_hidden(release, client):
    release(1, 30, 60)
    place_id = listing(1).place_id
    hide_place(place_id, "Forno")
    release(30, 60)
    assert client.get(f"/places/{place_id}").status_code == 404
    release(1, 30, 60, 90)
    assert client.get(f"/places/{place_id}").status_code == 404


def test_a_refused_release_and_a_removal_leave_no_notes(release):
    first = release(1, 2, 30, 60)
    with pytest.raises(DoubtfulReplacementError):
        release(30, replacing=Replacing.IF_SURE)
    dataset_store().remove(first.id)
    assert not UnlistedPlace.objects.exists()


def test_a_removal_takes_the_notes_of_all_earlier_releases(release):
    release(1, 2, 30, 60)
    release(2, 30, 60)
    last = release(30, 60)
    assert UnlistedPlace.objects.count() == 2
    dataset_store().remove(last.id)
    assert not UnlistedPlace.objects.exists()


def test_only_its_user_removes_its_save(release, admin_client, admin_user, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SAVES", 1)
    release(1, 30, 60)
    place_id = listing(1).place_id
    save_place(admin_user, place_id)
    release(30, 60)

    with pytest.raises(QuotaError):
        save_place(admin_user, listing(30).place_id)
    admin_client.post(f"/places/{place_id}/unsave")
    assert not admin_user.saves.exists()


def test_a_process_with_an_empty_folder_deletes_no_places(release, tmp_path):
    release(30, 60)
    elsewhere = DatasetStore(tmp_path / "empty", DatasetListings())

    assert not elsewhere.is_interrupted()
    elsewhere.finish_loads()
    with pytest.raises(GazetteerError, match="Mount the data folder"):
        elsewhere.load(tmp_path / "map.osm")
    assert sorted(names_for("cafe")) == ["Aamu", "Muki"]

    assert list(elsewhere.rebuild()) == []  # So the operator says that the files are gone.
    assert not Listing.objects.exists()


def test_a_worker_with_an_empty_folder_does_not_start(release, monkeypatch):
    monkeypatch.setattr(worker, "prepare_database", lambda: None)
    monkeypatch.setattr(worker, "Pool", None)
    release(30)
    (dataset_store().root / CATALOGUE).unlink()
    with pytest.raises(GazetteerError, match="Mount the data folder"):
        call_command("worker")


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("rules", [RULES_VERSION, MIN_USABLE_RULES_VERSION - 1])
def test_a_rebuild_with_an_empty_folder_leaves_the_index_alone(release, rules):
    release(30, 60)
    catalogue = dataset_store().root / CATALOGUE
    away = catalogue.rename(catalogue.with_suffix(".away"))
    TermsVersion.objects.all().delete()
    TermsVersion.objects.create(version=f"{rules}-00000000")

    with pytest.raises(GazetteerError, match="Mount the data folder"):
        upkeep.rebuild(quietly)
    with pytest.raises(GazetteerError, match="Mount the data folder"):
        call_command("reindex")

    away.rename(catalogue)
    assert sorted(names_for("cafe")) == ["Aamu", "Muki"]
