"""Where pages are read: in processes of their own, or until those start in the calling thread."""

import multiprocessing
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import TypeVar

from search.fetching.errors import too_late
from search.runtime.deadline import Deadline
from search.runtime.parallel import start_worker, worker_count
from search.sources.web.warmup import warm_up_reading

Task = TypeVar("Task")
Result = TypeVar("Result")


class PageWorkers:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._turns = threading.Semaphore(1)
        self._replacing = threading.Lock()
        self._background_users = 0

    def start_processes(self) -> None:
        self._turns = threading.Semaphore(worker_count())
        self._pool = _warm_pool(in_background=False)

    @contextmanager
    def in_background(self) -> Iterator[None]:
        """For jobs: processes of low priority, which start with the first page and end here."""
        with self._replacing:
            if not self._background_users:
                self._turns = threading.Semaphore(worker_count())
            self._background_users += 1
        try:
            yield
        finally:
            with self._replacing:
                self._background_users -= 1
                if self._pool and not self._background_users:
                    self._pool.shutdown(cancel_futures=True)
                    self._pool = None

    @contextmanager
    def turn(self, deadline: Deadline) -> Iterator[None]:
        """Pages wait here and not in the pool, so that those no one awaits any more are dropped."""
        turns = self._turns
        if not turns.acquire(timeout=deadline.remaining):
            raise too_late()
        try:
            if deadline.passed:
                raise too_late()
            yield
        finally:
            turns.release()

    def run(self, work: Callable[[Task], Result], task: Task) -> Result:
        """The function, its task and its result must pickle."""
        with self._replacing:
            if self._background_users and self._pool is None:
                self._pool = _warm_pool(in_background=True)
        if (pool := self._pool) is None:
            return work(task)
        try:
            return _submit(pool, work, task).result()
        except BrokenProcessPool:
            with self._replacing:
                if self._pool is pool:
                    self._pool = _warm_pool(in_background=bool(self._background_users))
            raise WorkerKilledError from None

    def run_patiently(self, work: Callable[[Task], Result], task: Task) -> Result:
        """Tries twice, since a page that kills its worker takes the others under way along."""
        try:
            return self.run(work, task)
        except WorkerKilledError:
            return self.run(work, task)


class ExitingError(Exception):
    """This process is ending, and takes no more pages."""


class WorkerKilledError(Exception):
    """Unlike a PageError, it says nothing about the page."""


def _submit(
    pool: ProcessPoolExecutor, work: Callable[..., Result], *arguments: object
) -> Future[Result]:
    try:
        return pool.submit(work, *arguments)
    except BrokenProcessPool:
        raise
    except RuntimeError:
        raise ExitingError from None


def _warm_pool(in_background: bool) -> ProcessPoolExecutor:
    # A process that has threads cannot fork safely.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(worker_count(), context, start_worker, (in_background,))
    for started in [_submit(pool, warm_up_reading) for _ in range(worker_count())]:
        started.result()
    return pool


page_workers = PageWorkers()
