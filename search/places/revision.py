"""Tells every process that the known places have changed, or are being written."""

import secrets
from functools import partial

from django.core.cache import cache
from django.db import transaction

WRITING_SECONDS = 2
_REVISION = "places:revision"
_REFRESH = "places:refresh"
_WRITING = "places:writing"
_TOKEN_SECONDS = 24 * 3600


def current_revision() -> str:
    """Returns a text that changes whenever the places do.

    While the cache is down it is new each time, so nothing stale is served.
    """
    return _token(_REVISION)


def refresh_token() -> str:
    """Returns a text that changes whenever places are worked out again, other than in bulk."""
    return _token(_REFRESH)


def renew_refresh_token() -> None:
    _renew(_REFRESH)


def places_changed() -> None:
    announce_writing(WRITING_SECONDS)
    # Renew now for this transaction's own reads, and on commit for what others read meanwhile.
    _renew(_REVISION)
    transaction.on_commit(partial(_renew, _REVISION))


def announce_writing(seconds: float) -> None:
    """Tells other writers that Mopsi itself holds the database's lock, not another program."""
    cache.set(_WRITING, True, seconds)


def is_being_written() -> bool:
    return bool(cache.get(_WRITING))


def _token(key: str) -> str:
    token = cache.get(key)
    if not token or getattr(cache, "failing", False):
        return _renew(key)
    return str(token)


def _renew(key: str) -> str:
    token = secrets.token_hex(8)
    cache.set(key, token, _TOKEN_SECONDS)
    return token
