"""Newer releases, fetched from publishers on loopback by the command, the admin and the clock."""

import json
from dataclasses import replace
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.utils import timezone

from gazetteer.datasets.area import Area
from gazetteer.datasets.area_download import load_area
from gazetteer.datasets.catalogue import CATALOGUE
from gazetteer.datasets.downloads import load_region
from gazetteer.datasets.progress import quietly
from gazetteer.datasets.updates import update_dataset
from gazetteer.errors import GazetteerError
from gazetteer.geometry import Point
from mopsi.doctor import State
from mopsi.doctor.data import check_loads, check_map_data
from search.jobs.models import JobState
from search.models import Listing
from search.sources.map_data import loads
from search.sources.map_data.models import Load
from tests.gazetteer.files import HOUSES, osm_pbf, own_csv
from tests.gazetteer.mirror import DATED, LATEST, POSTCODES, publish
from tests.gazetteer.overture import address, place
from tests.support.sites import Reply

ADMIN = "/admin/gazetteer/load/"
JOENSUU = Area("Joensuu", Point(62.6, 29.76), 2_000)
AAMU, ILTA = place("Aamu"), place("Ilta", lat=62.61)
OLD_MAP = (
    b'<?xml version="1.0"?><osm version="0.6">'
    b'<node id="1" lat="62.6" lon="29.76" timestamp="2019-04-21T09:00:00Z">'
    b'<tag k="amenity" v="cafe"/><tag k="name" v="Muki"/></node></osm>'
)


def command(*arguments):
    out = StringIO()
    call_command("gazetteer", *arguments, stdout=out, stderr=StringIO())
    return out.getvalue()


def fetched(site):
    return [request.path for request in site.requests if request.command == "GET"]


def names():
    return sorted(Listing.objects.values_list("name", flat=True))


@pytest.fixture
def finland(mirror, store):
    mirror.pages[POSTCODES].headers["Last-Modified"] = "Fri, 01 May 2026 03:00:00 GMT"
    list(load_region(store, "finland", quietly))
    mirror.requests.clear()
    return store.find("finland")


@pytest.fixture
def joensuu(publisher, store):
    houses = [address("Tikkakuja", "7")]
    publisher.publish("2026-08-19.0", place=[[AAMU, ILTA]], address=[houses])
    list(load_area(store, JOENSUU, quietly))
    publisher.site.requests.clear()


@pytest.fixture
def online(settings, monkeypatch):
    """Only the schedule sees this. The publishers are still those on loopback."""
    monkeypatch.setattr(
        "search.sources.map_data.updates.settings",
        type("Online", (), {"MOPSI_OFFLINE": False, "MOPSI_UPDATE": True}),
    )


def pass_days(store, days):
    for dataset in store.datasets():
        checked = dataset.origin.checked - timedelta(days)
        store.set_origin(dataset.id, replace(dataset.origin, checked=checked))
    for load in Load.objects.all():
        Load.objects.filter(pk=load.pk).update(created=load.created - timedelta(days))


def tick():
    loads.request_due_updates()
    loads.run_queued()


def as_version_1(store):
    path = store.root / CATALOGUE
    entries = json.loads(path.read_bytes())["datasets"]
    for entry in entries:
        del entry["origin"], entry["last_edit"]
    path.write_text(json.dumps({"format": 1, "datasets": entries}))


@pytest.mark.parametrize("told_by", ["latest checksum", "dated checksum", "header"])
def test_nothing_is_downloaded_if_nothing_is_new(mirror, store, told_by):
    mirror.pages[POSTCODES].headers["ETag"] = mirror.pages[DATED].headers["ETag"] = '"1"'
    if told_by == "latest checksum":
        mirror.pages[f"{LATEST}.md5"] = mirror.pages[f"{DATED}.md5"]
    if told_by == "header":
        del mirror.pages[f"{DATED}.md5"]
    list(load_region(store, "finland", quietly))
    mirror.requests.clear()

    assert command("update") == "finland is up to date.\nFI is up to date.\n"
    assert not {LATEST, DATED, POSTCODES} & set(fetched(mirror))


def test_a_newer_map_replaces_the_old_and_files_are_left_alone(finland, mirror, store, load):
    own = load(own_csv(), "houses.csv").dataset
    assert str(store.find("FI").data_date) == "2026-05-01"
    publish(mirror, osm_pbf(HOUSES[:2]))

    assert f"It replaces finland ({finland.id})" in command("update")
    assert store.find("finland").counts["addresses"] == 2
    assert store.find("finland").origin.is_automatic
    assert store.find("houses") == own
    with pytest.raises(GazetteerError, match="loaded from a file"):
        command("update", "houses")

    command("undo")
    assert store.find("finland").id == finland.id
    assert store.find("finland").origin.is_same_source(finland.origin)


def test_a_doubtful_release_waits_for_the_operator(finland, mirror, store):
    publish(mirror, osm_pbf(HOUSES[:1]))
    with pytest.raises(GazetteerError, match=f"much smaller.*--force {finland.id}"):
        command("update")
    assert store.find("finland") == finland
    command("update", "--force", finland.id)
    assert store.find("finland").counts["addresses"] == 1


