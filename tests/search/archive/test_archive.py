import errno
import gzip
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from search import archive
from search.archive import ArchiveError, writing
from search.archive.index import folder, index_path, stored_files
from search.archive.searching import search
from search.fetching import fetch_image, fetch_page
from search.runtime.deadline import Deadline
from tests.support.installation import kill
from tests.support.sites import Reply
from tests.support.warc import write_warc

SHOP = "http://shop.example/"
PAGES = {SHOP: "<p>Pizza"}


def body(url):
    return fetch_page(url, Deadline(10)).body


def pizza():
    return [match.url for match in search("pizza", "", "US", Deadline(60))]


def state():
    return archive.version(), archive.list_files(), stored_files(), list(folder().glob("draft*"))


def test_the_archive_comes_before_the_network(add, serve_site):
    site = serve_site({"/": "<p>Live"})
    moved = Reply(status=301, headers={"Location": site.url})
    add({f"{site.url}/": "<p>Saved", SHOP: moved, f"{SHOP}a b.png": Reply("png", "image/png")})
    assert body(site.url) == body(SHOP) == b"<p>Saved"
    assert fetch_image(f"{SHOP}a%20b.png", Deadline(10)).body == b"png"
    assert site.paths == []


def test_an_address_is_found_in_another_spelling_unless_that_is_saved_too(add):
    add({f"{SHOP}menu": "<p>Plain", "https://shop.example/menu": "<p>Secure", f"{SHOP}a/": "<p>A"})
    assert body("https://WWW.shop.example:443/a#top") == b"<p>A"
    assert (body(f"{SHOP}menu"), body("https://shop.example/menu")) == (b"<p>Plain", b"<p>Secure")
    assert archive.look_up(f"{SHOP}menu?page=2") is None


def test_a_saved_redirect_to_an_unsaved_spelling_leads_to_the_site(add, serve_site):
    site = serve_site({"/menu/": "<p>Live"})
    add({f"{site.url}/menu": Reply(status=301, headers={"Location": "/menu/"})})
    assert body(f"{site.url}/menu") == b"<p>Live"


def test_it_outlives_the_original_and_a_move(add, settings, home):
    add(PAGES).unlink()
    settings.MOPSI_HOME = home.rename(home.with_name("moved"))
    assert (pizza(), body(SHOP)) == ([SHOP], b"<p>Pizza")


def test_the_same_content_is_added_once(add, tmp_path):
    original = add(PAGES)
    before = state()
    unpacked = tmp_path / "renamed"
    unpacked.write_bytes(gzip.decompress(original.read_bytes()))
    assert writing.add([original, unpacked]) == [None, None]
    assert state() == before


def test_a_repeat_within_one_command_disturbs_no_other_file(tmp_path):
    first = write_warc(tmp_path / "a.warc", PAGES)
    second = write_warc(tmp_path / "b.warc", {f"{SHOP}b": "<p>B"})
    assert [bool(file) for file in writing.add([first, first, second])] == [True, False, True]
    assert (body(SHOP), body(f"{SHOP}b")) == (b"<p>Pizza", b"<p>B")


def test_removing_a_file_restores_what_was_before(add):
    empty = archive.version()
    add(PAGES)
    before = state()
    add({SHOP: "<p>Sushi"})
    assert len({empty, before[0], archive.version()}) == 3
    with pytest.raises(ArchiveError, match="no file named other"):
        writing.remove(["crawl2.warc.gz", "other"])
    assert body(SHOP) == b"<p>Sushi"
    writing.remove(["crawl2.warc.gz", "2"])
    assert (state(), pizza(), body(SHOP)) == (before, [SHOP], b"<p>Pizza")


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("b.warc.gz", lambda content: content[:-20], "is cut short"),
        ("b.warc", lambda content: content[:-20], "is cut short"),
        ("b.warc", lambda content: b"<html>", "is not a WARC file"),
        ("b.warc", lambda content: b"", "is not a WARC file"),
    ],
)
def test_one_bad_file_adds_nothing(add, tmp_path, name, spoil, message):
    add(PAGES)
    before = state()
    good = write_warc(tmp_path / "a.warc", {f"{SHOP}a": "<p>Pizza"})
    bad = write_warc(tmp_path / name, {f"{SHOP}{n}": "<p>Pizza" for n in range(12)})
    bad.write_bytes(spoil(bad.read_bytes()))
    with pytest.raises(ArchiveError, match=f"{name} {message}. Nothing was added"):
        writing.add([good, bad])
    assert (state(), pizza()) == (before, [SHOP])


