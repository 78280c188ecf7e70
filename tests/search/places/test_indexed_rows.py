"""The rows that searches read say what the listings say, whatever has been written."""

import pytest
from django.core.management import call_command

from gazetteer.datasets.loading import LoadOptions
from gazetteer.datasets.replacement import Replacing
from search.models import IndexedPlace, Listing, Ruling
from search.places import merging
from search.places.corrections import join_places
from search.places.indexing import refresh_listings
from search.places.visibility import place_by_id
from search.sources.map_data.store import dataset_store
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.searching import names_for

pytestmark = pytest.mark.django_db


def add_cafe(name, metres=0, **fields):
    return add_place(name, north_of(JOENSUU, metres), categories="amenity=cafe", **fields)


def test_an_old_edition_that_is_loaded_again_and_removed_leaves_nothing(tmp_path):
    def load(name, replacing):
        path = tmp_path / "map.osm"
        path.write_text(
            f'<?xml version="1.0"?><osm version="0.6">'
            f'<node id="1" lat="{JOENSUU.lat}" lon="{JOENSUU.lon}">'
            f'<tag k="amenity" v="cafe"/><tag k="name" v="{name}"/></node></osm>'
        )
        return dataset_store().load(path, options=LoadOptions(replacing=replacing))

    load("Muki", Replacing.ALWAYS)
    assert load("Kuppi", Replacing.ALWAYS).replaced
    again = load("Muki", Replacing.NEVER)
    assert names_for("cafe") == ["Muki"]

    dataset_store().remove(again.dataset.id)

    assert names_for("cafe") == ["Kuppi"]


def test_a_place_that_the_operator_joins_during_a_merge_stays_joined(monkeypatch):
    first = add_cafe("Muki")
    other = add_cafe("Kuppi", 2000)
    Ruling.objects.create(first=first.key, second=other.key, same=False)
    twin = add_cafe("Muki", 1000, source="overture")
    Listing.objects.filter(pk=twin.pk).update(lat=first.lat, cell=first.cell)
    group = merging.group

    def group_while_another_writes(*arguments):
        monkeypatch.setattr(merging, "group", group)
        join_places([place_by_id(other.key), place_by_id(twin.key)])
        return group(*arguments)

    monkeypatch.setattr(merging, "group", group_while_another_writes)
    merging.merge_moved([twin.key])

    assert Listing.objects.get(pk=twin.pk).place_id == Listing.objects.get(pk=other.pk).place_id
    stored = list(IndexedPlace.objects.order_by("id").values())
    IndexedPlace.objects.all().delete()
    refresh_listings(Listing.objects.all())
    assert stored == list(IndexedPlace.objects.order_by("id").values())


@pytest.mark.django_db(transaction=True)
def test_reindexing_mends_wrong_missing_and_left_over_rows():
    wrong, missing, gone = add_cafe("Muki"), add_cafe("Kuppi", 400), add_cafe("Pannu", 800)
    Listing.objects.filter(pk=wrong.pk).update(name="Lasi")
    IndexedPlace.objects.filter(place_id=missing.place_id).delete()
    Listing.objects.filter(pk=gone.pk).delete()

    call_command("reindex")

    assert names_for("cafe") == ["Lasi", "Kuppi"]
