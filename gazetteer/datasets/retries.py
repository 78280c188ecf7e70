"""The one retry policy of all downloads.

urllib3 counts the attempts and works out the waits. Its policy is applied here and not in the
connection pool, which would not cover a body that breaks off, and whose waits cannot be cancelled.
"""

import math
import textwrap
import time
from contextlib import suppress

from urllib3.exceptions import InvalidHeader, MaxRetryError
from urllib3.util import Retry

from gazetteer.datasets.progress import Progress
from gazetteer.errors import GazetteerError

# The waits are 0, 2, 4, 8, 16 and 32 seconds.
RETRY = Retry(total=6, backoff_factor=1, status_forcelist=(408, 429, 500, 502, 503, 504))
NO_RETRY = Retry(total=0)
MAX_RETRY_AFTER_SECONDS = 600
MAX_STAGE_CHARS = 200


class TemporaryError(GazetteerError):
    """Another attempt may succeed. `retry_after` is the server's Retry-After header."""

    def __init__(self, message: str, retry_after: str = "") -> None:
        super().__init__(message)
        self.retry_after = retry_after


def is_temporary_status(status: int) -> bool:
    return RETRY.is_retry("GET", status)


class Attempts:
    """Counts the failed attempts at one request, and waits between them."""

    def __init__(self, progress: Progress, policy: Retry | None = None) -> None:
        self._progress = progress
        self._policy = policy or RETRY
        self._retry = self._policy

    def reset(self) -> None:
        self._retry = self._policy

    def wait_or_raise(self, error: TemporaryError) -> None:
        """Waits until the next attempt is due, or raises the error if none is left."""
        try:
            self._retry = self._retry.increment("GET")
        except MaxRetryError:
            raise error from error.__cause__
        seconds = self._retry.get_backoff_time()
        with suppress(InvalidHeader, ValueError, OverflowError):
            seconds = max(seconds, self._retry.parse_retry_after(error.retry_after))
        if seconds > MAX_RETRY_AFTER_SECONDS:
            minutes = math.ceil(seconds / 60)
            raise GazetteerError(f"{error} It asks to wait for {minutes} minutes.") from error

        stage = textwrap.shorten(f"Connecting again in {seconds:.0f} s. {error}", MAX_STAGE_CHARS)
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            # Reporting progress lets the caller cancel the wait.
            self._progress(stage, 0, None)
            time.sleep(max(0, min(1, end - time.monotonic())))
