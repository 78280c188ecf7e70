"""Replies, with what caches may do with them."""

from django.http import HttpRequest, HttpResponse
from pydantic_core import to_json

from search.viewer import Viewer

GEOJSON = "application/geo+json"
SHARED_SECONDS = 60


def reply(body: bytes, content_type: str, *, shareable: bool) -> HttpResponse:
    headers = {
        "Cache-Control": f"public, max-age={SHARED_SECONDS}" if shareable else "private, no-store",
        "Vary": "Authorization, Cookie",
    }
    return HttpResponse(body, content_type, headers=headers)


def geojson_reply(content: object, viewer: Viewer | None = None) -> HttpResponse:
    return reply(to_json(content), GEOJSON, shareable=viewer is None or viewer.user_id is None)


def server_of(request: HttpRequest) -> str:
    return f"{request.scheme}://{request.get_host()}"
