"""How long work tells where it is."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import TypeVar

SECONDS_BETWEEN_REPEATS = 0.25

# Called with the stage in words, how much of it is done, and its total if that is known.
# It may raise to stop the work, which then leaves nothing behind.
Progress = Callable[[str, int, int | None], None]
Result = TypeVar("Result")


def quietly(stage: str, done: int, total: int | None) -> None:
    """For work that no one watches."""


def interruptibly(work: Callable[[Progress], Result], progress: Progress) -> Result:
    """Lets `progress` stop work that waits on the network, however silent that is.

    The work runs in a thread of its own. Once abandoned, it ends at its next report or time-out.
    """
    reports: SimpleQueue[tuple[str, int, int | None] | None] = SimpleQueue()
    result: Future[Result] = Future()

    def report(stage: str, done: int, total: int | None) -> None:
        if is_abandoned:
            raise InterruptedError
        reports.put((stage, done, total))

    def run() -> None:
        try:
            result.set_result(work(report))
        except BaseException as error:
            result.set_exception(error)
        reports.put(None)

    is_abandoned = False
    Thread(target=run, name="download", daemon=True).start()
    try:
        latest: tuple[str, int, int | None] | None = ("Connecting", 0, None)
        while latest:
            progress(*latest)
            with suppress(Empty):
                latest = reports.get(timeout=SECONDS_BETWEEN_REPEATS)
        return result.result()
    finally:
        is_abandoned = True
