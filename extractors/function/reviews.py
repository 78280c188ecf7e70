"""Knows a review site's or a guide's page about one business, which is not the site's owner."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from extractors.function import vocabulary as marks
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
    """A firm shows its own reviews too, so the site must also go by another name than the firm."""
    framed = {id(entry.found) for entry in entries if entry.in_frame}
    others = [f for f in addresses if id(f) not in framed and not _is_publishers(f.thing)]
    if len(others) != 1 or not _is_review(page, others[0].thing):
        return None
    found = others[0]
    name = _subjects_name(page, found, [entry for entry in entries if entry.found is found])
    site_names = _site_names(page, things, found)
    if not (name and site_names):
        return None
    is_own = any(are_related(name, own) for own in (*site_names, Host.of(page).key))
    return None if is_own else Subject(name, found)


def _is_publishers(thing: Thing | None) -> bool:
    return thing is not None and (
        thing.role == "publisher" or (bool(thing.types) and thing.types <= marks.NOT_LOCAL_TYPES)
    )


def _is_review(page: Page, thing: Thing | None) -> bool:
    if thing and (thing.role == "itemreviewed" or _RATING_PROPERTIES & thing.properties.keys()):
        return True
    if marks.REVIEW.search(fold(f"{page.title[:MAX_TITLE_CHARS]} {page.url.split('/', 3)[-1]}")):
        return True
    return _invites_reviews(page) or _SCORE.search(page.text, 0, SAMPLED_CHARACTERS) is not None


def _invites_reviews(page: Page) -> bool:
    opening = page.lower_text[:SAMPLED_CHARACTERS]
    return any(phrase in opening for phrase in marks.REVIEW_INVITATIONS)


def _subjects_name(page: Page, found: FoundAddress, entries: Sequence[Entry]) -> str | None:
    """What the markup, the text by the address or the heading calls it, if the title agrees."""
    heading = next((text for h1 in page.tags("h1") if (text := page.text_of(page.span(h1)))), "")
    names = [tidy(found.thing.text("name") or "")] if found.thing else []
    names += [title.text for entry in entries for title in entry.titles[:2]]
    names += segments(heading[:MAX_TITLE_CHARS])[:1]
    title, town = (
        core_name_key(page.title[:MAX_TITLE_CHARS]),
        core_name_key(found.address.city or ""),
    )
    for name in map(_without_review_words, names):
        if not is_generic(name) and core_name_key(name) != town and core_name_key(name) in title:
            return name
    return None


def _without_review_words(name: str) -> str:
    return tidy(" ".join(word for word in name.split() if not marks.REVIEW.match(fold(word))))


def _site_names(page: Page, things: Sequence[Thing], found: FoundAddress) -> list[str]:
    """Whom the page names as its publisher; or else how its title ends."""
    publishers = (thing for thing in things if "website" in thing.types or _is_publishers(thing))
    names = [page.meta.get("og:site_name"), *(thing.text("name") for thing in publishers)]
    names += [notice.text for notice in mentions.in_copyright(page) if not notice.role]
    if stated := [name for name in names if name]:
        return stated
    *before, ending = segments(page.title[:MAX_TITLE_CHARS]) or [""]
    if host := Host.of(page).key:
        return [ending] if before and are_related(ending, host) else []
    # With no host to bear it out, an ending may be a slogan or the town.
    is_town = core_name_key(ending) == core_name_key(found.address.city or "")
    is_review = any(marks.REVIEW.search(fold(part)) for part in before)
    is_masthead = page.text.partition("\n")[0] == ending
    is_sites = is_review or is_masthead or _invites_reviews(page)
    return [ending] if before and is_sites and not is_town else []
