"""Keeps the crawler polite: one request at a time to a site, with pauses, and after searches."""

import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.utils import timezone
from filelock import BaseFileLock, FileLock, Timeout

from extractors.html.urls import domain_of, site_of, split_host
from search.fetching import Failure, FetchError
from search.runtime.database import release_connection
from search.sources.web import sharing
from search.sources.web.crawler.models import CrawledSite
from search.sources.web.crawler.survey import crawlable_hosts

LOCK_FILES = 4096
"""Sites share the lock files. Two sites that have the same one only take turns."""
MAX_PAUSE_SECONDS = 30
"""A site whose Crawl-delay is longer gets one page a visit."""
MAX_OWN_PAUSE_SECONDS = 5
MAX_SEARCH_WAIT_SECONDS = 3
"""The wait for live searches is limited, so that a server that is never idle still crawls."""
MAX_LOCK_WAIT_SECONDS = 60
POLL_SECONDS = 0.1


class StoppedError(Exception):
    """The crawl was cancelled, or its process is ending."""


class PortalError(Exception):
    """The page lies on a portal, or on a site that the operator has hidden."""


def site_lock(host: str) -> BaseFileLock:
    """Returns a lock that holds across machines, and that is freed when its process dies."""
    return FileLock(_lock_path(host), timeout=0, thread_local=False)


def _lock_path(host: str) -> Path:
    """A domain's hosts mostly share a server, and so a lock."""
    name = host
    if split_host(host.partition(":")[0]).suffix:
        name = domain_of(f"//{host}")
    number = zlib.crc32(name.encode(errors="replace")) % LOCK_FILES
    folder: Path = settings.MOPSI_HOME / "crawler"
    return folder / f"{number:03x}.lock"


class Politeness:
    """Paces the requests of one visit, whose caller holds the site's lock."""

    def __init__(self, host: str, stop: threading.Event) -> None:
        self.long_delay = 0.0
        """A Crawl-delay that must pass before the next visit."""
        self._host = host
        self._stop = stop
        self._other_site_lock: BaseFileLock | None = None
        self._asked_at: float | None = None
        self._last_duration = 0.0

    @contextmanager
    def for_one_page(self) -> Iterator[None]:
        """Wraps the requests for one page and its redirects, and times them."""
        self._asked_at = None
        try:
            yield
        finally:
            self._release_other_site()
            if self._asked_at is not None:
                self._last_duration = time.monotonic() - self._asked_at

    @property
    def has_asked(self) -> bool:
        """Returns whether the latest page came as far as a request."""
        return self._asked_at is not None

    def arrive(self, url: str) -> None:
        """Waits until the URL's site may be asked. A redirect may have led to another site."""
        self._wait_for_searches()
        self._release_other_site()
        host = site_of(url)
        if host == self._host:
            return
        if host not in crawlable_hosts([host]):
            raise PortalError
        if CrawledSite.objects.filter(host=host, rests_until__gt=timezone.now()).exists():
            raise FetchError(Failure.OTHER, "The site has asked for a rest.")
        if _lock_path(host) != _lock_path(self._host):
            self._other_site_lock = self._take_lock(host)

    def pause(self, crawl_delay: float) -> None:
        """Waits before a request. A site that answered slowly is busy, and gets as long again."""
        if crawl_delay <= MAX_PAUSE_SECONDS:
            self.wait(max(crawl_delay, min(self._last_duration, MAX_OWN_PAUSE_SECONDS)))
        else:
            self.long_delay = crawl_delay
        self._asked_at = time.monotonic()

    def wait(self, seconds: float) -> None:
        release_connection()
        if self._stop.wait(seconds):
            raise StoppedError

    def _wait_for_searches(self) -> None:
        end = time.monotonic() + MAX_SEARCH_WAIT_SECONDS
        self.wait(0)
        while sharing.is_searching() and time.monotonic() < end:
            self.wait(POLL_SECONDS)

    def _take_lock(self, host: str) -> BaseFileLock:
        lock = site_lock(host)
        end = time.monotonic() + MAX_LOCK_WAIT_SECONDS
        while time.monotonic() < end:
            try:
                lock.acquire()
            except Timeout:
                self.wait(POLL_SECONDS)
            else:
                return lock
        raise FetchError(Failure.OTHER, "Another visit kept the site busy.")

    def _release_other_site(self) -> None:
        if self._other_site_lock:
            self._other_site_lock.release()
            self._other_site_lock = None
