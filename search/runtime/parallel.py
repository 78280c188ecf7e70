"""Spreads a command's pages over the page workers."""

import gc
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from typing import TypeVar

from django.conf import settings

from search.runtime.workers import Limits, OverLimitError, Pool, page_workers
from search.runtime.workers.worker import OBJECTS_BETWEEN_COLLECTIONS

Item = TypeVar("Item")
Result = TypeVar("Result")

ITEMS_AHEAD_PER_WORKER = 8
"""Enough that the others keep working while one is on a slow item."""
COMMAND_LIMITS = Limits(seconds=4, megabytes=1000)
PATIENCE = 60
"""The workers of a command also wait for the network."""


def map_in_processes(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    given_up: Callable[[Item, str], Result] | None = None,
    limits: Limits = COMMAND_LIMITS,
    most_workers: int | None = None,
) -> Generator[Result, None, None]:
    """Like `map`, reading only a few items ahead. The function and the items must pickle.

    `given_up` makes the result of an item that is over the limits, from the reason.
    If `items` raises, the results of the items before that still come first.
    """

    def run(item: Item) -> Result:
        try:
            return page_workers.run(function, item, limits)
        except OverLimitError as error:
            if given_up is None:
                raise
            return given_up(item, str(error))

    failures: list[Exception] = []
    pending: deque[Future[Result]] = deque()
    workers = most_workers or settings.MOPSI_WORKERS
    with nullcontext() if page_workers.pools else page_workers.started(Pool(patience=PATIENCE)):
        # With two callers each, no worker waits for its next item.
        callers = ThreadPoolExecutor(most_workers or workers * 2)
        try:
            for item in _until_failure(items, failures):
                pending.append(callers.submit(run, item))
                if len(pending) >= workers * ITEMS_AHEAD_PER_WORKER:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            callers.shutdown(wait=False, cancel_futures=True)
    if failures:
        raise failures[0]


def _until_failure(items: Iterable[Item], failures: list[Exception]) -> Iterator[Item]:
    try:
        yield from items
    except Exception as error:
        failures.append(error)


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """For work that keeps very many objects alive, which each collection would look through."""
    usual = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