def test_a_full_disk_adds_nothing(add, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    add(PAGES)
    before = state()
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(ArchiveError, match=r"Writing to .* No space left"):
        add({f"{SHOP}a": "<p>Pizza"})
    assert state() == before


def test_a_locked_index_still_answers_and_is_not_called_damaged(add, monkeypatch):
    monkeypatch.setattr("search.archive.index.LOCK_WAIT_SECONDS", 0.05)
    add(PAGES)
    with closing(sqlite3.connect(index_path())) as other:
        other.execute("BEGIN IMMEDIATE")
        assert pizza() == [SHOP]
        with pytest.raises(ArchiveError, match="locked"):
            add({f"{SHOP}a": "<p>Pizza"})


def test_one_broken_page_is_counted_and_the_rest_are_added(add):
    add(PAGES | {f"{SHOP}deep": "<div>" * 100_000})
    [file] = archive.list_files()
    assert (file.pages, file.unreadable) == (1, 1)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(b"junk" * 999),
        lambda path: path.write_bytes(path.read_bytes()[:5000]),
        lambda path: path.write_bytes(path.read_bytes()[:4096].ljust(path.stat().st_size, b"x")),
        lambda path: sqlite3.connect(path).execute("PRAGMA user_version = 99").connection.close(),
    ],
    ids=["missing", "emptied", "overwritten", "cut", "scribbled", "other version"],
)
def test_a_damaged_index_is_named_and_can_be_rebuilt(add, serve_site, spoil):
    add(PAGES).unlink()
    before = state()
    spoil(index_path())
    for action in (pizza, lambda: add({f"{SHOP}a": "<p>A"})):
        with pytest.raises(ArchiveError, match=r"archive/index\.sqlite3 .* mopsi archive rebuild"):
            action()
    assert archive.version() != before[0]
    assert body(serve_site({"/": "<p>Live"}).url) == b"<p>Live"
    writing.rebuild(lambda: None)
    assert (state(), pizza(), body(SHOP)) == (before, [SHOP], b"<p>Pizza")


def test_a_damaged_copy_is_named_and_mended_by_adding_its_original(add):
    original = add(PAGES)
    [copy] = stored_files()
    copy.write_bytes(copy.read_bytes()[:40])
    for action in (lambda: archive.look_up(SHOP), lambda: writing.rebuild(lambda: None)):
        with pytest.raises(ArchiveError, match=copy.name):
            action()
    writing.add([original])
    assert body(SHOP) == b"<p>Pizza"


def test_the_command_killed_midway_adds_nothing_and_can_be_repeated(mopsi, tmp_path):
    path = write_warc(tmp_path / "big.warc", {f"{SHOP}{n}": "<p>Pizza" * 99 for n in range(1500)})
    process = mopsi.start("archive", "add", path, stdout=subprocess.DEVNULL)
    while process.poll() is None and not any(mopsi.home.glob("archive/draft-" + "?" * 32)):
        time.sleep(0.01)
    kill(process)
    assert mopsi.run("archive", "list").stdout == ""
    assert mopsi.run("archive", "add", path).stdout == "Added big.warc: 1,500 pages.\n"
    assert not any(mopsi.home.glob("archive/draft-*"))
    refused = mopsi.run("archive", "add", tmp_path / "missing", check=False)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
