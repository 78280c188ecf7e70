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
from mopsi.server.process import ServerProcess, share_loads
from search.runtime.processes import Child, end_with_parent
from search.runtime.workers import Pool, page_workers
from search.sources.web.warmup import prepare_reading

WANTED_OPEN_FILES = 8192
MOST_CONNECTIONS = 1000
"""In each server process, and at most a quarter of its open files. Searches need the rest."""
SHARED_MEMORY = "/dev/shm"


def run_master(
    listener: socket.socket,
    application: WSGIHandler,
    threads: int,
    on_ready: Callable[[], None],
    with_jobs: bool,
) -> None:
    connections_each = min(MOST_CONNECTIONS, _allow_open_files() // 4)
    pool, background_pool = Pool(prepare_reading), Pool(prepare_reading, in_background=True)
    pools = [pool, background_pool] if with_jobs else [pool]
    jobs = Child(lambda: _run_jobs(background_pool))
    page_workers.use(*pools)
    for each in pools:
        each.start()

    def stop(_master: Arbiter) -> None:
        jobs.stop(signal.SIGKILL)  # A job finds its work in the database, and is taken up again.
        for each in pools:
            each.stop()

    options: dict[str, Any] = {
        "bind": f"fd://{listener.detach()}",
        "workers": settings.MOPSI_WORKERS,
        "worker_class": ServerProcess,
        "threads": threads,
        "worker_connections": max(connections_each, threads * 2),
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
        "pre_fork": share_loads,
        "post_fork": lambda _master, _process: _begin_serving(),
        "when_ready": lambda _master: on_ready(),
        "on_exit": stop,
    }

    class Application(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> WSGIHandler:
            return application

    class Master(Arbiter):  # type: ignore[misc]
        def manage_workers(self) -> None:
            """Called each second, and when a child ends."""
            super().manage_workers()
            with suppress(OSError):  # There is no memory for a process now.
                for each in pools:
                    each.keep_running()
                if with_jobs:
                    jobs.keep_running()

    logging.getLogger("gunicorn.error").addFilter(_drop_query_strings)
    Master(Application()).run()


def _begin_serving() -> None:
    pool_connections(connections["default"].settings_dict)
    start_housekeeping()


def _run_jobs(pool: Pool) -> None:
    """In a process of their own, since a load takes minutes of CPU."""
    end_with_parent()
    page_workers.use(pool)
    run_jobs()


def _allow_open_files() -> int:
    allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = WANTED_OPEN_FILES if ceiling < 0 else min(ceiling, WANTED_OPEN_FILES)
    if 0 <= allowed < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, ceiling))
    return wanted


def _drop_query_strings(record: logging.LogRecord) -> bool:
    """They hold what people searched for, and where."""
    record.msg, record.args = re.sub(r"\?\S+", "", record.getMessage()), ()
    return True
