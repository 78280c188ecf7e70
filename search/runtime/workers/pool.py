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
from search.runtime.workers.limits import DEFAULT_LIMITS, Limits, WorkerLostError
from search.runtime.workers.supervisor import POLL_SECONDS, SharedStatus, Supervisor
from search.runtime.workers.worker import send_channel

Task = TypeVar("Task")
Result = TypeVar("Result")

BACKGROUND_NICENESS = 10
"""A background worker then gets a tenth of a core that a search also wants."""
TIMEOUT_FACTOR = 10
"""A worker is killed after this many times its CPU limit. Until then it may only lack a core."""
BACKGROUND_TIMEOUT_FACTOR = 60
MAX_TRIES = 3
MAX_WAIT_SECONDS = 600
MAX_SILENT_SECONDS = 20
"""A supervisor that has not checked its workers for this long is stuck itself."""
RECENT_SECONDS = 600

_CHUNK_BYTES = 2**18


class Condition(NamedTuple):
    running: int = 0
    stuck: int = 0
    over_limit: int = 0
    """This many workers have been ended by a file that passed the limits."""
    lost: int = 0
    """This many workers were stuck, or were killed by something else."""
    has_stopped_lately: bool = False


class Pool:
    """A set of workers. Start it before any threads, and after loading what they should share."""

    def __init__(
        self,
        prepare: Callable[[], object] = lambda: None,
        in_background: bool = False,
        timeout_factor: float | None = None,
    ) -> None:
        self.size: int = settings.MOPSI_WORKERS
        self._niceness = BACKGROUND_NICENESS if in_background else 0
        if not timeout_factor:
            timeout_factor = BACKGROUND_TIMEOUT_FACTOR if in_background else TIMEOUT_FACTOR
        self._queue, far_end = socket.socketpair()
        self._status = SharedStatus.shared()
        self._supervisor = Supervisor(far_end, self._status, self.size, timeout_factor, prepare)
        self._process = Child(self._supervise)
        self._is_stopped = False

    def start(self) -> None:
        for connection in connections.all(initialized_only=True):
            if not connection.in_atomic_block:
                connection.close()  # A forked process must open its own.
        self._status.heartbeat_at = time.monotonic()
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
        status = self._status
        stuck = max(status.stuck, CAN_FORK and self._is_silent())
        lately = bool(status.stopped_at) and time.monotonic() - status.stopped_at < RECENT_SECONDS
        return Condition(status.running, int(stuck), status.over_limit, status.lost, lately)

    def run(
        self,
        work: Callable[[Task], Result],
        task: Task,
        limits: Limits = DEFAULT_LIMITS,
        deadline: Deadline | None = None,
    ) -> Result:
        """Runs `work(task)` in a worker. The work, the task and the result must pickle.

        It raises what the work raises, or OverLimitError or WorkerLostError.
        The task of a killed worker goes to another, so doing it twice must do no harm.
        """
        if not CAN_FORK:
            return work(task)
        request = pickle.dumps((work, task))
        deadline = deadline or Deadline(MAX_WAIT_SECONDS)
        for _ in range(MAX_TRIES):
            try:
                result, error = pickle.loads(self._exchange(request, limits, deadline))
            except (EOFError, OSError, pickle.UnpicklingError):
                continue
            if error:
                raise error
            return cast(Result, result)
        raise WorkerLostError

    def _exchange(self, request: bytes, limits: Limits, deadline: Deadline) -> bytearray:
        """Sends the request over a new channel, queued at the supervisor, and reads the reply."""
        channel, far_end = socket.socketpair()
        with channel:
            with far_end:
                send_channel(self._queue, far_end, limits)
            channel.settimeout(POLL_SECONDS)
            unsent, reply = memoryview(request), bytearray()
            while not deadline.passed:
                try:
                    if unsent:
                        unsent = unsent[channel.send(unsent) :]
                        continue
                    chunk = channel.recv(_CHUNK_BYTES)
                    if not chunk:
                        return reply
                    reply += chunk
                except TimeoutError:
                    self.keep_running()
        raise WorkerLostError("No worker was done with it in time.")

    def _is_silent(self) -> bool:
        return bool(time.monotonic() - self._status.heartbeat_at > MAX_SILENT_SECONDS)

    def _supervise(self) -> None:
        self._status.heartbeat_at = time.monotonic()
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
        """Starts the pool and uses it for the length of the block, as a command does."""
        pool.start()
        self.use(pool)
        try:
            yield
        finally:
            pool.stop()
            self.use()

    @contextmanager
    def turn(self, deadline: Deadline) -> Iterator[bool]:
        """Waits for a free worker, and yields whether one came before the deadline.

        Pages wait here and not in the pool, so that those that nobody waits for can be dropped.
        """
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
        limits: Limits = DEFAULT_LIMITS,
        deadline: Deadline | None = None,
    ) -> Result:
        """Calls `Pool.run`, or does the work in this thread if there is no pool."""
        if not self.pools:
            return work(task)
        return self.pools[0].run(work, task, limits, deadline)

    def condition(self) -> Condition:
        conditions = [pool.condition() for pool in self.pools] or [Condition()]
        running, stuck, over_limit, lost, lately = map(sum, zip(*conditions, strict=True))
        return Condition(running, stuck, over_limit, lost, bool(lately))


page_workers = PageWorkers()
