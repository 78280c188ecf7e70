"""Lets live searches go before the crawler, in every process and on every machine."""

from django.core.cache import cache

_KEY = "web:searching"


def claim(seconds: float) -> None:
    """It tells that some search is reading the web, and nothing of that search."""
    cache.set(_KEY, True, seconds)


def release() -> None:
    cache.delete(_KEY)


def is_claimed() -> bool:
    return bool(cache.get(_KEY))
