"""What the index says about one saved response. Worker processes make these."""

from dataclasses import dataclass
from enum import StrEnum

from extractors.page import Page, PageError
from extractors.terms import words
from search.archive.streams import Position
from search.archive.warc import Record

TITLE_LENGTH = 200
SUMMARY_LENGTH = 300
_DESCRIBING_TAGS = ("description", "keywords", "og:title", "og:description", "og:site_name")


class Kind(StrEnum):
    PAGE = "page"
    UNREADABLE = "unreadable"
    IMAGE = "image"
    REDIRECT = "redirect"


@dataclass(frozen=True, slots=True)
class Entry:
    url: str
    position: Position
    captured: str
    kind: Kind
    title: str = ""
    summary: str = ""
    heading_words: str = ""
    body_words: str = ""


def make_entry(record: Record) -> Entry:
    response = record.response
    where = (response.url, record.position, record.captured)
    if not response.ok:
        return Entry(*where, Kind.REDIRECT)
    if not response.is_html:
        return Entry(*where, Kind.IMAGE if response.is_image else Kind.UNREADABLE)
    try:
        page = Page.parse(response.body, response.url, response.headers.get("content-type"))
    except PageError:
        return Entry(*where, Kind.UNREADABLE)
    heading = [page.title, *(page.meta.get(name, "") for name in _DESCRIBING_TAGS)]
    # An address often stands only in a page's markup, and a shop's trade only in its logo.
    unseen = page.root.xpath("//img/@alt | //script[@type='application/ld+json']/text()")
    summary = page.meta.get("description") or page.text[:SUMMARY_LENGTH].replace("\n", " ")
    return Entry(
        *where,
        Kind.PAGE,
        page.title[:TITLE_LENGTH],
        summary[:SUMMARY_LENGTH],
        " ".join(words(" ".join(heading))),
        " ".join(words(" ".join([page.text, *unseen]))),
    )
