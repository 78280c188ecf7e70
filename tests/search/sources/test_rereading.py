"""What the server does by itself after an upgrade."""

import pytest

from gazetteer.datasets import catalogue
from gazetteer.datasets.catalogue import write_catalogue
from gazetteer.errors import GazetteerError
from mopsi.doctor.data import check_upkeep
from search.jobs.models import Job, JobState
from search.jobs.runner import run_in_order
from search.models import Listing, TermsVersion
from search.places import bulk_indexing, reindexing
from search.places.store import delete_listings
from search.sources.map_data import upkeep
from search.sources.map_data.store import dataset_store
from tests.support.maps import load_places
from tests.support.places import add_place
from tests.support.searching import answer_to, names_for

pytestmark = pytest.mark.django_db


@pytest.fixture
def earlier_map(tmp_path, monkeypatch):
    """It was loaded by a release that found no toilets."""
    with monkeypatch.context() as earlier:
        earlier.setattr(catalogue, "READER_VERSION", 1)
        dataset = load_places(tmp_path, (100, "amenity=toilets"), (200, "name=Muki | amenity=cafe"))
    delete_listings(Listing.objects.filter(name=""))
    return dataset


def run_upkeep(at_start=False):
    upkeep.request_due_chores(at_start)
    run_in_order(upkeep.KIND, upkeep.run_chore)


def test_a_map_from_an_earlier_release_is_read_again_and_keeps_its_ids(earlier_map):
    place_id = answer_to("cafe").results[0].place.id
    assert names_for("toilet") == []
    assert "before the last upgrade" in next(check_upkeep()).text

    run_upkeep()

    assert names_for("toilet") == ["Toilet"]
    assert answer_to("cafe").results[0].place.id == place_id
    assert dataset_store().get(earlier_map.id).loaded == earlier_map.loaded
    assert list(check_upkeep()) == []


def test_searches_are_answered_at_every_step_of_a_rebuild(earlier_map, monkeypatch):
    monkeypatch.setattr(bulk_indexing, "BATCH_SIZE", 1)
    monkeypatch.setattr(bulk_indexing, "BATCHES_PER_TRANSACTION", 1)
    found = {}

    def search_meanwhile(stage, done, total):
        found[stage, done] = names_for("cafe")

    upkeep.rebuild(search_meanwhile)

    assert len(found) > 5
    assert all(names == ["Muki"] for names in found.values())


def test_a_map_that_cannot_be_read_again_is_kept_and_not_tried_every_minute(earlier_map):
    earlier_map.path(dataset_store().root, catalogue.SOURCE).unlink()
    run_upkeep()
    failed = Job.objects.get()
    assert (failed.state, names_for("cafe")) == (JobState.FAILED, ["Muki"])
    assert reindexing.are_terms_current()
    assert "load it again" in next(check_upkeep()).text

    run_upkeep()
    assert Job.objects.get() == failed
    run_upkeep(at_start=True)
    assert Job.objects.get() != failed


def test_a_map_that_is_removed_while_it_is_read_again_stays_removed(earlier_map):
    def remove(stage, *_):
        if stage == "Publishing":
            dataset_store().remove(earlier_map.id)

    with pytest.raises(GazetteerError, match="removed meanwhile"):
        dataset_store().reread_outdated(remove)
    assert (dataset_store().datasets(), Listing.objects.count()) == ([], 0)


def test_the_rows_that_a_release_left_behind_are_cleared():
    write_catalogue(dataset_store().root, [])
    add_place("Forno", categories="cuisine=pizza", dataset="replaced-long-ago")
    reindexing.bring_terms_up_to_date()
    assert "interrupted" in next(check_upkeep()).text
    run_upkeep()
    assert not Listing.objects.exists()


def test_terms_from_other_word_lists_are_derived_again():
    add_place("Muki", categories="amenity=cafe")
    Listing.objects.update(head_terms="muki amenity_cafe")
    TermsVersion.objects.create(version=f"{reindexing.RULES_VERSION}-earlier")
    assert reindexing.is_index_usable()

    run_upkeep()

    assert names_for("coffee") == ["Muki"]
