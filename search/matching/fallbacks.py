"""Gives other readings of a query that found nothing, the most faithful first."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

from search.places.spelling import corrections
from search.query.concepts import meaning_concept, ranked_kinds
from search.query.kinds import kinds_tagged
from search.query.lexicon import Role
from search.query.loosening import loosened
from search.query.meaning.guessing import guess_meaning
from search.query.names import literal_name_key
from search.query.other_languages import likely_languages
from search.query.parser import Naming, Query, parse_query
from search.query.reference import brands, word_rank
from search.query.sentence import tokens_of

MAX_RESPELLINGS = 4
MIN_PREFIX_CHARS = 4
MIN_SIMILARITY = {None: 0.75, Role.GOODS: 0.78, Role.KIND: 0.86}
"""How like a listed phrase the model must find the words, by the best that is known of them."""
MIN_ONE_WORD_SIMILARITY, MIN_AGREEING_PHRASES = 0.8, 3
_SURE = (Role.KIND, Role.FACT, Role.PRESET, Role.GOODS, Role.NEED)


def other_meanings(query: Query, country_code: str | None) -> Iterator[Query]:
    if has_unknown := any(concept.is_plain for concept in query.concepts):
        yield from _other_languages(query)
        yield from _like_the_chain(query, country_code)
        query = _instead(query, query.text, halves=True)
    if query.naming is Naming.UNLIKELY:
        yield replace(query, naming=Naming.POSSIBLE)
    if query.naming is Naming.LIKELY or len(query.required) > 1:
        for guess in guessed(query):
            yield from (guess, *loosened(guess))
    if has_unknown:
        yield query
    yield from loosened(query)


def other_spellings(query: Query, country_code: str | None) -> Iterator[Query]:
    unknown = {concept.wordings[0].words[0] for concept in query.concepts if concept.is_plain}
    if not unknown:
        return
    for chain in brands(literal_name_key(query.text), country_code)[:1]:
        yield _instead(query, chain.name.lower())
    typed = [token.word for token in tokens_of(query.text)]
    choices = [[*corrections(w, query.languages), w] if w in unknown else [w] for w in typed]
    texts = [" ".join(spelling) for spelling in islice(product(*choices), MAX_RESPELLINGS)]
    respelled = [
        replace(_instead(query, text), corrected=True) for text in texts if text != " ".join(typed)
    ]
    # "Pharmac" is a pharmacy sooner than the beginning of a name, but "Kiasm" is no typo.
    yield from (one for one in respelled if one.naming is not Naming.LIKELY)
    last = typed[-1]
    is_fragment = len(last) >= MIN_PREFIX_CHARS and word_rank(last, query.languages) is None
    if last in unknown and (len(typed) > 1 or is_fragment):
        yield query.cut_short()
    yield from (one for one in respelled if one.naming is Naming.LIKELY)


def _other_languages(query: Query) -> Iterator[Query]:
    """A phone is often set to another language than its owner thinks in."""
    for language in likely_languages([one.word for one in tokens_of(query.text)], query.languages):
        if len(query.text) >= MIN_PREFIX_CHARS or not query.text.isascii():
            other = _instead(replace(query, languages=(language, "en")), query.text)
            if all(concept.role in _SURE for concept in other.concepts):
                yield other


def _like_the_chain(query: Query, country_code: str | None) -> Iterator[Query]:
    """Reads a chain as its kind, so that a town without a Lidl shows supermarkets."""
    for chain in brands(literal_name_key(query.text), country_code)[:1]:
        for kind in kinds_tagged(chain.tags)[-1:]:
            concept = meaning_concept(query.text, Role.NEED, {kind: 1.0}, query.languages)
            yield replace(query.having([concept]), dropped=(query.text,))


def guessed(query: Query) -> Iterator[Query]:
    """Yields the sentence model's reading, if there is a model and it is sure enough."""
    roles = {one.role for one in query.required if one.kinds and not one.is_broad}
    known = Role.GOODS if Role.GOODS in roles else None
    known = Role.KIND if roles - {Role.GOODS, Role.TERM} else known
    guess = guess_meaning(query.text, query.languages)
    if not guess or guess.similarity < MIN_SIMILARITY[known]:
        return
    # To the model, one unfamiliar word is much like any other.
    is_sure = " " in query.text or (
        guess.support >= MIN_AGREEING_PHRASES and guess.similarity >= MIN_ONE_WORD_SIMILARITY
    )
    if is_sure and (kinds := ranked_kinds(guess.kinds)):
        facts = [concept for concept in query.concepts if concept.fact and concept.fact.stated]
        yield query.having([meaning_concept(query.text, Role.NEED, kinds, query.languages), *facts])


def _instead(query: Query, text: str, halves: bool = False) -> Query:
    other = parse_query(text, query.languages, halves)
    return replace(other, when=query.when, when_typed=query.when_typed) if query.when else other
