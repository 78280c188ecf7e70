"""Recognises the lexicon's phrases, each with its likeliest meanings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from search.query.lexicon import Occurrence, Role, Sense, lexicon
from search.query.reference import word_rank
from search.query.sentence import Sentence
from search.query.spans import Mark, Span

KIND_ROLES = (Role.KIND, Role.PRESET, Role.GOODS, Role.NEED, Role.TERM)
MAX_WORDS_BETWEEN = 3
MAX_KEYWORDS = 4
"""More typed words make a sentence."""
MAX_GRAMMAR_RANK = 300
"""In a sentence, so common a word of the user's language is no word of another."""
_DOUBTS_BY_ROLE = {Role.FILLER: "filler", Role.PADDING: "filler", Role.TERM: "related_word"}


@dataclass(frozen=True, slots=True)
class Phrase:
    positions: tuple[int, ...]
    words: tuple[str, ...]
    meanings: tuple[Sense, ...] = ()
    """The likeliest is first. A word that is unknown, and so may be a name, has none."""
    language: str | None = None
    exact: bool = True
    is_part: bool = False
    """This is true for one half of a compound."""

    @property
    def role(self) -> Role | None:
        return self.meanings[0].role if self.meanings else None

    @property
    def is_unknown(self) -> bool:
        return self.role in (None, Role.TERM)

    def meaning(self, *roles: Role) -> list[str]:
        return list(dict.fromkeys(one.meaning for one in self.meanings if one.role in roles))

    def read_as(self, *roles: Role) -> "Phrase":
        return replace(self, meanings=tuple(one for one in self.meanings if one.role in roles))


def find_phrases(sentence: Sentence, is_from_long_text: bool = False) -> Iterator[Span]:
    is_long = is_from_long_text or len(sentence.words) > MAX_KEYWORDS
    by_positions = defaultdict(list)
    for language in sentence.languages:
        for found in lexicon(language).occurrences(sentence.words):
            if not (_is_false_friend(found, sentence, is_long) or _is_scattered(found, sentence)):
                by_positions[found.positions].append(found)
    phrases = [_phrase(found, sentence) for found in by_positions.values()]

    # "Gay bar" is a preset, but as a fact and a kind it also finds the pubs.
    in_facts: set[int] = set()
    for phrase in phrases:
        if phrase.role is Role.FACT:
            in_facts.update(phrase.positions)
    for phrase in phrases:
        if phrase.role not in (Role.PRESET, Role.TERM) or in_facts.isdisjoint(phrase.positions):
            meaning = Mark.FILLER if phrase.role is Role.FILLER else phrase
            yield Span(phrase.positions, meaning, tuple(_doubts(phrase, sentence)))


def _is_scattered(found: Occurrence, sentence: Sentence) -> bool:
    """A need's words may stand apart, but a long sentence has "work" and "out" by chance."""
    if len(found.positions) == 1:
        return False
    between = set(range(found.positions[0], found.positions[-1])).difference(found.positions)
    return len(between - sentence.small) > MAX_WORDS_BETWEEN


def _is_false_friend(found: Occurrence, sentence: Sentence, is_long: bool) -> bool:
    """Returns True for the German "bin", and the English "stole" with a Swedish chair's stem."""
    own = sentence.languages[0]
    if len(found.positions) > 1 or found.language == own:
        return False
    word = sentence.words[found.positions[0]]
    rank = word_rank(word, [own])
    if is_long and rank is not None and rank < MAX_GRAMMAR_RANK:
        return True
    if found.exact or found.language == "en":
        return False
    return rank is not None and word_rank(word, [found.language]) is None


def _doubts(phrase: Phrase, sentence: Sentence) -> Iterator[str]:
    if phrase.role in _DOUBTS_BY_ROLE:
        yield _DOUBTS_BY_ROLE[phrase.role]
    if not phrase.exact:
        yield "inflected"
    if phrase.language != sentence.languages[0]:
        yield "foreign"


def _phrase(found: list[Occurrence], sentence: Sentence) -> Phrase:
    """Joins the meanings that the same words have in all the languages."""
    languages = sentence.languages

    def likeliest_first(one: Occurrence) -> tuple[bool, bool, bool, Role, int]:
        """The user's own language comes first: in English "glass" is no ice cream."""
        is_loose, is_foreign = one.entry.role is Role.TERM, one.language != languages[0]
        return is_loose, not one.exact, is_foreign, one.entry.role, languages.index(one.language)

    found.sort(key=likeliest_first)
    best = found[0]
    meanings = []
    for one in found:
        # Another language's meaning counts only if it is of another sort: "gift" is not poison.
        is_rival = one.language != best.language and one.entry.role is best.entry.role
        if one.exact == best.exact and not is_rival:
            meanings.append(one.entry)
    said = tuple(sentence.words[at] for at in best.positions)
    return Phrase(best.positions, said, tuple(meanings), best.language, best.exact)


def roles_of(phrases: Sequence[Phrase]) -> set[Role | None]:
    return {phrase.role for phrase in phrases}


def phrases_in(spans: Sequence[Span]) -> list[Phrase]:
    """Returns the phrases, unknown words and halves of compounds among some spans."""
    phrases = []
    for span in spans:
        if isinstance(span.meaning, Phrase):
            phrases.append(span.meaning)
        elif isinstance(span.meaning, Compound):
            phrases += [span.meaning.first, span.meaning.head]
    return phrases


@dataclass(frozen=True, slots=True)
class Compound:
    first: Phrase
    head: Phrase
