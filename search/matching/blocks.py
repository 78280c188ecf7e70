"""How much each block of a listing's text says of a query.

Block ranking is after Chibane and Doan (SIGIR 2007). BM25 is scaled to lie between 0 and 1, so
that scores of different searches, and of pages and map entries, can be compared.
"""

from collections.abc import Sequence

from extractors.prices import PRICE
from search.models import LINKS_MARK
from search.query.concepts import Concept

K1, B = 1.2, 0.75  # BM25's usual values
USUAL_BLOCK_CHARACTERS = 300
SHORTEST_COUNTED_BLOCK = 150
"""Below this, being short says nothing more about what a block is about."""
IN_LINKS = 0.7
"""The share that a block of links gets: a menu names a topic, and says nothing about it."""
LONGEST_PRICED_LINE = 250


def score_blocks(
    passages: Sequence[str], terms: str, concepts: Sequence[Concept]
) -> dict[int, list[float]]:
    """For each block that has some concept, each concept's saturated frequency in it."""
    present = {term for concept in concepts for term in concept.text_terms if term in terms}
    if not present:
        return {}
    scores = {}
    for number, (text, line) in enumerate(zip(passages, terms.split("\n"), strict=True)):
        block = line.split() if any(term in line for term in present) else []
        counts = [_count(concept, block) for concept in concepts] if block else []
        if any(counts):
            length = max(len(text), SHORTEST_COUNTED_BLOCK) / USUAL_BLOCK_CHARACTERS
            share = IN_LINKS if text.startswith(LINKS_MARK) else 1
            scores[number] = [share * n / (n + K1 * (1 - B + B * length)) for n in counts]
    return scores


def is_priced(passage: str) -> bool:
    """A line of a menu or a price list: what is named in it is on offer."""
    return len(passage) <= LONGEST_PRICED_LINE and bool(PRICE.search(passage))


def _count(concept: Concept, block: list[str]) -> float:
    held = concept.text_terms.intersection(block)
    counts = (
        wording.weight
        * min(max(map(block.count, held & terms), default=0) for terms in wording.terms)
        for wording in (concept.wordings if held else ())
    )
    return max(counts, default=0.0)
