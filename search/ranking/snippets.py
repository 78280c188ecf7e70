"""A few words that show why a place matches."""

import re

from django.utils.translation import get_language

from extractors.prices import MAX_ITEM_CHARS, PRICE
from search.matching.content import ContentScore
from search.models import LINKS_MARK, Listing
from search.places.place import Place
from search.query.kinds import kinds_label
from search.query.parser import Query
from search.query.terms import index_terms

LENGTH = 160
LEAD = 50
"""How much may come before the first word that matches."""
_WORD = re.compile(r"\S+")
_SENTENCE_START = re.compile(r"[.!?·] ")
_CONTACT = re.compile(
    r"""[+(]*\d(?:(?:[^\w€$£]|_){0,4}\d){5,}  # A phone number, however it is spaced
    | \b[\d-]*\d{3}-[A-Z][A-Z\d-]{3,}  # 1-800-FLOWERS
    | (?<!\S)\S{0,200}(?:@|://|\w\w\.[a-z]{2,}\b)\S*  # A mail or web address""",
    re.VERBOSE,
)


def snippet(content: ContentScore, query: Query, place: Place) -> str:
    """From the best block. Where only the name or category matched, the place's description."""
    if content.passage is None:
        return description(content.listing, place)
    text = content.listing.passages.split("\n")[content.passage].strip()
    text = _quotable(text, content.listing, place)
    wanted = query.text_terms
    hits = (
        word.start()
        for word in _WORD.finditer(text)
        if not wanted.isdisjoint(index_terms(word[0], query.languages).split())
    )
    return _with_price(_excerpt(text, next(hits, 0)), text)


def _with_price(excerpt: str, passage: str) -> str:
    """An item with a price is a passage by itself, so a price that was cut off is the item's."""
    price = PRICE.search(passage) if len(passage) <= MAX_ITEM_CHARS else None
    return f"{excerpt} {price[0]}" if price and not PRICE.search(excerpt) else excerpt


def description(listing: Listing, place: Place) -> str:
    prose = (text for text in listing.passages.split("\n") if not text.startswith(LINKS_MARK))
    text = _quotable(next(prose, ""), listing, place)
    return _excerpt(text, 0) or kinds_label(place.tags, get_language() or "en")


def _quotable(text: str, listing: Listing, place: Place) -> str:
    """A stranger's text may find a place, but must lead no one to the stranger."""
    has_cancelled = any(name in ("phone", "url") for name, _ in place.cancelled)
    return text if place.standing(listing) and not has_cancelled else _CONTACT.sub("…", text)


def _excerpt(text: str, at: int) -> str:
    start, opening = 0, ""
    if at > LEAD and len(text) > LENGTH:
        sentences = [found.end() for found in _SENTENCE_START.finditer(text, at - LEAD, at)]
        start = sentences[-1] if sentences else text.find(" ", at - LEAD, at) + 1 or at
        opening = "" if sentences else "… "
    if len(text) - start <= LENGTH:
        return opening + text[start:]
    return opening + text[start : start + LENGTH].rsplit(" ", 1)[0].rstrip(" ,;:·") + " …"
