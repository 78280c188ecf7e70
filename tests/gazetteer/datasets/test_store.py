"""Loading again, replacing, removing, and mending what is damaged."""

import errno
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from gazetteer.current import current_gazetteer
from gazetteer.datasets.catalogue import CATALOGUE, INDEX, SETS, SOURCE
from gazetteer.datasets.loading import LoadOptions
from gazetteer.errors import GazetteerError
from gazetteer.gazetteer import open_gazetteer
from search.models import Listing
from tests.gazetteer import files
from tests.gazetteer.checks import assert_knows, knows
from tests.gazetteer.files import HOUSES, own_csv, shop_map

MOVED = HOUSES[0]._replace(lat=62.6033)


def names(store):
    return [dataset.name for dataset in store.datasets()]


def shops():
    return sorted(Listing.objects.values_list("name", flat=True))


def test_the_same_content_is_loaded_once(load, store):
    load(own_csv(), "houses.csv")
    version = current_gazetteer().version

    assert str(load(own_csv(), "copy.csv")) == "houses is already loaded: nothing changed."
    assert (names(store), current_gazetteer().version) == (["houses"], version)


@pytest.mark.parametrize("name", ["houses.csv", "houses-2026-05.csv", "Houses (1).csv.gz"])
def test_a_new_edition_replaces_the_old(load, store, name):
    old = load(own_csv(), "houses.csv").dataset
    outcome = load(own_csv([MOVED, *HOUSES[1:]]), name)

    assert (outcome.replaced, store.datasets()) == ([old], [outcome.dataset])
    assert knows(MOVED)


def test_namesakes_of_different_areas_are_both_kept(load, store):
    first = load(own_csv(HOUSES[:2]), "export.csv").dataset
    load(own_csv(HOUSES[2:]), "export.csv")
    assert_knows(HOUSES)

    with pytest.raises(GazetteerError, match=f"Give one id: {first.id}"):
        store.remove("export")
    store.remove(first.id)
    assert [knows(house) for house in HOUSES] == [False, False, True]


def test_places_come_and_go_with_their_data_set(load, store):
    old = load(shop_map("Aamu"), "one.osm").dataset
    assert shops() == ["Aamu"]
    load(shop_map("Ilta"), "other.osm", options=LoadOptions(replaces=old.id))
    assert (names(store), shops()) == (["other"], ["Ilta"])
    store.remove("OTHER")
    assert (names(store), shops()) == ([], [])


def test_a_reader_keeps_its_edition_after_the_files_are_gone(load, store, monkeypatch):
    monkeypatch.setattr("gazetteer.datasets.folders.RETIREMENT_SECONDS", 0)
    load(own_csv())
    reader = current_gazetteer()
    store.remove("download")
    store.sweep()

    assert list((store.root / SETS).iterdir()) == []
    assert reader.geocode("Tikkakuja 7, Joensuu")[0].address.housenumber == "7"


@pytest.mark.parametrize("stage", ["Copying", "Reading", "Indexing", "Publishing"])
def test_a_full_disk_at_any_stage_changes_nothing(load, store, stage):
    old = load(shop_map("Aamu"), "map.osm").dataset

    def fail(now, *_):
        assert current_gazetteer().datasets == (old,)
        if now == stage:
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(GazetteerError, match=r"map\.osm was not loaded: No space left on device"):
        load(shop_map("Ilta"), "map.osm", progress=fail)
    assert (store.datasets(), shops()) == ([old], ["Aamu"])
    assert list((store.root / SETS).iterdir()) == [old.path(store.root)]


def test_a_removal_during_a_load_leaves_the_new_places_alone(load, store):
    load(shop_map("Aamu", 60.17, 24.94), "south.osm")

    def remove(stage, *_):
        if stage == "Publishing":
            store.remove("south")

    load(shop_map("Ilta"), "east.osm", progress=remove)
    assert (names(store), shops()) == (["east"], ["Ilta"])


@pytest.mark.django_db(transaction=True)
def test_loads_at_the_same_time_take_turns(load):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda house: load(own_csv([house]), house.street), HOUSES))
    assert_knows(HOUSES)


def flip_last_bytes(path):
    content = path.read_bytes()
    path.write_bytes(content[:-9] + bytes(byte ^ 1 for byte in content[-9:]))


DAMAGE = {
    "missing": lambda path: path.unlink(),
    "empty": lambda path: path.write_bytes(b""),
    "cut": lambda path: path.write_bytes(path.read_bytes()[:-16]),
    "overwritten": lambda path: path.write_bytes(b"x" * 5_000),
    "flipped": flip_last_bytes,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_index_is_named_left_out_and_rebuilt(load, store, damage):
    load(files.postcodes(), "FI.txt")
    index = load(own_csv(), "houses.csv").dataset.path(store.root, INDEX)
    DAMAGE[damage](index)

    gazetteer = open_gazetteer(store.root)
    [problem] = gazetteer.problems
    assert str(index) in problem and "mopsi gazetteer rebuild" in problem
    assert store.check() == [problem]
    assert gazetteer.geocode("Tikkakuja 7, 80100 Joensuu")[0].precision == "postcode"

    assert [dataset.name for dataset in store.rebuild()] == ["houses"]
    assert (store.check(), names(store)) == ([], ["FI", "houses"])
    assert_knows(HOUSES)


@pytest.mark.parametrize("damage", ["missing", "cut"])
def test_the_catalogue_is_rebuilt_without_removed_sets(load, store, damage):
    load(own_csv(), "houses.csv")
    load(files.postcodes(), "FI.txt")
    store.remove("FI")
    DAMAGE[damage](store.root / CATALOGUE)
    assert not knows(HOUSES[0])

    store.sweep()
    list(store.rebuild())
    assert names(store) == ["houses"]
    assert_knows(HOUSES)


def test_a_lost_source_does_not_stop_the_others_being_rebuilt(load, store):
    lost, kept = load(files.postcodes(), "FI.txt").dataset, load(own_csv()).dataset
    for path in (
        lost.path(store.root, INDEX),
        lost.path(store.root, SOURCE),
        kept.path(store.root, INDEX),
    ):
        path.unlink()

    with pytest.raises(GazetteerError, match=r"FI\.txt .* load it again"):
        list(store.rebuild())
    assert_knows(HOUSES)


def test_a_catalogue_from_a_newer_release_is_refused(store):
    (store.root / CATALOGUE).write_text('{"format": 99}')
    with pytest.raises(GazetteerError, match="newer release"):
        store.datasets()


def test_a_copied_folder_works_with_a_file_managers_litter(load, store, tmp_path):
    (store.root / SETS / ".DS_Store").touch()
    load(own_csv())
    copy = shutil.copytree(store.root, tmp_path / "copy", copy_function=shutil.copy)
    shutil.rmtree(store.root)
    assert open_gazetteer(copy).geocode("Tikkakuja 7, Joensuu")[0].precision == "house"


def test_a_damaged_index_is_mended_by_loading_the_file_again(load, store):
    flip_last_bytes(load(shop_map("Aamu")).dataset.path(store.root, INDEX))
    assert load(shop_map("Aamu")).is_new
    assert (store.check(), shops()) == ([], ["Aamu"])
