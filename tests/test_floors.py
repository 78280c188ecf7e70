"""Each floor lies just under its measured figure. Raise it when the figure has risen for good."""

import shutil

import pytest

from benchmarks import accuracy, errands, everyday, identity, items, lists, pinning, sites
from gazetteer.gazetteer import open_gazetteer
from search.places.identity.comparison import shipped_comparison
from tests.support.installation import Installation
from tests.support.shared import SHARED, needs_shared

pytestmark = [needs_shared, pytest.mark.timeout(600)]

DATA = SHARED / "data"
FLOORS = {
    "business": {
        "address_f1": 0.95,
        "address_precision": 0.965,
        "address_recall": 0.935,
        "name_exact": 0.96,
        "name_dice": 0.975,
    },
    "modern": {
        "address_f1": 0.97,
        "address_precision": 0.97,
        "address_recall": 0.965,
        "name_exact": 0.935,
        "name_dice": 0.955,
        "directory_entry_named": 0.925,
        "function_balanced": 0.935,
    },
    "europe": {
        "address_f1": 0.97,
        "address_precision": 0.98,
        "address_recall": 0.965,
        "name_exact": 0.83,
        "name_dice": 0.89,
        "directory_entry_named": 0.815,
    },
    "images": {"image_right": 0.83},
    "undeclared-images": {"image_right": 0.79},
}
READER_FLOORS = {"text_f1": 0.915, "kind_balanced": 0.895}
POSTCODES = "AU CA DE DK FI GB SE US".split()  # The others are slow to load, and seldom met.
EVERYDAY_FLOORS = {
    "first": 0.95,
    "english": 0.925,
    "other_languages": 0.955,
    "kind": 0.975,
    "name": 0.94,
    "attribute": 0.995,
    "landmark": 0.96,
    "sentence": 0.995,
    "dish": 0.91,
    "need": 0.825,
}
ERRANDS_FLOORS = {
    "tuning": {"first": 0.97, "not": 0.96, "or": 0.94, "spoken": 0.95, "crowd": 0.95, "need": 0.95},
    "set aside": {"first": 0.89},
}
MAX_EXCLUDED = 0.01
MAX_EMPTY = 0.011
ITEM_FLOORS = {
    "menus": 0.85,
    "lunches": 0.93,
    "events": 0.93,
    "quiet_pages": 0.97,
    "no_excess": 0.97,
}
MAX_ITEMS_MISSTATED = 0.01
SITES_FLOORS = {
    "dish_as_written": 0.845,
    "dish_in_english": 0.745,
    "hours_precision": 0.97,
    "hours_recall": 0.86,
    "phone_precision": 0.98,
    "phone_recall": 0.92,
}
PINNING_TRIALS, MAX_PINNING_FAULTS = 300, 1
MERGING_FLOORS = {"precision": 0.945, "recall": 0.86, "f1": 0.9}
MAX_NEIGHBOURS_MERGED = 0.04
LIST_FLOORS = {"first": 0.94, "clean": 0.9}
MAX_LISTS_WITH_REPEAT = 0.06


def below(floors, figures):
    return {name: figures[name] for name, floor in floors.items() if figures[name] < floor}


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("floors"))
    postcodes = (DATA / f"postcodes/{country}.zip" for country in POSTCODES)
    installation.run("gazetteer", "load", *sorted(DATA.glob("osm/*")), *postcodes)
    installation.stop_clock(everyday.MOMENT)
    return installation


@pytest.mark.parametrize("page_set", FLOORS)
def test_extraction(loaded, page_set):
    output = loaded.run("extract", DATA / "pages" / f"{page_set}.warc.gz").stdout
    figures = accuracy.score(DATA, page_set, output)
    assert figures["answered"] == figures["pages"]
    assert below(FLOORS[page_set], figures) == {}


def test_reader(loaded):
    output = loaded.run("read", "--json", DATA / "pages/reader.warc.gz").stdout
    figures = accuracy.score(DATA, "reader", output)
    assert figures["answered"] == figures["pages"]
    assert below(READER_FLOORS, figures) == {}


@pytest.mark.parametrize("extract", pinning.EXTRACTS)
def test_pinning(loaded, extract):
    gazetteer = open_gazetteer(loaded.home / "gazetteer")
    trials = pinning.trials(DATA, extract, gazetteer, PINNING_TRIALS, seed=2)
    faults = [fault for _, fault in trials if fault]
    assert len(faults) <= MAX_PINNING_FAULTS, faults


def test_merging():
    pairs, maps = identity.read_pairs(DATA), identity.read_maps(DATA)
    merged, lost = identity.cross_validate(pairs, maps)
    shipped = [identity.is_merged(pair, shipped_comparison()) for pair in pairs]
    for figures in (identity.figures(pairs, merged), identity.figures(pairs, shipped)):
        assert below(MERGING_FLOORS, figures) == {}
    assert sum(lost) <= MAX_NEIGHBOURS_MERGED * len(lost)


def test_everyday_searches(loaded):
    """The figures are those without the sentence model."""
    with loaded.serve("--no-jobs") as server:
        figures = everyday.score(DATA, server.url, everyday.read_searches(DATA))
    assert below(EVERYDAY_FLOORS, figures) == {}
    assert figures["empty"] <= MAX_EMPTY


def test_errands(loaded, tmp_path):
    """The further maps go into a copy, so that the other figures do not depend on the order."""
    installation = Installation(shutil.copytree(loaded.home, tmp_path / "all-maps"))
    installation.run("gazetteer", "load", *sorted(DATA.glob("osm-more/*")))
    installation.stop_clock(everyday.MOMENT)
    with installation.serve("--no-jobs") as server:
        for name, searches in errands.read_parts(DATA).items():
            figures = everyday.score(DATA, server.url, searches)
            assert below(ERRANDS_FLOORS[name], figures) == {}
            assert figures["excluded"] <= MAX_EXCLUDED


def test_items(loaded):
    output = loaded.run("extract", DATA / items.WARC).stdout
    figures = items.score(DATA, output, sites.read_sites(DATA))
    assert below(ITEM_FLOORS, figures) == {}
    assert figures["misstated"] <= MAX_ITEMS_MISSTATED


def test_whole_sites(tmp_path):
    with sites.crawled_installation(DATA, tmp_path / "sites").serve("--no-jobs") as server:
        figures = sites.score(DATA, server.url, sites.read_sites(DATA))
    assert below(SITES_FLOORS, figures) == {}


def test_lists_of_overtures_places(tmp_path):
    """The shipped weights were learnt from these towns. The benchmark holds each one out."""
    towns = Installation(tmp_path)
    towns.run("gazetteer", "load", *lists.files_of(DATA))
    towns.stop_clock(everyday.MOMENT)
    with towns.serve("--no-jobs") as server:
        figures = everyday.score(DATA, server.url, lists.read_searches(DATA))
    assert below(LIST_FLOORS, figures) == {}
    assert figures["with_repeat"] <= MAX_LISTS_WITH_REPEAT
