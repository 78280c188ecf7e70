"""The production server: one process of many threads, with page readers and jobs beside it.

One process lets identical searches share their work and their caches. Its threads mostly wait
for the network, and reading pages, which needs the cores, has processes of its own.
"""

import logging
import re
import socket
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.urls import get_resolver

from mopsi.jobs import JobProcess
from mopsi.operations.services import pool_connections

THREADS = 64


def serve(listener: socket.socket, on_ready: Callable[[], None], with_jobs: bool) -> None:
    jobs = JobProcess()

    def start() -> WSGIHandler:
        pool_connections(connections["default"].settings_dict)
        application = _warm_application()
        if with_jobs:
            jobs.start()
        on_ready()
        return application

    connections.close_all()  # A forked process must open its own.
    if sys.platform == "win32":
        import waitress

        waitress.serve(start(), sockets=[listener], threads=THREADS, send_bytes=1, ident=None)
        jobs.stop()
    else:
        _run_gunicorn(listener, start, jobs.stop)


def _warm_application() -> WSGIHandler:
    from extractors.reader.model import shipped_model
    from search.sources.web.warmup import warm_up_reading, warm_up_searching
    from search.sources.web.workers import page_workers

    with ThreadPoolExecutor(1) as meanwhile:
        processes = meanwhile.submit(page_workers.start_processes)
        get_resolver().reverse_dict  # noqa: B018 - imports every view
        warm_up_searching()
        shipped_model()
        warm_up_reading()
        processes.result()
    return WSGIHandler()


def _run_gunicorn(
    listener: socket.socket, start: Callable[[], WSGIHandler], stop: Callable[[], None]
) -> None:
    from gunicorn.app.base import BaseApplication

    options: dict[str, Any] = {
        "bind": f"fd://{listener.detach()}",
        "worker_class": "gthread",
        "threads": THREADS,
        "timeout": 120,  # Covers warming up on a slow machine.
        "graceful_timeout": int(settings.MOPSI_DEADLINE) + 2,
        "keepalive": 5,
        "limit_request_line": 8190,
        "loglevel": "error",
        "control_socket_disable": True,
        "forwarded_allow_ips": "",
        "worker_exit": lambda _arbiter, _worker: stop(),
    }

    class Application(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> WSGIHandler:
            return start()

    logging.getLogger("gunicorn.error").addFilter(_drop_query_strings)
    Application().run()


def _drop_query_strings(record: logging.LogRecord) -> bool:
    """They hold what people searched for, and where."""
    record.msg, record.args = re.sub(r"\?\S+", "", record.getMessage()), ()
    return True
