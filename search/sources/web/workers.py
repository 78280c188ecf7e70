"""Where pages are read: in processes of their own under a server, else in the calling thread."""

import multiprocessing
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager

from search.fetching.errors import too_late
from search.runtime.deadline import Deadline
from search.runtime.parallel import start_worker, worker_count
from search.sources.web.listings import PageListings, PageTask, read
from search.sources.web.warmup import warm_up_reading


class PageWorkers:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._turns = threading.Semaphore(1)
        self._replacing = threading.Lock()

    def start_processes(self) -> None:
        self._turns = threading.Semaphore(worker_count())
        self._pool = _warm_pool()

    @contextmanager
    def turn(self, deadline: Deadline) -> Iterator[None]:
        """Pages wait here and not in the pool, so that those no one awaits any more are dropped."""
        if not self._turns.acquire(timeout=deadline.remaining):
            raise too_late()
        try:
            if deadline.passed:
                raise too_late()
            yield
        finally:
            self._turns.release()

    def read(self, task: PageTask) -> PageListings:
        if (pool := self._pool) is None:
            return read(task)
        try:
            return pool.submit(read, task).result()
        except BrokenProcessPool:
            with self._replacing:
                if self._pool is pool:
                    self._pool = _warm_pool()
            raise WorkerKilledError from None


class WorkerKilledError(Exception):
    """Unlike a PageError, it says nothing about the page."""


def _warm_pool() -> ProcessPoolExecutor:
    # A process that has threads cannot fork safely.
    pool = ProcessPoolExecutor(worker_count(), multiprocessing.get_context("spawn"), start_worker)
    for started in [pool.submit(warm_up_reading) for _ in range(worker_count())]:
        started.result()
    return pool


page_workers = PageWorkers()
