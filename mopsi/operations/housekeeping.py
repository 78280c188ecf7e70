"""Releases free memory and reports stuck page workers, every few seconds."""

import gc
import threading
import time

from django.core.cache import cache

from search.runtime.memory import GLIBC, release_free_memory
from search.runtime.workers import page_workers

INTERVAL_SECONDS = 2
TROUBLE_KEY = "workers:trouble"
"""The doctor, which is another process, finds the workers' condition here unless all is well."""
MMAP_THRESHOLD_BYTES = 2**18
GC_THRESHOLDS = (10_000, 3, 3)
"""With Python's 700 objects, the collector would run several times in each search."""

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def start_housekeeping() -> None:
    """Tunes memory use and starts the thread. Call it before the process has other threads."""
    gc.set_threshold(*GC_THRESHOLDS)
    if GLIBC:
        # By default glibc makes a heap for each thread, and pages' bodies fragment them.
        GLIBC.mallopt(_M_ARENA_MAX, 1)
        GLIBC.mallopt(_M_MMAP_THRESHOLD, MMAP_THRESHOLD_BYTES)
    threading.Thread(target=_run, name="housekeeping", daemon=True).start()


def _run() -> None:
    while True:
        time.sleep(INTERVAL_SECONDS)
        release_free_memory()
        condition = page_workers.condition()
        if condition.stuck or condition.has_stopped_lately:
            cache.set(TROUBLE_KEY, condition._asdict(), INTERVAL_SECONDS * 3)
