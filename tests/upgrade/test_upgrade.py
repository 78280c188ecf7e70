"""What each release stored opens whole, and programs written against it still work.

Only the public interface may be used here. A failure is a broken promise: mend the product, and
never record a release again.
"""

import sqlite3
from contextlib import closing

import pytest
import requests

from tests.support.waiting import wait_until
from tests.upgrade.client import TOWN, ask, found, losses, summary
from tests.upgrade.conftest import POSTGRESQL

CORRECTED = (
    "url was 'https://hiillos.example/'",
    "phone was '+358135550101'",
    "unconfirmed was ['snippet'], and is []",
    "names lacks wood-fired oven",
)
"""Releases gave a mapped place the link, phone and text of a page that the map does not name."""


def check_replies(release, mopsi, server, questions):
    recorded, lost = release.recorded, []
    for question in questions:
        reply = ask(mopsi, server, recorded["credentials"], question)
        then = recorded["replies"][question]
        now = summary(reply, recorded["shown"] + recorded["withheld"])
        leaked = set(now["names"]) & set(recorded["withheld"]) - set(then["names"])
        lost += [f"{question}: {loss}" for loss in losses(then, now)]
        lost += [f"{question}: shows {name}" for name in leaked]
    lost = [loss for loss in lost if not any(wrong in loss for wrong in CORRECTED)]
    assert not lost, "\n".join(lost)


def route_questions(release):
    return [question for question, reply in release.recorded["replies"].items() if reply["status"]]


def program_questions(release):
    return [one for one in release.recorded["replies"] if one not in route_questions(release)]


def sign_in(server, name, password):
    with requests.Session() as browser:
        browser.get(url := f"{server.url}/account/sign-in")
        fields = {"username": name, "password": password}
        browser.post(url, fields | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        return browser.get(f"{server.url}/account/saved", allow_redirects=False)


def osm_ids(server, words):
    reply = requests.get(f"{server.url}/api/v1/search", {"q": words, "near": "Joensuu"})
    return reply.json()["features"][0]["properties"]["osm_ids"]


@pytest.mark.parametrize("way", ["left_behind", "restored"])
def test_everything_stored_comes_through(release, way, tmp_path):
    with getattr(release, way)(tmp_path / "old") as mopsi, mopsi.serve() as server:
        check_replies(release, mopsi, server, route_questions(release))
        assert sign_in(server, "owner", release.recorded["password"]).status_code == 200
        assert "Pizzeria Hiillos" in found(server, "wood-fired oven")  # That page's text is kept.
        wait_until(lambda: "Kirjakauppa Sivu" in found(server, "books"), 90)  # The job.
        wait_until(lambda: osm_ids(server, "pharmacy"), 90)  # The map has been read again.

        saves, token = f"{server.url}/api/v1/saves", release.recorded["credentials"]["token"]
        sauna = found(server, "sauna")["Sauna Löyly"]
        assert requests.put(f"{saves}/{sauna}", headers=token).ok  # New rows fit beside the old.
        assert sauna in requests.get(saves, headers=token).text
        mopsi.run("doctor")
    said = server.log.read_text().splitlines()
    assert [line for line in said if not line.startswith(("Mopsi is ready", "Upgrading"))] == []


def test_released_commands_and_python_names_still_work(release, old):
    check_replies(release, old, None, program_questions(release))


def test_ids_saves_and_hiding_outlast_a_newer_map_and_new_indexes(release, old, tmp_path):
    kiosk = '<node id="9" lat="62.609" lon="29.763"><tag k="name" v="Kioski Kulma"/>'
    kiosk += '<tag k="shop" v="kiosk"/></node></osm>'
    newer = tmp_path / "map.osm"
    newer.write_text((TOWN / "map.osm").read_text("utf-8").replace("</osm>", kiosk), "utf-8")
    old.run("gazetteer", "load", newer)
    old.run("archive", "rebuild")
    old.run("reindex")
    with old.serve("--no-jobs") as server:
        assert "Kioski Kulma" in found(server, "kiosk")
        check_replies(release, old, server, route_questions(release))


@pytest.mark.skipif(bool(POSTGRESQL), reason="It damages SQLite's tables.")
def test_an_upgrade_that_a_damaged_index_stops_can_go_on(release, old):
    with closing(sqlite3.connect(old.home / "mopsi.sqlite3", isolation_level=None)) as database:
        database.execute("UPDATE search_terms_head_data SET block = x'ffffffffffffffff'")
    assert "Run: mopsi reindex" in old.run("gazetteer", "list", check=False).stderr
    old.run("reindex")
    with old.serve("--no-jobs") as server:
        check_replies(release, old, server, route_questions(release))


@pytest.mark.parametrize(
    ("then", "now", "count"),
    [
        ({"id": "a", "phone": None, "score": 1}, {"id": "a", "phone": "1", "score": 2, "x": 1}, 0),
        ({"id": "a", "phone": None, "score": 1}, {"id": "b"}, 3),
        ({"sources": ["web", "osm"]}, {"sources": ["overture", "osm"]}, 1),
        ({"features": [{"properties": {"name": "A"}}]}, {"features": []}, 1),
        ({"saves": [1, 2]}, {"saves": [1]}, 1),
    ],
    ids=["additions", "fields", "a source", "a place", "a row"],
)
def test_the_comparison_allows_additions_but_no_loss(then, now, count):
    assert len(list(losses(then, now))) == count
