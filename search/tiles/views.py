"""The routes under /tiles/."""

import re
from collections.abc import Callable
from functools import partial, wraps
from typing import Any
from urllib.parse import urlencode, urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_safe

from gazetteer.tiles.grid import MAX_ZOOM, MIN_ZOOM, Tile
from gazetteer.tiles.layers import FIELDS, Layer
from search.query.languages import preferred_languages
from search.runtime.ratelimit import RateLimitError, client_of, throttle
from search.tiles import raster
from search.tiles.vector import LoadedMaps, UnavailableError

VECTOR_TYPE = "application/vnd.mapbox-vector-tile"
ATTRIBUTION = (
    '<a href="https://www.openstreetmap.org/copyright">© OpenStreetMap contributors</a>,'
    ' <a href="https://www.geonames.org/">GeoNames</a>'
)
VECTOR_TILES_PER_SEARCH = 20
RASTER_TILES_PER_SEARCH = 10
"""In a minute, a client may have so many tiles made or fetched for each search that it may make."""
BROWSER_CACHE_SECONDS = 7 * 24 * 3600
UNVERSIONED_CACHE_SECONDS = 300

_LANGUAGE = re.compile("[a-z]{2,3}")


def _tile_view(view: Callable[[HttpRequest, Tile], HttpResponse]) -> Callable[..., HttpResponse]:
    @require_safe
    @wraps(view)
    def answer(request: HttpRequest, z: str, x: str, y: str) -> HttpResponse:
        tile = Tile(int(z), int(x), int(y))
        if not tile.exists:
            return _refusal(404, "There is no such tile.")
        try:
            return view(request, tile)
        except RateLimitError as error:
            response = _refusal(429, str(error))
            response["Retry-After"] = str(error.retry_after)
            return response
        except UnavailableError as error:
            return _refusal(503, str(error))

    return answer


@require_safe
def tile_json(request: HttpRequest) -> HttpResponse:
    """Describes the tiles in TileJSON, with labels in the language asked for or else the user's."""
    maps = LoadedMaps()
    language = request.GET.get("lang", next(iter(preferred_languages(request)), ""))
    query = urlencode({"lang": _language_code(language), "v": maps.version})
    folder = reverse("tiles:json").removesuffix("tiles.json")
    content: dict[str, Any] = {
        "tilejson": "3.0.0",
        "name": "Mopsi",
        "tiles": [f"{request.build_absolute_uri(folder)}{{z}}/{{x}}/{{y}}.mvt?{query}"],
        "minzoom": 0,
        "maxzoom": MAX_ZOOM,
        "attribution": ATTRIBUTION,
        "vector_layers": [{"id": layer, "fields": FIELDS} for layer in Layer],
        "world_maxzoom": MIN_ZOOM - 1,
        "complete": maps.are_all_built,
    }
    area = maps.largest_area()
    if area:
        content["center"] = [round(area.centre.lon, 5), round(area.centre.lat, 5), 13]
    if raster.is_offered() and _is_own_page(request):
        content["raster_tiles"] = f"{folder}raster/{{z}}/{{x}}/{{y}}.png"
    response = JsonResponse(content)
    patch_cache_control(response, private=True, no_cache=True)
    return response


@_tile_view
def vector_tile(request: HttpRequest, tile: Tile) -> HttpResponse:
    if tile.z > MAX_ZOOM:
        return _refusal(404, f"The last zoom is {MAX_ZOOM}. Enlarge its tiles for closer views.")
    maps = LoadedMaps()
    language = _language_code(request.GET.get("lang", ""))
    count = partial(_throttle, request, "vector_tile", VECTOR_TILES_PER_SEARCH)
    response = HttpResponse(maps.tile(tile, language, count), VECTOR_TYPE)
    is_versioned = request.GET.get("v") == maps.version
    seconds = BROWSER_CACHE_SECONDS if is_versioned else UNVERSIONED_CACHE_SECONDS
    patch_cache_control(response, private=True, max_age=seconds)
    return response


@_tile_view
def raster_tile(request: HttpRequest, tile: Tile) -> HttpResponse:
    if not raster.is_offered() or tile.z > raster.MAX_ZOOM:
        return _refusal(404, "There is no such tile.")
    if not _is_own_page(request):
        return _refusal(403, "These tiles are for Mopsi's own pages only.")
    if LoadedMaps().cover(tile):  # No one need hear of a view that is drawn from a loaded map.
        response = HttpResponse(status=204)
        patch_cache_control(response, no_store=True)
        return response
    count = partial(_throttle, request, "raster_tile", RASTER_TILES_PER_SEARCH)
    picture = raster.raster(tile, request.build_absolute_uri("/"), count)
    response = HttpResponse(picture.body, picture.media_type)
    response["Cross-Origin-Resource-Policy"] = "same-origin"
    patch_cache_control(response, private=True, max_age=BROWSER_CACHE_SECONDS)
    return response


def _is_own_page(request: HttpRequest) -> bool:
    """Browsers send Sec-Fetch-Site only to HTTPS sites and to localhost."""
    if "Sec-Fetch-Site" in request.headers:
        return request.headers["Sec-Fetch-Site"] == "same-origin"
    try:
        return urlsplit(request.headers.get("Referer", "")).netloc == request.get_host()
    except ValueError:
        return False


def _language_code(tag: str) -> str:
    code = tag.partition("-")[0].lower()
    return code if _LANGUAGE.fullmatch(code) else ""


def _throttle(request: HttpRequest, action: str, per_search: int) -> None:
    throttle(action, client_of(request), settings.MOPSI_RATE_LIMIT * per_search)


def _refusal(status: int, message: str) -> HttpResponse:
    response = HttpResponse(message, "text/plain; charset=utf-8", status)
    # Django logs a server error's path, and a tile's path is a position.
    response._has_been_logged = True  # type: ignore[attr-defined]
    return response
