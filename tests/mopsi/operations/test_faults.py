"""Each fault ends in partial results or a clear message, and loses nothing."""

import os
import resource
import signal
import socket
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import pytest
from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection
from filelock import FileLock

from search.places.index import place_index
from search.runtime.database import DAMAGED_INDEX, describe_fault
from search.sources.map_data import loads
from tests.support.events import events
from tests.support.installation import kill, processes_of
from tests.support.operating import Person, ask, names, worker, write_map
from tests.support.people import upload
from tests.support.places import add_place
from tests.support.searching import names_for
from tests.support.town import AT_400_M, shop_page
from tests.support.waiting import wait_until

CAFES = ["Cafe 301", "Cafe 302", "Cafe 303"]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It needs /proc and prlimit.")


@pytest.fixture
def bakery(engine, serve_site):
    site = serve_site({"/": shop_page("Leipomo Aamu", "A bakery.", AT_400_M)})
    engine.results = lambda query: [site.url] if "bakery" in query else []


def database_of(mopsi):
    return closing(sqlite3.connect(mopsi.home / "mopsi.sqlite3", 30, isolation_level=None))


def count(mopsi, rows):
    with database_of(mopsi) as database:
        return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


def storage_problem(answer):
    [message] = [one["message"] for one in answer["problems"] if one["source"] == "storage"]
    return message


@contextmanager
def no_room(server):
    """As on a full disk, no write to a file succeeds. Unlike one, it needs no rights."""
    pids, unlimited = processes_of(server.process), resource.RLIM_INFINITY
    for pid in pids:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, unlimited))
    yield
    for pid in pids:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))


@on_linux
def test_with_a_full_disk_searches_go_on_and_uploads_are_refused(furnished, bakery, tmp_path):
    large_map = write_map(tmp_path / "bars.osm", "bar", 30_000)
    with furnished.serve("--no-jobs") as server:
        anna, olga = Person(server, "anna"), Person(server, "olga")
        with no_room(server):
            assert names(ask(server, "cafe")) == CAFES
            found = ask(server, "bakery")
            assert (names(found), found.json()["complete"]) == ([], False)
            assert "disk is full" in storage_problem(found.json())
            assert "could not store your post" in anna.post_photo("Bilberry soup").text
            refused = olga.upload_map(large_map)
            assert (refused.status_code, "disk is full" in refused.text) == (503, True)

        found = ask(server, "bakery")
        assert (names(found), found.json()["complete"]) == (["Leipomo Aamu"], True)
        assert anna.post_photo("Bilberry soup").status_code == 302
    assert (count(furnished, "people_post"), count(furnished, "jobs_job WHERE kind = 'load'")) == (
        2,
        0,
    )
    assert len(list(furnished.home.glob("photos/*/*.jpg"))) == 4
    furnished.run("doctor")


@on_linux
@pytest.mark.parametrize("was_killed", [False, True])
def test_it_starts_on_a_full_disk_and_stores_again_once_there_is_room(
    furnished, bakery, was_killed
):
    if was_killed:  # Its last writes are in the write-ahead log alone.
        with furnished.serve("--no-jobs") as server:
            ask(server, "bakery")
    furnished.command = ["prlimit", "--fsize=0:unlimited", *furnished.command]
    with furnished.serve() as server:
        assert names(ask(server, "cafe")) == CAFES
        assert names(ask(server, "leipomo")) == ["Leipomo Aamu"] * was_killed
        with no_room(server):
            pass
        assert Person(server, "anna").post_photo("Bilberry soup").status_code == 302


def test_with_a_locked_database_searches_go_on_and_changes_are_refused(furnished, bakery):
    furnished.settings["MOPSI_DEADLINE"] = "4"
    with furnished.serve("--no-jobs") as server, database_of(furnished) as other_program:
        anna = Person(server, "anna")
        other_program.execute("BEGIN IMMEDIATE")
        doctor = furnished.start("doctor", stdout=subprocess.PIPE, text=True)
        with ThreadPoolExecutor(1) as meanwhile:
            change = meanwhile.submit(anna.submit, "/account/", {"interests": "pies"})
            assert names(ask(server, "cafe")) == CAFES
            found = ask(server, "bakery")
        assert (names(found), found.json()["complete"]) == ([], False)
        assert "locked" in storage_problem(found.json())
        assert (change.result().status_code, "locked" in change.result().text) == (503, True)
        assert "holds a transaction open" in doctor.communicate()[0]

        other_program.execute("ROLLBACK")
        assert anna.submit("/account/", {"interests": "pies"}).status_code == 302
        assert "Traceback" not in server.log.read_text()


def overwrite_pages(mopsi, tables):
    with database_of(mopsi) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        [[size]] = database.execute("PRAGMA page_size")
        roots = "SELECT rootpage FROM sqlite_master WHERE rootpage AND name GLOB ?"
        pages = database.execute(roots, [tables]).fetchall()
    with (mopsi.home / "mopsi.sqlite3").open("r+b") as file:
        for [page] in pages:
            file.seek((page - 1) * size)
            file.write(b"\xa5" * size)


