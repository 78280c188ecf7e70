"""Forks workers as tasks come, ends those that idle, and kills those that are stuck.

It has a process to itself, because only a process without threads forks safely.
"""

import ctypes
import mmap
import os
import select
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from search.runtime.processes import fork, wait_for_end
from search.runtime.workers.limits import USUAL_LIMITS, Limits, OverLimitError
from search.runtime.workers.worker import READY, failure, hand_over, take_over, work

IDLE_SECONDS = 10
"""Each holds some tens of megabytes of its own, and a new one starts in hundredths of a second."""
SLOW_SECONDS = 0.5
"""When all the workers have been on their tasks this long, a spare one takes those that wait."""
ROUND_SECONDS = 0.25
PREPARING_SECONDS = 120
"""Covers the first time, on a slow machine."""
STUCK_SHARE = 0.2
"""Of the time after which a worker is killed. From then on it is reported as stuck."""


class Board(ctypes.Structure):
    """The supervisor's notes, in memory that the processes forked afterwards share."""

    _fields_ = (
        ("seen_at", ctypes.c_double),
        ("running", ctypes.c_int),
        ("stuck", ctypes.c_int),
        ("over_limit", ctypes.c_int),
        ("lost", ctypes.c_int),
        ("stopped_at", ctypes.c_double),
    )

    @classmethod
    def shared(cls) -> "Board":
        return cls.from_buffer(mmap.mmap(-1, ctypes.sizeof(cls)))


@dataclass(eq=False)
class _Worker:
    pid: int
    control: socket.socket
    since: float
    """When it took its task, or finished the last."""
    channel: socket.socket | None = None
    limits: Limits = USUAL_LIMITS


@dataclass
class Supervisor:
    queue: socket.socket
    board: Board
    size: int
    patience: float
    """A worker is killed when it has been on a task for this many times the task's CPU limit."""
    prepare: Callable[[], object]
    """Loads what the workers are to share. It is called before each is forked."""

    def run(self) -> None:
        self._workers: list[_Worker] = []
        parent = os.getppid()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        try:
            while os.getppid() == parent:
                self._wait_for_news()
                self._look_at_workers()
        finally:
            for worker in self._workers:
                with suppress(ProcessLookupError):
                    os.kill(worker.pid, signal.SIGKILL)
                wait_for_end(worker.pid)

    def _wait_for_news(self) -> None:
        watched = select.poll()
        for worker in self._workers:
            watched.register(worker.control, select.POLLIN)
        if self._has_room():
            watched.register(self.queue, select.POLLIN)
        readable = dict(watched.poll(ROUND_SECONDS * 1000))
        for worker in [one for one in self._workers if one.control.fileno() in readable]:
            self._hear(worker)
        if self.queue.fileno() in readable and (handed := take_over(self.queue)):
            self._assign(*handed)

    def _has_room(self) -> bool:
        starts = [worker.since for worker in self._workers if worker.channel]
        if len(starts) == self.size:
            return time.monotonic() - max(starts) > SLOW_SECONDS
        return len(starts) < self.size

    def _hear(self, worker: _Worker) -> None:
        with suppress(ConnectionError):
            if worker.control.recv(1) == READY and worker.channel:
                worker.channel.close()
                worker.channel, worker.since = None, time.monotonic()
                return
        self._remove(worker, wait_for_end(worker.pid) or 0)

    def _assign(self, channel: socket.socket, limits: Limits) -> None:
        try:
            if not _is_abandoned(channel):
                idle = (worker for worker in self._workers if not worker.channel)
                worker = next(idle, None) or self._start_worker(channel)
                hand_over(worker.control, channel, limits)
                worker.channel, worker.limits, worker.since = channel, limits, time.monotonic()
                return
        except OSError:  # The worker has just died, or none can be forked. The caller asks again.
            pass
        channel.close()

    def _start_worker(self, channel: socket.socket) -> _Worker:
        self.board.seen_at = time.monotonic() + PREPARING_SECONDS
        with suppress(Exception):  # The task will meet the same fault, and report it.
            self.prepare()
        ours, theirs = socket.socketpair()

        def begin() -> None:
            others = [end for one in self._workers for end in (one.control, one.channel) if end]
            for inherited in (self.queue, ours, channel, *others):
                inherited.close()
            work(theirs)

        with theirs:
            self._workers.append(_Worker(fork(begin), ours, time.monotonic()))
        return self._workers[-1]

    def _look_at_workers(self) -> None:
        now, stuck = time.monotonic(), 0
        for worker in list(self._workers):
            waited, longest = now - worker.since, worker.limits.seconds * self.patience
            if (ending := wait_for_end(worker.pid, at_once=True)) is not None:
                self._remove(worker, ending)
            elif worker.channel:
                stuck += waited > longest * STUCK_SHARE
                if waited > longest:
                    os.kill(worker.pid, signal.SIGKILL)
            elif waited > IDLE_SECONDS:
                worker.control.shutdown(socket.SHUT_RDWR)
        self.board.seen_at, self.board.running, self.board.stuck = now, len(self._workers), stuck

    def _remove(self, worker: _Worker, ending: int) -> None:
        """`ending` is the signal that ended it, if any did."""
        self._workers.remove(worker)
        worker.control.close()
        reason = _blame(ending, worker.limits) if worker.channel else None
        if ending:
            self.board.over_limit += bool(reason)
            self.board.lost += not reason
            self.board.stopped_at = time.monotonic()
        if worker.channel:
            with worker.channel, suppress(OSError):
                if reason:
                    worker.channel.send(failure(OverLimitError(reason)), socket.MSG_DONTWAIT)


def _blame(ending: int, limits: Limits) -> str | None:
    if ending == signal.SIGPROF:
        return f"It takes more than {limits.seconds:g} seconds to read."
    if ending in (signal.SIGABRT, signal.SIGBUS, signal.SIGSEGV, signal.SIGTRAP):
        return "It is damaged, or needs too much memory."
    return None


def _is_abandoned(channel: socket.socket) -> bool:
    watched = select.poll()
    watched.register(channel, select.POLLHUP)
    return bool(watched.poll(0))
