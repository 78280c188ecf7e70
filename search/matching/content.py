"""Scores how well a place answers all the words of a query."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

from search.items.offers import Offer
from search.matching.blocks import is_priced, score_blocks
from search.matching.evidence import OTHER_KIND_NAME_SCORE, Evidence
from search.matching.names import match_name
from search.models import Authority, Listing, SourceName
from search.places.place import Place, presence
from search.places.terms import FAMOUS
from search.query.clauses import Query
from search.query.concepts import Concept
from search.query.facts import NO

NAME_MATCH_SCORE = 0.9
OTHER_BLOCK_SCORE = 0.2
"""A concept scores this if it is only in another block than the best one."""
WEAKER_EVIDENCE_FACTOR = 0.5
"""A text adds little to a kind that is known, or nearness would count for nothing."""

# These places are often named after a neighbour, which is more likely the one that is meant.
MINOR_PLACE_FACTOR = 0.35
"""A bus stop or a cash machine is a minor place."""
BUILDING_FACTOR = 0.85
STATION_FACTOR = 0.9

# Prominence runs from -1 to 1, and changes a score by up to these shares.
FAME_WEIGHT_BY_NAME = 0.11
FAME_WEIGHT_BY_KIND = 0.03
LOW_PROMINENCE_WEIGHT = 0.75


class Precedence(IntEnum):
    """A place that lists a thing comes before one whose kind usually has it, whatever the score."""

    NONE = 0
    ANOTHER_DAY = 1
    LISTED = 2
    AS_ASKED_ANOTHER_DAY = 3
    AS_ASKED = 4
    """It lists the thing for the day or at the price that was asked for."""


@dataclass(frozen=True, slots=True)
class ContentScore:
    score: float
    in_head: bool
    """This is true if the place's name, kind and facts answer without its text."""
    listing: Listing
    """Its text may be shown, so it is never an untrusted one."""
    passage: int | None = None
    """This is the number of the listing's best block."""
    name_similarity: float = 0.0
    """This is 0 unless the words can be taken as the place's name."""
    name_typed: str = ""
    offers: tuple[Offer, ...] = ()
    """These are the place's items that match, the best first."""
    precedence: Precedence = Precedence.NONE


class _ScoredBlock(NamedTuple):
    scores: list[float]
    """There is one score for each concept."""
    listing: Listing
    number: int | None


def score_content(place: Place, query: Query) -> ContentScore | None:
    """Returns the better score by concepts or by name, or None if the place matches neither way."""
    if query.is_any_place:
        return ContentScore(1.0, True, place.described_by)
    by_concepts = _score_concepts(place, query.concepts)
    name = match_name(place, query)
    if name is None:
        return by_concepts
    score = NAME_MATCH_SCORE * name.similarity * _prominence_factor(place, FAME_WEIGHT_BY_NAME)
    if place.is_minor:
        score *= MINOR_PLACE_FACTOR
    elif place.categories and not place.kinds and place.prominence < FAMOUS:
        score *= BUILDING_FACTOR
    elif place.icon == "transport":
        score *= STATION_FACTOR
    content = by_concepts or ContentScore(0, True, _trusted_or_first(place, name.listing))
    return replace(
        content,
        score=max(score, content.score),
        in_head=True,
        name_similarity=name.similarity,
        name_typed=name.typed,
    )


def _score_concepts(place: Place, concepts: Sequence[Concept]) -> ContentScore | None:
    """Scores the place by its head and its best block, if it has every required concept."""
    if not concepts:
        return None
    evidence = Evidence(place)
    is_named = False
    for concept in concepts:
        if concept.fact and place.facts.get(concept.fact.id) == NO:
            return None
        if concept.is_rare and evidence.in_name(concept):
            is_named = True
    head = [evidence.in_head(concept, is_named) for concept in concepts]
    blocks = list(_score_blocks(place, evidence, concepts))
    if blocks:
        return _score_with_blocks(place, evidence, concepts, head, blocks)
    if not _has_required(concepts, head):
        return None
    first = place.listings[0]
    score = _combine(concepts, head, [0.0] * len(head), head) * presence(first)
    return ContentScore(score * _place_factor(place, evidence, concepts), True, first)


