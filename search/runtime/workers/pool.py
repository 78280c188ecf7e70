"""Gives tasks to the workers, from any thread of any process that was forked after the pool."""

import os
import pickle
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, TypeVar, cast

from django.conf import settings
from django.db import connections

from search.runtime.deadline import Deadline
from search.runtime.processes import CAN_FORK, Child
from search.runtime.workers.limits import USUAL_LIMITS, Limits, WorkerLostError
from search.runtime.workers.supervisor import ROUND_SECONDS, Board, Supervisor
from search.runtime.workers.worker import hand_over

Task = TypeVar("Task")
Result = TypeVar("Result")

BACKGROUND_NICENESS = 10
"""A tenth of a core that a search also wants."""
PATIENCE, PATIENCE_IN_BACKGROUND = 10, 60
"""In CPU limits. A worker may be waiting for a core, and not stuck."""
TRIES = 3
LONGEST_WAIT_SECONDS = 600
SILENT_SECONDS = 20
"""A supervisor that has not made its round for this long is stuck itself."""
RECENT_SECONDS = 600

_CHUNK = 2**18


class Condition(NamedTuple):
    running: int = 0
    stuck: int = 0
    over_limit: int = 0
    """Workers that a file has cost, since the start."""
    lost: int = 0
    """Those that were stuck, or killed by something else."""
    has_stopped_lately: bool = False


class Pool:
    """Start it before any threads, and after loading what the workers should share."""

    def __init__(
        self,
        prepare: Callable[[], object] = lambda: None,
        in_background: bool = False,
        patience: float | None = None,
    ) -> None:
        self.size: int = settings.MOPSI_WORKERS
        self._niceness = BACKGROUND_NICENESS if in_background else 0
        patience = patience or (PATIENCE_IN_BACKGROUND if in_background else PATIENCE)
        self._queue, far_end = socket.socketpair()
        self._board = Board.shared()
        self._supervisor = Supervisor(far_end, self._board, self.size, patience, prepare)
        self._process = Child(self._supervise)
        self._is_stopped = False

    def start(self) -> None:
        for connection in connections.all(initialized_only=True):
            if not connection.in_atomic_block:
                connection.close()  # A forked process must open its own.
        self._board.seen_at = time.monotonic()
        self.keep_running()

    def keep_running(self) -> None:
        if CAN_FORK and not self._is_stopped:
            if self._is_silent():
                self._process.stop(signal.SIGKILL)
            self._process.keep_running()

    def stop(self) -> None:
        self._is_stopped = True
        self._process.stop(signal.SIGTERM)
        self._queue.close()
        self._supervisor.queue.close()

    def condition(self) -> Condition:
        board = self._board
        stuck = max(board.stuck, CAN_FORK and self._is_silent())
        lately = bool(board.stopped_at) and time.monotonic() - board.stopped_at < RECENT_SECONDS
        return Condition(board.running, int(stuck), board.over_limit, board.lost, lately)

    def run(
        self,
        work: Callable[[Task], Result],
        task: Task,
        limits: Limits = USUAL_LIMITS,
        deadline: Deadline | None = None,
    ) -> Result:
        """Raises what the work raises, OverLimitError or WorkerLostError. All must pickle.

        The task of a killed worker goes to another, so doing it twice must do no harm.
        """
        if not CAN_FORK:
            return work(task)
        request, deadline = pickle.dumps((work, task)), deadline or Deadline(LONGEST_WAIT_SECONDS)
        for _ in range(TRIES):
            try:
                result, error = pickle.loads(self._exchange(request, limits, deadline))
            except (EOFError, OSError, pickle.UnpicklingError):
                continue
            if error:
                raise error
            return cast(Result, result)
        raise WorkerLostError

    def _exchange(self, request: bytes, limits: Limits, deadline: Deadline) -> bytearray:
        """Each task has a channel of its own, whose far end waits in the supervisor's queue."""
        channel, far_end = socket.socketpair()
        with channel:
            with far_end:
                hand_over(self._queue, far_end, limits)
            channel.settimeout(ROUND_SECONDS)
            unsent, reply = memoryview(request), bytearray()
            while not deadline.passed:
                try:
                    if unsent:
                        unsent = unsent[channel.send(unsent) :]
                    elif chunk := channel.recv(_CHUNK):
                        reply += chunk
                    else:
                        return reply
                except TimeoutError:
                    self.keep_running()
        raise WorkerLostError("No worker was done with it in time.")

    def _is_silent(self) -> bool:
        return bool(time.monotonic() - self._board.seen_at > SILENT_SECONDS)

    def _supervise(self) -> None:
        self._board.seen_at = time.monotonic()
        page_workers.use()  # A worker that waited for another might wait for ever.
        with suppress(OSError):
            os.nice(max(0, self._niceness - os.nice(0)))
        self._supervisor.run()


class PageWorkers:
    """The pool that this process uses. Until it is given one, the calling thread does the work."""

    def __init__(self) -> None:
        self.pools: list[Pool] = []
        """The first does the work. The others are only reported on."""
        self._turns = threading.Semaphore(1)

    def use(self, *pools: Pool) -> None:
        self.pools = list(pools)
        self._turns = threading.Semaphore(pools[0].size + 1 if pools else 1)

    @contextmanager
    def started(self, pool: Pool) -> Iterator[None]:
        """For a command."""
        pool.start()
        self.use(pool)
        try:
            yield
        finally:
            pool.stop()
            self.use()

    @contextmanager
    def turn(self, deadline: Deadline) -> Iterator[bool]:
        """Whether it came in time. Pages wait here, so that those no one awaits are dropped."""
        turns = self._turns
        has_turn = turns.acquire(timeout=deadline.remaining)
        try:
            yield has_turn and not deadline.passed
        finally:
            if has_turn:
                turns.release()

    def run(
        self,
        work: Callable[[Task], Result],
        task: Task,
        limits: Limits = USUAL_LIMITS,
        deadline: Deadline | None = None,
    ) -> Result:
        """As `Pool.run`."""
        return self.pools[0].run(work, task, limits, deadline) if self.pools else work(task)

    def condition(self) -> Condition:
        conditions = [pool.condition() for pool in self.pools] or [Condition()]
        running, stuck, over_limit, lost, lately = map(sum, zip(*conditions, strict=True))
        return Condition(running, stuck, over_limit, lost, bool(lately))


page_workers = PageWorkers()
