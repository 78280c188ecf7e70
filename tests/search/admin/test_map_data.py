"""Jobs run at once here. tests/browser/test_map_data.py watches one in a real server."""

import os
import time

import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from lxml import html

from gazetteer.datasets.area import Area
from gazetteer.datasets.catalogue import CATALOGUE, INDEX
from gazetteer.geometry import Point
from search.jobs.models import Job, JobState
from search.jobs.runner import Reporter
from search.sources.map_data import loads
from search.sources.map_data.models import Load
from tests.gazetteer.checks import assert_knows, knows
from tests.gazetteer.files import HOUSES, own_csv
from tests.gazetteer.overture import place

ADMIN = "/admin/gazetteer/load/"


@pytest.fixture
def post(admin_client, store, django_capture_on_commit_callbacks):
    """Gives the page that the operator then sees."""

    def post(path, **fields):
        with django_capture_on_commit_callbacks(execute=True):
            reply = admin_client.post(ADMIN + path, fields)
        return (admin_client.get(reply.url) if reply.status_code == 302 else reply).text

    return post


def upload(content, name="houses.csv"):
    return SimpleUploadedFile(name, content)


def test_an_upload_is_loaded_and_listed(post, admin_client, store):
    page = post("add/", file=upload(own_csv() + b"Ojatie,1,,,<b>,1\n", "<i>houses.csv"))

    assert_knows(HOUSES)
    for fact in (
        "3 addresses",
        "Lat 60.17 to 62.60",
        "KB",
        "The operator&#x27;s own",
        "1 row left",
    ):
        assert fact in page
    details = admin_client.get(f"{ADMIN}sets/{store.datasets()[0].id}/").text
    assert "<td>5</td><td>The coordinate &#x27;&lt;b&gt;&#x27; is not" in details
    assert "<i>" not in page + details
    assert list(store.incoming.iterdir()) == []


def test_a_region_is_loaded(post, mirror):
    assert "Loaded FI (GeoNames postcodes)" in post("add/", region="finland")
    assert_knows(HOUSES)


def test_an_area_is_loaded(post, publisher):
    publisher.publish("2026-08-19.0", place=[[place("Aamu"), place("Ilta", lat=62.65)]])
    page = post("add/", around="Joensuu", radius_km="2.5")
    assert "2.5 km around Joensuu" in page
    assert "Loaded Joensuu places (Overture places): 1 point of interest." in page
    assert "No place called Xyzzyq is known" in post("add/", around="Xyzzyq")


def test_an_area_that_is_asked_for_twice_is_loaded_once(store, publisher):
    publisher.publish("2026-08-19.0", place=[[place("Aamu")]])
    area = Area("Joensuu", Point(62.6, 29.76), 1000)
    assert loads.request_area(area) == loads.request_area(area)
    loads.run_queued()
    assert Load.objects.get().state == JobState.DONE


@pytest.mark.parametrize(
    ("answer", "known"),
    [("replace", [True, False]), ("keep", [True, True]), ("cancel", [True, True])],
)
def test_a_much_smaller_replacement_waits_for_an_answer(post, load, store, answer, known):
    old = load(own_csv(), "houses.csv").dataset
    assert "much smaller than houses" in post("add/", file=upload(own_csv(HOUSES[:1])))
    loads.clear_leftovers()
    assert store.datasets() == [old]

    action = "cancel" if answer == "cancel" else "answer"
    post(f"{Load.objects.get().pk}/{action}/", **{answer: ""})
    loads.clear_leftovers()

    assert [knows(house) for house in HOUSES[:2]] == known
    assert len(store.datasets()) == 1 + (answer == "keep")
    assert list(store.incoming.iterdir()) == []


def test_a_replacement_is_undone(post, load, admin_client):
    load(own_csv(), "houses.csv")
    assert "Undo" not in admin_client.get(ADMIN).text
    path = f"sets/{load(own_csv(HOUSES[:1]), 'houses.csv').dataset.id}/undo/"

    assert path in admin_client.get(ADMIN).text
    assert "3 addresses" in admin_client.get(ADMIN + path).text
    post(path)
    assert_knows(HOUSES)


@pytest.mark.parametrize("source", [{"region": "finland"}, {"around": "Joensuu"}])
def test_a_hung_download_is_cancelled_at_once(post, serve_site, settings, monkeypatch, source):
    hung = serve_site(delay=60)
    settings.MOPSI_GEOFABRIK_URL = settings.MOPSI_OVERTURE_URL = hung.url
    report = Reporter.progress

    def cancel_once_asked(reporter, *progress):
        if hung.requests:
            Load.objects.get().cancel()
        report(reporter, *progress)

    monkeypatch.setattr(Reporter, "progress", cancel_once_asked)
    started = time.monotonic()
    post("add/", **source)

    assert time.monotonic() - started < 20
    assert Load.objects.get().state == JobState.CANCELLED


