"""Builds replies with their caching headers."""

from django.http import HttpRequest, HttpResponse
from pydantic_core import to_json

from search.viewer import Viewer

GEOJSON = "application/geo+json"
MAX_AGE_SECONDS = 60


def reply(body: bytes, content_type: str, *, shareable: bool) -> HttpResponse:
    cache_control = "private, no-store"
    if shareable:
        cache_control = f"public, max-age={MAX_AGE_SECONDS}"
    headers = {"Cache-Control": cache_control, "Vary": "Authorization, Cookie"}
    return HttpResponse(body, content_type, headers=headers)


def geojson_reply(content: object, viewer: Viewer | None = None) -> HttpResponse:
    return reply(to_json(content), GEOJSON, shareable=viewer is None or viewer.user_id is None)


def server_of(request: HttpRequest) -> str:
    return f"{request.scheme}://{request.get_host()}"
