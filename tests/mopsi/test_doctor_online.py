"""`mopsi doctor --online`, against services on loopback."""

import sys

import pytest

from mopsi.doctor.downloads import check_downloads
from mopsi.doctor.providers import check_providers
from tests.gazetteer import mirror
from tests.gazetteer.files import osm_pbf
from tests.gazetteer.overture import Publisher, place
from tests.support.engines import KNOWN_ENGINES, Engines
from tests.support.searxng import Searxng
from tests.support.sites import Reply

FIRST_MAP = "/europe-latest.osm.pbf"
PLACES = "/release/2026-08-19.0/theme=places/type=place/part-0.parquet"


def lines(findings):
    return [f"{finding.state} {finding.text}" for finding in findings]


@pytest.fixture
def sources(serve_site, settings):
    site = serve_site({FIRST_MAP: Reply(osm_pbf())})
    mirror.publish(site, osm_pbf())
    Publisher(site).publish("2026-08-19.0", place=[[place("Aamu")]])
    settings.MOPSI_GEOFABRIK_URL = settings.MOPSI_GEONAMES_URL = site.url
    settings.MOPSI_OVERTURE_URL = site.url
    return site


@pytest.fixture
def engines(monkeypatch, settings):
    settings.MOPSI_PROVIDERS = ["ddgs"]
    with Engines(monkeypatch) as running:
        yield running


def test_offline_it_says_so_and_contacts_nothing(settings, monkeypatch):
    monkeypatch.setattr("requests.Session.send", lambda *_, **__: pytest.fail("It sent a request."))
    monkeypatch.setattr("primp.Client", lambda **_: pytest.fail("It asked an engine."))
    settings.MOPSI_PROVIDERS = ["ddgs"]
    found = lines([*check_providers(each_engine=True), *check_downloads()])
    assert len(found) == 5
    assert all(line.startswith("warning") and "Unset MOPSI_OFFLINE" in line for line in found)


def test_the_command_tries_each_source(sources, mopsi):
    for name in ("MOPSI_GEOFABRIK_URL", "MOPSI_GEONAMES_URL", "MOPSI_OVERTURE_URL", "HF_ENDPOINT"):
        mopsi.settings[name] = sources.url
    output = mopsi.run("doctor", "--online").stdout
    regions = f"Geofabrik lists {len(mirror.REGIONS)} regions"
    for start in (regions, "GeoNames serves", "Overture's release 2026-08-19"):
        assert f"ok       downloads  {start}" in output
    assert "answered 404. Only mopsi model download needs it." in output


@pytest.mark.parametrize(
    ("path", "reply", "start"),
    [
        ("/index-v1-nogeom.json", Reply(status=503), "FAULT Geofabrik"),
        (FIRST_MAP, "<p>Sign in", "FAULT Geofabrik"),
        (mirror.POSTCODES, Reply(status=429), "warning GeoNames"),
        ("/catalog.json", Reply(status=503), "FAULT Overture"),
        (PLACES, Reply(status=503), "FAULT Overture"),
    ],
)
def test_a_source_that_fails_is_named_at_once_and_the_others_are_tried(sources, path, reply, start):
    sources.pages[path] = reply
    found = lines(check_downloads())
    [failure] = [line for line in found if line.startswith(start)]
    assert path in failure and "_URL" in failure
    assert sum(line.startswith("ok") for line in found) == 2
    assert sources.paths.count(path) == 1


def test_one_failing_host_of_overture_is_a_warning(sources, serve_site):
    Publisher(sources).publish("2026-08-19.0", link=serve_site().url, place=[[place("Aamu")]])
    found = lines(check_downloads())
    assert found[2].startswith("ok Overture")
    assert found[3].startswith("warning One of Overture's hosts fails")


def test_a_stale_engine_is_named_with_the_way_to_upgrade(engines):
    engines.set_all(hits=["https://chemist.example/"])
    assert {finding.state for finding in check_providers(each_engine=True)} == {"ok"}

    engines["yahoo"].html = "<p>A new layout"
    found = lines(check_providers(each_engine=True))

    assert "warning ddgs, yahoo: It found nothing, or may be blocking this server." in found
    assert f"work: {len(KNOWN_ENGINES) - 1} of" in found[-1]
    assert sys.executable in found[-1] and "pip install --upgrade 'ddgs<10'" in found[-1]


@pytest.mark.parametrize("each_engine", [True, False])
def test_no_working_engine_is_a_fault(engines, each_engine):
    engines.set_all(status=403)
    last = lines(check_providers(each_engine))[-1]
    assert last.startswith("FAULT") and "--upgrade" in last


def test_unusable_hits_are_a_fault(settings):
    with Searxng() as searxng:
        searxng.results = ["javascript:1"]
        settings.MOPSI_SEARXNG_URL = searxng.url
        [line] = lines(check_providers())
    assert line.startswith("FAULT searxng: None of its results has a usable web address.")
