"""Fetches a page or an image: from the sample town, the archive, the cache or its site."""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from django.conf import settings

from extractors.html.urls import web_url
from search import archive, sample
from search.fetching import cache
from search.fetching.client import Client, tls_context
from search.fetching.errors import Failure, FetchError
from search.fetching.guard import site_addresses
from search.fetching.robots import check_robots, origin_of
from search.fetching.waiting import Turns
from search.responses import MAX_REDIRECTS, Document, Response
from search.runtime.database import release_connection
from search.runtime.deadline import Deadline

MAX_BYTES = 5_000_000
MAX_URL_LENGTH = 4096
CONNECTIONS_PER_HOST = 4

_connections = Turns(CONNECTIONS_PER_HOST)


@dataclass(frozen=True, slots=True)
class _Wanted:
    name: str
    accept: str
    headers_fit: Callable[[Response], bool]
    content_fits: Callable[[Response], bool]

    def vet_headers(self, head: Response) -> None:
        if not self.headers_fit(head):
            raise self._misfit()
        length = head.headers.get("content-length", "")
        if length.isdecimal() and int(length) > MAX_BYTES:
            raise _too_large()

    def vet_content(self, response: Response) -> None:
        if not self.content_fits(response):
            raise self._misfit()

    def _misfit(self) -> FetchError:
        return FetchError(Failure.NOT_HTML, f"The address does not lead to {self.name}.")


_PAGE = _Wanted(
    "an HTML page",
    "text/html, application/xhtml+xml, */*;q=0.1",
    lambda head: head.may_be_html,
    lambda response: response.is_html,
)
_IMAGE = _Wanted(
    "an image",
    "image/webp, image/png, image/jpeg, image/*;q=0.8",
    lambda head: head.may_be_image,
    lambda response: response.is_image,
)


def fetch_page(url: str, deadline: Deadline, *, archive_only: bool = False) -> Document:
    """With `archive_only`, only the archive and the sample town are looked in."""
    release_connection()
    return _fetch(url, deadline, _PAGE, archive_only)


def fetch_image(url: str, deadline: Deadline) -> Document:
    return _fetch(url, deadline, _IMAGE, archive_only=False)


def warm_up() -> None:
    """Does what the first fetch would otherwise wait for."""
    cache.recall("")
    if not settings.MOPSI_OFFLINE:
        tls_context()


def _fetch(url: str, deadline: Deadline, wanted: _Wanted, archive_only: bool) -> Document:
    with Client(deadline, site_addresses) as client:
        for _ in range(MAX_REDIRECTS + 1):
            url = _checked(url)
            response = _saved(url, archive_only) or _from_site(url, client, wanted)
            if not response.redirect:
                break
            url = response.redirect
        else:
            raise FetchError(Failure.OTHER, f"The site redirects more than {MAX_REDIRECTS} times.")
    if not response.ok:
        kind = Failure.GONE if response.status in (404, 410) else Failure.OTHER
        raise FetchError(kind, f"The site answered {response.status}.")
    wanted.vet_content(response)
    return response.document


def _checked(url: str) -> str:
    if len(url) > MAX_URL_LENGTH:
        raise FetchError(Failure.REFUSED_ADDRESS, "The address is too long.")
    checked = web_url(url.encode(errors="replace").decode())
    if checked is None:
        raise FetchError(Failure.REFUSED_ADDRESS, "That is not an http or https address.")
    # Parsers disagree about which host these name.
    if {"@", "\\"} & set(urlsplit(checked).netloc):
        raise FetchError(Failure.REFUSED_ADDRESS, "An address with a user name is not fetched.")
    return checked.partition("#")[0]


def _saved(url: str, archive_only: bool) -> Response | None:
    try:
        response = sample.look_up(url) or archive.look_up(url)
    except archive.ArchiveError as error:
        if archive_only:
            raise FetchError(Failure.OTHER, str(error)) from None
        return None  # The archive provider reports it, and the site may still answer.
    if response is None and archive_only:
        raise FetchError(Failure.OFFLINE, "The archive does not hold this page.")
    return response


def _from_site(url: str, client: Client, wanted: _Wanted) -> Response:
    copy = cache.recall(url)
    if copy and copy.fresh:
        return copy.response
    with _connections.take(origin_of(url), client.deadline):
        check_robots(url, client)
        headers = {"Accept": wanted.accept} | (copy.conditions if copy else {})
        response = client.get(url, headers, MAX_BYTES, wanted.vet_headers)
    if len(response.body) > MAX_BYTES:
        raise _too_large()
    if copy and response.status == 304:
        response = copy.confirmed_by(response)
    cache.keep(response)
    return response


def _too_large() -> FetchError:
    return FetchError(Failure.TOO_LARGE, f"It is larger than {MAX_BYTES // 1_000_000} MB.")
