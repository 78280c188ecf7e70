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
CACHE_SECONDS = 30 * 24 * 3600
RETRY_UNUSABLE_SECONDS = 24 * 3600
RETRY_UNREACHABLE_SECONDS = 120
MAX_WAITING_REQUESTS = 6
"""A browser opens this many connections to a host. Slow sites must not tie up search threads."""

_FORMAT_VERSION = 1
_FAILED = b""
_TEMPORARY_FAILURES = (Failure.TIMEOUT, Failure.OFFLINE, Failure.BLOCKED, Failure.OTHER)
_waiting_requests = threading.BoundedSemaphore(MAX_WAITING_REQUESTS)
_drawing_lock = threading.Lock()
"""One picture is drawn at a time: a large one takes 200 MB, and searches need the workers too."""
_turns_by_thumbnail = Turns(1)


class BusyError(Exception):
    """Too many requests are waiting for other sites already."""


def first_thumbnail(urls: list[str], size: Size) -> bytes | None:
    """Returns the thumbnail of the first URL that gives one. Raises BusyError if too many wait."""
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
    """Returns a WebP file or None.

    Threads that want the same one wait for the first to cache it.
    """
    cache, key, deadline = caches["thumbnails"], _key(url, size), Deadline(FETCH_SECONDS)
    try:
        with _turns_by_thumbnail.take(key, deadline):
            thumbnail: bytes | None = cache.get(key)
            if thumbnail is None:
                thumbnail, seconds = _fetch_and_draw(url, size, deadline)
                cache.set(key, thumbnail, seconds)
    except FetchError:  # Its turn did not come in time.
        return None
    return thumbnail or None


def _fetch_and_draw(url: str, size: Size, deadline: Deadline) -> tuple[bytes, int]:
    """Returns the thumbnail, which is empty after a failure, and how many seconds to cache it."""
    # Only the first thumbnail waits for pillow to load.
    from extractors.images.files import UnusableImageError
    from search.thumbnails.drawing import draw

    try:
        original = fetch_image(url, deadline).body
        drawing = partial(draw, size=size, is_logo="logo" in url.lower())
        with _drawing_lock:
            return page_workers.run(drawing, original), CACHE_SECONDS
    except FetchError as error:
        if error.kind in _TEMPORARY_FAILURES:
            return _FAILED, RETRY_UNREACHABLE_SECONDS
        return _FAILED, RETRY_UNUSABLE_SECONDS
    except WorkerLostError:
        return _FAILED, RETRY_UNREACHABLE_SECONDS
    except (OverLimitError, UnusableImageError):
        return _FAILED, RETRY_UNUSABLE_SECONDS


def _key(url: str, size: Size) -> str:
    return f"{_FORMAT_VERSION}:{size}:{hashlib.sha256(url.encode(errors='replace')).hexdigest()}"
