"""gunicorn's master process, which also keeps the page workers and the job runner going."""

import logging
import os
import re
import resource
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from mopsi.jobs import run_jobs
from mopsi.operations.housekeeping import start_housekeeping
from mopsi.operations.services import pool_connections
from mopsi.server.process import ServerProcess, assign_slot
from search.runtime.processes import Child, end_with_parent
from search.runtime.workers import Pool, page_workers
from search.sources.web.warmup import prepare_reading

WANTED_OPEN_FILES = 8192
MAX_CONNECTIONS = 1000
"""A server process also keeps them to a quarter of its open files. Searches need the rest."""
SHARED_MEMORY = "/dev/shm"


def run_master(
    listener: socket.socket,
    application: WSGIHandler,
    threads: int,
    on_ready: Callable[[], None],
    with_jobs: bool,
) -> None:
    max_connections = min(MAX_CONNECTIONS, _raise_open_file_limit() // 4)
    pools = [Pool(prepare_reading)]
    background_pool = Pool(prepare_reading, in_background=True)
    if with_jobs:
        pools.append(background_pool)
    jobs = Child(lambda: _run_jobs(background_pool))
    page_workers.use(*pools)
    for pool in pools:
        pool.start()

    def stop(_master: Arbiter) -> None:
        jobs.stop(signal.SIGKILL)  # A job finds its work in the database, and is taken up again.
        for pool in pools:
            pool.stop()

    options: dict[str, Any] = {
        "bind": f"fd://{listener.detach()}",
        "workers": settings.MOPSI_WORKERS,
        "worker_class": ServerProcess,
        "threads": threads,
        "worker_connections": max(max_connections, threads * 2),
        # Its heartbeat is a file, which a full disk must not stop.
        "worker_tmp_dir": SHARED_MEMORY if os.access(SHARED_MEMORY, os.W_OK) else None,
        "timeout": 30,
        "graceful_timeout": int(settings.MOPSI_DEADLINE) + 2,
        "keepalive": 5,
        "sendfile": False,  # It would wait for ever for a client that does not read.
        "limit_request_line": 8190,
        "loglevel": "error",
        "control_socket_disable": True,
        "forwarded_allow_ips": "",
        "pre_fork": assign_slot,
        "post_fork": lambda _master, _process: _begin_serving(),
        "when_ready": lambda _master: on_ready(),
        "on_exit": stop,
    }

    class Master(Arbiter):  # type: ignore[misc]
        def manage_workers(self) -> None:
            """Restarts our processes too. gunicorn calls it each second, and when a child ends."""
            super().manage_workers()
            with suppress(OSError):  # There is no memory for a process now.
                for pool in pools:
                    pool.keep_running()
                if with_jobs:
                    jobs.keep_running()

    logging.getLogger("gunicorn.error").addFilter(_drop_query_strings)
    Master(_Application(application, options)).run()


class _Application(BaseApplication):  # type: ignore[misc]
    """Gives gunicorn an application that is already loaded, and its settings."""

    def __init__(self, handler: WSGIHandler, options: dict[str, Any]) -> None:
        self._handler = handler
        self._options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        return self._handler


def _begin_serving() -> None:
    pool_connections(connections["default"].settings_dict)
    start_housekeeping()


def _run_jobs(pool: Pool) -> None:
    """Runs the jobs in a process of their own, since a load takes minutes of CPU."""
    end_with_parent()
    page_workers.use(pool)
    run_jobs()


def _raise_open_file_limit() -> int:
    allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = WANTED_OPEN_FILES
    if ceiling >= 0:  # A negative limit means none.
        wanted = min(ceiling, wanted)
    if 0 <= allowed < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, ceiling))
    return wanted


def _drop_query_strings(record: logging.LogRecord) -> bool:
    """Removes query strings from a log record, since they hold people's words and positions."""
    record.msg = re.sub(r"\?\S+", "", record.getMessage())
    record.args = ()
    return True
