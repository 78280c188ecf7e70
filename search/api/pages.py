"""Routes that fetch a client's own URL. They are for signed-in clients: Mopsi is no open proxy."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import Query, Router
from ninja.errors import HttpError
from pydantic_core import to_json

from extractors.html.urls import web_url
from extractors.reader.filtering import MAX_TOLERANCE, Filter
from extractors.serialise import extraction_json
from search.api.errors import errors
from search.api.replies import reply
from search.errors import ParameterError
from search.fetching import fetch_page
from search.people.viewers import viewer_of
from search.reader.pages import PAGE_SECONDS, read_url
from search.request import check_range, clean_text
from search.runtime.deadline import Deadline
from search.runtime.ratelimit import throttle_search
from search.runtime.workers import page_workers
from search.sources.web.understanding import PageTask, extraction_of

router = Router(tags=["Pages"])
_REPLIES: dict[int, Any] = {200: dict[str, Any], **errors(422)}
_NEEDS_TOKEN: dict[str, Any] = {"security": [{"TokenAuth": []}]}


@router.get("/extract", response=_REPLIES, openapi_extra=_NEEDS_TOKEN)
def extract(request: HttpRequest, url: str) -> HttpResponse:
    """Returns what `mopsi extract` prints for the page."""
    deadline = Deadline(PAGE_SECONDS)
    document = fetch_page(_permitted_url(request, url), deadline)
    extraction = page_workers.run(extraction_of, PageTask(document), deadline=deadline)
    return _private_reply(extraction_json(extraction) | {"url": url})


@router.get("/read", response=_REPLIES, openapi_extra=_NEEDS_TOKEN)
def read(
    request: HttpRequest,
    url: str,
    words: str = Query("", alias="filter"),  # type: ignore[type-arg]
    tolerance: int = 0,
    invert: bool = False,
) -> HttpResponse:
    """Returns what `mopsi read --json` prints for the page."""
    address = _permitted_url(request, url)
    check_range("tolerance", tolerance, 0, MAX_TOLERANCE)
    text = clean_text("filter", words)
    text_filter = Filter(text, tolerance, invert) if text else None
    return _private_reply(read_url(address, text_filter))


def _permitted_url(request: HttpRequest, url: str) -> str:
    throttle_search(request)
    if viewer_of(request).user_id is None:
        raise HttpError(401, "Sign in, or send a token from your account page.")
    address = web_url(url)
    if address is None:
        raise ParameterError("url", "Give an address that begins with http:// or https://.")
    return address


def _private_reply(content: object) -> HttpResponse:
    return reply(to_json(content), "application/json", shareable=False)
