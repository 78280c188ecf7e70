"""Content: how well a place answers all the words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from search.matching.blocks import is_priced, score_blocks
from search.matching.evidence import IN_NAME_OF_ANOTHER_KIND, Evidence
from search.matching.names import name_fit
from search.models import Authority, Listing, SourceName
from search.places.place import Place, presence
from search.places.terms import FAMOUS
from search.query.concepts import Concept
from search.query.facts import NO
from search.query.parser import Query

IS_NAMED_SO = 0.9
IN_ANOTHER_BLOCK = 0.2
ADDED_BY_TEXT = 0.5
"""A text adds little to a kind that is known, or nearness would count for nothing."""
NAMED_AFTER = 0.35
"""The share for a bus stop or a cash machine that bears the name."""
MERE_BUILDING, STATION = 0.85, 0.9
"""These too are often named after their neighbour."""
FAME_OF_A_NAME, FAME_OF_A_KIND, DOUBT = 0.11, 0.03, 0.75
"""How much prominence adds, or its lack takes away."""


@dataclass(frozen=True, slots=True)
class ContentScore:
    score: float
    in_head: bool
    """Whether its name, kind and facts alone answer."""
    listing: Listing
    passage: int | None = None
    """The best block."""
    name_similarity: float = 0.0
    """Of its name to the words, if they may be a name."""
    name_typed: str = ""


class _ScoredBlock(NamedTuple):
    told: list[float]
    """Of each concept."""
    listing: Listing
    number: int | None


def score_content(place: Place, query: Query) -> ContentScore | None:
    """None if something that is asked for is nowhere to be found."""
    by_concepts, fit = _by_concepts(place, query.concepts), name_fit(place, query)
    if fit is None:
        return by_concepts
    score = IS_NAMED_SO * fit.likeness * _standing(place, FAME_OF_A_NAME)
    if place.is_minor:
        score *= NAMED_AFTER
    elif place.categories and not place.kinds and place.prominence < FAMOUS:
        score *= MERE_BUILDING
    elif place.icon == "transport":
        score *= STATION
    found = by_concepts or ContentScore(0, True, fit.listing)
    score = max(score, found.score)
    return replace(
        found, score=score, in_head=True, name_similarity=fit.likeness, name_typed=fit.typed
    )


def _by_concepts(place: Place, concepts: Sequence[Concept]) -> ContentScore | None:
    if not concepts or any(one.fact and place.facts.get(one.fact.id) == NO for one in concepts):
        return None
    evidence = Evidence(place)
    is_named = any(one.is_rare and evidence.in_name(one) for one in concepts)
    head = [evidence.in_head(concept, is_named) for concept in concepts]
    blocks = list(_blocks(place, evidence, concepts))
    anywhere = [max(each) for each in zip(head, *(block.told for block in blocks), strict=True)]
    if not _meets(concepts, anywhere):
        return None
    scored = (
        (_combined(concepts, head, block.told, anywhere) * presence(block.listing), block)
        for block in blocks or [_ScoredBlock([0.0] * len(head), place.listings[0], None)]
    )
    score, best = max(scored, key=lambda pair: pair[0])
    if place.is_minor and not any(one.fact or evidence.by_kind(one) for one in concepts):
        score *= NAMED_AFTER
    score *= _standing(place, FAME_OF_A_KIND)
    return ContentScore(score, _meets(concepts, head), best.listing, best.number)


def _meets(concepts: Sequence[Concept], scores: Sequence[float]) -> bool:
    return all(score or concept.unmet for concept, score in zip(concepts, scores, strict=True))


def _combined(
    concepts: Sequence[Concept], head: list[float], block: list[float], anywhere: list[float]
) -> float:
    """The geometric mean of the required concepts, less for each preferred one that is unmet."""
    product, required, share = 1.0, 0, 1.0
    for concept, known, here, other in zip(concepts, head, block, anywhere, strict=True):
        if concept.unmet:
            is_met = known > IN_NAME_OF_ANOTHER_KIND or (here and concept.is_plain)
            share *= 1 if is_met else concept.unmet
        else:
            weaker, stronger = sorted((known, here or IN_ANOTHER_BLOCK * bool(other and not known)))
            product *= stronger + ADDED_BY_TEXT * weaker * (1 - stronger)
            required += 1
    return float(product ** (1 / required)) * share if required else 0.0


def _blocks(
    place: Place, evidence: Evidence, concepts: Sequence[Concept]
) -> Iterator[_ScoredBlock]:
    for listing in place.listings:
        if not listing.passages:
            continue
        passages = listing.passages.split("\n")
        is_own = listing.authority >= Authority.MAP and listing.source != SourceName.POST
        is_own = is_own and bool(place.standing(listing))
        for number, found in score_blocks(passages, listing.passage_terms, concepts).items():
            priced = is_priced(passages[number])
            told = [
                evidence.in_block(*each, is_own, priced)
                for each in zip(concepts, found, strict=True)
            ]
            yield _ScoredBlock(told, listing, number)


def _standing(place: Place, worth_of_fame: float) -> float:
    return 1 + place.prominence * (worth_of_fame if place.prominence > 0 else DOUBT)
