"""Tokens that change whenever the known places do, so that every process can cache matches.

Each region has one, so that a page stored in one town leaves the searches of others cached.
"""

import secrets
from collections.abc import Iterable
from functools import partial
from math import floor

from django.core.cache import cache
from django.db import transaction

from gazetteer.geometry import Box, Point

REGION_DEGREES = 0.5
MOST_REGIONS = 9
"""For a larger search or change, one token stands for the whole world."""
WRITING_SECONDS = 2

_ANYWHERE, _EVERYWHERE = "anywhere", "everywhere"
_WRITING = "places:writing"
_KEPT_SECONDS = 24 * 3600


def current_revision(box: Box | None = None) -> str:
    """With the cache down it is new each time, and nothing stale is served."""
    regions = _regions_in(box) if box else None
    return " ".join(map(_token, [_EVERYWHERE, *regions] if regions else [_ANYWHERE]))


def places_changed(points: Iterable[Point] | None = None) -> None:
    """The points are where the places were and are. Without them, any place may have changed."""
    regions = {f"{_step(point.lat)},{_step(point.lon)}" for point in points or ()}
    names = [_ANYWHERE, *(regions if 0 < len(regions) <= MOST_REGIONS else [_EVERYWHERE])]
    announce_writing(WRITING_SECONDS)
    # Now for this transaction's own reads, and again for those that others make before it ends.
    for name in names:
        _renew(name)
        transaction.on_commit(partial(_renew, name))


def announce_writing(seconds: float) -> None:
    """So that other writers can tell a queue from a database that some other program has locked."""
    cache.set(_WRITING, True, seconds)


def is_being_written() -> bool:
    return bool(cache.get(_WRITING))


def _regions_in(box: Box) -> list[str] | None:
    rows = range(_step(box.south), _step(box.north) + 1)
    parts = box.split_at_date_line()
    columns = [one for part in parts for one in range(_step(part.west), _step(part.east) + 1)]
    if len(rows) * len(columns) > MOST_REGIONS:
        return None
    return [f"{row},{column}" for row in rows for column in columns]


def _step(degrees: float) -> int:
    return floor(degrees / REGION_DEGREES)


def _token(name: str) -> str:
    token = cache.get(f"places:revision:{name}")
    return str(token) if token and not getattr(cache, "failing", False) else _renew(name)


def _renew(name: str) -> str:
    token = secrets.token_hex(8)
    cache.set(f"places:revision:{name}", token, _KEPT_SECONDS)
    return token
