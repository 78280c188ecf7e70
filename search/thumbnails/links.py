"""Signs the URLs of thumbnails, which keeps the server from being an open proxy."""

import base64
import json
from enum import StrEnum
from urllib.parse import urlencode

from django.utils.crypto import constant_time_compare, salted_hmac

THUMBNAILS_PATH = "/thumbnails/"
_SIGNATURE_BYTES = 12


class Size(StrEnum):
    CARD = "card"
    """This is a square beside a result."""
    READER = "reader"
    """This is the whole picture, as wide as a phone."""


def thumbnail_url(url: str, size: str = Size.CARD, fallback: str | None = None) -> str:
    """Returns the path of a thumbnail. `fallback`, usually the logo, is used if `url` fails."""
    sources = [url]
    if fallback and fallback != url:
        sources.append(fallback)
    query = urlencode({"url": sources}, doseq=True, safe=":/", errors="replace")
    return f"{THUMBNAILS_PATH}{Size(size)}/{_sign(size, sources)}?{query}"


def is_signed(size: str, sources: list[str], signature: str) -> bool:
    return constant_time_compare(signature, _sign(size, sources))


def _sign(size: str, sources: list[str]) -> str:
    message = json.dumps([size, *sources])
    digest = salted_hmac("search.thumbnails", message, algorithm="sha256").digest()
    return base64.urlsafe_b64encode(digest[:_SIGNATURE_BYTES]).decode()
