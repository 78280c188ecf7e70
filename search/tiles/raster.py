"""Fetches raster tiles on the phone's behalf, as OpenStreetMap's tile usage policy asks.

It names itself and the site, keeps each tile for a week at least, asks only for tiles that
someone is looking at, and stops when it is told to.
"""

import re
import time
from collections.abc import Callable
from dataclasses import replace

from django.conf import settings
from django.core.cache import cache, caches

from gazetteer.network import may_reach
from gazetteer.tiles.grid import Tile
from search.fetching.cache import Copy, cache_key
from search.fetching.errors import FetchError
from search.fetching.guard import service_addresses
from search.responses import Response
from search.runtime.deadline import Deadline
from search.runtime.gate import Gate
from search.runtime.ratelimit import RateLimitError, throttle
from search.tiles.vector import UnavailableError

MAX_ZOOM = 19
MAX_TILES_A_MINUTE = 600
"""This is for the whole installation, whatever MOPSI_RATE_LIMIT is."""
MAX_CONNECTIONS = 2
MAX_WAITING_REQUESTS = 24
"""Both are for each process. A slow tile server must leave threads for searches."""
MAX_TILE_BYTES = 2**20
TIMEOUT_SECONDS = 10
MIN_FRESH_SECONDS = 7 * 24 * 3600
KEEP_SECONDS = 90 * 24 * 3600
REST_SECONDS = 60
REST_AFTER_REFUSAL_SECONDS = 600
MAX_REST_SECONDS = 24 * 3600
PICTURE_TYPES = frozenset({"image/png", "image/jpeg", "image/webp"})

_MAX_AGE = re.compile(r"\bmax-age=(\d{1,9})")
_KEPT_HEADERS = frozenset({"cache-control", "content-type", "etag", "last-modified"})
_RESTING = "tiles:resting"
_connections = Gate(MAX_CONNECTIONS, MAX_WAITING_REQUESTS)


def is_offered() -> bool:
    return not settings.MOPSI_TILE_URL and may_reach(settings.MOPSI_RASTER_URL)


def raster(tile: Tile, site: str, before_fetch: Callable[[], None]) -> Response:
    """Returns the picture, or an old copy if a new one cannot be had.

    `site` is Mopsi's own address. `before_fetch` may raise RateLimitError.
    """
    url = _url(tile)
    copy: Copy | None = caches["tiles"].get(cache_key("raster", url))
    if copy and copy.fresh:
        return copy.response
    try:
        before_fetch()
        with _connections.turn():
            return _refresh(url, site)
    except (RateLimitError, UnavailableError):
        if copy:
            return copy.response
        raise


def _url(tile: Tile) -> str:
    url: str = settings.MOPSI_RASTER_URL
    values = tile._asdict() | {"-y": 2**tile.z - 1 - tile.y, "s": "a", "r": ""}
    for name, value in values.items():
        url = url.replace(f"{{{name}}}", str(value))
    return url


def _refresh(url: str, site: str) -> Response:
    key = cache_key("raster", url)
    copy: Copy | None = caches["tiles"].get(key)
    if copy and copy.fresh:  # Another request has fetched it meanwhile.
        return copy.response
    if cache.get(_RESTING):
        raise UnavailableError("The tile server failed a moment ago.")
    throttle("tile_server", "", MAX_TILES_A_MINUTE)
    reply = _get(url, {"Referer": site} | (copy.conditions if copy else {}))
    if reply.status == 304 and copy:
        reply = copy.confirmed_by(reply)
    if reply.status in (403, 418, 429) or reply.status >= 500:
        usual = REST_SECONDS if reply.status >= 500 else REST_AFTER_REFUSAL_SECONDS
        cache.set(_RESTING, True, min(reply.retry_after or usual, MAX_REST_SECONDS))
    if not reply.ok or reply.media_type not in PICTURE_TYPES or len(reply.body) > MAX_TILE_BYTES:
        raise UnavailableError(f"The tile server sent no picture ({reply.status}).")
    stated = _MAX_AGE.search(reply.headers.get("cache-control", ""))
    fresh_seconds = max(MIN_FRESH_SECONDS, int(stated[1]) if stated else 0)
    headers = {name: reply.headers[name] for name in _KEPT_HEADERS & reply.headers.keys()}
    reply = replace(reply, url="", headers=headers)
    caches["tiles"].set(key, Copy(reply, time.time() + fresh_seconds), KEEP_SECONDS)
    return reply


def _get(url: str, headers: dict[str, str]) -> Response:
    from search.fetching.client import Client  # A search of known places needs no HTTP.

    try:
        with Client(Deadline(TIMEOUT_SECONDS), service_addresses) as client:
            return client.get(url, headers, MAX_TILE_BYTES)
    except FetchError as error:
        cache.set(_RESTING, True, REST_SECONDS)
        raise UnavailableError(f"The tile server cannot be reached. {error}") from None
