"""Counts what each client does in a time window, without keeping its address."""

import ipaddress
import time

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from search.clock import MAX_CLOCK_SKEW_SECONDS
from search.errors import SearchError
from search.runtime.metrics import RATE_LIMITED

LOOKUPS_PER_SEARCH = 20
MAP_REQUESTS_PER_SEARCH = 30


class RateLimitError(SearchError):
    def __init__(self, retry_after: int) -> None:
        super().__init__(f"Too many requests. Try again in {retry_after} seconds.")
        self.retry_after = retry_after


def client_of(request: HttpRequest) -> str:
    """Returns the client's address, or for IPv6 its network, which is one subscriber's."""
    address = str(request.META.get("REMOTE_ADDR", ""))
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.ip_network((parsed, 64), strict=False))


def throttle_search(request: HttpRequest) -> None:
    throttle("search", client_of(request), settings.MOPSI_RATE_LIMIT)


def throttle_lookup(request: HttpRequest) -> None:
    """Counts a cheap request. Typing one name makes many of them."""
    throttle("lookup", client_of(request), settings.MOPSI_RATE_LIMIT * LOOKUPS_PER_SEARCH)


def throttle_browsing(request: HttpRequest) -> None:
    """Counts a request of a map that is panned and zoomed. Each new view makes several."""
    throttle("map", client_of(request), settings.MOPSI_RATE_LIMIT * MAP_REQUESTS_PER_SEARCH)


def throttle(action: str, client: str, limit: int, seconds: int = 60) -> None:
    """Counts one action, and raises past `limit` in a window. A limit of 0 allows everything."""
    if not limit:
        return
    now = time.time()
    key = f"rate:{action}:{salted_hmac('rate', client).hexdigest()}"
    # The window starts with the client's first action, so a burst cannot straddle two windows.
    window_end = cache.get_or_set(key, now + seconds, seconds) or now + seconds
    if window_end > now + seconds + MAX_CLOCK_SKEW_SECONDS:  # The clock has been set back.
        window_end = now + seconds
        cache.set(key, window_end, seconds)
    counter = f"{key}:{window_end}"
    cache.add(counter, 0, seconds + 1)
    try:
        count = cache.incr(counter)
    except ValueError:  # The window has just ended, or the cache has just failed.
        return
    if count > limit:
        RATE_LIMITED.labels(action).inc()
        raise RateLimitError(max(1, round(window_end - now)))
