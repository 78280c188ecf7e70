"""Supplies the kind that goes unsaid: in "open now", "anything but pizza" or an emergency."""

from dataclasses import replace

from search.query.clauses import Query, concept_clause, name_clause
from search.query.concepts import kinds_of, meaning_concept, ranked_kinds
from search.query.kinds import Kind, kinds_tagged
from search.query.lexicon import Role
from search.query.phrases import KIND_ROLES
from search.query.reading import Reading
from search.query.sentence import Sentence
from search.query.spans import Mark, Span, marked, positions_of

KINDS_FOR_A_TIME = "meal cafe groceries bar"
KINDS_FOR_AN_EMERGENCY = "hospital"
KINDS_FOR_A_CUISINE = "meal"


def emergency_reading(sentence: Sentence, cover: tuple[Span, ...]) -> Reading:
    hospitals = _implied(sentence, ranked_kinds(KINDS_FOR_AN_EMERGENCY))
    return Reading(sentence, cover, hospitals, nearest=True, is_emergency=True)


def says_what(clause: Query) -> bool:
    """Returns False for everyday words that are no kind and no chain: "it is raining"."""
    for concept in clause.concepts:
        if concept.rank is None:
            return True
    return clause.chain() is not None


def with_implied_wish(reading: Reading) -> Reading:
    """Completes a reading that only says when or how far, or what is not wanted."""
    sentence = reading.sentence
    for number, clause in enumerate(reading.unwanted):
        if _is_lacking(clause) and not _tells_of_aversion(reading):
            rest = reading.unwanted[:number] + reading.unwanted[number + 1 :]
            return replace(reading, wanted=(clause,), unwanted=rest)
        kinds = _kinds_like(clause, sentence.country_code)
        if kinds:
            return replace(reading, wanted=_implied(sentence, kinds))
    if reading.wanted:
        return reading
    if (reading.when or reading.max_distance or reading.max_price) and not reading.unwanted:
        return replace(reading, wanted=_implied(sentence, ranked_kinds(KINDS_FOR_A_TIME)))
    name = name_clause(sentence.text, sentence.languages, verbatim=True)
    return Reading(sentence, reading.spans, (name,))


def _is_lacking(negated: Query) -> bool:
    """To have no toothpaste is to want some. "No tacos" is no such lack."""
    for one in kinds_of(negated.kinds):
        if one.is_cuisine:
            return False
    roles = {concept.role for concept in negated.kinds}
    return bool(roles) and roles <= {Role.GOODS, Role.NEED}


def _tells_of_aversion(reading: Reading) -> bool:
    """Returns True for "I'm allergic to nuts" and "I don't eat cheese"."""
    sentence = reading.sentence
    markers = set(positions_of(marked(reading.spans, Mark.NOT)))
    phrases = [*sentence.find("aversions"), *sentence.find("negated_verbs")]
    return bool(marked(reading.spans, Mark.NOT_AFTER)) or any(map(markers.issuperset, phrases))


def _kinds_like(unwanted: Query, country_code: str | None) -> dict[Kind, float]:
    """Returns the kinds that are left to choose from when only this is ruled out."""
    chain = unwanted.chain(country_code)
    if chain:
        return dict.fromkeys(kinds_tagged(chain.tags)[-1:], 1.0)
    for concept in unwanted.concepts:
        if concept.fact and concept.fact.alone:
            return ranked_kinds(" ".join(concept.fact.alone))
        if "food" in concept.families and concept.role in KIND_ROLES and not concept.is_broad:
            return ranked_kinds(KINDS_FOR_A_CUISINE)
    return {}


def _implied(sentence: Sentence, kinds: dict[Kind, float]) -> tuple[Query]:
    label = next(iter(kinds)).label(sentence.languages[0])
    concept = meaning_concept(label, Role.NEED, kinds, sentence.languages)
    return (concept_clause(label, sentence.languages, concept),)
