"""Recognises a review site's or a guide's page about one business."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from extractors.function import vocabulary
from extractors.markup import Thing
from extractors.names import mentions
from extractors.names.hosts import Host
from extractors.names.text import are_related, core_name_key, is_generic, segments, tidy
from extractors.names.title_tag import MAX_TITLE_CHARS
from extractors.page import Page
from extractors.results import FoundAddress
from extractors.services.entries import Entry
from gazetteer.folding import fold
from gazetteer.locales import languages

SAMPLED_CHARACTERS = 6000
_RATING_PROPERTIES = frozenset({"aggregaterating", "review"})
_OUT_OF = languages.any_as_written("function.out_of")
_SCORE = re.compile(rf"★[★☆]{{2}}|\d(?:/| {_OUT_OF} )(?:5|10)(?![\d/])")


@dataclass(frozen=True, slots=True)
class Subject:
    name: str
    found: FoundAddress


def reviewed_subject(
    page: Page, things: Sequence[Thing], addresses: Sequence[FoundAddress], entries: Sequence[Entry]
) -> Subject | None:
    """Returns the business that the page reviews, if the site is someone else's.

    A firm shows its own reviews too, so the site must have a different name from the firm.
    """
    in_frame = {id(entry.found) for entry in entries if entry.in_frame}
    others = []
    for found in addresses:
        if id(found) not in in_frame and not _is_publisher(found.thing):
            others.append(found)
    if len(others) != 1 or not _is_review(page, others[0].thing):
        return None
    found = others[0]
    name = _subject_name(page, found, entries)
    site_names = _site_names(page, things, found)
    if not (name and site_names):
        return None
    for site_name in (*site_names, Host.of(page).key):
        if are_related(name, site_name):
            return None
    return Subject(name, found)


def _is_publisher(thing: Thing | None) -> bool:
    return thing is not None and (
        thing.role == "publisher"
        or (bool(thing.types) and thing.types <= vocabulary.NOT_LOCAL_TYPES)
    )


def _is_review(page: Page, thing: Thing | None) -> bool:
    if thing and (thing.role == "itemreviewed" or _RATING_PROPERTIES & thing.properties.keys()):
        return True
    if vocabulary.REVIEW.search(
        fold(f"{page.title[:MAX_TITLE_CHARS]} {page.url.split('/', 3)[-1]}")
    ):
        return True
    return _invites_reviews(page) or _SCORE.search(page.text, 0, SAMPLED_CHARACTERS) is not None


def _invites_reviews(page: Page) -> bool:
    opening = page.lower_text[:SAMPLED_CHARACTERS]
    return any(phrase in opening for phrase in vocabulary.REVIEW_INVITATIONS)


def _subject_name(page: Page, found: FoundAddress, entries: Sequence[Entry]) -> str | None:
    """Returns the name in the markup, by the address or in the heading, if the title has it too."""
    names = []
    if found.thing:
        names.append(tidy(found.thing.text("name") or ""))
    for entry in entries:
        if entry.found is found:
            names += [title.text for title in entry.titles[:2]]
    heading = page.text_of(page.main_heading)
    names += segments(heading[:MAX_TITLE_CHARS])[:1]
    title = core_name_key(page.title[:MAX_TITLE_CHARS])
    town = core_name_key(found.address.city or "")
    for name in map(_without_review_words, names):
        if not is_generic(name) and core_name_key(name) != town and core_name_key(name) in title:
            return name
    return None


def _without_review_words(name: str) -> str:
    words = []
    for word in name.split():
        if not vocabulary.REVIEW.match(fold(word)):
            words.append(word)
    return tidy(" ".join(words))


def _site_names(page: Page, things: Sequence[Thing], found: FoundAddress) -> list[str]:
    """Returns the names that the page gives its publisher, or else the end of its title."""
    names = [page.meta.get("og:site_name")]
    for thing in things:
        if "website" in thing.types or _is_publisher(thing):
            names.append(thing.text("name"))
    for notice in mentions.in_copyright(page):
        if not notice.role:
            names.append(notice.text)
    stated = [name for name in names if name]
    if stated:
        return stated
    parts = segments(page.title[:MAX_TITLE_CHARS])
    if len(parts) > 1 and _ends_with_site_name(page, parts, found):
        return [parts[-1]]
    return []


def _ends_with_site_name(page: Page, title_parts: Sequence[str], found: FoundAddress) -> bool:
    *before, ending = title_parts
    host = Host.of(page).key
    if host:
        return are_related(ending, host)
    # With no host name to confirm it, the ending may be a slogan or the town.
    if core_name_key(ending) == core_name_key(found.address.city or ""):
        return False
    is_review = any(vocabulary.REVIEW.search(fold(part)) for part in before)
    is_masthead = page.text.partition("\n")[0] == ending
    return is_review or is_masthead or _invites_reviews(page)
