"""Replace, on each kind of data set that the set-up makes."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from lxml import html

from gazetteer.datasets.area import Area
from gazetteer.geometry import Point
from search.sources.map_data import loads
from search.sources.map_data.models import Load
from tests.gazetteer import files
from tests.gazetteer.mirror import POSTCODES, publish
from tests.gazetteer.overture import address, parquet, place
from tests.support.sites import Reply

ADMIN = "/admin/gazetteer/load/"
PLACES = [place("Aamu"), place("Ilta")]
ADDRESSES = [address("Ojatie", number) for number in "123"]
MORE_POSTCODES = files.postcodes() + files.text(files.postcode_row("FI", "80110", "X", 62.6, 29.7))
NEWER_FILES = {
    "finland": files.osm_xml(),
    "FI": MORE_POSTCODES,
    "Koti places": parquet([*PLACES, place("Yö")]),
    "Koti addresses": parquet([*ADDRESSES, address("Ojatie", "4")]),
}


@pytest.fixture(autouse=True)
def as_set_up(store, publisher, mirror):
    """The area's name is one that cannot be geocoded back to it, as with a namesake."""
    publisher.publish("2026-08-19.0", place=[PLACES], address=[ADDRESSES])
    loads.request_area(Area("Koti", Point(62.6, 29.76), 2000))
    loads.request_region("finland")
    loads.run_queued()


@pytest.fixture
def post(admin_client, django_capture_on_commit_callbacks):
    def post(path, fields):
        with django_capture_on_commit_callbacks(execute=True):
            reply = admin_client.post(path, fields)
        assert reply.status_code == 302, html.fromstring(reply.text).text_content()

    return post


@pytest.fixture
def replace(admin_client, post, store):
    """Sends the form as a browser would, with whatever Mopsi has filled in."""

    def replace(name, **fields):
        path = f"{ADMIN}sets/{store.find(name).id}/replace/"
        (form,) = html.fromstring(admin_client.get(path).text).xpath("//form[fieldset]")
        post(path, dict(form.form_values()) | fields)
        return Load.objects.first()

    return replace


def ids(store):
    return {dataset.name: dataset.id for dataset in store.datasets()}


def test_a_file_replaces_each_kind(replace, store):
    for name, content in NEWER_FILES.items():
        before = ids(store)
        load = replace(name, file=SimpleUploadedFile(f"new {name}", content))
        assert load.state == "done", load.message
        assert ids(store).items() & before.items() == before.items() - {(name, before[name])}
        assert len(ids(store)) == 4


def test_a_download_replaces_only_the_same_kind_in_the_same_area(replace, post, store, publisher):
    publisher.publish(
        "2026-09-23.0",
        place=[[*PLACES, place("Yö"), place("Far", lat=62.64)]],
        address=[[*ADDRESSES, address("Ojatie", "4"), address("Far", "1", lat=62.64)]],
    )
    places = store.find("Koti places")
    post(f"{ADMIN}sets/{places.id}/update/", {"monthly": "off"})

    assert replace("Koti addresses").state == "done"
    assert store.find("Koti addresses").counts["addresses"] == 4
    assert store.find("Koti places").id == places.id

    addresses = store.find("Koti addresses")
    assert replace("Koti places", radius_km="8").state == "done"
    assert store.find("Koti places").contents == "4 points of interest"
    assert not store.find("Koti places").origin.is_automatic
    assert store.find("Koti addresses") == addresses


def test_addresses_that_overture_lacks_are_kept(replace, store, publisher):
    publisher.publish("2026-09-23.0", place=[[*PLACES, place("Yö")]])
    before = ids(store)
    load = replace("Koti addresses")
    assert (load.state, ids(store)) == ("failed", before)
    assert "no addresses within 2 km around Koti" in load.message


def test_keep_both_keeps_only_what_was_asked_about(replace, post, store, mirror):
    publish(mirror, files.osm_pbf(files.HOUSES[:1]))
    mirror.pages[POSTCODES] = Reply(files.zipped({"FI.txt": MORE_POSTCODES}))
    load = replace("finland")
    assert load.state == "asking"
    post(f"{ADMIN}{load.pk}/answer/", {"keep": ""})
    names = [dataset.name for dataset in store.datasets()]
    assert (names.count("finland"), names.count("FI")) == (2, 1)
    assert store.find("FI").contents == "3 postcodes"
