"""Tokens that change whenever the known places do, so that every process can cache matches.

Each region has one, so that a page stored in one town leaves the searches of others cached.
"""

import secrets
from collections.abc import Iterable
from functools import partial
from itertools import product
from math import floor

from django.core.cache import cache
from django.db import transaction

from gazetteer.geometry import Box, Point

REGION_DEGREES = 0.5
MAX_REGIONS = 9
"""For a larger search or change, one token stands for the whole world."""
WRITING_SECONDS = 2

_ANYWHERE = "anywhere"
"""This token is renewed at every change. Searches of a large area depend on it."""
_EVERYWHERE = "everywhere"
"""This token is renewed at a large change. Searches of a few regions depend on it too."""
_WRITING = "places:writing"
_TOKEN_SECONDS = 24 * 3600


def current_revision(box: Box | None = None) -> str:
    """Returns a text that changes whenever the places in the box do.

    While the cache is down it is new each time, so nothing stale is served.
    """
    regions = _regions_in(box) if box else None
    if not regions:
        return _token(_ANYWHERE)
    return " ".join(map(_token, [_EVERYWHERE, *regions]))


def places_changed(points: Iterable[Point] | None = None) -> None:
    """Renews the tokens at the places' old and new points, or everywhere if none are given."""
    regions = {f"{_region_index(point.lat)},{_region_index(point.lon)}" for point in points or ()}
    names = [_ANYWHERE, _EVERYWHERE]
    if 0 < len(regions) <= MAX_REGIONS:
        names = [_ANYWHERE, *regions]
    announce_writing(WRITING_SECONDS)
    # Renew now for this transaction's own reads, and on commit for what others read meanwhile.
    for name in names:
        _renew(name)
        transaction.on_commit(partial(_renew, name))


def announce_writing(seconds: float) -> None:
    """Tells other writers that Mopsi itself holds the database's lock, not another program."""
    cache.set(_WRITING, True, seconds)


def is_being_written() -> bool:
    return bool(cache.get(_WRITING))


def _regions_in(box: Box) -> list[str] | None:
    rows = range(_region_index(box.south), _region_index(box.north) + 1)
    columns: list[int] = []
    for part in box.split_at_date_line():
        columns += range(_region_index(part.west), _region_index(part.east) + 1)
    if len(rows) * len(columns) > MAX_REGIONS:
        return None
    return [f"{row},{column}" for row, column in product(rows, columns)]


def _region_index(degrees: float) -> int:
    return floor(degrees / REGION_DEGREES)


def _token(name: str) -> str:
    token = cache.get(f"places:revision:{name}")
    if not token or getattr(cache, "failing", False):
        return _renew(name)
    return str(token)


def _renew(name: str) -> str:
    token = secrets.token_hex(8)
    cache.set(f"places:revision:{name}", token, _TOKEN_SECONDS)
    return token
