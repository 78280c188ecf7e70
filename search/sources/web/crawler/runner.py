"""Works through the queued sites. Any number of processes and machines may do so together."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import NamedTuple

from django.conf import settings
from django.db import OperationalError, connection
from filelock import BaseFileLock, Timeout

from search.sources.web.crawler import crawls
from search.sources.web.crawler.models import Crawl, CrawledSite, QueuedSite
from search.sources.web.crawler.politeness import StoppedError, site_lock
from search.sources.web.crawler.sites import SiteResult, bytes_used, postpone_site, update_site

MAX_VISITS = 16
MAX_BACKGROUND_VISITS = 4
MAX_LOOKAHEAD_SITES = 400
"""A process looks this far down the queue for sites that no other has taken."""
SECONDS_BETWEEN_LOOKAHEADS = 5
"""A crawl that someone asks for goes ahead of the background within this time."""
POLL_SECONDS = 0.5

logger = logging.getLogger(__name__)


class RunningVisit(NamedTuple):
    host: str
    stop: threading.Event


class Runner:
    def __init__(self, crawl: Crawl | None = None) -> None:
        """Without a crawl it works on all crawls, first on those that someone asked for."""
        self._queue = crawl.queue.all() if crawl else QueuedSite.objects.all()
        self._next_hosts: deque[str] = deque()
        self._next_lookahead_at = 0.0
        self._max_visits = MAX_VISITS
        self._visits: dict[Future[int], RunningVisit] = {}
        self._bytes_used = 0

    def run(self, on_progress: Callable[[], None] = lambda: None) -> None:
        """Returns when the queue is empty, whoever has emptied it."""
        with ThreadPoolExecutor(MAX_VISITS, "crawler") as threads:
            try:
                while self._visits or self._queue.exists():
                    self._start_visits(threads)
                    self._await_visits()
                    self._stop_cancelled_visits()
                    on_progress()
            finally:
                for visit in self._visits.values():
                    visit.stop.set()

    def _start_visits(self, threads: ThreadPoolExecutor) -> None:
        if not self._next_hosts or time.monotonic() > self._next_lookahead_at:
            self._look_ahead()
        while self._next_hosts and len(self._visits) < self._max_visits:
            host = self._next_hosts.popleft()
            lock = site_lock(host)
            try:
                lock.acquire()
            except Timeout:
                continue  # The site stays in the queue until its visitor is done, or dead.
            visit = RunningVisit(host, threading.Event())
            has_room = self._bytes_used < settings.MOPSI_CRAWL_MEGABYTES * 1_000_000
            future = threads.submit(_visit_and_count, visit, lock, has_room)
            self._visits[future] = visit

    def _look_ahead(self) -> None:
        entries = self._queue.filter(job__in_background=False)
        self._max_visits = MAX_VISITS
        if not entries.exists():
            entries = self._queue
            self._max_visits = MAX_BACKGROUND_VISITS
        hosts = entries.order_by("pk").values_list("host", flat=True)[:MAX_LOOKAHEAD_SITES]
        visiting = self._hosts_being_visited()
        self._next_hosts = deque(host for host in hosts if host not in visiting)
        self._next_lookahead_at = time.monotonic() + SECONDS_BETWEEN_LOOKAHEADS
        if self._next_hosts:
            self._bytes_used = bytes_used()

    def _await_visits(self) -> None:
        if not self._visits:
            time.sleep(POLL_SECONDS)
        for future in wait(self._visits, POLL_SECONDS, FIRST_COMPLETED).done:
            del self._visits[future]
            self._bytes_used += future.result()

    def _stop_cancelled_visits(self) -> None:
        entries = self._queue.filter(host__in=self._hosts_being_visited())
        still_queued = set(entries.values_list("host", flat=True))
        for visit in self._visits.values():
            if visit.host not in still_queued:
                visit.stop.set()

    def _hosts_being_visited(self) -> set[str]:
        return {visit.host for visit in self._visits.values()}


def _visit_and_count(visit: RunningVisit, lock: BaseFileLock, has_room: bool) -> int:
    """Visits a site in a thread, releases its lock, and returns the bytes that this added."""
    try:
        if not QueuedSite.objects.filter(host=visit.host).exists():
            return 0
        is_stored = CrawledSite.objects.filter(host=visit.host, size__gt=0).exists()
        if not has_room and not is_stored:
            crawls.count_site(visit.host, None)
            return 0
        result = _update_or_postpone(visit)
        crawls.count_site(visit.host, result)
        return result.growth
    except StoppedError:
        return 0
    finally:
        lock.release()
        connection.close()


def _update_or_postpone(visit: RunningVisit) -> SiteResult:
    try:
        return update_site(visit.host, visit.stop)
    except (StoppedError, OperationalError):
        raise
    except Exception as error:  # One site never fails a crawl.
        logger.error("Crawling %s raised %s.", visit.host, type(error).__name__)
        return postpone_site(visit.host)
