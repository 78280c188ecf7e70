"""A token that changes whenever the known places do, so that every process can cache matches."""

import secrets

from django.core.cache import cache
from django.db import transaction

_KEY = "places:revision"
_KEPT_SECONDS = 24 * 3600


def current_revision() -> str:
    """With the cache down it is new each time, and nothing stale is served."""
    token = cache.get(_KEY)
    return str(token) if token and not getattr(cache, "failing", False) else _renew()


def places_changed() -> None:
    # Now for this transaction's own reads, and again for those that others make before it ends.
    _renew()
    transaction.on_commit(_renew)


def _renew() -> str:
    token = secrets.token_hex(8)
    cache.set(_KEY, token, _KEPT_SECONDS)
    return token
