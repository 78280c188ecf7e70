"""Reports the progress of long work, and lets the caller cancel it."""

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
    """Ignores a progress report."""


def progress_text(stage: str, done: int, total: int | None) -> str:
    if total:
        return f"{stage}: {round(100 * done / total)} %"
    if done:
        return f"{stage}: {done:,} so far"
    return stage


def without_cancelling(progress: Progress) -> Progress:
    """Passes the reports on for work that is past the point at which it could be stopped."""

    def report(stage: str, done: int, total: int | None) -> None:
        with suppress(Exception):
            progress(stage, done, total)

    return report


def interruptibly(work: Callable[[Progress], Result], progress: Progress) -> Result:
    """Runs the work so that `progress` can cancel it, even while the network is silent.

    The work runs in its own thread. Once cancelled, it ends at its next report or timeout.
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
