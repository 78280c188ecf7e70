"""What a long-lived process does now and then: gives back memory, and reports stuck workers."""

import ctypes
import gc
import platform
import threading
import time

from django.core.cache import cache

from search.runtime.workers import page_workers

ROUND_SECONDS = 2
TROUBLE_KEY = "workers:trouble"
"""The doctor, which is another process, finds the workers' condition here unless all is well."""
LARGE_BLOCK_BYTES = 2**18
COLLECTION_THRESHOLDS = (10_000, 3, 3)
"""With Python's 700 objects, the collector would run several times in each search."""

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def give_back_memory() -> None:
    if _glibc:
        _glibc.malloc_trim(0)


def start_housekeeping() -> None:
    """Before the process has other threads."""
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    if _glibc:
        # Left to itself it makes a heap for each of many threads, and lets pages' bodies into them.
        _glibc.mallopt(_M_ARENA_MAX, 1)
        _glibc.mallopt(_M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES)

    def keep_house() -> None:
        while True:
            time.sleep(ROUND_SECONDS)
            give_back_memory()
            if (condition := page_workers.condition()).stuck or condition.has_stopped_lately:
                cache.set(TROUBLE_KEY, condition._asdict(), ROUND_SECONDS * 3)

    threading.Thread(target=keep_house, name="housekeeping", daemon=True).start()
