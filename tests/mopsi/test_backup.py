import json
import sqlite3
import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest
import requests
from filelock import FileLock

from mopsi.backup import back_up, writing
from mopsi.home import RESTORING
from search.people.models import Post
from tests.support.installation import Installation, kill
from tests.support.operating import Person, ask, names
from tests.support.people import add_post, add_user
from tests.support.waiting import wait_until


@pytest.fixture(scope="module")
def backup(furnished_home, tmp_path_factory):
    folder = tmp_path_factory.mktemp("backups")
    written = Installation(furnished_home).run("backup", folder).stdout.strip()
    [path] = folder.iterdir()
    assert str(path) == written
    return path


def rows_of(home):
    with closing(sqlite3.connect(home / "mopsi.sqlite3")) as database:
        tables = database.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'search_terms*'"
            " AND name NOT IN ('django_migrations', 'sqlite_sequence')"
        ).fetchall()
        return {name: set(database.execute(f"SELECT * FROM {name}")) for [name] in tables}


def changed(backup, path, **members):
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(path, "w") as new:
        manifest = json.loads(old.read("mopsi-backup.json")) | members.pop("manifest", {})
        members["mopsi-backup.json"] = json.dumps(manifest)
        for name in {*old.namelist(), *members}:
            new.writestr(name, members.get(name) or old.read(name))
    return path


def refusal(mopsi, *arguments):
    result = mopsi.run(*arguments, check=False)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    return line


def test_a_backup_made_while_people_post_restores_everything(furnished, tmp_path):
    with furnished.serve("--no-jobs") as server, ThreadPoolExecutor(1) as meanwhile:
        anna = Person(server, "anna")
        backing_up = meanwhile.submit(furnished.run, "backup", tmp_path / "backup.zip")
        for _ in range(50):
            assert anna.post_photo("Bilberry soup").status_code == 302
            if wait([backing_up], 0.1).done:
                break
        backing_up.result()

    restored = Installation(tmp_path / "restored")
    restored.run("restore", tmp_path / "backup.zip")

    assert "Each has its photo" in restored.run("doctor").stdout
    with restored.serve("--no-jobs") as anna.server:
        assert names(ask(anna.server, "cafe")) == ["Cafe 301", "Cafe 302", "Cafe 303"]
        assert names(ask(anna.server, "florist")) == ["Kukka Ilta"]
        [pie] = ask(anna.server, "cloudberry").json()["features"]
        assert requests.get(pie["properties"]["image"]).content.startswith(b"\xff\xd8")
        assert anna.post_photo("Still signed in").headers["Location"].startswith("/posts/")


def test_every_row_comes_back_exactly_and_only_the_owner_can_read_them(
    backup, furnished_home, mopsi
):
    mopsi.run("gazetteer", "list")  # An installation that has run, but holds nothing, is empty.
    mopsi.run("restore", backup)

    assert rows_of(mopsi.home) == rows_of(furnished_home)
    for path in (backup, mopsi.home / "secret"):
        assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_the_next_backup_clears_up_after_a_killed_one_but_not_a_running_one(furnished, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    (foreign := folder / "film.download.partial").write_text("Another program's.")

    def drafts():
        return set(folder.glob("*.zip.*.partial"))

    with FileLock(furnished.home / "gazetteer" / "catalogue.lock"):  # Holds backups halfway.
        killed = furnished.start("backup", folder / "1.zip")
        wait_until(drafts)
        kill(killed)
        abandoned = drafts()
        running = furnished.start("backup", folder / "2.zip")
        wait_until(lambda: drafts() - abandoned)
        last = furnished.start("backup", folder / "3.zip")
        wait_until(lambda: len(drafts() - abandoned) == 2)

    assert (running.wait(60), last.wait(60)) == (0, 0)
    assert set(folder.iterdir()) == {foreign, folder / "2.zip", folder / "3.zip"}


def test_nothing_is_ever_replaced(backup, furnished):
    before = rows_of(furnished.home), backup.read_bytes()
    assert "never replaces" in refusal(furnished, "restore", backup)
    assert "exists already" in refusal(furnished, "backup", backup)
    assert "No such file" in refusal(furnished, "backup", furnished.home / "nowhere" / "b.zip")
    assert (rows_of(furnished.home), backup.read_bytes()) == before


def test_a_bad_file_is_refused_before_anything_changes(backup, mopsi, tmp_path):
    whole = backup.read_bytes()
    (tmp_path / "cut.zip").write_bytes(whole[:-200])
    (tmp_path / "flipped.zip").write_bytes(whole[:999] + bytes(40) + whole[1039:])
    zipfile.ZipFile(tmp_path / "other.zip", "w").close()
    changed(backup, tmp_path / "format.zip", manifest={"format": 2})
    changed(backup, tmp_path / "tables.zip", manifest={"migrations": {"search": "0999_later"}})
    causes = {
        "cut": "damaged",
        "flipped": "damaged",
        "other": "not a backup",
        "format": "newer release",
        "tables": "newer release",
        "absent": "No such file",
    }
    for name, cause in causes.items():
        assert cause in refusal(mopsi, "restore", tmp_path / f"{name}.zip")
    assert not (mopsi.home / RESTORING).exists()


def test_a_restore_that_broke_off_is_not_served_and_can_be_repeated(
    backup, furnished_home, mopsi, tmp_path
):
    broken = changed(backup, tmp_path / "broken.zip", **{"tables/people_post.jsonl": "{"})
    assert "people_post" in refusal(mopsi, "restore", broken)
    assert "restore again" in refusal(mopsi, "serve", "--port", 0)

    mopsi.run("restore", backup)
    assert rows_of(mopsi.home) == rows_of(furnished_home)


def test_an_older_backup_is_migrated_and_its_deleted_posts_stay_deleted(
    backup, furnished_home, mopsi, tmp_path
):
    with zipfile.ZipFile(backup) as opened:
        migrations = json.loads(opened.read("mopsi-backup.json"))["migrations"]
    del migrations["sessions"]
    [[post, *_]] = rows_of(furnished_home)["people_post"]
    manifest = {"migrations": migrations, "deleted_posts": [post]}

    mopsi.run("restore", changed(backup, tmp_path / "older.zip", manifest=manifest))

    rows = rows_of(mopsi.home)
    assert rows["django_session"] == rows["people_post"] == set()
    assert len(rows["auth_user"]) == 2
    assert not list(mopsi.home.glob("photos/*/*.jpg"))


@pytest.mark.django_db(transaction=True)
def test_a_post_deleted_during_a_backup_is_noted(monkeypatch, tmp_path):
    anna = add_user("anna")
    deleted, _kept = add_post(anna).id, add_post(anna)
    add = writing._add_file

    def add_after_deleting(*arguments):
        Post.objects.filter(id=deleted).delete()
        return add(*arguments)

    monkeypatch.setattr(writing, "_add_file", add_after_deleting)
    manifest = back_up(tmp_path / "backup.zip")
    assert (manifest.rows["people_post"], manifest.deleted_posts) == (2, [deleted])
