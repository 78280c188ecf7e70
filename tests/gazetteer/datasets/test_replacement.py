"""Nothing good is replaced without a doubt being raised, and the last replacement can be undone."""

import pytest

from gazetteer.datasets.catalogue import FINGERPRINTS, INDEX, SETS
from gazetteer.datasets.loading import LoadOptions
from gazetteer.datasets.replacement import DoubtfulReplacementError, Replacing
from gazetteer.errors import GazetteerError
from search.models import Listing
from tests.gazetteer import files
from tests.gazetteer.checks import knows
from tests.gazetteer.files import HOUSES, own_csv
from tests.gazetteer.overture import lines, place

TOWN = [HOUSES[0]._replace(number=str(number)) for number in range(1, 31)]
OTHERS = [house._replace(street="Muutie") for house in TOWN]
RUINED = own_csv(TOWN[:1]) + b"Tikkakuja,2,,,#REF!,#REF!\n" * 29
ASKING = LoadOptions(replacing=Replacing.IF_SURE)

DOUBTS = {
    "ruined": (RUINED, "town.csv", "much smaller than town: 1 address, 1 street in place of 30"),
    "other rows": (own_csv(OTHERS), "town.csv", "lacks about 100% of what town holds"),
    "a like name": (own_csv(TOWN[:20] + OTHERS), "town (1).csv", "may only be named alike"),
}


@pytest.mark.parametrize("case", DOUBTS)
def test_a_doubtful_replacement_waits_for_an_answer_or_is_reported(load, store, case):
    content, name, doubt = DOUBTS[case]
    old = load(own_csv(TOWN), "town.csv").dataset

    with pytest.raises(DoubtfulReplacementError, match=doubt):
        load(content, name, options=ASKING)
    assert store.datasets() == [old]

    result = load(content, name)
    assert result.replaced == [old] and doubt in result.doubts[0]


def test_another_kind_is_doubted(load):
    old = load(files.shop_map("Aamu"), "map.osm").dataset
    with pytest.raises(DoubtfulReplacementError, match="GeoNames postcodes in place of OpenStreet"):
        load(files.postcodes(), options=LoadOptions(old.id, Replacing.IF_SURE))
    assert Listing.objects.get().name == "Aamu"


@pytest.mark.parametrize("name", ["town.csv", "town (1).csv", "town-2026-09.csv"])
def test_a_true_edition_raises_no_doubt(load, name):
    old = load(own_csv(TOWN), "town.csv").dataset
    assert load(own_csv(TOWN[1:] + OTHERS[:3]), name, options=ASKING).replaced == [old]


def test_a_different_download_of_the_same_name_is_added(load):
    load(own_csv(TOWN), "addresses.csv")
    assert not load(own_csv(OTHERS), "addresses (1).csv").replaced
    assert knows(TOWN[0]) and knows(OTHERS[0])


def test_a_data_set_of_an_earlier_release_is_doubted_by_name(load, store):
    load(own_csv(TOWN), "addresses.csv").dataset.path(store.root, FINGERPRINTS).unlink()
    with pytest.raises(DoubtfulReplacementError, match="named alike"):
        load(own_csv(OTHERS), "addresses (1).csv", options=ASKING)


def test_overtures_next_release_is_known_by_its_ids(load):
    cafes = [place(f"Cafe {number}", lat=62.6 + number / 1000) for number in range(30)]
    old = load(lines(cafes), "part-4b1c.geojsonl").dataset
    assert not load(lines(cafes[20:]), "north.geojsonl").replaced
    assert load(lines(cafes[1:]), "part-90fe.geojsonl").replaced == [old]


def test_a_dry_run_tells_and_changes_nothing(load, store):
    old = load(files.shop_map("Aamu"), "map.osm").dataset
    result = load(files.shop_map("Ilta"), "map.osm", options=LoadOptions(dry_run=True))

    assert str(result).startswith("Would load map") and result.replaced == [old]
    assert (store.datasets(), Listing.objects.get().name) == ([old], "Aamu")
    assert list((store.root / SETS).iterdir()) == [old.path(store.root)]


def test_undoing_brings_back_places_under_their_ids(load, store):
    old = load(lines([place("Aamu")]), "places.geojsonl").dataset
    known_as = Listing.objects.get().place_id
    load(lines([place("Ilta")]), "places.geojsonl")
    load(files.postcodes(), "FI.txt")

    store.undo()

    assert [(each.name, each.place_id) for each in Listing.objects.all()] == [("Aamu", known_as)]
    assert store.find("places").id == old.id


def test_the_undo_outlasts_sweeping_and_rebuilding(load, store, monkeypatch):
    monkeypatch.setattr("gazetteer.datasets.folders.RETIREMENT_SECONDS", 0)
    load(own_csv(TOWN), "town.csv")
    load(RUINED, "town.csv").dataset.path(store.root, INDEX).unlink()
    store.sweep()
    list(store.rebuild())

    store.undo("town")
    assert knows(TOWN[-1]) and len(store.datasets()) == 1


def test_both_of_two_that_one_replaced_come_back(load, store):
    kept = [
        load(own_csv(houses), "town.csv", options=LoadOptions(replacing=Replacing.NEVER)).dataset
        for houses in (TOWN, OTHERS)
    ]
    assert load(RUINED, "town.csv").replaced == kept
    store.undo()
    assert [each.id for each in store.datasets()] == [each.id for each in kept]


def test_there_may_be_nothing_to_undo(load, store):
    load(own_csv(), "town.csv")
    with pytest.raises(GazetteerError, match="town has replaced nothing"):
        store.undo("town")
