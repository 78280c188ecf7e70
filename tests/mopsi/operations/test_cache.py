"""The caches as they are outside tests: on disk, with memory standing in when that fails."""

import pytest
from django.core.cache import caches

from mopsi.operations import services
from search.places.revision import current_revision
from search.runtime.ratelimit import RateLimitError, throttle


@pytest.fixture(params=["sound", "failing"])
def folder(request, settings, home):
    if request.param == "failing":
        (home / "cache").write_text("Not a folder")
    settings.CACHES = services.caches("", home, "mopsi")
    return home / "cache"


def test_values_and_rate_limits_hold(folder):
    caches["pages"].set("key", b"page", 60)
    assert caches["pages"].get("key") == b"page"
    throttle("search", str(folder), 1)
    with pytest.raises(RateLimitError):
        throttle("search", str(folder), 1)


def test_matches_are_reused_only_while_other_processes_changes_would_be_seen(folder):
    assert (current_revision() == current_revision()) == folder.is_dir()


@pytest.mark.parametrize("folder", ["failing"], indirect=True)
def test_a_mended_store_is_used_again(folder, monkeypatch):
    monkeypatch.setattr("mopsi.operations.cache.REST_SECONDS", 0)
    assert current_revision() != current_revision()
    folder.unlink()
    assert current_revision() == current_revision()
