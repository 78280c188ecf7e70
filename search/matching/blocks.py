"""Scores each block of a listing's text against a query.

Block ranking is after Chibane and Doan (SIGIR 2007). BM25 is scaled to lie between 0 and 1, so
that scores of different searches, and of pages and map entries, can be compared.
"""

from collections.abc import Sequence

from extractors.prices import PRICE
from search.models import LINKS_MARK
from search.query.concepts import Concept

K1, B = 1.2, 0.75  # BM25's usual values
USUAL_BLOCK_CHARS = 300
MIN_BLOCK_CHARS = 150
"""A shorter block counts as this long, since its shortness says no more about its topic."""
LINKS_FACTOR = 0.7
"""A block of links scores less: a site's menu names a topic, but says nothing about it."""
MAX_PRICED_LINE_CHARS = 250


def score_blocks(
    passages: Sequence[str], terms: str, concepts: Sequence[Concept]
) -> dict[int, list[float]]:
    """Returns each concept's BM25 score, by the number of each block that has some concept."""
    present: set[str] = set()
    for concept in concepts:
        present.update(term for term in concept.text_terms if term in terms)
    if not present:
        return {}
    scores = {}
    for number, (text, line) in enumerate(zip(passages, terms.split("\n"), strict=True)):
        if not any(term in line for term in present):
            continue
        block = line.split()
        counts = [_count(concept, block) for concept in concepts]
        if any(counts):
            scores[number] = [_bm25(count, text) for count in counts]
    return scores


def is_priced(passage: str) -> bool:
    """Returns whether this is a line of a menu or a price list, whose goods are on offer."""
    return len(passage) <= MAX_PRICED_LINE_CHARS and bool(PRICE.search(passage))


def _bm25(count: float, text: str) -> float:
    length = max(len(text), MIN_BLOCK_CHARS) / USUAL_BLOCK_CHARS
    factor = LINKS_FACTOR if text.startswith(LINKS_MARK) else 1
    return factor * count / (count + K1 * (1 - B + B * length))


def _count(concept: Concept, block: list[str]) -> float:
    """Returns how often the block has the concept's best wording, times that wording's weight."""
    present = concept.text_terms.intersection(block)
    if not present:
        return 0.0
    best = 0.0
    for wording in concept.wordings:
        # Each word counts by its commonest form, and a wording by its rarest word.
        word_counts = []
        for forms in wording.terms:
            word_counts.append(max(map(block.count, present & forms), default=0))
        best = max(best, wording.weight * min(word_counts))
    return best
