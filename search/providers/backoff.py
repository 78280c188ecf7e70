"""Leaves a provider, or one of its engines, alone for a while after it has failed."""

import math
import time

from django.core.cache import cache
from django.utils.crypto import salted_hmac

from search.clock import MAX_CLOCK_SKEW_SECONDS
from search.providers.base import Fault, ProviderError

# Asking again makes a block last longer, so the backoff after a block is minutes, as in SearXNG.
# After other faults it is just long enough to spare a service that is restarting.
BACKOFF_SECONDS = {
    Fault.CAPTCHA: 900,
    Fault.DENIED: 180,
    Fault.RATE_LIMITED: 60,
    Fault.BAD_REPLY: 10,
    Fault.ENGINES_FAILED: 10,
    Fault.UNREACHABLE: 5,
}
MAX_BACKOFF_SECONDS = 3600


class Backoff:
    """A pause in asking one account of a provider. All processes that share the cache see it."""

    def __init__(self, provider: str, account: str) -> None:
        self._key = f"backoff:{provider}:{salted_hmac('rest', account).hexdigest()}"

    @property
    def reason(self) -> str | None:
        """Says why the provider is not being asked, or is None if it may be asked."""
        message, seconds_left = self._state()
        if not seconds_left:
            return None
        return f"{message} It will be asked again in {seconds_left} s."

    @property
    def seconds_left(self) -> int:
        return self._state()[1]

    def _state(self) -> tuple[str, int]:
        message, end, seconds = cache.get(self._key) or ("", 0, 0)
        seconds_left = math.ceil(end - time.time())
        # More time is left than there ever was if the clock has been set back.
        if not 0 < seconds_left <= seconds + MAX_CLOCK_SKEW_SECONDS:
            return "", 0
        return message, seconds_left

    def begin(self, error: ProviderError) -> None:
        seconds = error.retry_after or BACKOFF_SECONDS.get(error.fault, 0)
        seconds = min(seconds, MAX_BACKOFF_SECONDS)
        if seconds:
            cache.set(self._key, (str(error), time.time() + seconds, seconds), seconds)