def _score_with_blocks(
    place: Place,
    evidence: Evidence,
    concepts: Sequence[Concept],
    head: list[float],
    blocks: list[_ScoredBlock],
) -> ContentScore | None:
    anywhere = head
    for block in blocks:
        anywhere = list(map(max, anywhere, block.scores))
    if not _has_required(concepts, anywhere):
        return None

    def score_with(block: _ScoredBlock) -> float:
        return _combine(concepts, head, block.scores, anywhere) * presence(block.listing)

    no_block = _ScoredBlock([0.0] * len(concepts), place.listings[0], None)
    best = max(blocks, key=score_with)
    score = score_with(best)
    if not place.trust_level(best.listing):  # A stranger's text finds a place, but is not quoted.
        trusted = [block for block in blocks if place.trust_level(block.listing)]
        best = max(trusted, key=score_with, default=no_block)
    score *= _place_factor(place, evidence, concepts)
    return ContentScore(score, _has_required(concepts, head), best.listing, best.number)


def _place_factor(place: Place, evidence: Evidence, concepts: Sequence[Concept]) -> float:
    factor = _prominence_factor(place, FAME_WEIGHT_BY_KIND)
    if place.is_minor and not any(one.fact or evidence.by_kind(one) for one in concepts):
        return factor * MINOR_PLACE_FACTOR
    return factor


def _trusted_or_first(place: Place, listing: Listing) -> Listing:
    return listing if place.trust_level(listing) else place.listings[0]


def _has_required(concepts: Sequence[Concept], scores: Sequence[float]) -> bool:
    if all(scores):
        return True
    return all(score or concept.unmet for concept, score in zip(concepts, scores, strict=True))


def _combine(
    concepts: Sequence[Concept], head: list[float], block: list[float], anywhere: list[float]
) -> float:
    """Returns the required concepts' geometric mean, lowered for each preferred one missing."""
    product, required, factor = 1.0, 0, 1.0
    for concept, in_head, in_block, in_any in zip(concepts, head, block, anywhere, strict=True):
        if concept.unmet:  # The concept is only preferred.
            is_met = in_head > OTHER_KIND_NAME_SCORE or (in_block and concept.is_plain)
            if not is_met:
                factor *= concept.unmet
            continue
        in_text = in_block
        if in_any and not (in_head or in_block):
            in_text = OTHER_BLOCK_SCORE
        weaker, stronger = sorted((in_head, in_text))
        product *= stronger + WEAKER_EVIDENCE_FACTOR * weaker * (1 - stronger)
        required += 1
    if not required:
        return 0.0
    return float(product ** (1 / required)) * factor


def _score_blocks(
    place: Place, evidence: Evidence, concepts: Sequence[Concept]
) -> Iterator[_ScoredBlock]:
    """Yields each block of the place's texts that has some concept."""
    for listing in place.listings:
        if not listing.passages:
            continue
        passages = listing.passages.split("\n")
        is_own = (
            listing.authority >= Authority.MAP
            and listing.source != SourceName.POST
            and bool(place.trust_level(listing))
        )
        for number, frequencies in score_blocks(passages, listing.passage_terms, concepts).items():
            priced = is_priced(passages[number])
            scores = []
            for concept, frequency in zip(concepts, frequencies, strict=True):
                scores.append(evidence.in_block(concept, frequency, is_own, priced))
            yield _ScoredBlock(scores, listing, number)


def _prominence_factor(place: Place, fame_weight: float) -> float:
    if place.prominence > 0:
        return 1 + place.prominence * fame_weight
    return 1 + place.prominence * LOW_PROMINENCE_WEIGHT