def test_a_refused_file_shows_why(post, store):
    assert "notes.txt was not loaded: it is not map data" in post(
        "add/", file=upload(b"?", "notes.txt")
    )
    assert Load.objects.get().state == JobState.FAILED
    assert list(store.incoming.iterdir()) == []


@pytest.mark.parametrize("fields", [{}, {"region": "finland", "file": upload(b"?")}])
def test_it_takes_one_source(post, fields):
    assert "one only" in post("add/", **fields)
    assert not Load.objects.exists()


def test_replace_and_remove(post, load, store, admin_client):
    old = load(own_csv(HOUSES[:2])).dataset
    post(f"sets/{old.id}/replace/", file=upload(b"?"))
    assert store.datasets() == [old]

    page = post(f"sets/{old.id}/replace/", file=upload(own_csv(HOUSES[1:])))
    assert "It replaces download" in page
    assert [knows(house) for house in HOUSES] == [False, True, True]
    assert admin_client.get(f"{ADMIN}sets/{old.id}/remove/").status_code == 404

    path = f"sets/{store.datasets()[0].id}/remove/"
    assert "no longer use its 2 addresses" in admin_client.get(ADMIN + path).text
    assert "Removed houses." in post(path)
    assert store.datasets() == []


def test_a_waiting_load_is_cancelled(post, store):
    waiting = loads.request_upload(upload(own_csv()))
    assert "Cancelled" in post(f"{waiting.pk}/cancel/")
    loads.run_queued()
    loads.clear_leftovers()
    assert store.datasets() == list(store.incoming.iterdir()) == []


def test_a_running_load_shows_progress_and_is_cancelled(post, store, admin_client, monkeypatch):
    running, report, seen = (
        loads.request_upload(upload(own_csv())),
        Reporter.progress,
        [],
    )

    def watch(reporter, stage, *amounts):
        report(reporter, stage, *amounts)
        seen.append(admin_client.get(f"{ADMIN}progress/").text)
        if stage == "Reading":
            post(f"{running.pk}/cancel/")

    monkeypatch.setattr(Reporter, "progress", watch)
    loads.run_queued()

    assert "Copying: 100 %" in seen[0] and "Reading" in seen[-1]
    assert Load.objects.get().state == JobState.CANCELLED
    assert store.datasets() == list(store.incoming.iterdir()) == []


def test_the_pages_for_loads_neither_show_nor_cancel_a_crawl(post, admin_client):
    crawl = Job.objects.create(kind="crawl", title="Everywhere", state=JobState.RUNNING, total=1)
    assert "Everywhere" not in post(f"{crawl.pk}/cancel/")
    admin_client.post("/setup/progress", {"cancel": crawl.pk})
    assert Job.objects.get().state == JobState.RUNNING


@pytest.mark.parametrize("file", [INDEX, CATALOGUE])
def test_damage_is_shown(load, store, admin_client, file):
    dataset = load(own_csv()).dataset
    (dataset.path(store.root, file) if file == INDEX else store.root / file).write_bytes(b"?")
    os.utime(store.root / CATALOGUE, (0, 0))  # As after a restart, the files are opened anew.
    assert f"{file} is damaged" in admin_client.get(ADMIN).text


def test_the_box_shows_addresses_pins_and_reasons(post, load):
    load(own_csv())
    page = post("try/", text="<b>Aamu</b>\nTikkakuja 7\n80100 Joensuu")
    for fact in ("Tikkakuja 7, 80100 Joensuu", "62.60123, 29.76345", "knows the house"):
        assert fact in page
    assert "<b>" not in page
    assert "No address was found" in post("try/", text="Open 24 hours")


def test_the_box_parts_the_reasons_against_from_those_for(post):
    page = html.fromstring(post("try/", text="tikkakuja 7, 80100 Joensuu"))
    pros, cons = (cell.text_content() for cell in page.xpath("//td[ul]"))
    assert "has a postcode" in pros and "no capitals" not in pros
    assert cons == "the name has no capitals"


def test_staff_who_may_only_look_cannot_change_anything(client, django_user_model, load, store):
    dataset = load(own_csv()).dataset
    user = django_user_model.objects.create_user("clerk", is_staff=True)
    assert client.get(ADMIN).status_code == 302
    client.force_login(user)
    assert client.get(ADMIN).status_code == 403

    user.user_permissions.add(Permission.objects.get(codename="view_load"))
    assert "Remove" not in client.get(ADMIN).text
    changes = [f"sets/{dataset.id}/{change}/" for change in ("remove", "replace", "undo")]
    for path in ("add/", "1/cancel/", "1/answer/", *changes):
        assert client.post(ADMIN + path, {"region": "finland"}).status_code == 403
    assert store.datasets() == [dataset]
