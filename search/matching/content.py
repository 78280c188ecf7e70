"""Content: how well a place answers the words.

What it is counts most, then what it is called, what it offers, and last what it mentions.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from search.matching.blocks import is_priced, score_blocks
from search.models import Authority, Listing, SourceName
from search.places.place import Place, presence
from search.places.terms import FAMOUS, HeadTerms, names_of
from search.query.concepts import Concept
from search.query.facts import NO, YES
from search.query.kinds import rules_met
from search.query.lexicon import Role
from search.query.names import PART, WHOLE, likeness
from search.query.parser import Naming, Query

# The most that each kind of evidence gives alone. A passing mention gives less than the farthest
# true match keeps: 0.85 x the location floor of 0.4.
IS_NAMED_SO = 0.9
IS_OF_THE_KIND = 0.85
GUESSED_KIND = 0.9
"""The share that is left when only its name or title says what it is."""
SIDELINE = 0.85
"""The share for a juice bar whose second cuisine is pizza."""
LIKELY_SELLER = 0.85
"""The share for a kind that usually has the goods, which a menu that names them should beat."""
ON_OFFER = 0.85
IN_NAME, IN_HEADING = 0.68, 0.62
IN_NAME_OF_LIKE_KIND = 0.55
IN_NAME_OF_ANOTHER_KIND = 0.25
"""The map calls "Hotel Aurora's Bar" a bar."""
LIKE_KIND = 0.25
"""Beside a name, the kind need only be about right: "Kiasma gallery"."""
IN_BLOCK = 0.7
IN_ANOTHER_BLOCK = 0.2
MENTIONED_BY_ANOTHER_KIND = 0.4
"""The share for a locksmith whose page tells of the bakery next door."""
NAMED_AFTER = 0.35
"""The share for a bus stop or a cash machine that bears the name."""
MERE_BUILDING, RUN_BY = 0.85, 0.88
FAME_OF_A_NAME, FAME_OF_A_KIND, DOUBT = 0.11, 0.03, 0.75


@dataclass(frozen=True, slots=True)
class ContentScore:
    score: float
    in_head: bool
    """Whether its name, kind and facts alone answer."""
    listing: Listing
    passage: int | None = None
    """The best block."""
    likeness: float = 0.0
    """Of its name to the words, if they may be a name."""
    name_typed: str = ""


def score_content(place: Place, query: Query) -> ContentScore | None:
    """None if something that is asked for is nowhere to be found."""
    evidence = _Evidence(place, query)
    by_name, by_concepts = evidence.by_name(), evidence.by_concepts()
    if by_name and by_concepts:
        score = max(by_name.score, by_concepts.score)
        listing, passage = by_concepts.listing, by_concepts.passage
        return ContentScore(score, True, listing, passage, by_name.likeness, by_name.name_typed)
    return by_name or by_concepts


class _Evidence:
    def __init__(self, place: Place, query: Query) -> None:
        self._place, self._query = place, query

    def by_name(self) -> ContentScore | None:
        place, query = self._place, self._query
        brand = place.facts.get("brand", "")
        # A bar called "The Library" is no answer to "library", but Subway is to "subway".
        called = (
            []
            if query.naming is Naming.UNLIKELY
            else [(n, one) for one in place.listings for n in names_of(one)]
        )
        fits = [
            (likeness(typed, name, query.languages, query.unfinished), typed, listing)
            for typed in query.names
            for name, listing in ([*called, (brand, place.listings[0])] if brand else called)
        ]
        if (operator := place.facts.get("operator")) and query.naming is Naming.LIKELY:
            fit = likeness(query.text, operator, query.languages, query.unfinished)
            fits.append((fit * RUN_BY, query.text, place.listings[0]))
        fit, typed, listing = max(
            fits, key=lambda one: one[0], default=(0.0, "", place.listings[0])
        )
        if not fit or (
            fit < WHOLE and query.naming is not Naming.LIKELY and not self._is_famous(fit)
        ):
            return None
        score = IS_NAMED_SO * fit * self._standing(FAME_OF_A_NAME)
        if place.categories and not place.kinds and place.prominence < FAMOUS:
            score *= MERE_BUILDING
        return ContentScore(
            score * (NAMED_AFTER if place.is_minor else 1), True, listing, None, fit, typed
        )

    def _is_famous(self, fit: float) -> bool:
        """A part of a landmark's name may be made of everyday words: "modern art"."""
        return fit >= PART and self._place.prominence >= FAMOUS and len(self._query.concepts) > 1

    def by_concepts(self) -> ContentScore | None:
        concepts = self._query.concepts
        facts = self._place.facts
        if not concepts or any(c.fact and facts.get(c.fact.id) == NO for c in concepts):
            return None
        head = [self._in_head(concept) for concept in concepts]
        blocks = self._blocks()
        anywhere = [max(each) for each in zip(head, *(one[0] for one in blocks), strict=True)]
        if not all(
            found or concept.unmet for found, concept in zip(anywhere, concepts, strict=True)
        ):
            return None
        scored = (
            (self._combined(head, block, anywhere) * presence(listing), listing, number)
            for block, listing, number in blocks
            or [([0.0] * len(head), self._place.listings[0], None)]
        )
        score, listing, number = max(scored, key=lambda one: one[0])
        if self._place.is_minor and not any(self._by_kind(concept) for concept in concepts):
            score *= NAMED_AFTER if any(c.fact is None and not c.unmet for c in concepts) else 1
        in_head = all(found or c.unmet for found, c in zip(head, concepts, strict=True))
        return ContentScore(score * self._standing(FAME_OF_A_KIND), in_head, listing, number)

    def _combined(
        self, head: Sequence[float], block: Sequence[float], anywhere: Sequence[float]
    ) -> float:
        product, required, share = 1.0, 0, 1.0
        for concept, named, here, other in zip(
            self._query.concepts, head, block, anywhere, strict=True
        ):
            if concept.unmet:
                share *= 1 if named > IN_NAME_OF_ANOTHER_KIND else concept.unmet
                continue
            # A text adds little to a kind that is known, or nearness would count for nothing.
            told = max(here, IN_ANOTHER_BLOCK * bool(other and not named))
            product *= max(named, told) + min(named, told) * (1 - max(named, told)) * 0.5
            required += 1
        return float(product ** (1 / required)) * share if required else 0.0

    def _in_head(self, concept: Concept) -> float:
        names, heading = self._terms
        named, titled = concept.said_in(names), concept.said_in(heading)
        if concept.fact:
            holds = self._place.facts.get(concept.fact.id) == YES
            return IS_OF_THE_KIND if holds else named * IN_NAME * self._suits(concept)
        if concept.is_plain:
            return max(named * IN_NAME, titled * IN_HEADING)
        by_kind = self._by_kind(concept)
        said = max(named, titled * IN_HEADING / IN_NAME)
        if by_kind:
            is_seller = concept.role in (Role.GOODS, Role.TERM)
            is_telling = named and (named == 1 or not is_seller)
            return IS_OF_THE_KIND * max(
                by_kind * (LIKELY_SELLER if is_seller else 1), 0.98 * bool(is_telling)
            )
        if all(kind.broad and kind.icon == "shop" for kind in self._place.kinds):
            return said * IN_NAME
        if "food" in concept.icons and self._place.icon == "shop":
            return said * IN_NAME_OF_LIKE_KIND
        if not self._is_like(concept):
            return said * IN_NAME_OF_ANOTHER_KIND
        # Mappers always give a place's kind, but often leave out a cuisine that its name tells.
        if concept.role is Role.GOODS or any(kind.is_cuisine for kind in concept.kinds):
            return said * IS_OF_THE_KIND
        is_beside_name = any(
            other.is_plain and other.said_in(names) for other in self._query.concepts
        )
        return max(said * IN_NAME_OF_LIKE_KIND, LIKE_KIND * is_beside_name)

    def _by_kind(self, concept: Concept) -> float:
        place = self._place
        met = [(concept.rules[one], one) for one in rules_met(place.tags) if one in concept.rules]
        if not met:
            return 0.0
        cuisines = [tag for tag in place.categories if tag.startswith("cuisine=")][1:]
        weight = max(w * (SIDELINE if one.text in cuisines else 1) for w, one in met)
        return weight * (1 if any(one.categories for one in place.listings) else GUESSED_KIND)

    def _is_like(self, concept: Concept) -> bool:
        return any(
            _FAMILIES.get(kind.icon, kind.icon) in self._families(concept)
            for kind in self._place.kinds
        )

    @staticmethod
    def _families(concept: Concept) -> set[str]:
        return {_FAMILIES.get(icon, icon) for icon in concept.icons}

    def _suits(self, concept: Concept) -> bool:
        """A casino called Terrace has none for all that."""
        kinds = self._place.kinds
        return not kinds or any(kind.icon in ("food", "cafe", "drink", "shop") for kind in kinds)

    def _blocks(self) -> list[tuple[list[float], Listing, int | None]]:
        concepts = self._query.concepts
        found: list[tuple[list[float], Listing, int | None]] = []
        for listing in self._place.listings:
            if scores := score_blocks(listing.passages, listing.passage_terms, concepts):
                passages = listing.passages.split("\n")
                is_own = listing.authority >= Authority.MAP and listing.source != SourceName.POST
                for number, block in scores.items():
                    priced = is_own and is_priced(passages[number])
                    told = [
                        self._told(*each, is_own, priced)
                        for each in zip(concepts, block, strict=True)
                    ]
                    found.append((told, listing, number))
        return found

    def _told(self, concept: Concept, frequency: float, is_own: bool, priced: bool) -> float:
        if not frequency:
            return 0.0
        is_goods = concept.role in (Role.GOODS, Role.TERM) or any(
            k.is_cuisine for k in concept.kinds
        )
        is_apt = not concept.kinds or self._by_kind(concept) or self._is_like(concept)
        if priced and (concept.is_plain or is_goods):
            return ON_OFFER * (1 if is_apt or not self._place.kinds else IN_BLOCK)
        if is_own and concept.role is Role.GOODS and self._by_kind(concept):
            return ON_OFFER
        return (
            IN_BLOCK
            * frequency
            * (1 if is_apt or not self._place.kinds else MENTIONED_BY_ANOTHER_KIND)
        )

    def _standing(self, worth_of_fame: float) -> float:
        prominence = self._place.prominence
        return 1 + prominence * (worth_of_fame if prominence > 0 else DOUBT)

    @cached_property
    def _terms(self) -> tuple[list[str], list[str]]:
        heads = [
            HeadTerms(*(one.head_terms + "\n\n").split("\n")[:3]) for one in self._place.listings
        ]
        return " ".join(one.names for one in heads).split(), " ".join(
            one.heading for one in heads
        ).split()


_FAMILIES = {"cafe": "food", "drink": "food"}
