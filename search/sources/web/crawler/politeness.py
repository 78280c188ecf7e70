"""How the crawler behaves as a guest: one request at a time, with pauses, and after searches."""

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
from search.sources.web.crawler.survey import without_shunned

LOCK_FILES = 4096
"""Sites share them. Two that have the same one only take turns."""
LONGEST_PAUSE = 30
"""In seconds. A site that asks for more gets one page a visit."""
LONGEST_OWN_PAUSE = 5
LONGEST_GIVING_WAY = 3
"""A server that is never idle still gets its sites read."""
LOCK_PATIENCE = 60
GLANCE_SECONDS = 0.1


class StoppedError(Exception):
    """The crawl was cancelled, or its process is ending."""


class PortalError(Exception):
    """The page lies on a portal, or on a site that the operator has hidden."""


def site_lock(host: str) -> BaseFileLock:
    """It holds across machines and dies with its process, so a kill leaves no site taken."""
    return FileLock(_lock_path(host), timeout=0, thread_local=False)


def _lock_path(host: str) -> Path:
    """A domain's hosts mostly share a server, and so a lock."""
    name = domain_of(f"//{host}") if split_host(host.partition(":")[0]).suffix else host
    number = zlib.crc32(name.encode(errors="replace")) % LOCK_FILES
    folder: Path = settings.MOPSI_HOME / "crawler"
    return folder / f"{number:03x}.lock"


class Politeness:
    """For one visit, whose caller holds the site's lock."""

    def __init__(self, host: str, stop: threading.Event) -> None:
        self.long_delay = 0.0
        """A Crawl-delay that must pass before the next visit."""
        self._host, self._stop = host, stop
        self._elsewhere: BaseFileLock | None = None
        self._asked_at: float | None = None
        self._last_took = 0.0

    @contextmanager
    def for_one_page(self) -> Iterator[None]:
        """Around the requests for a page and its redirects."""
        self._asked_at = None
        try:
            yield
        finally:
            self._leave_elsewhere()
            if self._asked_at is not None:
                self._last_took = time.monotonic() - self._asked_at

    @property
    def has_asked(self) -> bool:
        """Whether the latest page came as far as a request."""
        return self._asked_at is not None

    def arrive(self, url: str) -> None:
        self._give_way()
        self._leave_elsewhere()
        if (host := site_of(url)) == self._host:
            return
        if host not in without_shunned([host]):
            raise PortalError
        if CrawledSite.objects.filter(host=host, rests_until__gt=timezone.now()).exists():
            raise FetchError(Failure.OTHER, "The site has asked for a rest.")
        if _lock_path(host) != _lock_path(self._host):
            self._elsewhere = self._take_lock(host)

    def pause(self, crawl_delay: float) -> None:
        """A site that answers slowly is busy, and is given as long again."""
        if crawl_delay <= LONGEST_PAUSE:
            self.wait(max(crawl_delay, min(self._last_took, LONGEST_OWN_PAUSE)))
        else:
            self.long_delay = crawl_delay
        self._asked_at = time.monotonic()

    def wait(self, seconds: float) -> None:
        release_connection()
        if self._stop.wait(seconds):
            raise StoppedError

    def _give_way(self) -> None:
        end = time.monotonic() + LONGEST_GIVING_WAY
        self.wait(0)
        while sharing.is_searching() and time.monotonic() < end:
            self.wait(GLANCE_SECONDS)

    def _take_lock(self, host: str) -> BaseFileLock:
        lock, end = site_lock(host), time.monotonic() + LOCK_PATIENCE
        while time.monotonic() < end:
            try:
                lock.acquire()
            except Timeout:
                self.wait(GLANCE_SECONDS)
            else:
                return lock
        raise FetchError(Failure.OTHER, "Another visit kept the site busy.")

    def _leave_elsewhere(self) -> None:
        if self._elsewhere:
            self._elsewhere.release()
            self._elsewhere = None
