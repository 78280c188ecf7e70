"""A few words that show why a place matches."""

import re

from search.models import Listing
from search.query.parser import Query
from search.query.terms import index_terms
from search.ranking.content import LINKS_MARK, ContentScore

LENGTH = 160
LEAD = 50
"""How much may come before the first word that matches."""
_WORD = re.compile(r"\S+")
_SENTENCE_START = re.compile(r"[.!?·] ")


def snippet(content: ContentScore, query: Query) -> str:
    """From the best block. Where only the name or category matched, the place's description."""
    if content.passage is None:
        return description(content.listing)
    text = content.listing.passages.split("\n")[content.passage].strip()
    wanted = {term for concept in query.concepts for term in concept.terms}
    hits = (
        word.start()
        for word in _WORD.finditer(text)
        if not wanted.isdisjoint(index_terms(word[0], query.languages).split())
    )
    return _excerpt(text, next(hits, 0))


def description(listing: Listing) -> str:
    prose = (text for text in listing.passages.split("\n") if not text.startswith(LINKS_MARK))
    values = (tag.partition("=")[2].replace("_", " ") for tag in listing.categories.split())
    return _excerpt(next(prose, ""), 0) or ", ".join(dict.fromkeys(values)).capitalize()


def _excerpt(text: str, at: int) -> str:
    start, opening = 0, ""
    if at > LEAD and len(text) > LENGTH:
        sentences = [found.end() for found in _SENTENCE_START.finditer(text, at - LEAD, at)]
        start = sentences[-1] if sentences else text.find(" ", at - LEAD, at) + 1 or at
        opening = "" if sentences else "… "
    if len(text) - start <= LENGTH:
        return opening + text[start:]
    return opening + text[start : start + LENGTH].rsplit(" ", 1)[0].rstrip(" ,;:·") + " …"
