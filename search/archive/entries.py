"""What the index says about one saved response. Worker processes make these."""

from dataclasses import dataclass
from enum import StrEnum

from extractors.page import Page, PageError
from extractors.terms import words
from search.archive.streams import StreamPosition
from search.archive.warc import Record

MAX_TITLE_CHARS = 200
MAX_SUMMARY_CHARS = 300
_DESCRIBING_TAGS = ("description", "keywords", "og:title", "og:description", "og:site_name")


class EntryType(StrEnum):
    PAGE = "page"
    PDF = "pdf"
    CALENDAR = "calendar"
    UNREADABLE = "unreadable"
    IMAGE = "image"
    REDIRECT = "redirect"


@dataclass(frozen=True, slots=True)
class ArchiveEntry:
    url: str
    position: StreamPosition
    captured: str
    kind: EntryType
    title: str = ""
    summary: str = ""
    heading_words: str = ""
    body_words: str = ""


def make_entry(record: Record) -> ArchiveEntry:
    """Returns the index entry for a record, with the page's words if it is readable HTML."""
    response = record.response
    where = (response.url, record.position, record.captured)
    if not response.ok:
        return ArchiveEntry(*where, EntryType.REDIRECT)
    if response.is_pdf:
        return ArchiveEntry(*where, EntryType.PDF)
    if response.is_calendar:
        return ArchiveEntry(*where, EntryType.CALENDAR)
    if not response.is_html:
        kind = EntryType.IMAGE if response.is_image else EntryType.UNREADABLE
        return ArchiveEntry(*where, kind)
    try:
        page = Page.parse(response.body, response.url, response.headers.get("content-type"))
    except PageError:
        return ArchiveEntry(*where, EntryType.UNREADABLE)
    heading = [page.title]
    for name in _DESCRIBING_TAGS:
        heading.append(page.meta.get(name, ""))
    # An address often stands only in a page's markup, and a shop's trade only in its logo.
    hidden_text = page.root.xpath("//img/@alt | //script[@type='application/ld+json']/text()")
    summary = page.meta.get("description") or page.text[:MAX_SUMMARY_CHARS].replace("\n", " ")
    return ArchiveEntry(
        *where,
        EntryType.PAGE,
        page.title[:MAX_TITLE_CHARS],
        summary[:MAX_SUMMARY_CHARS],
        " ".join(words(" ".join(heading))),
        " ".join(words(" ".join([page.text, *hidden_text]))),
    )


def unreadable_entry(record: Record, _reason: str) -> ArchiveEntry:
    return ArchiveEntry(record.response.url, record.position, record.captured, EntryType.UNREADABLE)
