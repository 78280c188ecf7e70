"""The last page says what is really there to search, however the loads ended."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from gazetteer.datasets.store import DatasetStore
from search.jobs.runner import Reporter, settle_cancelled
from search.sources.map_data import loads
from search.sources.map_data.models import Load
from tests.gazetteer import files
from tests.gazetteer.mirror import publish
from tests.gazetteer.overture import address, parquet, place
from tests.search.ui.setup.reading import outcome

JOENSUU = "/setup/town?near=Joensuu"
READY = ("Ready to search", "Joensuu")
NOTHING = ("Nothing was loaded", "")
NO_PLACES = "No places near Joensuu yet"


def map_of(*positions):
    shops = [
        files.node(number, lat, lon, {"name": f"Leipomo {number}", "shop": "bakery"})
        for number, (lat, lon) in enumerate(positions, 1)
    ]
    return files.as_pbf(files.osm(*shops))


IN_JOENSUU = (62.6012, 29.7634)
IN_OULU = (65.012, 25.468)
IN_TURKU = [(60.4511, 22.2671), (60.4512, 22.2672)]


@pytest.fixture
def upload(post):
    def upload(content, near="Joensuu"):
        return post(f"/setup/upload?near={near}", file=SimpleUploadedFile("download", content))

    return upload


def test_offline_the_town_is_asked_for_before_the_file(admin_client, upload):
    for path in ("/setup", "/setup/upload", "/setup/upload?near=Xyzzyq"):
        assert outcome(admin_client.get(path, follow=True).text)[0].startswith("Where do you")
    page = admin_client.get(JOENSUU, follow=True).text
    assert "<h1>Joensuu" in page and "downloads nothing" in page

    page = upload(b"\0?")
    assert outcome(page) == NOTHING and "Try another file" in page
    page = upload(map_of(IN_JOENSUU, IN_OULU, *IN_TURKU))
    assert outcome(page) == READY and "Try another file" not in page


def test_no_file_without_places_makes_it_ready(upload):
    for content in (
        files.postcodes(),
        files.text(files.town_row("Joensuu", 62.6, 29.76, 77_000)),
        files.own_csv(),
        parquet([address("Ojatie", "1")]),
        files.osm_pbf(),
    ):
        page = upload(content)
        assert Load.objects.first().state == "done"
        assert outcome(page) == (NO_PLACES, "") and "Try another file" in page
    assert outcome(upload(parquet([place("Aamu")]))) == READY


def test_a_map_around_the_town_that_lacks_it_is_searched_where_its_places_are(upload):
    page = upload(map_of(IN_OULU, (62.0, 31.0), *IN_TURKU))
    assert outcome(page) == (NO_PLACES, "60.451, 22.267")
    assert "search around Turku" in page and "Try another file" in page


def test_a_district_will_do_for_a_town_but_not_for_a_position_in_it(upload):
    district = map_of((65.04, 25.47))
    assert outcome(upload(district, "Oulu")) == ("Ready to search", "65.040, 25.470")
    assert outcome(upload(district, "64.96,25.47"))[0].startswith("No places near")


def test_a_region_that_lacks_the_town_says_so(post, mirror, publisher):
    publish(mirror, map_of(*IN_TURKU))
    assert outcome(post(JOENSUU, region="finland"))[0] == NO_PLACES

    publisher.publish("2026-08-19.0", place=[[place("Aamu")]])
    page = post(JOENSUU, businesses="on", other_region="Suomi")
    assert outcome(page) == READY
    assert page.count("It has no places near Joensuu") == 1 and "Try again" in page


@pytest.mark.parametrize(
    ("loaded", "stage", "expected", "state"),
    [
        (0, "Downloading FI.zip", NOTHING, "Cancelled"),
        (0, "Publishing", NOTHING, "Cancelled"),
        (1, "Reading", READY, "Partly loaded, then cancelled"),
    ],
)
def test_cancelling_at_each_stage(
    admin_client, mirror, store, monkeypatch, loaded, stage, expected, state
):
    publish(mirror, map_of(IN_JOENSUU))
    path = admin_client.post(JOENSUU, {"region": "finland"}).url
    report, seen = Reporter.progress, []

    def cancel_at_stage(reporter, *progress):
        if (len(store.datasets()), progress[0]) == (loaded, stage):
            seen.append(admin_client.post(path, {"cancel": Load.objects.get().pk}, follow=True))
        report(reporter, *progress)

    monkeypatch.setattr(Reporter, "progress", cancel_at_stage)
    loads.run_queued()

    # Until its worker has stopped, the load may yet go live, and the page keeps looking.
    assert "Stopping…" in seen[0].text and "data-active" in seen[0].text
    assert outcome(seen[0].text) != NOTHING
    page = admin_client.get(path).text
    assert outcome(page) == expected and len(store.datasets()) == loaded
    assert state in page and "Try again" in page and "data-active" not in page
    assert ("stays in use" in admin_client.get("/admin/gazetteer/load/").text) == bool(loaded)


def test_a_failure_after_the_places_leaves_them_ready(post, publisher, store, monkeypatch):
    publisher.publish("2026-08-19.0", place=[[place("Aamu")]], address=[[address("Ojatie", "1")]])
    load = DatasetStore.load

    def load_only_once(store, *arguments):
        if store.datasets():
            raise OSError("No space left on device")
        return load(store, *arguments)

    monkeypatch.setattr(DatasetStore, "load", load_only_once)
    page = post(JOENSUU, businesses="on")
    assert outcome(page) == READY and "Partly loaded, then it failed" in page


def test_a_question_is_not_called_the_end(upload):
    upload(map_of(*IN_TURKU, (60.4513, 22.2673)))
    assert outcome(upload(map_of(IN_TURKU[0]))) == ("It needs your answer", "")


def test_a_cancelled_load_whose_worker_died_does_not_stop_for_ever(db):
    load = Load.objects.create(kind=Load.KIND, state="cancelled", stage="Reading")
    assert load.is_stopping
    settle_cancelled(Load.KIND)
    assert not Load.objects.get().is_stopping
