"""Recognises a compound word by its two halves: "vegaani" and "lounas"."""

from collections.abc import Iterator, Sequence

from gazetteer.locales import languages as language_files
from gazetteer.names.keys import edits
from search.query.lexicon import Role, lexicon
from search.query.phrases import KIND_ROLES, Compound, Phrase
from search.query.reference import is_brand, word_rank
from search.query.sentence import Sentence
from search.query.spans import Span
from search.query.terms import MIN_LONE_PART_CHARS, MIN_PART_CHARS, known_words

MAX_COMPOUND_CHARS = 40
INFLECTED_PART_WEIGHT = 0.8
_JOINTS = ("", *sorted(language_files.words("query.compound_joints"), key=len))


def find_compound(sentence: Sentence, position: int) -> Iterator[Span]:
    """Yields the best way to part one word, if there is any. One half may be unknown."""
    word = sentence.words[position]
    found = splits_of(word, sentence.languages, position)
    if found:
        best = max(found, key=_known_chars)
        is_doubtful = not best.head.exact or len(best.head.words[0]) < MIN_LONE_PART_CHARS
        if is_doubtful and _is_typo(word, sentence.languages):
            return
        if best.first.meanings and best.head.meanings:
            yield Span((position,), best, ("compound",))
        elif word_rank(word, sentence.languages) is None:  # An interview is no view.
            yield Span((position,), best, ("half_known_compound",))


def _is_typo(word: str, languages: tuple[str, ...]) -> bool:
    """Tells whether it is a listed word with one typo: "barbar" is not two bars."""
    is_real = word_rank(word, languages) is not None
    return not is_real and not edits(word).isdisjoint(known_words(languages))


def _known_chars(compound: Compound) -> tuple[float, int]:
    first, head = compound.first, compound.head
    known = len(first.words[0]) * _weight(first) + len(head.words[0]) * _weight(head)
    return known, len(head.words[0])


def splits_of(word: str, languages: tuple[str, ...], at: int = 0) -> list[Compound]:
    """Returns the plausible ways to part a word that stands at this position."""
    if len(word) > MAX_COMPOUND_CHARS or not word.isalpha():
        return []
    firsts = {}
    for cut in range(MIN_PART_CHARS, len(word) - MIN_PART_CHARS + 1):
        firsts[cut] = _first_part(at, word[:cut], languages)
    found = []
    for language in languages:
        for cut, first in firsts.items():
            head = _known_part(at, word[cut:], (language,))
            if first or head:
                first = first or Phrase((at,), (word[:cut],), is_part=True)
                head = head or Phrase((at,), (word[cut:],), is_part=True)
                if _is_plausible(first, head, languages):
                    found.append(Compound(first, head))
    if found and is_brand(word):
        return []
    return found


def _first_part(at: int, beginning: str, languages: tuple[str, ...]) -> Phrase | None:
    """Returns the best known word that the beginning is, with or without a joint after it."""
    best = None
    for joint in _JOINTS:
        if beginning.endswith(joint) and len(beginning) - len(joint) >= MIN_PART_CHARS:
            part = _known_part(at, beginning.removesuffix(joint), languages)
            if part and (best is None or _weight(part) > _weight(best)):
                best = part
    return best


def _is_plausible(first: Phrase, head: Phrase, languages: tuple[str, ...]) -> bool:
    if {first.role, head.role}.isdisjoint({*KIND_ROLES, Role.FACT}):
        return False
    if first.meanings and head.meanings:
        return True
    known, other, min_chars = first, head, MIN_LONE_PART_CHARS
    if head.meanings:
        known, other, min_chars = head, first, MIN_LONE_PART_CHARS - 1
    return len(known.words[0]) >= min_chars and word_rank(other.words[0], languages) is not None


def _known_part(at: int, word: str, languages: Sequence[str]) -> Phrase | None:
    for language in languages:
        entries = []
        for entry in lexicon(language).entries(word):
            is_sure = entry.words[0] == word or len(word) >= MIN_LONE_PART_CHARS
            if is_sure and entry.role not in (Role.FILLER, Role.TERM):
                entries.append(entry)
        if entries:
            entries.sort(key=lambda entry: (entry.words[0] != word, entry.role))
            is_exact = entries[0].words[0] == word
            return Phrase((at,), (word,), tuple(entries), language, is_exact, is_part=True)
    return None


def _weight(part: Phrase) -> float:
    if not part.meanings:
        return 0
    return 1 if part.exact else INFLECTED_PART_WEIGHT
