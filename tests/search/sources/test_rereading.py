import pytest

from gazetteer.datasets import catalogue
from search.models import Listing, TermsVersion
from search.places.reindexing import bring_terms_up_to_date
from search.sources.map_data.store import dataset_store
from tests.support.maps import load_places
from tests.support.places import add_place
from tests.support.searching import answer_to, names_for

pytestmark = pytest.mark.django_db


def test_a_map_from_an_earlier_release_is_read_again_and_keeps_its_ids(tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(catalogue, "READER_VERSION", 1)
        load_places(tmp_path, (100, "amenity=toilets"), (200, "name=Muki | amenity=cafe"))
    Listing.objects.filter(name="").delete()
    place_id = answer_to("cafe").results[0].place.id

    assert names_for("toilet") == []
    dataset_store().reread_outdated()

    assert names_for("toilet") == ["Toilet"]
    assert answer_to("cafe").results[0].place.id == place_id
    assert not any(dataset.is_outdated for dataset in dataset_store().datasets())


def test_terms_from_other_word_lists_are_derived_again():
    add_place("Muki", categories="amenity=cafe")
    Listing.objects.update(head_terms="muki amenity_cafe")
    TermsVersion.objects.create(version="earlier")

    bring_terms_up_to_date()

    assert names_for("coffee") == ["Muki"]
