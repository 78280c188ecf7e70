"""Child processes that share their parent's memory, end with it, and are replaced if they stop."""

import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress

CAN_FORK = sys.platform != "win32"
RESTART_SECONDS = 1
"""The least between two starts, for a child that dies at once."""


def fork(work: Callable[[], object]) -> int:
    """Gives the id of a new process, which does the work and then ends."""
    if pid := os.fork():
        return pid
    try:
        for number in (signal.SIGCHLD, signal.SIGHUP, signal.SIGQUIT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C for all.
        work()
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(0)


def wait_for_end(pid: int, at_once: bool = False) -> int | None:
    """Gives the signal that ended a child, or 0; `at_once`, None for one that still runs.

    One that has been suspended would hold on to its work for ever, and is killed.
    """
    try:
        found, status = os.waitpid(pid, os.WUNTRACED | (os.WNOHANG if at_once else 0))
    except ChildProcessError:  # gunicorn waits for any child.
        return 0
    if found and os.WIFSTOPPED(status):
        os.kill(pid, signal.SIGKILL)
        wait_for_end(pid)
        return os.WSTOPSIG(status)
    return max(0, -os.waitstatus_to_exitcode(status)) if found else None


def end_with_parent() -> None:
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, name="parent", daemon=True).start()


class Child:
    """It belongs to the process that made it. In any other, the methods do nothing."""

    def __init__(self, work: Callable[[], object]) -> None:
        self._work = work
        self._owner = os.getpid()
        self._pid: int | None = None
        self._next_start = 0.0
        self._changing = threading.Lock()

    def keep_running(self) -> None:
        if os.getpid() == self._owner:
            with self._changing:
                if self._running() is None and time.monotonic() >= self._next_start:
                    self._next_start = time.monotonic() + RESTART_SECONDS
                    self._pid = fork(self._work)

    def stop(self, how: int) -> None:
        """Sends that signal, and waits for the end."""
        if os.getpid() == self._owner:
            with self._changing:
                if pid := self._running():
                    with suppress(ProcessLookupError):
                        os.kill(pid, how)
                    wait_for_end(pid)
                self._pid = None

    def _running(self) -> int | None:
        if self._pid and wait_for_end(self._pid, at_once=True) is not None:
            self._pid = None
        return self._pid
