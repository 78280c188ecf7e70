"""An HTTP response, fetched or saved, and the tests of what sort of file it holds."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime

from extractors.html.urls import web_url
from extractors.items.calendars import is_calendar
from extractors.pdf import is_pdf

REDIRECTS = frozenset({301, 302, 303, 307, 308})
MAX_REDIRECTS = 5
HTML_TYPES = frozenset({"text/html", "application/xhtml+xml"})
# Servers give these when they do not know the type.
VAGUE_TYPES = frozenset({"", "application/octet-stream", "binary/octet-stream"})
# A page that is built for each request calls itself modified at that moment.
MIN_MODIFIED_AGE_SECONDS = 60

_SNIFFED_BYTES = 4096
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_BINARY_MARK = re.compile(rb"\A(?:%PDF-|\x89PNG|GIF8[79]a|\xff\xd8\xff|PK\x03\x04|\x1f\x8b|RIFF)")
_HTML_TAG = re.compile(
    rb"<(?:!doctype html|html|head|body|title|meta|script|style|div|span|p|a|br|h[1-6]|img|table"
    rb"|ul|li|b|font|center|form|address|article|footer|header|main|nav|section)[\s/>]",
    re.IGNORECASE,
)
_OTHER_TEXT = re.compile(rb"\A\W*?(?:[{\[]\s*[\"{\[]|(?:<\?xml[^>]*>\s*)?<(?:rss|feed|svg|osm)\b)")
CAPTURED_HEADER = "memento-datetime"
"""Web archives tell with this header when they saved a page (RFC 7089)."""


@dataclass(frozen=True, slots=True)
class Document:
    """A page or an image."""

    url: str
    """This is the URL after redirects."""
    body: bytes
    content_type: str | None
    modified: date | None
    captured: datetime | None = None
    """This is when an archive saved it."""


@dataclass(frozen=True, slots=True)
class Response:
    url: str
    status: int
    headers: dict[str, str]
    """The names are in lower case."""
    body: bytes = b""

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def redirect(self) -> str | None:
        """Returns the URL that it redirects to, if that is a web address."""
        location = self.headers.get("location")
        if location and self.status in REDIRECTS:
            return web_url(location, self.url)
        return None

    @property
    def retry_after(self) -> float | None:
        """Returns the seconds that an overloaded site asks us to wait, or 0 if it does not say."""
        if self.status not in (429, 503):
            return None
        stated = self.headers.get("retry-after", "").strip()
        try:
            if stated.isdecimal():
                return float(stated)
            moment = parsedate_to_datetime(stated)
            moment = moment.replace(tzinfo=moment.tzinfo or UTC)
            return max(0, (moment - datetime.now(UTC)).total_seconds())
        except (ValueError, OverflowError):
            return 0

    @property
    def may_be_html(self) -> bool:
        """Judges by the headers alone, before the body has been read."""
        return self.media_type in HTML_TYPES or self.media_type in VAGUE_TYPES

    @property
    def is_html(self) -> bool:
        if self.media_type in HTML_TYPES:
            return not _is_binary(self.body)
        return self.media_type in VAGUE_TYPES and looks_like_html(self.body)

    @property
    def may_be_pdf(self) -> bool:
        return self.media_type.endswith(("pdf", "download")) or self.media_type in VAGUE_TYPES

    @property
    def is_pdf(self) -> bool:
        return is_pdf(self.body)

    @property
    def may_be_calendar(self) -> bool:
        return self.media_type == "text/calendar" or self.media_type in VAGUE_TYPES

    @property
    def is_calendar(self) -> bool:
        return is_calendar(self.body)

    @property
    def may_be_image(self) -> bool:
        return self.media_type.startswith("image/") or self.media_type in VAGUE_TYPES

    @property
    def is_image(self) -> bool:
        """Does not check that the image can be decoded."""
        return self.may_be_image and not self.is_html

    @property
    def document(self) -> Document:
        content_type = self.headers.get("content-type")
        return Document(self.url, self.body, content_type, self._modified(), self._captured())

    def _captured(self) -> datetime | None:
        try:
            moment = parsedate_to_datetime(self.headers.get(CAPTURED_HEADER, ""))
        except (ValueError, TypeError, OverflowError):
            return None
        return moment.replace(tzinfo=moment.tzinfo or UTC)

    def _modified(self) -> date | None:
        try:
            modified = parsedate_to_datetime(self.headers.get("last-modified", ""))
            if "date" in self.headers:
                age = parsedate_to_datetime(self.headers["date"]) - modified
                if age.total_seconds() < MIN_MODIFIED_AGE_SECONDS:
                    return None
        except (ValueError, TypeError, OverflowError):
            return None
        return modified.date()


def looks_like_html(content: bytes) -> bool:
    """Tells HTML from other kinds of file by how it starts."""
    start = _start(content)
    if b"\0" in start or _BINARY_MARK.match(start) or _OTHER_TEXT.match(start):
        return False
    return bool(_HTML_TAG.search(start)) or b"<!--" in start


def _is_binary(content: bytes) -> bool:
    """Returns whether it is a binary file. A real page may hold a zero byte, but has a tag too."""
    start = _start(content)
    return bool(_BINARY_MARK.match(start)) or (b"\0" in start and not _HTML_TAG.search(start))


def _start(content: bytes) -> bytes:
    start = content.lstrip()[:_SNIFFED_BYTES]
    return start.replace(b"\0", b"") if start.startswith(_UTF16_MARKS) else start
