"""Stored loads, crawls, rulings and replaced data sets go on working after an upgrade.

Only the public interface may be used here, as in test_upgrade.py.
"""

import json

import pytest
import requests

from tests.support.waiting import wait_until
from tests.support.warc import write_warc
from tests.upgrade.client import HERE, TOWN, Browser, found
from tests.upgrade.conftest import Release

LOADS, CRAWLS = "/admin/gazetteer/load/", "/admin/crawler/crawl/"
SITES = "/admin/crawler/crawledsite/"
WITHOUT_CRAWLER = "7be0e88"
RELEASES = sorted(path for path in HERE.glob("releases/*") if path.name != WITHOUT_CRAWLER)


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return Release(request.param)


def sign_in_as_operator(release, server):
    operator = Browser(server)
    password = release.recorded["password"]
    operator.submit("/admin/login/?next=/admin/", username="operator", password=password)
    return operator


def assert_row(rows, *parts):
    assert any(all(part in row for part in parts) for row in rows), (parts, rows)


def row_of(operator, path, words):
    return next(row for row in operator.rows(path) if words in row)


def test_jobs_keep_their_states_and_unfinished_ones_go_on(release, old, tmp_path):
    pages = {"https://naskali.example/": (TOWN / "naskali.html").read_text("utf-8")}
    old.run("archive", "add", write_warc(tmp_path / "newer.warc.gz", pages))
    with old.serve() as server:
        operator = sign_in_as_operator(release, server)
        wait_until(lambda: "Lelukauppa Hyrrä" in found(server, "toys"), 90)  # A killed load.
        wait_until(lambda: "Done" in row_of(operator, CRAWLS, "9 km around"), 90)  # A queued crawl.

        loads, crawls = operator.rows(LOADS), operator.rows(CRAWLS)
        assert_row(loads, "finished.osm", "Done", "1 point of interest")
        assert_row(loads, "failed.osm", "Failed", "XML")
        assert_row(loads, "cancelled.osm", "Cancelled")
        assert_row(loads, "east.osm", "Needs your answer")
        assert_row(crawls, "Everywhere", "Done", "2 sites", "1 read", "1 parked")
        assert_row(crawls, "7 km around", "Cancelled")
        assert_row(crawls, "9 km around", "3 sites", "1 read")
        assert "Suutari Naskali" in found(server, "sharpen skates")

        assert "Kirjasto Hylly" not in found(server, "library")
        operator.press(LOADS, "Needs your answer", "Keep both")
        wait_until(lambda: "Kirjasto Hylly" in found(server, "library"), 90)
        assert "Ravintola Kaisla Ranta" not in found(server, "restaurant")  # It was cancelled.


def test_a_crawled_site_keeps_its_notes_and_gains_its_items(release, old, tmp_path):
    """The site's pages are in no archive, so their text can only come from the stored notes."""
    kaisla = release.recorded["ids"]["Ravintola Kaisla"]
    old.run("gazetteer", "load", TOWN / "branch.osm")
    assert " 0 pages" in old.run("crawl", "--near", "62.625,29.78", "--radius", 100).stdout
    with old.serve("--no-jobs") as server:
        places = found(server, "shakshuka")
        assert set(places) == {"Ravintola Kaisla", "Ravintola Kaisla Ranta"}
        assert places["Ravintola Kaisla"] == kaisla
        sites = sign_in_as_operator(release, server).rows(SITES)
        assert_row(sites, "kaisla.example", "read")
        assert_row(sites, "viisari.example", "parked")

    menu = (TOWN / "kaisla-menu.html").read_text("utf-8").replace("Shakshuka", "Goulash")
    home = (TOWN / "kaisla.html").read_text("utf-8")
    pages = {"https://kaisla.example/": home, "https://kaisla.example/menu": menu}
    old.run("archive", "add", write_warc(tmp_path / "newer.warc.gz", pages))
    around_both = ("crawl", "--near", "62.602,29.78", "--radius", 300)
    assert "1 read" in old.run(*around_both).stdout  # It is due at once, to gain its items.
    answer = json.loads(old.run("search", "goulash", "--near", "Joensuu", "--json").stdout)
    items = {one["id"]: one["properties"]["items"] for one in answer["features"]}
    assert [item["price"] for item in items[kaisla]] == [14.5]
    release.set_clock(old, days=2)
    assert "No site is due" in old.run(*around_both).stdout


def test_corrections_and_a_replacement_can_be_taken_back(release, old):
    ids = release.recorded["ids"]
    old.run("gazetteer", "undo", "laundries")
    with old.serve("--no-jobs") as server:
        laundries = found(server, "laundry")
        assert set(laundries) == {"Pesula Vanha", "Pesula Kupla"}
        assert laundries["Pesula Kupla"] == ids["Pesula Kupla"]

        def results(words):
            reply = requests.get(f"{server.url}/api/v1/search", {"q": words, "near": "Joensuu"})
            return [feature["properties"] for feature in reply.json()["features"]]

        assert (len(results("hotel")), len(results("gym"))) == (2, 1)
        assert results("optician")[0]["phone"] is None
        operator = sign_in_as_operator(release, server)
        for path in ("/admin/search/ruling/", "/admin/search/cancelledvalue/"):
            rows = operator.page(path).xpath("//input[@name='_selected_action']/@value")
            operator.submit(path, action="delete_selected", post="yes", _selected_action=rows)
        assert (len(results("hotel")), len(results("gym"))) == (1, 2)
        assert results("optician")[0]["phone"] == "+358135550111"
