"""Quality may not sink below these figures. Raise a floor when its figure has risen for good."""

import pytest

from benchmarks import accuracy, everyday, identity, pinning
from gazetteer.gazetteer import open_gazetteer
from search.places.identity.comparison import shipped_comparison
from tests.support.installation import Installation
from tests.support.shared import SHARED, needs_shared

pytestmark = [needs_shared, pytest.mark.timeout(600)]

DATA = SHARED / "data"
FLOORS = {
    "business": {"address_f1": 0.94, "address_precision": 0.955, "name_exact": 0.94},
    "modern": {
        "address_f1": 0.96,
        "address_precision": 0.96,
        "name_exact": 0.92,
        "directory_entry_named": 0.88,
        "function_balanced": 0.92,
    },
    "europe": {"address_f1": 0.96, "address_precision": 0.96, "name_exact": 0.78},
    "images": {"image_right": 0.77},
    "undeclared-images": {"image_right": 0.77},
}
POSTCODES = "AU CA DE DK FI GB SE US".split()  # The others are slow to load, and seldom met.
EVERYDAY_FLOORS = {
    "first": 0.88,
    "other_languages": 0.85,
    "kind": 0.92,
    "name": 0.9,
    "attribute": 0.85,
    "landmark": 0.85,
    "sentence": 0.85,
    "dish": 0.75,
    "need": 0.7,
}
MOST_EMPTY = 0.03
PINNED_FLOOR, PINNED_TRIALS = 0.98, 300
MERGING_FLOORS, MOST_NEIGHBOURS_MERGED = {"precision": 0.93, "f1": 0.88}, 0.06


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("floors"))
    postcodes = (DATA / f"postcodes/{country}.zip" for country in POSTCODES)
    installation.run("gazetteer", "load", *sorted(DATA.glob("osm/*")), *postcodes)
    return installation


@pytest.mark.parametrize("page_set", FLOORS)
def test_extraction(loaded, page_set):
    output = loaded.run("extract", DATA / "pages" / f"{page_set}.warc.gz").stdout
    figures = accuracy.score(DATA, page_set, output)
    assert figures["answered"] == figures["pages"]
    assert {m: figures[m] for m, floor in FLOORS[page_set].items() if figures[m] < floor} == {}


@pytest.mark.parametrize("extract", pinning.EXTRACTS)
def test_pinning(loaded, extract):
    gazetteer = open_gazetteer(loaded.home / "gazetteer")
    trials = pinning.trials(DATA, extract, gazetteer, PINNED_TRIALS, seed=2)
    faults = [fault for _, fault in trials if fault]
    assert len(faults) <= PINNED_TRIALS * (1 - PINNED_FLOOR), faults


def test_merging():
    pairs, maps = identity.read_pairs(DATA), identity.read_maps(DATA)
    merged, lost = identity.cross_validate(pairs, maps)
    shipped = [identity.is_merged(pair, shipped_comparison()) for pair in pairs]
    for figures in (identity.figures(pairs, merged), identity.figures(pairs, shipped)):
        assert {m: figures[m] for m, floor in MERGING_FLOORS.items() if figures[m] < floor} == {}
    assert sum(lost) <= MOST_NEIGHBOURS_MERGED * len(lost)


def test_everyday_searches(loaded):
    """Without the sentence model. Open places rank higher, so the hour moves them a little."""
    with loaded.serve("--no-jobs") as server:
        figures = everyday.score(DATA, server.url, everyday.read_searches(DATA))
    assert {m: figures[m] for m, floor in EVERYDAY_FLOORS.items() if figures[m] < floor} == {}
    assert figures["empty"] <= MOST_EMPTY
