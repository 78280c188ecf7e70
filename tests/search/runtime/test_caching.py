"""The caches as they are outside tests: on disk, with memory standing in when that fails."""

import pytest

from mopsi.operations import services
from search.places.revision import current_revision
from search.runtime import caching
from search.runtime.ratelimit import RateLimitError, throttle


@pytest.fixture(params=["sound", "failing"])
def folder(request, settings, home):
    if request.param == "failing":
        (home / "cache").write_text("Not a folder")
    settings.CACHES = services.caches("", home, "mopsi")
    return home / "cache"


def test_values_and_rate_limits_hold(folder):
    caching.store("pages", "key", b"page", 60)
    assert caching.load("pages", "key") == b"page"
    throttle("search", str(folder), 1)
    with pytest.raises(RateLimitError):
        throttle("search", str(folder), 1)


def test_matches_are_reused_only_while_other_processes_changes_would_be_seen(folder):
    assert (current_revision() == current_revision()) == folder.is_dir()


@pytest.mark.parametrize("folder", ["failing"], indirect=True)
def test_a_mended_store_is_used_again(folder, monkeypatch):
    monkeypatch.setattr(caching, "REST_SECONDS", 0)
    caching.store("default", "key", 1, 60)
    assert caching.load_shared("default", "key") is None
    folder.unlink()
    caching.store("default", "key", 2, 60)
    assert caching.load_shared("default", "key") == 2
