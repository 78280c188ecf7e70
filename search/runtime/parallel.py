"""Spreads a command's pages over the page workers."""

import gc
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from django.conf import settings

from search.runtime.workers import Limits, OverLimitError, Pool, page_workers
from search.runtime.workers.worker import OBJECTS_BETWEEN_COLLECTIONS

Item = TypeVar("Item")
Result = TypeVar("Result")

ITEMS_AHEAD_PER_WORKER = 8
"""This is enough for the others to keep working while one is on a slow item."""
COMMAND_LIMITS = Limits(seconds=4, megabytes=1000)
COMMAND_TIMEOUT_FACTOR = 60
"""It is high because the workers of a command also wait for the network."""


def map_in_processes(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    on_over_limit: Callable[[Item, str], Result] | None = None,
    limits: Limits = COMMAND_LIMITS,
    max_workers: int | None = None,
) -> Generator[Result, None, None]:
    """Works like `map`, reading only a few items ahead. The function and items must pickle.

    `on_over_limit` makes the result of an item that is over the limits, from the reason.
    If `items` raises, the results of the items before that still come first.
    """

    def run(item: Item) -> Result:
        try:
            return page_workers.run(function, item, limits)
        except OverLimitError as error:
            if on_over_limit is None:
                raise
            return on_over_limit(item, str(error))

    failures: list[Exception] = []
    pending: deque[Future[Result]] = deque()
    workers = max_workers or settings.MOPSI_WORKERS
    with ExitStack() as stack:
        if not page_workers.pools:
            pool = Pool(timeout_factor=COMMAND_TIMEOUT_FACTOR)
            stack.enter_context(page_workers.started(pool))
        # With two threads each, no worker waits for its next item.
        threads = ThreadPoolExecutor(max_workers or workers * 2)
        try:
            for item in _until_failure(items, failures):
                pending.append(threads.submit(run, item))
                if len(pending) >= workers * ITEMS_AHEAD_PER_WORKER:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
    if failures:
        raise failures[0]


def _until_failure(items: Iterable[Item], failures: list[Exception]) -> Iterator[Item]:
    try:
        yield from items
    except Exception as error:
        failures.append(error)


@contextmanager
def rare_garbage_collection() -> Iterator[None]:
    """Makes garbage collection rare, for work that keeps very many objects alive."""
    usual = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
