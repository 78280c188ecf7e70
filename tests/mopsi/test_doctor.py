import re

from tests.support.installation import free_port
from tests.support.sites import Reply


def findings(result, state):
    return dict(re.findall(rf"^{state} +(\w+(?: data)?) +(.*)", result.stdout, re.M))


def test_a_sound_installation_has_no_fault(furnished, engine):
    engine.results = ["https://chemist.example/"]
    result = furnished.run("doctor")
    assert set(findings(result, "ok")) == {
        *("settings", "disk", "database", "places", "photos", "map data", "archive", "cache"),
        *("providers", "pages"),
    }
    assert "mopsi worker" in findings(result, "warning")["jobs"]


def test_every_fault_is_named_with_its_remedy_in_one_run(furnished, engine):
    home = furnished.home
    furnished.settings["MOPSI_DEADLIN"] = "3"
    engine.reply = Reply(status=403)
    for photo in home.glob("photos/*/*.jpg"):
        photo.unlink()
    cache = home / "cache/mopsi/pages/cache.db"
    cache.parent.mkdir(parents=True, exist_ok=True)
    map_index = next(home.glob("gazetteer/sets/*/index"))
    for path in (map_index, cache, home / "archive/index.sqlite3", home / "jobs.sqlite3"):
        path.write_bytes(b"garbage " * 1000)

    result = furnished.run("doctor", check=False)

    faults = findings(result, "FAULT")
    assert "backup" in faults.pop("photos")
    assert "mopsi gazetteer rebuild" in faults.pop("map data")
    assert "mopsi archive rebuild" in faults.pop("archive")
    assert f"delete {home / 'cache'}" in faults.pop("cache")
    assert f"delete {home / 'jobs.sqlite3'}" in faults.pop("jobs")
    assert "search.formats" in faults.pop("providers")
    assert not faults
    assert "Did you mean MOPSI_DEADLINE?" in findings(result, "warning")["settings"]
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)


def test_services_that_are_down_are_named_but_not_their_passwords(mopsi):
    nowhere = f"hunter2@127.0.0.1:{free_port()}"
    mopsi.settings["MOPSI_DATABASE_URL"] = f"postgresql://mopsi:{nowhere}/mopsi"
    mopsi.settings["MOPSI_REDIS_URL"] = f"redis://:{nowhere}/0"

    result = mopsi.run("doctor", check=False)

    faults = findings(result, "FAULT")
    assert "MOPSI_DATABASE_URL" in faults["database"]
    assert "MOPSI_REDIS_URL" in faults["cache"]
    assert "hunter2" not in result.stdout + result.stderr
