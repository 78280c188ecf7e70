"""The production server. It loads everything once and then forks, so its processes share memory."""

import gc
import multiprocessing
import socket
from collections.abc import Callable

from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.urls import get_resolver

from mopsi.jobs import run_jobs
from search.runtime.memory import release_free_memory
from search.runtime.processes import CAN_FORK

THREADS = 64
"""Each server process has so many threads, since most of them wait for the network."""


def serve(listener: socket.socket, on_ready: Callable[[], None], with_jobs: bool) -> None:
    application = _warm_application()
    if CAN_FORK:
        from mopsi.server.master import run_master

        run_master(listener, application, THREADS, on_ready, with_jobs)
    else:
        import waitress

        if with_jobs:
            multiprocessing.Process(target=run_jobs, daemon=True).start()
        on_ready()
        waitress.serve(application, sockets=[listener], threads=THREADS, send_bytes=1, ident=None)


def _warm_application() -> WSGIHandler:
    from extractors.reader.model import shipped_model
    from search.sources.web.warmup import warm_up_reading, warm_up_searching

    get_resolver().reverse_dict  # noqa: B018 - imports every view
    application = WSGIHandler()
    warm_up_searching()
    shipped_model()
    warm_up_reading()
    connections.close_all()  # A forked process must open its own.
    gc.collect()
    gc.freeze()  # A collection would write to all that the processes share, and so copy it.
    release_free_memory()
    return application
