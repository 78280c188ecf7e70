"""Leaves a provider, or one of its engines, alone for a while after it has failed."""

import math
import time

from django.core.cache import cache
from django.utils.crypto import salted_hmac

from search.providers.base import Fault, ProviderError

# Asking again makes a block last longer, so blocks rest for minutes, as in SearXNG. Other faults
# rest just long enough to spare a service that is restarting.
REST_SECONDS = {
    Fault.CAPTCHA: 900,
    Fault.DENIED: 180,
    Fault.RATE_LIMITED: 60,
    Fault.BAD_REPLY: 10,
    Fault.ENGINES_FAILED: 10,
    Fault.UNREACHABLE: 5,
}
MAX_REST_SECONDS = 3600


class Rest:
    """Shared by all processes that share the cache."""

    def __init__(self, provider: str, account: str) -> None:
        self._key = f"rest:{provider}:{salted_hmac('rest', account).hexdigest()}"

    @property
    def reason(self) -> str | None:
        """None unless it is resting."""
        message, end = cache.get(self._key) or ("", 0)
        left = math.ceil(end - time.time())
        return f"{message} It will be asked again in {left} s." if left > 0 else None

    def begin(self, error: ProviderError) -> None:
        if seconds := min(error.retry_after or REST_SECONDS.get(error.fault, 0), MAX_REST_SECONDS):
            cache.set(self._key, (str(error), time.time() + seconds), seconds)