def test_a_damaged_index_is_named_and_can_be_rebuilt_while_serving(furnished):
    overwrite_pages(furnished, "search_terms_*_data")
    with furnished.serve("--no-jobs") as server:
        refused, page = (ask(server, "cafe", path) for path in ("/api/v1/search", "/search"))
        assert (refused.status_code, "Run: mopsi reindex" in refused.text) == (503, True)
        assert (page.status_code, page.text) == (503, "The index of known places is damaged.")
        *_, (last, done) = events(ask(server, "cafe", "/api/v1/search/stream").iter_lines())
        assert (last, done["complete"]) == ("done", False)
        assert "Run: mopsi reindex" in storage_problem(done)
        assert "Run: mopsi reindex" in furnished.run("doctor", check=False).stdout

        furnished.run("reindex")

        assert names(ask(server, "cafe")) == CAFES
    with database_of(furnished) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE search_terms_head_data SET block = x'ffffffffffffffff'",
        "DELETE FROM search_terms_head_data WHERE id > 10",
        "DROP TABLE search_terms_head",
    ],
)
@pytest.mark.django_db(transaction=True)
def test_so_is_one_that_is_garbled_or_gone(damage):
    add_place("Fox")
    with connection.cursor() as cursor:
        cursor.execute(damage)
    connection.close()
    try:
        assert not place_index().is_whole()
        with pytest.raises(DatabaseError) as raised:
            names_for("fox")
        assert describe_fault(raised.value) == DAMAGED_INDEX
    finally:
        call_command("reindex")
    assert names_for("fox") == ["Fox"]


def test_damage_to_the_data_itself_is_told_from_that(furnished):
    overwrite_pages(furnished, "search_listing")
    assert "mopsi restore" in furnished.run("doctor", check=False).stdout


def test_a_server_killed_during_an_upload_keeps_no_part_of_it(furnished):
    with furnished.serve("--no-jobs") as server, database_of(furnished) as other_program:
        anna = Person(server, "anna")
        request = anna.post_photo("Bilberry soup").request  # To be sent again, by hand.
        head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
        whole = f"POST /posts/new HTTP/1.1\r\nHost: {urlsplit(server.url).netloc}\r\n{head}\r\n"
        address = "127.0.0.1", urlsplit(server.url).port
        other_program.execute("BEGIN IMMEDIATE")  # Holds one upload between its files and its row.
        with socket.create_connection(address) as half, socket.create_connection(address) as full:
            half.sendall(whole.encode() + request.body[:2000])
            full.sendall(whole.encode() + request.body.replace(b"soup", b"tart"))
            wait_until(lambda: len(list(furnished.home.glob("photos/*/*.jpg"))) == 6)
            kill(server.process)

    [mark] = furnished.home.glob("photos/unsettled/*")
    os.utime(mark, (0, 0))
    furnished.run(
        "shell", "-c", "from search.people import tasks; tasks.tidy_accounts.call_local()"
    )
    assert count(furnished, "people_post") == 2
    assert len(list(furnished.home.glob("photos/*/*.jpg"))) == 4


@on_linux
def test_a_load_outlives_its_killed_server_and_its_killed_worker(furnished, tmp_path):
    def has_begun(attempt):
        return count(furnished, f"jobs_job WHERE kind = 'load' AND attempts = {attempt}")

    # While this is held, the load can do everything but finish.
    with FileLock(furnished.home / "gazetteer" / "catalogue.lock"):
        with furnished.serve() as server:
            Person(server, "olga").upload_map(write_map(tmp_path / "bars.osm", "bar", 1500))
            wait_until(lambda: count(furnished, "search_listing") > 1000, 60)
            assert names(ask(server, "bar")) == []
        with worker(furnished):
            wait_until(lambda: has_begun(2), 60)

    with worker(furnished) as last:
        wait_until(lambda: count(furnished, "jobs_job WHERE kind = 'load' AND state = 'done'"), 60)
        last.send_signal(signal.SIGTERM)
        assert last.wait(30) == 0
    assert count(furnished, "search_listing WHERE name GLOB 'Bar *'") == 1500


@on_linux
def test_a_server_replaces_its_killed_processes(furnished, bakery):
    with furnished.serve() as server:
        wait_until(lambda: "A worker was seen" in furnished.run("doctor").stdout, 60)
        _master, *others = processes_of(server.process)
        for pid in others:
            os.kill(pid, signal.SIGKILL)

        assert names(ask(server, "cafe")) == CAFES
        assert names(ask(server, "bakery")) == ["Leipomo Aamu"]
        Person(server, "olga").upload_map(write_map(furnished.home.parent / "b.osm", "bar", 1))
        wait_until(lambda: names(ask(server, "bar")) == ["Bar 101"], 60)


@pytest.mark.django_db
def test_a_load_that_meets_a_locked_database_is_taken_up_again(tmp_path, monkeypatch):
    def locked(_texts):
        raise OperationalError("database is locked")

    content = write_map(tmp_path / "bars.osm", "bar", 1).read_bytes()
    loads.request_upload(upload(content, "bars.osm"))
    with monkeypatch.context() as patch, pytest.raises(OperationalError):
        patch.setattr("search.sources.map_data.bulk.learn_words", locked)
        loads.run_queued()

    loads.run_queued()
    assert names_for("bar") == ["Bar 101"]
