"""Finds a dish or a service by its name in a site's text, where no item was read."""

from typing import NamedTuple

from extractors.prices import PRICE, is_bare_price
from extractors.terms import words
from gazetteer.folding import fold
from search.matching.blocks import is_priced
from search.models import LINKS_MARK, Listing
from search.ranking.descriptions import LINE_BREAK

MAX_HEADING_CHARS = 20
MAX_OTHER_WORDS = 5
"""A line with more words beside the typed ones only mentions them."""


class Quotation(NamedTuple):
    passage: int
    text: str


def line_called(listing: Listing, typed: str) -> Quotation | None:
    """Returns the text from the line that is most nearly just the typed words, a priced one first.

    Blocks are scored by stems, and without numbers, so "4 boules" scores as "2 boules" does.
    """
    wanted = words(typed)
    if not wanted:
        return None
    phrase = f" {' '.join(wanted)} "
    longest = max(wanted, key=len)
    found = []
    for number, passage in enumerate(listing.passages.split("\n")):
        if passage.startswith(LINKS_MARK) or longest not in fold(passage):
            continue
        lines = passage.split(LINE_BREAK)
        for at, line in enumerate(lines):
            line_words = words(PRICE.sub(" ", line))
            others = len(line_words) - len(wanted)
            if others <= MAX_OTHER_WORDS and phrase in f" {' '.join(line_words)} ":
                text = from_line(lines, at)
                found.append((not is_priced(text), others, Quotation(number, text)))
    return min(found)[-1] if found else None


def from_line(lines: list[str], at: int) -> str:
    """Returns the lines from a name on, with a short heading or a price that stands before it."""
    before = LINE_BREAK.join(lines[:at])
    if len(before) <= MAX_HEADING_CHARS and not any(map(str.isdigit, before)):
        at = 0
    elif is_bare_price(lines[at - 1]) and not is_bare_price(lines[-1]):
        at -= 1
    return LINE_BREAK.join(lines[at:]).strip()
