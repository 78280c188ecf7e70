"""Adds a content security policy to every reply, and compresses text."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

_COMPRESSIBLE = ("text/", "javascript", "json", "xml", "vector-tile")


class ContentSecurityPolicyMiddleware:
    """A page may load only Mopsi's own files, and the tiles of an operator's MOPSI_TILE_URL.

    A view may set a stricter policy.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self._get_response = get_response
        tiles = urlsplit(settings.MOPSI_TILE_URL)
        origin = ""
        if tiles.netloc:
            origin = f" {tiles.scheme}://{tiles.netloc.replace('{s}', '*')}"
        self._policy = (
            f"default-src 'self'; img-src 'self' data: blob:{origin}; object-src 'none'; "
            "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
        )

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self._get_response(request)
        response.headers.setdefault("Content-Security-Policy", self._policy)
        return response


class TextGZipMiddleware(GZipMiddleware):
    """Compresses text, except in a live stream, which compression would hold back until its end."""

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        is_live = response.streaming and not response.has_header("Content-Length")
        is_text = any(kind in response.get("Content-Type", "") for kind in _COMPRESSIBLE)
        if is_live or not is_text or response.status_code == 206:
            return response
        return super().process_response(request, response)
