"""What the index says about one saved response. Worker processes make these."""

from dataclasses import dataclass
from enum import StrEnum

from extractors.page import Page, PageError
from extractors.terms import words
from search.archive.streams import StreamPosition
from search.archive.warc import Record

TITLE_LENGTH = 200
SUMMARY_LENGTH = 300
_DESCRIBING_TAGS = ("description", "keywords", "og:title", "og:description", "og:site_name")


class EntryType(StrEnum):
    PAGE = "page"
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
    response = record.response
    where = (response.url, record.position, record.captured)
    if not response.ok:
        return ArchiveEntry(*where, EntryType.REDIRECT)
    if not response.is_html:
        return ArchiveEntry(*where, EntryType.IMAGE if response.is_image else EntryType.UNREADABLE)
    try:
        page = Page.parse(response.body, response.url, response.headers.get("content-type"))
    except PageError:
        return ArchiveEntry(*where, EntryType.UNREADABLE)
    heading = [page.title, *(page.meta.get(name, "") for name in _DESCRIBING_TAGS)]
    # An address often stands only in a page's markup, and a shop's trade only in its logo.
    unseen = page.root.xpath("//img/@alt | //script[@type='application/ld+json']/text()")
    summary = page.meta.get("description") or page.text[:SUMMARY_LENGTH].replace("\n", " ")
    return ArchiveEntry(
        *where,
        EntryType.PAGE,
        page.title[:TITLE_LENGTH],
        summary[:SUMMARY_LENGTH],
        " ".join(words(" ".join(heading))),
        " ".join(words(" ".join([page.text, *unseen]))),
    )


def unreadable_entry(record: Record, _reason: str) -> ArchiveEntry:
    return ArchiveEntry(record.response.url, record.position, record.captured, EntryType.UNREADABLE)
