import pytest

from gazetteer.datasets.progress import quietly
from search.directory.hiding import hide_place
from search.models import IndexedPlace, Listing
from search.places import bulk_indexing
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.searching import names_for


@pytest.fixture
def cafes(monkeypatch):
    monkeypatch.setattr(bulk_indexing, "BATCH_SIZE", 1)
    monkeypatch.setattr(bulk_indexing, "BATCHES_PER_TRANSACTION", 1)
    for number, name in enumerate(("Muki", "Kuppi", "Pannu"), 1):
        add_place(name, north_of(JOENSUU, 400 * number), categories="amenity=cafe")


@pytest.mark.django_db(transaction=True)
def test_a_second_process_gives_the_same_terms_and_rows(cafes, settings):
    settings.MOPSI_WORKERS = 2

    def stored():
        return [list(model.objects.order_by("id").values()) for model in (Listing, IndexedPlace)]

    before = stored()
    Listing.objects.update(head_terms="")
    IndexedPlace.objects.all().delete()

    bulk_indexing.index_places(Listing.objects.all(), quietly, with_terms=True)

    assert stored() == before


@pytest.mark.django_db
def test_a_place_that_is_hidden_after_it_was_worked_out_stays_hidden(cafes, monkeypatch):
    def hide_meanwhile(work_out, batches, count):
        worked_out = list(map(work_out, batches))
        hide_place(Listing.objects.get(name="Kuppi").place_id, "Kuppi")
        yield from worked_out

    monkeypatch.setattr(bulk_indexing, "_map", hide_meanwhile)

    bulk_indexing.index_places(Listing.objects.all(), quietly)

    assert names_for("cafe") == ["Muki", "Pannu"]
