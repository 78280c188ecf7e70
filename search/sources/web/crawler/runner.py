"""Works through the queued sites. Any number of processes and machines may do so together."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from django.conf import settings
from django.db import OperationalError, connection
from filelock import BaseFileLock, Timeout

from search.sources.web.crawler import crawls
from search.sources.web.crawler.models import Crawl, CrawledSite, QueuedSite
from search.sources.web.crawler.politeness import StoppedError, site_lock
from search.sources.web.crawler.sites import bytes_used, postpone_site, update_site

SITES_AT_ONCE, SITES_AT_ONCE_IN_BACKGROUND = 16, 4
SITES_AHEAD = 400
"""How far down the queue to look for sites that no other process has taken."""
SECONDS_BETWEEN_LOOKS = 5
"""How soon a crawl that someone asks for goes ahead of the background."""
GLANCE_SECONDS = 0.5

logger = logging.getLogger(__name__)


class Runner:
    def __init__(self, crawl: Crawl | None = None) -> None:
        """Without a crawl it works on all, those that someone asked for first."""
        self._queue = crawl.queue.all() if crawl else QueuedSite.objects.all()
        self._next: deque[str] = deque()
        self._look_again_at = 0.0
        self._at_once = SITES_AT_ONCE
        self._visits: dict[Future[int], tuple[str, threading.Event]] = {}
        self._bytes_used = 0

    def run(self, on_progress: Callable[[], None] = lambda: None) -> None:
        """Returns when the queue is empty, whoever has emptied it."""
        with ThreadPoolExecutor(SITES_AT_ONCE, "crawler") as threads:
            try:
                while self._visits or self._queue.exists():
                    self._start_visits(threads)
                    self._await_visits()
                    on_progress()
            finally:
                for _, stop in self._visits.values():
                    stop.set()

    def _start_visits(self, threads: ThreadPoolExecutor) -> None:
        if not self._next or time.monotonic() > self._look_again_at:
            self._look_ahead()
        while self._next and len(self._visits) < self._at_once:
            lock = site_lock(host := self._next.popleft())
            try:
                lock.acquire()
            except Timeout:
                continue  # It stays in the queue until its visitor is done, or dead.
            stop = threading.Event()
            has_room = self._bytes_used < settings.MOPSI_CRAWL_MEGABYTES * 1_000_000
            self._visits[threads.submit(_visit, host, lock, stop, has_room)] = host, stop

    def _look_ahead(self) -> None:
        asked = self._queue.filter(crawl__in_background=False)
        self._at_once = SITES_AT_ONCE if asked.exists() else SITES_AT_ONCE_IN_BACKGROUND
        entries = asked if self._at_once == SITES_AT_ONCE else self._queue
        ours = {host for host, _ in self._visits.values()}
        hosts = entries.order_by("pk").values_list("host", flat=True)[:SITES_AHEAD]
        self._next = deque(host for host in hosts if host not in ours)
        self._look_again_at = time.monotonic() + SECONDS_BETWEEN_LOOKS
        self._bytes_used = bytes_used() if self._next else self._bytes_used

    def _await_visits(self) -> None:
        if not self._visits:
            time.sleep(GLANCE_SECONDS)
        for ended in wait(self._visits, GLANCE_SECONDS, FIRST_COMPLETED).done:
            del self._visits[ended]
            self._bytes_used += ended.result()
        visiting = dict(self._visits.values())
        wanted = set(self._queue.filter(host__in=visiting).values_list("host", flat=True))
        for host in visiting.keys() - wanted:
            visiting[host].set()


def _visit(host: str, lock: BaseFileLock, stop: threading.Event, has_room: bool) -> int:
    """Gives the bytes that it added."""
    try:
        if not QueuedSite.objects.filter(host=host).exists():
            return 0
        if not (has_room or CrawledSite.objects.filter(host=host, size__gt=0).exists()):
            crawls.count_site(host, None)
            return 0
        try:
            result = update_site(host, stop)
        except (StoppedError, OperationalError):
            raise
        except Exception as error:  # One site never fails a crawl.
            logger.error("Crawling %s raised %s.", host, type(error).__name__)
            result = postpone_site(host)
        crawls.count_site(host, result)
    except StoppedError:
        return 0
    else:
        return result.growth
    finally:
        lock.release()
        connection.close()
