"""Jobs run at once here. tests/browser/test_map_data.py watches one in a real server."""

import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile

from gazetteer.datasets.catalogue import CATALOGUE, INDEX
from gazetteer.models import Load
from search.sources.map_data import jobs
from tests.gazetteer.checks import assert_knows, knows
from tests.gazetteer.files import HOUSES, own_csv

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


def test_a_refused_file_shows_why(post, store):
    assert "notes.txt was not loaded: it is not map data" in post(
        "add/", file=upload(b"?", "notes.txt")
    )
    assert Load.objects.get().state == Load.State.FAILED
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
    waiting = jobs.request_load(upload(own_csv()), "", "")
    assert "Cancelled" in post(f"{waiting.pk}/cancel/")
    jobs.run_unfinished()
    jobs.clear_leftovers()
    assert store.datasets() == list(store.incoming.iterdir()) == []


def test_a_running_load_shows_progress_and_is_cancelled(post, store, admin_client, monkeypatch):
    running, report, seen = (
        jobs.request_load(upload(own_csv()), "", ""),
        jobs._Reporter.__call__,
        [],
    )

    def watch(reporter, stage, *amounts):
        report(reporter, stage, *amounts)
        seen.append(admin_client.get(f"{ADMIN}progress/").text)
        if stage == "Reading":
            post(f"{running.pk}/cancel/")

    monkeypatch.setattr(jobs._Reporter, "__call__", watch)
    jobs.run_unfinished()

    assert "Copying: 100 %" in seen[0] and "Reading" in seen[-1]
    assert Load.objects.get().state == Load.State.CANCELLED
    assert store.datasets() == list(store.incoming.iterdir()) == []


@pytest.mark.parametrize(("attempts", "state"), [(1, "done"), (jobs.MOST_ATTEMPTS, "failed")])
def test_an_interrupted_load_is_taken_up_but_not_for_ever(store, attempts, state):
    jobs.request_load(upload(own_csv()), "", "")
    Load.objects.update(state=Load.State.RUNNING, attempts=attempts)
    jobs.run_unfinished()
    assert (Load.objects.get().state, knows(HOUSES[0])) == (state, state == "done")


@pytest.mark.parametrize("file", [INDEX, CATALOGUE])
def test_damage_is_shown(load, store, admin_client, file):
    dataset = load(own_csv()).dataset
    (dataset.path(store.root, file) if file == INDEX else store.root / file).write_bytes(b"?")
    assert f"{file} is damaged" in admin_client.get(ADMIN).text


def test_the_box_shows_addresses_pins_and_reasons(post, load):
    load(own_csv())
    page = post("try/", text="<b>Aamu</b>\nTikkakuja 7\n80100 Joensuu")
    for fact in ("Tikkakuja 7, 80100 Joensuu", "62.60123, 29.76345", "knows the house"):
        assert fact in page
    assert "<b>" not in page
    assert "No address was found" in post("try/", text="Open 24 hours")


def test_staff_who_may_only_look_cannot_change_anything(client, django_user_model, load, store):
    dataset = load(own_csv()).dataset
    user = django_user_model.objects.create_user("clerk", is_staff=True)
    assert client.get(ADMIN).status_code == 302
    client.force_login(user)
    assert client.get(ADMIN).status_code == 403

    user.user_permissions.add(Permission.objects.get(codename="view_load"))
    assert "Remove" not in client.get(ADMIN).text
    for path in ("add/", "1/cancel/", f"sets/{dataset.id}/remove/", f"sets/{dataset.id}/replace/"):
        assert client.post(ADMIN + path, {"region": "finland"}).status_code == 403
    assert store.datasets() == [dataset]
