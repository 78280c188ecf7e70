"""Fetches, draws and caches thumbnails. A failure is cached too, for a shorter time."""

import hashlib
import threading
from functools import partial

from django.core.cache import caches

from search.fetching import Failure, FetchError, fetch_image
from search.fetching.waiting import Turns
from search.runtime.deadline import Deadline
from search.runtime.workers import OverLimitError, WorkerLostError, page_workers
from search.thumbnails.links import Size

FETCH_SECONDS = 5
KEEP_SECONDS = 30 * 24 * 3600
RETRY_UNUSABLE_SECONDS = 24 * 3600
RETRY_UNREACHABLE_SECONDS = 120
MOST_WAITING_REQUESTS = 6
"""A browser's connections to one host. Slow sites must not take up the threads that search."""

_FORMAT_VERSION = 1
_FAILED = b""
_PASSING_FAILURES = (Failure.TIMEOUT, Failure.OFFLINE, Failure.BLOCKED, Failure.OTHER)
_waiting_requests = threading.BoundedSemaphore(MOST_WAITING_REQUESTS)
_drawing = threading.Lock()
"""One at a time, since a large picture takes 200 MB and searches need the workers too."""
_makers = Turns(1)


class BusyError(Exception):
    """Too many requests are waiting for other sites already."""


def first_thumbnail(urls: list[str], size: Size) -> bytes | None:
    """For a browser: the thumbnail of the first address that gives one."""
    for url in urls:
        thumbnail: bytes | None = caches["thumbnails"].get(_key(url, size))
        if thumbnail is None:
            if not _waiting_requests.acquire(blocking=False):
                raise BusyError
            try:
                thumbnail = make_thumbnail(url, size)
            finally:
                _waiting_requests.release()
        if thumbnail:
            return thumbnail
    return None


def make_thumbnail(url: str, size: Size) -> bytes | None:
    """A WebP file. Threads that want the same one wait for the first, which caches it."""
    cache, key, deadline = caches["thumbnails"], _key(url, size), Deadline(FETCH_SECONDS)
    try:
        with _makers.take(key, deadline):
            thumbnail: bytes | None = cache.get(key)
            if thumbnail is None:
                thumbnail, seconds = _fetch_and_draw(url, size, deadline)
                cache.set(key, thumbnail, seconds)
    except FetchError:  # Its turn did not come in time.
        return None
    return thumbnail or None


def _fetch_and_draw(url: str, size: Size, deadline: Deadline) -> tuple[bytes, int]:
    """The outcome, and how many seconds it holds."""
    # Only the first thumbnail waits for pillow to load.
    from extractors.images.files import UnusableImageError
    from search.thumbnails.drawing import draw

    try:
        original = fetch_image(url, deadline).body
        drawing = partial(draw, size=size, is_logo="logo" in url.lower())
        with _drawing:
            return page_workers.run(drawing, original), KEEP_SECONDS
    except FetchError as error:
        may_pass = error.kind in _PASSING_FAILURES
        return _FAILED, RETRY_UNREACHABLE_SECONDS if may_pass else RETRY_UNUSABLE_SECONDS
    except WorkerLostError:
        return _FAILED, RETRY_UNREACHABLE_SECONDS
    except (OverLimitError, UnusableImageError):
        return _FAILED, RETRY_UNUSABLE_SECONDS


def _key(url: str, size: Size) -> str:
    return f"{_FORMAT_VERSION}:{size}:{hashlib.sha256(url.encode(errors='replace')).hexdigest()}"
