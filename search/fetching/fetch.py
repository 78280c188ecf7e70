"""Fetches a page or an image: from the sample town, the archive, the cache or its site."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from django.conf import settings

from extractors.html.urls import web_url
from search import archive, sample
from search.fetching import cache
from search.fetching.challenges import is_challenge
from search.fetching.client import Client
from search.fetching.connections import tls_context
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
CONNECTIONS = 500
"""This is half of the open files that a process is usually allowed."""

_to_host = Turns(CONNECTIONS_PER_HOST)
_to_all_hosts = Turns(CONNECTIONS)


@dataclass(frozen=True, slots=True)
class DocumentType:
    name: str
    accept: str
    headers_fit: Callable[[Response], bool]
    content_fits: Callable[[Response], bool]

    def check_headers(self, head: Response) -> None:
        if head.status != 200 and not self.headers_fit(head):  # Such as 202: ask again later.
            raise _no_content(head)
        if not self.headers_fit(head):
            raise self._wrong_type()
        length = head.headers.get("content-length", "")
        if length.isdecimal() and int(length) > MAX_BYTES:
            raise _too_large()

    def check_content(self, response: Response) -> None:
        if not self.content_fits(response):
            raise self._wrong_type()

    def _wrong_type(self) -> FetchError:
        return FetchError(Failure.NOT_HTML, f"The address does not lead to {self.name}.")


_PAGE = DocumentType(
    "an HTML page",
    "text/html, application/xhtml+xml, */*;q=0.1",
    lambda head: head.may_be_html,
    lambda response: response.is_html,
)
_CALENDAR = DocumentType(
    "a calendar",
    "text/calendar, */*;q=0.1",
    lambda head: head.may_be_calendar,
    lambda response: response.is_calendar,
)
ANY_READABLE = DocumentType(
    "an HTML page, a PDF or a calendar",
    "text/html, application/xhtml+xml, application/pdf;q=0.9, */*;q=0.1",
    lambda head: head.may_be_html or head.may_be_pdf or head.may_be_calendar,
    lambda response: response.is_html or response.is_pdf or response.is_calendar,
)
_IMAGE = DocumentType(
    "an image",
    "image/webp, image/png, image/jpeg, image/*;q=0.8",
    lambda head: head.may_be_image,
    lambda response: response.is_image,
)


def fetch_page(url: str, deadline: Deadline, *, archive_only: bool = False) -> Document:
    """Returns the page. With `archive_only`, it looks only in the archive and the sample town."""
    release_connection()
    return _fetch(url, deadline, _PAGE, archive_only)


def fetch_calendar(url: str, deadline: Deadline, *, archive_only: bool = False) -> Document:
    return _fetch(url, deadline, _CALENDAR, archive_only)


def fetch_image(url: str, deadline: Deadline) -> Document:
    return _fetch(url, deadline, _IMAGE, archive_only=False)


def warm_up() -> None:
    """Does what the first fetch would otherwise wait for."""
    cache.recall("")
    if not settings.MOPSI_OFFLINE:
        tls_context()


def _fetch(url: str, deadline: Deadline, wanted: DocumentType, archive_only: bool) -> Document:
    def ask(address: str, client: Client) -> Response:
        return saved(address, archive_only) or _from_site(address, client, wanted)

    return follow(url, deadline, wanted, ask).document


def follow(
    url: str, deadline: Deadline, wanted: DocumentType, ask: Callable[[str, Client], Response]
) -> Response:
    """Returns the answer at the end of the redirects: what was wanted, or "not modified"."""
    with Client(deadline, site_addresses) as client:
        for _ in range(MAX_REDIRECTS + 1):
            url = _checked(url)
            response = ask(url, client)
            if not response.redirect:
                break
            url = response.redirect
        else:
            raise FetchError(Failure.OTHER, f"The site redirects more than {MAX_REDIRECTS} times.")
    if response.status == 304:
        return response
    if not response.ok:
        kind = Failure.GONE if response.status in (404, 410) else Failure.OTHER
        raise FetchError(kind, f"The site answered {response.status}.", response.retry_after)
    wanted.check_content(response)
    return response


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


def saved(url: str, archive_only: bool) -> Response | None:
    """Returns what the sample town or the archive holds for the address."""
    try:
        response = sample.look_up(url) or archive.look_up(url)
    except archive.ArchiveError as error:
        if archive_only:
            raise FetchError(Failure.OTHER, str(error)) from None
        return None  # The archive provider reports it, and the site may still answer.
    if response is None and archive_only:
        raise FetchError(Failure.OFFLINE, "The archive does not hold this page.")
    return response


def _from_site(url: str, client: Client, wanted: DocumentType) -> Response:
    copy = cache.recall(url)
    # With cookies, an address that sent us away to get them may answer otherwise.
    if copy and copy.response.redirect and client.cookies:
        copy = None
    if copy and copy.fresh:
        return copy.response
    with _to_host.take(origin_of(url), client.deadline), _to_all_hosts.take("", client.deadline):
        check_robots(url, client)
        response = download(url, client, wanted, copy.conditions if copy else {})
    if copy and response.status == 304:
        response = copy.confirmed_by(response)
    cache.keep(response)
    return response


def download(
    url: str, client: Client, wanted: DocumentType, conditions: Mapping[str, str]
) -> Response:
    headers = {"Accept": wanted.accept, **conditions}
    response = client.get(url, headers, MAX_BYTES, wanted.check_headers)
    if len(response.body) > MAX_BYTES:
        raise _too_large()
    if response.status == 304 and not conditions:
        raise FetchError(Failure.OTHER, "The site answered 304.")
    if is_challenge(response):
        message = f"The site answered {response.status} with a test for robots."
        raise FetchError(Failure.BLOCKED, message, response.retry_after)
    if response.ok and response.status != 200 and not response.body:
        raise _no_content(response)
    return response


def _no_content(response: Response) -> FetchError:
    return FetchError(Failure.OTHER, f"The site answered {response.status}, without the content.")


def _too_large() -> FetchError:
    return FetchError(Failure.TOO_LARGE, f"It is larger than {MAX_BYTES // 1_000_000} MB.")
