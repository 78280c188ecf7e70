"""Tells every process that the known places have changed, or are being written."""

import secrets

from django.core.cache import cache
from django.db import transaction

WRITING_SECONDS = 2
_REVISION = "places:revision"
_WRITING = "places:writing"
_TOKEN_SECONDS = 24 * 3600


def current_revision() -> str:
    """Returns a text that changes whenever the places do.

    While the cache is down it is new each time, so nothing stale is served.
    """
    token = cache.get(_REVISION)
    if not token or getattr(cache, "failing", False):
        return _renew()
    return str(token)


def places_changed() -> None:
    announce_writing(WRITING_SECONDS)
    # Renew now for this transaction's own reads, and on commit for what others read meanwhile.
    _renew()
    transaction.on_commit(_renew)


def announce_writing(seconds: float) -> None:
    """Tells other writers that Mopsi itself holds the database's lock, not another program."""
    cache.set(_WRITING, True, seconds)


def is_being_written() -> bool:
    return bool(cache.get(_WRITING))


def _renew() -> str:
    token = secrets.token_hex(8)
    cache.set(_REVISION, token, _TOKEN_SECONDS)
    return token
