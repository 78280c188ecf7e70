"""Makes a clause of a group of spans: its concepts, its text, and the names that it may be."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from search.query.clauses import Naming, Query, weighed
from search.query.concepts import (
    MIN_RARE_RANK,
    Concept,
    fact_concept,
    kind_concept,
    word_concept,
)
from search.query.facts import all_facts
from search.query.kinds import kind
from search.query.lexicon import Role
from search.query.names import spellings
from search.query.phrases import KIND_ROLES, Phrase, phrases_in, roles_of
from search.query.reference import brands, word_rank
from search.query.sentence import Sentence
from search.query.spans import SMALL_MARKS, Mark, Span, marked, meanings_of, positions_of

MAX_PLAIN_WORDS = 8
EVERYDAY_RANK = 500
"""In a sentence that names a kind, words as common as this only make it a sentence."""
MIN_IDLE_WORDS_IN_SENTENCE = 2
_SURE_ROLES = frozenset({Role.KIND, Role.PRESET, Role.GOODS, Role.NEED, Role.FACT})


def make_clause(sentence: Sentence, group: Sequence[Span], cover: Sequence[Span]) -> Query:
    """Returns the clause of some spans. The rest of the cover shows what sort of text it is."""
    around = [span for span in cover if span not in group]
    asked = _asked(_without_dangling_link(phrases_in(group), sentence), around, sentence.languages)
    kept = _positions(group, asked)

    is_alone = not (phrases_in(around) or marked(around, Mark.NOT))
    is_chain = is_alone and bool(brands("".join(sentence.words), None))  # "Best Western"
    text = sentence.text if is_chain else _text_of(sentence, kept, around)
    is_bare = is_alone and marked(around, Mark.SMALL, Mark.FILLER) == around
    is_title = is_bare and len(kept) == 1 and len(sentence.words) == 2  # "The Library"
    naming = _naming(asked, is_chain or is_title)

    names = [text]
    unknown = [phrase for phrase in phrases_in(group) if phrase.is_unknown]
    with_unknown = kept | _positions([], unknown)
    if with_unknown != kept and naming is not Naming.LIKELY:
        # A name would have those words too: "my hair is too long" is no salon called Hair.
        naming, names = Naming.LIKELY, [_text_of(sentence, with_unknown, around)]
    elif roles_of(asked) == {Role.NEED}:  # "Anywhere to eat" is no branch of Eat.
        names = [sentence.text]
    if is_alone and sentence.text not in names:
        names.append(sentence.text)
    concepts = weighed([*meanings_of(group, Concept), *_concepts(asked, sentence)])
    return Query(
        text, sentence.languages, concepts, naming, _language(asked, sentence), tuple(names)
    )


def _without_dangling_link(phrases: list[Phrase], sentence: Sentence) -> list[Phrase]:
    """Drops the end of "Fox near" and "Fox next to", where the place was never typed."""
    for link in sentence.find("near"):
        if link.stop < len(sentence.words):
            continue
        before = [phrase for phrase in phrases if phrase.positions[0] < link.start]
        # A single word that is no padding may well end a name: "Left Behind".
        if before and (len(link) > 1 or phrases[-1].role is Role.PADDING):
            return before
    return phrases


def _positions(group: Sequence[Span], phrases: Sequence[Phrase]) -> set[int]:
    """Returns the positions of the phrases, and of the group's ready concepts."""
    positions: set[int] = set()
    for span in group:
        if isinstance(span.meaning, Concept):
            positions.update(span.positions)
    for phrase in phrases:
        positions.update(phrase.positions)
    return positions


def _language(asked: Sequence[Phrase], sentence: Sentence) -> str:
    for phrase in asked:
        if phrase.language:
            return phrase.language
    return sentence.languages[0]


def _text_of(sentence: Sentence, kept: set[int], around: Sequence[Span]) -> str:
    """Returns the words that count, with the small words between them."""
    small = set(positions_of(marked(around, *SMALL_MARKS)))
    if len(kept) + len(small) == len(sentence.words):
        return sentence.text
    start = min(kept)
    if sentence.gap_before(start) == "&":  # "A&W"
        start -= 1
    return sentence.excerpt(kept | small.intersection(range(start, max(kept))))


def _asked(
    phrases: list[Phrase], around: Sequence[Span], languages: tuple[str, ...]
) -> list[Phrase]:
    """Returns the phrases that say what is wanted, each in the one role that it has here."""
    telling = [phrase for phrase in phrases if phrase.role is not Role.PADDING]
    if _SURE_ROLES.isdisjoint(roles_of(phrases)):
        if telling and marked(around, Mark.FILLER):
            return telling
        # Padding may be a part of a name: "Best Friends".
        return [_as_word(phrase, Role.PADDING) for phrase in phrases]

    min_rank = _min_telling_rank(phrases, around)
    named = [phrase for phrase in telling if phrase.role is Role.KIND and phrase.exact]
    asked = []
    has_kind = False
    for phrase in telling:
        is_by_chance = min_rank and named and _is_chance_word(phrase, named[0], languages)
        if not (is_by_chance or _is_common(phrase, min_rank, languages)):
            # A preset's related word says nothing beside a kind of our own.
            asked.append(_as_word(phrase, Role.TERM))
            has_kind |= asked[-1].role in KIND_ROLES and not phrase.meaning(Role.FACT)
    return [_as_fact_or_kind(phrase, has_kind) for phrase in asked]


