"""Spreads CPU-bound work over the machine's cores."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import chain, islice
from multiprocessing.connection import wait
from typing import TypeVar

import django
from django.db import connections

from search.errors import SearchError

Item = TypeVar("Item")
Result = TypeVar("Result")

# Fewer pages than this are done before a pool has started.
MIN_ITEMS_FOR_POOL = 8
# One process reads the input for all, and cannot feed more.
MAX_WORKERS = 8
# Enough that the others keep working while one is on a slow item.
ITEMS_AHEAD_PER_WORKER = 8
# A page makes thousands of objects that go when it does. Python would look at them every 700.
OBJECTS_BETWEEN_COLLECTIONS = 50_000
# Such a process gets a tenth of a core that a search also wants.
BACKGROUND_NICENESS = 10


def map_in_processes(
    function: Callable[[Item], Result], items: Iterable[Item], most_workers: int = MAX_WORKERS
) -> Generator[Result, None, None]:
    """Like `map`, reading only a few items ahead. The function and the items must pickle.

    If `items` raises, the results of the items before that still come first.
    """
    failures: list[Exception] = []
    remaining = _until_failure(items, failures)
    first = list(islice(remaining, MIN_ITEMS_FOR_POOL))
    workers = worker_count()
    if len(first) < MIN_ITEMS_FOR_POOL or workers == 1:
        yield from map(function, chain(first, remaining))
    else:
        yield from _map_in_pool(function, chain(first, remaining), min(workers, most_workers))
    if failures:
        raise failures[0]


def _until_failure(items: Iterable[Item], failures: list[Exception]) -> Iterator[Item]:
    try:
        yield from items
    except Exception as error:
        failures.append(error)


def _map_in_pool(
    function: Callable[[Item], Result], items: Iterator[Item], workers: int
) -> Iterator[Result]:
    for connection in connections.all(initialized_only=True):
        if not connection.in_atomic_block:
            connection.close()  # A forked worker must open its own.
    # Forked workers start at once and share what is already loaded; only Linux forks safely.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(workers, context, start_worker)
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) >= workers * ITEMS_AHEAD_PER_WORKER:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool:
        raise SearchError("A worker process was killed, perhaps for lack of memory.") from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """For work that keeps very many objects alive, which each collection would look through."""
    usual = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, MAX_WORKERS)


def start_worker(in_background: bool = False) -> None:
    if in_background and sys.platform != "win32":
        os.nice(max(0, BACKGROUND_NICENESS - os.nice(0)))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C for all.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    django.setup()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)
