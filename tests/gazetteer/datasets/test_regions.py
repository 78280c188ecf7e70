import pytest

from gazetteer.datasets.downloads import load_region
from gazetteer.datasets.progress import quietly
from gazetteer.datasets.regions import countries_of, find_region, parse_index, region_for
from gazetteer.errors import GazetteerError
from gazetteer.geometry import Point
from tests.gazetteer.checks import assert_knows
from tests.gazetteer.files import HOUSES, osm_pbf, zipped
from tests.gazetteer.mirror import DATED, LATEST, POSTCODES, in_turn, index, publish
from tests.support.sites import Reply

LISTED = parse_index(index("http://127.0.0.1"))


@pytest.mark.parametrize(
    ("name", "region", "countries"),
    [
        ("Finland", "finland", ["FI", "AX"]),
        ("suomi", "finland", ["FI", "AX"]),
        ("FI", "finland", ["FI", "AX"]),
        ("Åland", "finland", ["FI", "AX"]),
        ("oberbayern", "oberbayern", ["DE"]),
        ("Oregon", "us/oregon", ["US"]),
        ("us-or", "us/oregon", ["US"]),
        ("georgia", "georgia", ["GE"]),
        ("us/georgia", "us/georgia", ["US"]),
        ("Gambia", "senegal-and-gambia", ["SN", "GM"]),
        ("europe", "europe", []),
        ("Singapore", "malaysia-singapore-brunei", ["MY", "BN", "SG"]),
        ("Panama", "panama", ["PA"]),
        ("IM", "isle-of-man", ["IM"]),
        ("Macao", "macau", ["MO"]),
        ("canary-islands", "canary-islands", ["ES"]),
        ("French Polynesia", "polynesie-francaise", ["PF"]),
        ("VU", "vanuatu", ["VU"]),
    ],
)
def test_a_name_gives_a_region_and_its_countries(name, region, countries):
    found = find_region(name, LISTED)
    assert (found.id, countries_of(found, LISTED)) == (region, countries)


@pytest.mark.parametrize(
    ("lat", "lon", "region"),
    [
        (62.6, 29.76, "finland"),
        (60.1, 19.94, "finland"),
        (44.94, -123.03, "us/oregon"),
        (43.65, -79.38, "ontario"),
        (51.51, -0.13, "united-kingdom"),
        (53.35, -6.26, "ireland-and-northern-ireland"),
        (22.156, 113.556, "macau"),
        (-11.7, 43.25, "comores"),
        (-17.54, -149.57, "polynesie-francaise"),
        (13.48, 144.75, "american-oceania"),
        (28.12, -15.43, "canary-islands"),
        (13.1, -59.62, None),
        (0, -30, None),
    ],
)
def test_a_place_names_the_region_to_load(towns_only, lat, lon, region):
    assert region_for(towns_only.reverse(Point(lat, lon))) == region


def test_a_country_without_a_region_is_told_the_one_it_is_in():
    with pytest.raises(GazetteerError, match=r"Barbados alone\. It is in central-america"):
        find_region("barbados", LISTED)


def test_a_region_of_no_one_country_says_that_it_brings_no_postcodes(mirror, store):
    mirror.pages["/europe-latest.osm.pbf"] = mirror.pages[LATEST]
    warning, outcome = load_region(store, "europe", quietly)
    assert "no postcodes are loaded" in warning
    assert outcome.dataset.region == "europe"


def test_a_region_brings_its_map_and_postcodes(mirror, store):
    reports = []
    warning, *outcomes = load_region(store, "Finland", lambda *report: reports.append(report))

    assert warning == "GeoNames has no postcodes for AX."
    assert [(o.dataset.name, o.dataset.region) for o in outcomes] == [
        ("finland", "finland"),
        ("FI", ""),
    ]
    assert_knows(HOUSES)
    size = len(mirror.pages[DATED].body)
    assert ("Downloading finland.osm.pbf", size, size) in reports
    assert all(r.headers["User-Agent"].startswith("Mopsi/") for r in mirror.requests)
    assert list(store.incoming.iterdir()) == []


