"""The set-up weighs a region against the server's memory and disk."""

import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from lxml import html

from gazetteer.datasets import region_sizes
from search.sources.map_data.models import Load
from search.ui.setup import capacity
from tests.gazetteer.files import osm_pbf
from tests.gazetteer.mirror import announce
from tests.search.ui.setup.reading import chosen
from tests.support.sites import Reply

GB = 2**30
MEGABYTES = {"germany": 4500, "bayern": 800, "oberbayern": 240, "baden-wuerttemberg": 600}


@pytest.fixture
def server(monkeypatch, settings, mirror, publisher):
    """Sets the server's memory and free disk, in gigabytes."""
    settings.MOPSI_WORKERS = 2
    announce(mirror, MEGABYTES)

    def server(memory, disk):
        usage = shutil.disk_usage(settings.MOPSI_HOME)._replace(free=int(disk * GB))
        monkeypatch.setattr(capacity, "usable_memory", lambda _: int(memory * GB))
        monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)

    return server


@pytest.fixture
def choose_town(admin_client):
    def choose_town(near):
        page = html.fromstring(admin_client.get("/setup/town").text)
        assert "asks Geofabrik (127.0.0.1)" in page.text_content()
        fields = dict(page.get_element_by_id("town").form_values()) | {"near": near}
        return html.fromstring(admin_client.get("/setup/town", fields).text)

    return choose_town


def refused(page):
    return page.xpath("//input[@name='region'][@disabled]/@value")


@pytest.mark.parametrize(
    ("town", "memory", "disk", "region", "too_large"),
    [
        ("Munich", 16, 500, "bayern", []),
        ("Munich", 1, 500, "oberbayern", ["germany", "bayern"]),
        ("Munich", 16, 8, "oberbayern", ["germany", "bayern"]),
        ("Munich", 16, 1, "", ["germany", "bayern", "oberbayern"]),
        ("Ulm", 2, 500, "baden-wuerttemberg", ["germany"]),
        ("Joensuu", 1, 1, "finland", []),
        ("Joensuu", 0.25, 1, "", ["finland"]),
    ],
)
def test_what_fits_is_selected(server, choose_town, mirror, town, memory, disk, region, too_large):
    server(memory, disk)
    page = choose_town(town)
    assert chosen(page) == {"businesses": "on", "region": region}
    assert refused(page) == too_large
    assert ("will not fit" in page.text_content()) == bool(too_large)
    assert ("even this may fail" in page.text_content()) == (memory < 0.5)
    assert {request.command for request in mirror.requests if "pbf" in request.path} == {"HEAD"}


def test_a_region_that_was_not_weighed_before_is_weighed_when_chosen(server, post):
    server(1, 500)
    page = html.fromstring(post("/setup/town?near=Munich", region="", other_region="Bayern"))
    assert "The map of bayern will not fit" in page.text_content()
    assert chosen(page) == {"region": "oberbayern"}
    assert "Did you mean bayern" in post("/setup/town?near=Munich", other_region="bayrn")
    assert not Load.objects.exists()


@pytest.mark.parametrize("outlines", [Reply(status=404), "[1]"])
def test_without_outlines_the_surroundings_are_offered(server, choose_town, mirror, outlines):
    server(1, 500)
    mirror.pages["/index-v1.json"] = outlines
    page = choose_town("Munich")
    assert (chosen(page), refused(page)) == ({"businesses": "on", "region": ""}, ["germany"])


def test_a_silent_supplier_does_not_hold_up_the_page(server, choose_town, mirror, monkeypatch):
    server(4, 500)
    mirror.delay = 60
    monkeypatch.setattr(region_sizes, "MAX_WAIT_SECONDS", 0.1)
    page = choose_town("Joensuu")
    assert chosen(page)["region"] == "finland" and "not known yet" in page.text_content()


def test_a_loaded_region_is_not_selected_again(server, choose_town, post):
    server(4, 500)
    post("/setup/town?near=Joensuu", region="finland")
    assert chosen(choose_town("Oulu")) == {"businesses": "on", "region": ""}


def test_an_uploaded_map_is_weighed_too(server, post):
    server(4, 0.001)
    file = SimpleUploadedFile("finland.osm.pbf", osm_pbf() + bytes(2**18))
    page = post("/setup/upload?near=Joensuu", file=file)
    for words in ("too large for this server", "a map of up to about", "try it anyway"):
        assert words in page
    assert not Load.objects.exists()


def test_the_disk_is_reckoned_for_a_dense_city():
    """A map of 161 KB of Manhattan stores 1.8 MB, and twice that during an update."""
    assert capacity.map_need(161_111, is_updated=True).disk > 2 * 1_800_000 + 161_111
