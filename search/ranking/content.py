"""Content: how well a listing answers the words. Its text counts as much as its best block.

Block ranking is after Chibane and Doan (SIGIR 2007). BM25 is scaled to lie between 0 and 1, so
that scores of different searches, and of pages and map entries, can be compared.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from gazetteer.folding import fold
from search.models import Listing
from search.query.parser import Concept, Query

K1, B = 1.2, 0.75  # BM25's usual values
USUAL_BLOCK_CHARACTERS = 300
SHORTEST_COUNTED_BLOCK = 150
"""Below this, being short says nothing more about what a block is about."""

# The most that each kind of evidence gives alone. One mention in a usual block gives 0.34, which
# is less than the farthest true match keeps (0.85 x the location floor of 0.4, and up).
IN_CATEGORY = 0.9
IN_NAME = 0.85
IN_SIDELINE = 0.7
"""A juice bar whose second cuisine is pizza."""
IN_BLOCK = 0.75
IN_NAME_OF_ANOTHER_KIND = 0.5
"""The map calls "Hotel Aurora's Bar" a bar."""
IN_ANOTHER_BLOCK = 0.2
IN_LINKS = 0.7
"""The share that a block of links gets: a menu names a topic, and says nothing about it."""
LINKS_MARK = "\t"
"""Begins a passage that is mostly links."""


@dataclass(frozen=True, slots=True)
class ContentScore:
    score: float
    coverage: float
    """The share of the query that the listing has anywhere, weighted by rarity."""
    in_head: bool
    listing: Listing
    passage: int | None
    """The best block."""


def rarity(matches: int, among: int) -> float:
    """BM25's inverse document frequency."""
    return math.log(1 + (among - matches + 0.5) / (matches + 0.5))


def score_content(listing: Listing, query: Query, weights: Sequence[float]) -> ContentScore:
    """`weights` has each concept's share of the query, and sums to 1."""
    head = set(listing.head_terms.split())
    in_head = [_in_head(concept, head, listing) for concept in query.concepts]
    blocks = score_blocks(listing.passages, listing.passage_terms, query)
    nowhere = [0.0] * len(weights)
    anywhere = [max(each) for each in zip(nowhere, *blocks.values(), strict=True)]

    def with_block(block: Sequence[float]) -> float:
        return sum(
            weight * (1 - (1 - named) * (1 - max(IN_BLOCK * here, IN_ANOTHER_BLOCK * bool(other))))
            for weight, named, here, other in zip(weights, in_head, block, anywhere, strict=True)
        )

    best = max(blocks, key=lambda number: with_block(blocks[number]), default=None)
    found = zip(weights, in_head, anywhere, strict=True)
    return ContentScore(
        score=with_block(nowhere if best is None else blocks[best]),
        coverage=round(sum(weight for weight, named, told in found if named or told), 6),
        in_head=all(in_head),
        listing=listing,
        passage=best,
    )


def score_blocks(passages: str, terms: str, query: Query) -> dict[int, list[float]]:
    """For each block that has some concept, each concept's saturated frequency in it."""
    if not terms:
        return {}
    present = [[t for t in concept.terms if t in terms] for concept in query.concepts]
    scores = {}
    for number, (text, line) in enumerate(
        zip(passages.split("\n"), terms.split("\n"), strict=True)
    ):
        block = line.split() if any(t in line for found in present for t in found) else []
        counts = [
            max((block.count(term) * concept.terms[term] for term in found), default=0)
            for concept, found in zip(query.concepts, present, strict=True)
        ]
        if any(counts):
            length = max(len(text), SHORTEST_COUNTED_BLOCK) / USUAL_BLOCK_CHARACTERS
            share = IN_LINKS if text.startswith(LINKS_MARK) else 1
            scores[number] = [share * n / (n + K1 * (1 - B + B * length)) for n in counts]
    return scores


def _in_head(concept: Concept, head: set[str], listing: Listing) -> float:
    if not concept.tags.isdisjoint(head):
        return IN_SIDELINE if _is_sideline(concept, listing) else IN_CATEGORY
    weight = max((concept.terms[term] for term in head & concept.terms.keys()), default=0)
    if not (listing.categories and concept.kind):
        return weight * IN_NAME
    # Mappers always give a place's kind, but often leave out a cuisine that its name tells.
    return weight * (IN_CATEGORY if concept.kind.is_attribute else IN_NAME_OF_ANOTHER_KIND)


def _is_sideline(concept: Concept, listing: Listing) -> bool:
    """Whether each of its tags comes after another of that key, and the name does not have it."""
    if not (concept.kind and concept.kind.is_attribute):
        return False
    first_of_key = {tag.partition("=")[0]: tag for tag in reversed(listing.categories.split())}
    name = fold(listing.name)
    is_main = any(tag in concept.kind.tags for tag in first_of_key.values())
    return not (is_main or any(term in name for term in concept.terms))