def test_loading_a_region_again_replaces_its_map(mirror, store):
    list(load_region(store, "finland", quietly))
    publish(mirror, osm_pbf(HOUSES[:1]))
    list(load_region(store, "finland", quietly))
    assert [dataset.contents for dataset in store.datasets()] == [
        "2 postcodes",
        "1 address, 1 street",
    ]


@pytest.mark.parametrize(
    ("path", "warning"), [(f"{DATED}.md5", "no checksum"), (POSTCODES, "no postcodes for FI")]
)
def test_what_is_not_published_is_a_warning(mirror, store, path, warning):
    del mirror.pages[path]
    assert warning in next(iter(list(load_region(store, "finland", quietly))))
    assert_knows(HOUSES)


FAULTS = {
    "wrong checksum": (f"{DATED}.md5", "0" * 32, "does not match its checksum"),
    "broken off": (DATED, Reply(b"half", headers={"Content-Length": "99"}), "broke off"),
    "too large": (DATED, Reply(b"x" * 2**17, headers={"Content-Length": str(2**40)}), "too large"),
    "server error": (DATED, Reply(status=503), "the server answered 503"),
    "redirect loop": (DATED, Reply(status=302, headers={"Location": LATEST}), "too many times"),
    "bad redirect": (DATED, Reply(status=302, headers={"Location": "http://["}), "not a web addr"),
    "a page for a list": ("/index-v1-nogeom.json", "<p>Sign in", "not Geofabrik's list"),
    "another list": ("/index-v1-nogeom.json", "[1]", "not in the expected form"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failed_download_loads_nothing(mirror, store, fault):
    path, mirror.pages[path], cause = FAULTS[fault]
    with pytest.raises(GazetteerError, match=cause):
        list(load_region(store, "finland", quietly))
    assert store.datasets() == list(store.incoming.iterdir()) == []


OPTIONAL_FAULTS = {
    "a page for postcodes": (POSTCODES, "<p>Sign in", "not a whole zip file"),
    "postcodes refused": (POSTCODES, Reply(status=403), "the server answered 403"),
    "postcodes away": (POSTCODES, Reply(status=503), "the server answered 503"),
    "no postcodes in the zip": (POSTCODES, Reply(zipped({"FI.txt": "?"})), "FI are left out"),
    "checksum away": (f"{DATED}.md5", Reply(status=503), "Only the structure"),
    "a page for a checksum": (f"{DATED}.md5", "<p>Sign in", "is not a checksum"),
}


@pytest.mark.parametrize("fault", OPTIONAL_FAULTS)
def test_what_is_optional_fails_alone(mirror, store, fault):
    path, mirror.pages[path], warning = OPTIONAL_FAULTS[fault]
    results = list(load_region(store, "finland", quietly))
    assert any(warning in result for result in results if isinstance(result, str))
    assert_knows(HOUSES)


def test_a_region_loads_though_each_file_fails_at_first(mirror, store):
    for path, reply in mirror.pages.items():
        mirror.pages[path] = in_turn(Reply(status=503), Reply(status=429), reply)
    list(load_region(store, "finland", quietly))
    assert sorted(dataset.name for dataset in store.datasets()) == ["FI", "finland"]


def test_a_misspelt_region_gets_a_hint(mirror, store):
    with pytest.raises(GazetteerError, match=r"no region called finlnd\. Did you mean finland"):
        list(load_region(store, "finlnd", quietly))


def test_offline_nothing_is_requested(store, monkeypatch):
    monkeypatch.setattr("requests.Session.get", lambda *_, **__: pytest.fail("It made a request."))
    with pytest.raises(GazetteerError, match="MOPSI_OFFLINE is set"):
        list(load_region(store, "finland", quietly))
