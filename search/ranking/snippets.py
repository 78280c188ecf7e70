"""Picks a few words of a place's text that show why it matches."""

import re

from django.utils.translation import get_language

from extractors.prices import MAX_ITEM_CHARS, PRICE
from extractors.terms import words
from search.items.offers import Offer
from search.items.wording import price_text, when_text
from search.matching.content import ContentScore
from search.models import Listing, SourceName
from search.places.place import Place
from search.query.clauses import Query
from search.query.kinds import kinds_label
from search.query.lexicon import Role
from search.query.names import WHOLE
from search.query.recognition import kind_words
from search.query.terms import index_terms
from search.ranking.descriptions import LINE_BREAK, find_description, is_prose
from search.ranking.menu_lines import Quotation, from_line, line_called

MAX_SNIPPET_CHARS = 160
MAX_LEAD_CHARS = 50
"""This much may come before the first word that matches."""
_PLACE_ROLES = (Role.KIND, Role.FACT, Role.PRESET, Role.PADDING)
_WORD = re.compile(r"\S+")
_SENTENCE_START = re.compile(r"[.!?·] ")
_CONTACT = re.compile(
    r"""[+(]*\d(?:(?:[^\w€$£]|_){0,4}\d){5,}  # A phone number, however it is spaced
    | \b[\d-]*\d{3}-[A-Z][A-Z\d-]{3,}  # 1-800-FLOWERS
    | (?<!\S)\S{0,200}(?:@|://|\w\w\.[a-z]{2,}\b)\S*  # A mail or web address""",
    re.VERBOSE,
)


def snippet(content: ContentScore, query: Query, place: Place, typed: str) -> str:
    """Quotes the best block, or describes the place if only its name or category matched."""
    if shows_offer(content):
        return _offer_text(content.offers[0], query, place)
    quotation = _quotation(content, query, typed)
    if quotation is None:
        return description(content.listing, place)
    text = _without_cancelled_contacts(quotation.text, place)
    return _with_price(_excerpt(text, _first_match(text, query)), text)


def shows_offer(content: ContentScore) -> bool:
    """Returns whether the snippet is an item. A dish named after its place is no description."""
    return bool(content.offers) and content.name_similarity < WHOLE


def snippet_passage(content: ContentScore, query: Query, place: Place, typed: str) -> int:
    """Returns the number of the passage that the snippet is from."""
    quotation = _quotation(content, query, typed)
    found = quotation or find_description(content.listing.passages, place.name)
    return found.passage if found else 0


def _quotation(content: ContentScore, query: Query, typed: str) -> Quotation | None:
    if content.passage is None:
        return None
    if _may_ask_for_a_line(content, query, typed):
        line = line_called(content.listing, typed)
        if line:
            return line
    text = _block_text(content, content.passage, query)
    return None if text is None else Quotation(content.passage, text)


def _may_ask_for_a_line(content: ContentScore, query: Query, typed: str) -> bool:
    """Tells whether the words may name a line of a menu, and not just the place or its kind."""
    if content.listing.source != SourceName.WEB or content.name_similarity >= WHOLE:
        return False
    if not content.in_head:
        return True
    says_more = any(concept.role not in _PLACE_ROLES for concept in query.concepts)
    return len(words(typed)) > 1 and (says_more or typed.casefold() != query.text.casefold())


def _block_text(content: ContentScore, passage: int, query: Query) -> str | None:
    """Returns the block's text, or None if it only repeats what the place is or is called."""
    text = content.listing.passages.split("\n")[passage].strip()
    is_item = len(text) <= MAX_ITEM_CHARS and PRICE.search(text)
    if content.listing.source != SourceName.WEB or (is_item and content.name_similarity < WHOLE):
        return text
    if content.name_similarity:
        return None
    lines = text.split(LINE_BREAK)
    counts = [_count_matches(line, query) for line in lines]
    most = max(counts)
    for number, line in enumerate(lines):
        if counts[number] == most > 0 and is_prose(line):
            return LINE_BREAK.join(lines[number:])
    # What is left is a heading, a link or a line of a list.
    if most > 1 and not content.in_head:
        return from_line(lines, counts.index(most))
    matched = words(text[_first_match(text, query) :][:MAX_LEAD_CHARS])[:1]
    is_in_name = set(words(content.listing.name)).issuperset(matched)
    if content.in_head and (is_in_name or kind_words().issuperset(matched)):
        return None
    return text


def _count_matches(text: str, query: Query) -> int:
    """Returns how many of the query's concepts have a word in the text."""
    terms = set(index_terms(text, query.languages).split())
    return sum(not terms.isdisjoint(concept.text_terms) for concept in query.concepts)


def _offer_text(offer: Offer, query: Query, place: Place) -> str:
    text = " · ".join(filter(None, [offer.item.name, offer.item.description]))
    text = _without_cancelled_contacts(text, place)
    parts = [when_text(offer), _excerpt(text, _first_match(text, query)), price_text(offer)]
    return " · ".join(filter(None, parts))


def _first_match(text: str, query: Query) -> int:
    """Returns where the first word that matches begins, or else 0."""
    wanted = query.text_terms
    for word in _WORD.finditer(text):
        if not wanted.isdisjoint(index_terms(word[0], query.languages).split()):
            return word.start()
    return 0


def _with_price(excerpt: str, passage: str) -> str:
    """Adds back a price that was cut off. A short passage is one item, so the price is its own."""
    if len(passage) > MAX_ITEM_CHARS or PRICE.search(excerpt):
        return excerpt
    price = PRICE.search(passage)
    return f"{excerpt} {price[0]}" if price else excerpt


def description(listing: Listing, place: Place) -> str:
    """Returns the listing's words on what the place is, or else the place's kinds."""
    text = listing.passages.partition("\n")[0]
    has_many_lines = text != listing.passages or LINE_BREAK in text
    if listing.source == SourceName.WEB and has_many_lines:
        found = find_description(listing.passages, place.name)
        text = found.text if found else ""
    text = _without_cancelled_contacts(text, place)
    return _excerpt(text, 0) or kinds_label(place.tags, get_language() or "en")


def _without_cancelled_contacts(text: str, place: Place) -> str:
    """Hides phone numbers and links if the operator has cancelled one of the place's."""
    has_cancelled = any(name in ("phone", "url") for name, _ in place.cancelled)
    if not has_cancelled:
        return text
    return _CONTACT.sub("…", text)


def _excerpt(text: str, at: int) -> str:
    """Cuts out the text around `at`, from the start of a sentence if one is near."""
    start, opening = 0, ""
    if at > MAX_LEAD_CHARS and len(text) > MAX_SNIPPET_CHARS:
        earliest = at - MAX_LEAD_CHARS
        sentence_starts = list(_SENTENCE_START.finditer(text, earliest, at))
        if sentence_starts:
            start = sentence_starts[-1].end()
        else:
            space = text.find(" ", earliest, at)
            start = space + 1 if space >= 0 else at
            opening = "… "
    if len(text) - start <= MAX_SNIPPET_CHARS:
        return opening + text[start:]
    whole_words = text[start : start + MAX_SNIPPET_CHARS].rsplit(" ", 1)[0]
    return opening + whole_words.rstrip(" ,;:·") + " …"
