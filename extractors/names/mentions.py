"""The places where a page may state its own name."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from extractors.html.urls import site_of
from extractors.markup import Thing
from extractors.names.text import (
    capitalised_runs,
    core_name_key,
    is_generic,
    segments,
    tidy,
    without_affixes,
)
from extractors.names.title_tag import LONGEST_TITLE
from extractors.names.vocabulary import (
    COPYRIGHT_SIGNS,
    ORGANISATION_TYPE_ENDINGS,
    OWNER_PREPOSITIONS,
    RIGHTS_PHRASES,
)
from extractors.page import Page

META_ROLES = {
    "og:site_name": "site name",
    "application-name": "application name",
    "apple-mobile-web-app-title": "application name",
    "author": "author",
    "publisher": "author",
    "dc.publisher": "author",
}
PIECE = "a piece"
MOST_OF_A_KIND = 3
MOST_SEGMENTS = 8
HEADER_LINKS = 40
LONGEST_NOTICE = 120

_OWNER_PREPOSITION = re.compile(rf" (?:{'|'.join(OWNER_PREPOSITIONS)}) ")
_SENTENCE_END = re.compile(r"(?<=\w{4})[.!] ")
_NOTICE_MARKS = re.compile(
    r"(?i:copyright(?:ed)?|\(c\))|Â?©|\b(?:19|20)\d\d(?:\s?[-–/]\s?(?:\d{2,4}|[Pp]resent))?\b"
)
_RIGHTS = re.compile(rf"\b(?:{'|'.join(sorted(RIGHTS_PHRASES))})\b", re.IGNORECASE)
_HOME_PATHS = re.compile(r"(?:https?://[^/]+|\.)?/?(?:(?:index|default|home)(?:\.\w+)?|\w\w/?)?")


class NameMention(NamedTuple):
    text: str
    source: str
    """Mentions from one source repeat one another, and so are not separate witnesses."""
    role: str = ""


def in_title(page: Page) -> Iterator[NameMention]:
    parts = segments(page.title[:LONGEST_TITLE])
    parts = parts[:MOST_SEGMENTS] + parts[MOST_SEGMENTS:][-1:]
    telling = [part for part in parts if not is_generic(part)]
    for part in telling:
        role = "middle"
        if len(telling) == 1:
            role = "whole" if len(parts) == 1 else "beside the page's label"
        elif part in (telling[0], telling[-1]):
            role = "start" if part == telling[0] else "end"
        yield from _with_pieces(part, "title", role)
    for part in segments(page.meta.get("og:title", "")[:LONGEST_TITLE])[-MOST_OF_A_KIND:]:
        if part not in parts:
            yield NameMention(part, "meta tags", "title")


def in_meta_tags(page: Page) -> Iterator[NameMention]:
    for name, role in META_ROLES.items():
        yield from _in_label(page.meta.get(name, ""), "meta tags", role)


def in_markup(things: Sequence[Thing]) -> Iterator[NameMention]:
    named = ((thing, role) for thing in things if (role := _markup_role(thing)))
    for thing, role in islice(named, 2 * MOST_OF_A_KIND):
        yield from _in_label(thing.text("name") or "", "markup", role)
        for other in (thing.text("legalname"), thing.text("alternatename")):
            if other:
                yield NameMention(tidy(other), "markup", "other name")


def _markup_role(thing: Thing) -> str | None:
    if "website" in thing.types:
        return "site"
    if thing.role == "publisher" or is_organisation(thing):
        is_own = thing.role in (None, "publisher", "provider", "mainentity", "about")
        return "organisation" if is_own else "third party"
    return None


def is_organisation(thing: Thing) -> bool:
    return any(kind.endswith(ORGANISATION_TYPE_ENDINGS) for kind in thing.types)


def in_header(page: Page, logo_alt: str | None) -> Iterator[NameMention]:
    yield from _in_label(logo_alt or "", "logo", "alt text")
    site = site_of(page.url)
    links = (
        link
        for link in page.links[:HEADER_LINKS]
        if link.href
        and _HOME_PATHS.fullmatch(link.href)
        and ("//" not in link.href or site_of(link.href) == site)
    )
    for link in islice(links, MOST_OF_A_KIND):
        labels = [link.text, link.element.get("title"), link.element.get("aria-label")]
        labels += [image.get("alt") for image in islice(link.element.iter("img"), 1)]
        for label in dict.fromkeys(filter(None, labels)):
            yield from _in_label(" ".join(label.split()), "logo", "link to the home page")
    for heading in islice(page.tags("h1"), 2):
        yield from _in_label(page.text_of(page.span(heading)[:1]), "main heading")


def in_copyright(page: Page) -> Iterator[NameMention]:
    """The owner in the last few notices. Earlier ones tend to credit photographs."""
    lower_text = page.lower_text
    notices = [page.meta.get("copyright", "")]
    for sign in COPYRIGHT_SIGNS:
        at = len(lower_text)
        for _ in range(2):
            if (at := lower_text.rfind(sign, 0, at)) < 0:
                break
            line = page.line_at(at)
            offset = at - line.start
            notice = line.text[offset : offset + LONGEST_NOTICE]
            if not _owner(notice):  # "Acme © 2026", or the owner is on the next line.
                before = segments(line.text[max(0, offset - LONGEST_NOTICE) : offset])[-1:]
                after = page.text_of(range(line.index + 1, line.index + 2))[:LONGEST_NOTICE]
                notice = before[0] if before and _owner(before[0]) else after
            notices.append(notice)
    for owner in dict.fromkeys(filter(None, map(_owner, dict.fromkeys(notices)))):
        yield from _with_pieces(owner, "copyright line")


def _owner(notice: str) -> str | None:
    for part in segments(_NOTICE_MARKS.sub(" | ", _RIGHTS.sub(" | \n", notice)).partition("\n")[0]):
        part = tidy(_SENTENCE_END.split(part)[0].removeprefix("by "))
        if not is_generic(part):
            return part
    return None


def _in_label(label: str, source: str, role: str = "") -> Iterator[NameMention]:
    parts = segments(label[:LONGEST_TITLE])
    for part in parts[:MOST_OF_A_KIND]:
        yield from _with_pieces(part, source, role if len(parts) == 1 else "a segment")


def _with_pieces(text: str, source: str, role: str = "") -> Iterator[NameMention]:
    """The text, and the parts of it that may be a name where the whole is a phrase."""
    bare = without_affixes(text)
    yield NameMention(bare, source, role)
    pieces = [text]
    if " " in bare:
        clauses = _SENTENCE_END.split(bare.replace(" (", ", "))[0].split(", ")
        words = bare.split()
        runs = [" ".join(words[run.start : run.stop]) for run in capitalised_runs(words)]
        pieces += [clauses[0], clauses[-1], _OWNER_PREPOSITION.split(bare)[-1]]
        pieces += runs[:1] + runs[-1:]
    for piece in dict.fromkeys(pieces):
        if piece != bare and core_name_key(piece) != core_name_key(bare):
            yield NameMention(tidy(piece), source, PIECE)
