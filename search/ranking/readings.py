"""Other ways to read a query that found nothing, the most faithful first."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

from search.places.spelling import corrections
from search.query.concepts import Concept, meaning_concept, ranked_kinds
from search.query.kinds import kinds_tagged
from search.query.languages import QUERY_LANGUAGES
from search.query.lexicon import Role
from search.query.meaning.guessing import guess_meaning
from search.query.names import name_key
from search.query.parser import COMMON_RANK, Naming, Query, parse_query
from search.query.phrases import tokens_of
from search.query.reference import brands, word_rank

MOST_RESPELLINGS = 4
SHORTEST_BEGINNING = 4
RARE = 10**6
# How like a listed phrase the words must be, by the sentence model.
LIKE_ENOUGH, BEATS_GOODS, BEATS_A_KIND = 0.62, 0.8, 0.88
_HEAD_FIRST = ("fr", "es", "it")


def other_readings(query: Query, country_code: str | None) -> Iterator[Query]:
    plain = [concept for concept in query.concepts if concept.is_plain]
    if plain:
        yield from _other_names(query, country_code)
        yield from _other_language(query)
    if plain or query.naming is Naming.LIKELY:
        yield from _guessed(query)
    yield from _loosened(query)
    if plain:
        yield from _like_the_chain(query, country_code)


def _other_names(query: Query, country_code: str | None) -> Iterator[Query]:
    typed = [token.word for token in tokens_of(query.text)]
    for chain in brands(name_key(query.text), country_code)[:1]:
        yield _instead(query, chain.name.lower())
    unknown = {
        word
        for one in query.concepts
        if one.is_plain
        for word in typed
        if word in name_key(one.typed) or one.typed in word
    }
    choices = [
        [*(corrections(word, query.languages) if word in unknown else ()), word] for word in typed
    ]
    respelled = [" ".join(spelling) for spelling in islice(product(*choices), MOST_RESPELLINGS)]
    readings = [
        replace(_instead(query, text), corrected=True)
        for text in respelled
        if text != " ".join(typed)
    ]
    # "Resta" is the beginning of many names, but "pharmac" is a pharmacy.
    yield from (one for one in readings if one.naming is not Naming.LIKELY)
    last = typed[-1]
    is_word = word_rank(last, query.languages) is not None
    if last in unknown and (len(typed) > 1 or (len(last) >= SHORTEST_BEGINNING and not is_word)):
        yield query.cut_short()
    yield from (one for one in readings if one.naming is Naming.LIKELY)


def _other_language(query: Query) -> Iterator[Query]:
    """A phone is often set to another language than its owner thinks in."""
    for language in QUERY_LANGUAGES:
        if language not in query.languages:
            other = parse_query(query.text, (language, "en"))
            if all(
                one.role in (Role.KIND, Role.FACT, Role.GOODS, Role.NEED) for one in other.concepts
            ):
                yield replace(other, when=other.when or query.when, when_typed=query.when_typed)


def _guessed(query: Query) -> Iterator[Query]:
    """By the sentence model, if there is one. It must be surer to overrule words that are known."""
    roles = {concept.role for concept in query.concepts if concept.kinds}
    least = (
        BEATS_A_KIND
        if roles & {Role.KIND, Role.PRESET, Role.NEED}
        else BEATS_GOODS
        if roles - {Role.TERM}
        else LIKE_ENOUGH
    )
    if (
        (guess := guess_meaning(query.text, query.languages))
        and guess.likeness >= least
        and (kinds := ranked_kinds(guess.kinds))
    ):
        facts = [concept for concept in query.concepts if concept.fact]
        meant = query.having(
            [meaning_concept(query.text, Role.NEED, kinds, query.languages), *facts]
        )
        yield meant
        yield from _loosened(meant)


def _loosened(query: Query) -> Iterator[Query]:
    """Without one part, and then without more and more. What it is after always stays."""
    required = sorted(query.required, key=lambda concept: _importance(concept, query))
    spare: list[Concept | None] = [*required[:-1]]
    if required and required[-1].is_plain:  # Half a name is another name.
        words = [one for one in spare if one and one.is_plain]
        spare = [
            one
            for one in spare
            if one not in words
            or (one and _rank(one, query) < COMMON_RANK < _rank(required[-1], query))
        ]
    if query.when:
        spare.insert(sum(1 for one in spare if one and one.is_plain), None)
    singles = [[one] for one in spare]
    for gone in singles + [spare[:count] for count in range(2, len(spare) + 1)]:
        kept = [concept for concept in query.concepts if concept not in gone]
        typed = tuple(dict.fromkeys(one.typed if one else query.when_typed for one in gone))
        looser = query.having(kept) if any(gone) else query
        yield replace(looser, when=None if None in gone else query.when, dropped=typed)


def _importance(concept: Concept, query: Query) -> tuple[int, float]:
    if concept.is_plain:
        has_kind = any(
            one.kinds and one.role is not Role.TERM and one.typed for one in query.concepts
        )
        return 0 if has_kind else 2, _rank(concept, query)
    position = query.concepts.index(concept)
    if concept.fact:
        return 1, len(concept.fact.alone) * concept.fact.stated - position / 100
    # Of two kinds the last is the head, as in "museum cafe", unless a word parts them.
    kinds = [one for one in query.concepts if one.kinds]
    is_compound = (
        f"{kinds[0].typed}{kinds[-1].typed}" in query.text.replace(" ", "").replace("-", "")
        or kinds[0].typed not in query.text
    )
    head_last = is_compound and query.languages[0] not in _HEAD_FIRST
    strength = {Role.NEED: 5, Role.TERM: 1}.get(concept.role or Role.KIND, 3)
    return strength, position if head_last else -position


def _rank(concept: Concept, query: Query) -> int:
    rank = word_rank(concept.wordings[0].words[0], query.languages)
    return RARE if rank is None else rank


def _like_the_chain(query: Query, country_code: str | None) -> Iterator[Query]:
    for chain in brands(name_key(query.text), country_code)[:1]:
        for kind in kinds_tagged(chain.tags)[-1:]:
            concept = meaning_concept(query.text, Role.NEED, {kind: 1.0}, query.languages)
            yield replace(query.having([concept]), dropped=(query.text,))


def _instead(query: Query, text: str) -> Query:
    return replace(parse_query(text, query.languages), when=query.when, when_typed=query.when_typed)