def _min_telling_rank(phrases: Sequence[Phrase], around: Sequence[Span]) -> int:
    """Returns how rare an unknown word must be to count. Among keywords, every one does."""
    if Role.NEED in roles_of(phrases):
        return MIN_RARE_RANK
    idle_words = 0
    for phrase in phrases:
        idle_words += phrase.role is Role.PADDING
    for span in around:
        if not phrases_in([span]):
            idle_words += len(span.positions)
    if idle_words >= MIN_IDLE_WORDS_IN_SENTENCE:
        return EVERYDAY_RANK
    return 0


def _as_word(phrase: Phrase, role: Role) -> Phrase:
    """Takes away the phrase's meanings if it has this role."""
    return replace(phrase, meanings=()) if phrase.role is role else phrase


def _is_common(phrase: Phrase, min_rank: int, languages: tuple[str, ...]) -> bool:
    rank = word_rank(phrase.words[0], languages)
    return phrase.is_unknown and rank is not None and rank < min_rank


def _is_chance_word(phrase: Phrase, named: Phrase, languages: tuple[str, ...]) -> bool:
    """Returns True for an everyday word that is also listed, as "still" is for a distillery."""
    if len(phrase.words) > 1 or (phrase.exact and phrase.role in (Role.KIND, Role.FACT)):
        return False
    if phrase.role is Role.NEED and kind(named.meanings[0].meaning).family == "food":
        return True  # A restaurant where one can hear sells no hearing aids.
    if phrase.role is Role.KIND and is_chance_stem(phrase, languages):
        return True
    return _is_common(replace(phrase, meanings=()), EVERYDAY_RANK, languages)


def is_chance_stem(phrase: Phrase, languages: tuple[str, ...]) -> bool:
    """Returns True for "happen", which is no happening, and False for "flowers"."""
    if phrase.exact or len(phrase.words) > 1:
        return False
    [typed], [listed, *_] = phrase.words, phrase.meanings[0].words
    rank = word_rank(typed, languages)
    return rank is not None and rank < MIN_RARE_RANK and not typed.startswith(listed)


def _as_fact_or_kind(phrase: Phrase, has_kind: bool) -> Phrase:
    """Reads "underground" as a fact of a car park, and alone as a railway."""
    facts = phrase.meaning(Role.FACT)
    if not facts:
        return phrase
    is_goods = phrase.meaning(Role.GOODS, Role.NEED) and not all_facts()[facts[0]].stated
    if (phrase.meaning(Role.KIND) or is_goods) and not has_kind:
        return phrase.read_as(*KIND_ROLES)
    return phrase.read_as(Role.FACT)


def _concepts(asked: Sequence[Phrase], sentence: Sentence) -> Iterator[Concept]:
    languages = sentence.languages
    plain_words = 0
    for phrase in asked:
        typed = phrase.words[0] if phrase.is_part else sentence.excerpt(phrase.positions)
        if phrase.role is Role.FACT:
            yield fact_concept(typed, all_facts()[phrase.meanings[0].meaning], languages)
        elif phrase.role in KIND_ROLES:
            yield kind_concept(typed, phrase, languages)
        elif plain_words < MAX_PLAIN_WORDS:
            plain_words += len(phrase.words)
            for word in phrase.words:
                concept = word_concept(word, _joined(word, phrase, sentence), languages)
                yield replace(concept, typed=typed)


def _joined(word: str, phrase: Phrase, sentence: Sentence) -> tuple[str, ...]:
    """Returns the word as a name may have it: joined to a neighbour, or abbreviated."""
    if phrase.is_part:
        return ()
    at = phrase.positions[0]
    around = sentence.words[max(0, at - 1) : at + 2]
    return ("".join(around[:2]), "".join(around[-2:]), *spellings(word)[-1])


def _naming(asked: Sequence[Phrase], is_title: bool) -> Naming:
    if not roles_of(asked).isdisjoint({None, Role.TERM}):
        return Naming.LIKELY
    if is_title or len(asked) > 1:
        return Naming.POSSIBLE
    for phrase in asked:
        if phrase.role not in (Role.KIND, Role.FACT) or not phrase.exact:
            return Naming.POSSIBLE
        is_long_kind = phrase.role is Role.KIND and len(phrase.words) > 1
        if is_long_kind and kind(phrase.meanings[0].meaning).landmark:  # "Market Square"
            return Naming.POSSIBLE
    return Naming.UNLIKELY
