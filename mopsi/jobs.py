"""Runs huey's background jobs: in this process, or in one that is restarted if it dies."""

import multiprocessing
import threading
from multiprocessing.process import BaseProcess

from django.conf import settings
from django.utils.module_loading import autodiscover_modules

from search.runtime.parallel import start_worker

RESTART_SECONDS = 2


def run_jobs() -> None:
    from huey.contrib.djhuey import HUEY

    autodiscover_modules("tasks")
    HUEY.create_consumer(**settings.HUEY["consumer"]).run()


class JobProcess:
    """A gazetteer load takes minutes of CPU, which searches should not have to share."""

    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._process: BaseProcess | None = None

    def start(self) -> None:
        threading.Thread(target=self._supervise, daemon=True).start()

    def stop(self) -> None:
        """Jobs find their work in the database, so one that is cut off is taken up again."""
        self._stopping.set()
        if self._process:
            self._process.kill()

    def _supervise(self) -> None:
        while not self._stopping.is_set():
            process = multiprocessing.get_context("spawn").Process(target=_run_with_parent)
            process.start()
            self._process = process
            if self._stopping.is_set():
                process.kill()
            process.join()
            self._stopping.wait(RESTART_SECONDS)


def _run_with_parent() -> None:
    start_worker()
    run_jobs()