def test_an_area_follows_overtures_releases(joensuu, publisher, store):
    assert command("update").count("is up to date") == 2
    assert set(fetched(publisher.site)) == {"/catalog.json"}

    rows = [AAMU, ILTA, place("Yö", lat=62.605), place("Kaukana", lat=62.7)]
    publisher.publish("2026-09-16.0", place=[rows])
    with pytest.raises(GazetteerError, match="nothing for Joensuu addresses"):
        command("update")
    assert names() == ["Aamu", "Ilta", "Yö"]
    assert [dataset.edition for dataset in store.datasets()] == ["2026-08-19.0", "2026-09-16.0"]


def test_what_is_removed_during_the_download_stays_removed(finland, mirror, store):
    def remove(stage, done, total):
        if store.get(finland.id):
            store.remove(finland.id)

    publish(mirror, osm_pbf(HOUSES[:2]))
    with pytest.raises(GazetteerError, match="removed or replaced"):
        list(update_dataset(store, finland, remove))
    assert [dataset.name for dataset in store.datasets()] == ["FI"]


def test_the_server_looks_once_a_month(finland, mirror, store, online):
    publish(mirror, osm_pbf(HOUSES[:2]))
    pass_days(store, 29)
    tick()
    assert not mirror.requests

    pass_days(store, 2)
    tick()
    tick()
    assert [load.state for load in Load.objects.all()] == [JobState.DONE] * 2
    assert store.find("finland").counts["addresses"] == 2


@pytest.mark.parametrize(("update", "offline"), [(False, False), (True, True)])
def test_the_server_never_looks_if_told_not_to(finland, mirror, store, settings, update, offline):
    settings.MOPSI_UPDATE, settings.MOPSI_OFFLINE = update, offline
    pass_days(store, 99)
    queued_before = loads.request_update(finland)
    Load.objects.update(in_background=True)
    tick()
    assert not mirror.requests
    assert list(Load.objects.values_list("pk", "state")) == [(queued_before.pk, "cancelled")]


def test_a_failed_update_is_tried_again_after_days(finland, mirror, store, online):
    mirror.pages["/index-v1-nogeom.json"] = Reply(status=403)
    counts = []
    for days in (31, 1, 2):
        pass_days(store, days)
        tick()
        counts.append(Load.objects.filter(state=JobState.FAILED).count())
    assert counts == [1, 1, 2]
    assert "Update finland failed" in next(check_loads()).text

    publish(mirror, mirror.pages[DATED].body)
    command("update")
    assert not list(check_loads())


@pytest.mark.parametrize(("replaces", "maps"), [(True, 1), (False, 2)])
def test_the_server_asks_once_when_in_doubt(finland, mirror, store, online, replaces, maps):
    store.remove("FI")
    publish(mirror, osm_pbf(HOUSES[:1]))
    for _ in range(2):
        pass_days(store, 31)
        tick()
    assert [dataset.id for dataset in store.datasets()] == [finland.id]
    assert "waits for your answer" in next(check_loads()).text

    loads.answer(Load.objects.get(), replaces)
    loads.run_queued()
    assert len(store.datasets()) == maps
    assert [one.counts["addresses"] for one in store.datasets() if one.origin] == [1]


def test_a_question_is_withdrawn_once_the_command_has_settled_it(finland, mirror):
    publish(mirror, osm_pbf(HOUSES[:1]))
    loads.request_update(finland)
    tick()
    assert Load.objects.get().state == JobState.ASKING
    command("update", "--force")
    tick()
    assert Load.objects.get().state == JobState.CANCELLED


def test_older_downloads_are_updated_only_on_request(finland, joensuu, publisher, store, online):
    as_version_1(store)
    subjects = [dataset.origin.subject for dataset in store.datasets()]
    assert subjects == ["finland", "FI", "place", "address"]
    pass_days(store, 99)
    tick()
    assert not Load.objects.exists()

    publisher.publish("2026-09-16.0", place=[[AAMU, ILTA, place("Yö", lat=62.605)]])
    assert "finland is up to date" in command("update", "finland", "Joensuu places")
    assert names() == ["Aamu", "Ilta", "Yö"]
    assert not any(dataset.origin.is_automatic for dataset in store.datasets())


def test_the_admin_offers_updates(finland, mirror, store, online, admin_client):
    as_version_1(store)
    url = f"{ADMIN}sets/{finland.id}/update/"
    assert "Update monthly" in admin_client.get(ADMIN).text
    assert "Stop monthly" in admin_client.post(url, {"monthly": "on"}, follow=True).text

    publish(mirror, osm_pbf(HOUSES[:2]))
    admin_client.post(url, {"now": ""})
    loads.run_queued()
    assert store.find("finland").counts["addresses"] == 2
    assert store.find("finland").origin.is_automatic


def test_the_age_of_the_data_shows_everywhere(load, admin_client, settings):
    dataset = load(OLD_MAP, "old.osm").dataset
    years = (timezone.now().date() - dataset.data_date).days // 365
    assert f"2019-04-21 ({years} years old)" in command("list")
    assert f"{years} years old" in admin_client.get(ADMIN).text
    finding = list(check_map_data())[-1]
    assert (finding.state, "2019-04-21" in finding.text) == (State.WARNING, True)

    settings.MOPSI_METRICS_TOKEN = "0123456789abcdef"
    metrics = admin_client.get("/metrics", headers={"Authorization": "Bearer 0123456789abcdef"})
    assert f'mopsi_dataset_age_seconds{{dataset="{dataset.id}"' in metrics.text
