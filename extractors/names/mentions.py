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
from extractors.names.title_tag import MAX_TITLE_CHARS
from extractors.names.vocabulary import (
    COPYRIGHT_SIGNS,
    ORGANISATION_TYPE_ENDINGS,
    OWNER_PREPOSITIONS,
    RIGHTS_PHRASES,
)
from extractors.page import Link, Page
from gazetteer.locales import languages

META_ROLES = {
    "og:site_name": "site name",
    "application-name": "application name",
    "apple-mobile-web-app-title": "application name",
    "author": "author",
    "publisher": "author",
    "dc.publisher": "author",
}
PIECE = "a piece"
MAX_PER_SOURCE = 3
MAX_MARKUP_THINGS = 6
MAX_SEGMENTS = 8
MAX_HEADER_LINKS = 40
MAX_NOTICE_CHARS = 120

_OWNER_PREPOSITION = re.compile(rf" (?:{'|'.join(OWNER_PREPOSITIONS)}) ")
_SENTENCE_END = re.compile(r"(?<=\w{4})[.!] ")
_NOTICE_MARKS = re.compile(
    rf"(?i:{languages.any_of('names.copyright_fillers')}|\(c\))|Â?©|\b(?:19|20)\d\d"
    rf"(?:\s?[-–/]\s?(?:\d{{2,4}}|{languages.any_as_written('names.open_years')}))?\b"
)
_NOTICE_LEAD = re.compile(rf"^{languages.any_as_written('names.copyright_leads')} ")
_RIGHTS = re.compile(rf"\b(?:{'|'.join(sorted(RIGHTS_PHRASES))})\b", re.IGNORECASE)
_HOME_PATHS = re.compile(r"(?:https?://[^/]+|\.)?/?(?:(?:index|default|home)(?:\.\w+)?|\w\w/?)?")


class NameMention(NamedTuple):
    text: str
    source: str
    """Mentions from one source repeat one another, and so count as one."""
    role: str = ""


def in_title(page: Page) -> Iterator[NameMention]:
    parts = segments(page.title[:MAX_TITLE_CHARS])
    parts = parts[:MAX_SEGMENTS] + parts[MAX_SEGMENTS:][-1:]
    specific = [part for part in parts if not is_generic(part)]
    for part in specific:
        if len(parts) == 1:
            role = "whole"
        elif len(specific) == 1:
            role = "beside the page's label"
        elif part == specific[0]:
            role = "start"
        elif part == specific[-1]:
            role = "end"
        else:
            role = "middle"
        yield from _with_pieces(part, "title", role)
    for part in segments(page.meta.get("og:title", "")[:MAX_TITLE_CHARS])[-MAX_PER_SOURCE:]:
        if part not in parts:
            yield NameMention(part, "meta tags", "title")


def in_meta_tags(page: Page) -> Iterator[NameMention]:
    for name, role in META_ROLES.items():
        yield from _in_label(page.meta.get(name, ""), "meta tags", role)


def in_markup(things: Sequence[Thing]) -> Iterator[NameMention]:
    for thing in islice(filter(_markup_role, things), MAX_MARKUP_THINGS):
        yield from _in_label(thing.text("name") or "", "markup", _markup_role(thing))
        for other in (thing.text("legalname"), thing.text("alternatename")):
            if other:
                yield NameMention(tidy(other), "markup", "other name")


def _markup_role(thing: Thing) -> str:
    """Returns an empty text for a thing whose name is of no interest."""
    if "website" in thing.types:
        return "site"
    if thing.role == "publisher" or is_organisation(thing):
        is_own = thing.role in (None, "publisher", "provider", "mainentity", "about")
        return "organisation" if is_own else "third party"
    return ""


def is_organisation(thing: Thing) -> bool:
    return any(kind.endswith(ORGANISATION_TYPE_ENDINGS) for kind in thing.types)


def in_header(page: Page, logo_alt: str | None) -> Iterator[NameMention]:
    yield from _in_label(logo_alt or "", "logo", "alt text")
    for link in islice(_home_links(page), MAX_PER_SOURCE):
        labels = [link.text, link.element.get("title"), link.element.get("aria-label")]
        for image in islice(link.element.iter("img"), 1):
            labels.append(image.get("alt"))
        for label in dict.fromkeys(filter(None, labels)):
            yield from _in_label(" ".join(label.split()), "logo", "link to the home page")
    for heading in islice(page.tags("h1"), 2):
        yield from _in_label(page.text_of(page.span(heading)[:1]), "main heading")


def _home_links(page: Page) -> Iterator[Link]:
    site = site_of(page.url)
    for link in page.links[:MAX_HEADER_LINKS]:
        is_home = bool(link.href and _HOME_PATHS.fullmatch(link.href))
        if is_home and ("//" not in link.href or site_of(link.href) == site):
            yield link


def in_copyright(page: Page) -> Iterator[NameMention]:
    """Yields the owner in the last few notices. Earlier ones tend to credit photographs."""
    lower_text = page.lower_text
    notices = [page.meta.get("copyright", "")]
    for sign in COPYRIGHT_SIGNS:
        at = len(lower_text)
        for _ in range(2):
            at = lower_text.rfind(sign, 0, at)
            if at < 0:
                break
            line = page.line_at(at)
            offset = at - line.start
            notice = line.text[offset : offset + MAX_NOTICE_CHARS]
            if not _owner(notice):  # "Acme © 2026", or the owner is on the next line.
                before = segments(line.text[max(0, offset - MAX_NOTICE_CHARS) : offset])[-1:]
                after = page.text_of(range(line.index + 1, line.index + 2))[:MAX_NOTICE_CHARS]
                notice = before[0] if before and _owner(before[0]) else after
            notices.append(notice)
    for owner in dict.fromkeys(filter(None, map(_owner, dict.fromkeys(notices)))):
        yield from _with_pieces(owner, "copyright line")


def _owner(notice: str) -> str | None:
    marked = _NOTICE_MARKS.sub(" | ", _RIGHTS.sub(" | \n", notice))
    before_rights = marked.partition("\n")[0]
    for part in segments(before_rights):
        first_sentence = _SENTENCE_END.split(part)[0]
        name = tidy(_NOTICE_LEAD.sub("", first_sentence))
        if not is_generic(name):
            return name
    return None


def _in_label(label: str, source: str, role: str = "") -> Iterator[NameMention]:
    parts = segments(label[:MAX_TITLE_CHARS])
    for part in parts[:MAX_PER_SOURCE]:
        yield from _with_pieces(part, source, role if len(parts) == 1 else "a segment")


def _with_pieces(text: str, source: str, role: str = "") -> Iterator[NameMention]:
    """Yields the text, and the parts of it that may be a name where the whole is a phrase."""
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
