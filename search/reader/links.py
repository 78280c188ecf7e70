"""Signs links into the reader, which keeps the server from being an open proxy.

Signing every link of every page read would, link by link, reach the whole web. So a signature also
covers a number of steps, and following a link uses some of them up.
"""

import base64
from urllib.parse import quote

from django.utils.crypto import constant_time_compare, salted_hmac

from extractors.html.urls import site_of

READER_PATH = "/read"
STEPS_FROM_A_RESULT = 15
# This is more than half of the above, so that a chain of links changes site once at most.
STEPS_TO_ANOTHER_SITE = 8
_SIGNATURE_BYTES = 12


def reader_url(url: str, query: str = "", place_id: str = "") -> str:
    """Returns the path that opens a place's page in the reader, with `query` highlighted."""
    return signed_url(url, STEPS_FROM_A_RESULT, query, place_id)


def signed_url(url: str, steps: int, query: str = "", place_id: str = "") -> str:
    path = f"{READER_PATH}?url={_escape(url)}&sig={sign(url, steps)}"
    if place_id:
        path += f"&place={_escape(place_id)}"
    if query:
        path += f"&q={_escape(query)}"
    return path


def sign(url: str, steps: int) -> str:
    message = f"{steps} {url}".encode(errors="replace")
    digest = salted_hmac("search.reader", message, algorithm="sha256").digest()
    return f"{steps}.{base64.urlsafe_b64encode(digest[:_SIGNATURE_BYTES]).decode()}"


def steps_granted(url: str, signature: str) -> int | None:
    """Returns the steps that the signature allows, or None if it is not valid for this URL."""
    steps = signature.partition(".")[0]
    if not steps.isdecimal() or len(steps) > 2:
        return None
    if not constant_time_compare(signature, sign(url, int(steps))):
        return None
    return int(steps)


def steps_after(steps: int, source: str, target: str) -> int:
    """Returns the steps left after following a link. Below zero, it may not be followed."""
    if site_of(source) == site_of(target):
        return steps - 1
    return steps - STEPS_TO_ANOTHER_SITE


def _escape(value: str) -> str:
    return quote(value, safe=":/", errors="replace")
