"""The caches as they are outside tests: on disk, with memory standing in when that fails."""

import time

import pytest
from django.core.cache import caches

from mopsi.operations import services
from search.places.revision import current_revision
from search.providers.backoff import Backoff
from search.providers.base import Fault, ProviderError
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


def set_clock_back(monkeypatch, seconds):
    real_time = time.time
    monkeypatch.setattr(time, "time", lambda: real_time() - seconds)


def test_setting_the_clock_back_locks_no_client_out_and_prolongs_no_backoff(folder, monkeypatch):
    backoff = Backoff("searxng", str(folder))
    backoff.begin(ProviderError(Fault.RATE_LIMITED, "It is busy."))
    throttle("search", str(folder), 1)
    assert backoff.reason

    set_clock_back(monkeypatch, 3 * 3600)

    assert backoff.reason is None
    throttle("search", str(folder), 1)
    with pytest.raises(RateLimitError) as refusal:
        throttle("search", str(folder), 1)
    assert refusal.value.retry_after <= 60


@pytest.mark.parametrize("folder", ["sound"], indirect=True)
def test_setting_the_clock_back_frees_locks_and_keeps_older_entries(folder, monkeypatch):
    with monkeypatch.context() as earlier:
        set_clock_back(earlier, 7200)
        caches["default"].set("older", "kept", 86400)
    assert caches["default"].add("lock", True, 60)

    set_clock_back(monkeypatch, 3600)

    assert caches["default"].add("lock", True, 60)
    assert caches["default"].get("older") == "kept"


def test_matches_are_reused_only_while_other_processes_changes_would_be_seen(folder):
    assert (current_revision() == current_revision()) == folder.is_dir()


@pytest.mark.parametrize("folder", ["failing"], indirect=True)
def test_a_mended_store_is_used_again(folder, monkeypatch):
    monkeypatch.setattr("mopsi.operations.cache.RETRY_SECONDS", 0)
    assert current_revision() != current_revision()
    folder.unlink()
    assert current_revision() == current_revision()
