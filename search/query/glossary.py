"""Finds the dishes, ingredients, services and sorts of event that words name, in any language.

The words are in the table [glossary] of the language files. "Lohikeitto" and "salmon soup" both
name the entries `salmon` and `soup`, so either finds the other.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from extractors.terms import is_stop_word, stem, words
from gazetteer.locales import languages as language_files

GENRES = frozenset(
    """concert jazz blues rock punk folk metal classical choir party quiz karaoke comedy theatre
    opera dance film exhibition talk workshop""".split()
)
"""These entries are sorts of event."""
MAX_PHRASE_WORDS = 3
MAX_WORD_CHARS = 40
MIN_LOANWORD_CHARS = 6
"""Menus borrow from other languages, but a shorter word may well be a false friend."""
MIN_STEM_CHARS = 4
MIN_PART_CHARS = 3
MIN_OUTER_PART_CHARS = 4
MIN_INNER_PART_CHARS = 5
"""Beside unknown letters, a shorter part counts only at an end: "Studenten" has no "Ente"."""
MAX_ENDING_CHARS = 2
MIN_UNKNOWN_CHARS = 4

Entries = tuple[str, ...]


class Gloss(NamedTuple):
    """A word or a phrase, and what it names."""

    words: tuple[str, ...]
    entries: Entries = ()
    unknown_parts: tuple[str, ...] = ()
    """These are the rest of a compound: "wels" in "Welsfilet"."""


class _Glossary(NamedTuple):
    forms: dict[str, Entries]
    stems: dict[str, Entries]
    beginnings: dict[str, Entries]
    """These take any ending."""
    has_compounds: bool


def glosses(text: str, languages: tuple[str, ...]) -> Iterator[Gloss]:
    """Yields a gloss for every word of the text, or one for the words of a phrase."""
    folded = words(text)
    start = 0
    while start < len(folded):
        gloss = _phrase(folded[start : start + MAX_PHRASE_WORDS], languages)
        gloss = gloss or _word(folded[start], languages)
        yield gloss
        start += len(gloss.words)


def entry_term(entry: str) -> str:
    """Returns the entry's index term, which no word can equal."""
    return f"_is_{entry}"


def _phrase(ahead: Sequence[str], languages: tuple[str, ...]) -> Gloss | None:
    for length in range(len(ahead), 1, -1):
        phrase = tuple(ahead[:length])
        for language in languages:
            entries = _glossary(language).stems.get(_stems(phrase, language))
            if entries:
                return Gloss(phrase, entries)
    return None


@lru_cache(maxsize=50_000)
def _word(word: str, languages: tuple[str, ...]) -> Gloss:
    """Tries the surest ways first, each in all the languages."""
    if len(word) > MAX_WORD_CHARS or not word.isalpha() or is_stop_word(word):
        return Gloss((word,))
    for language in languages:
        entries = _glossary(language).forms.get(word)
        if entries:
            return Gloss((word,), entries)
    compounds = [_compound(word, language) for language in languages]
    best = min(compounds, key=_unknown_chars)
    if len(best.entries) > 1 and not best.unknown_parts:
        return best
    for language in languages:
        entries = _inflected(word, language)
        if entries:
            return Gloss((word,), entries)
    return Gloss((word,), _loanwords()[word]) if word in _loanwords() else best


def _inflected(word: str, language: str) -> Entries:
    glossary = _glossary(language)
    root = stem(word, language)
    is_plural = word.removeprefix(root) in language_files.phrases("query.plural_ending", language)
    if (len(root) >= MIN_STEM_CHARS or is_plural) and root in glossary.stems:
        return glossary.stems[root]
    for length in range(len(word), MIN_PART_CHARS - 1, -1):
        if glossary.has_compounds and len(word) - length >= MIN_UNKNOWN_CHARS:
            break
        if word[:length] in glossary.beginnings:
            return glossary.beginnings[word[:length]]
    return ()


def _unknown_chars(gloss: Gloss) -> int:
    return len("".join(gloss.unknown_parts if gloss.entries else gloss.words))


def _compound(word: str, language: str) -> Gloss:
    """Cuts a word into known parts, or failing that into known and unknown ones."""
    glossary = _glossary(language)
    if not glossary.has_compounds:
        return Gloss((word,))
    entries = _known_parts(word, language)
    if entries:
        return Gloss((word,), entries)
    entries, unknown_parts = _longest_parts(word, glossary)
    return Gloss((word,), entries, unknown_parts if entries else ())


@lru_cache(maxsize=10_000)
def _known_parts(letters: str, language: str) -> Entries:
    """Returns the entries of parts that cover the letters, with a joint or an ending after each."""
    forms = _glossary(language).forms
    for length in range(len(letters), MIN_PART_CHARS - 1, -1):
        entries = forms.get(letters[:length])
        if not entries:
            continue
        rest = letters[length:]
        if not rest or (len(rest) <= MAX_ENDING_CHARS and length > MIN_PART_CHARS):
            return entries
        for joint_chars in range(MAX_ENDING_CHARS + 1):
            others = _known_parts(rest[joint_chars:], language)
            if others:
                return entries + others
    return ()


def _longest_parts(letters: str, glossary: _Glossary) -> tuple[Entries, tuple[str, ...]]:
    """Takes out the longest known part, and does the same on each side of it."""
    for length in range(len(letters), MIN_OUTER_PART_CHARS - 1, -1):
        for start in range(len(letters) - length + 1):
            entries = glossary.forms.get(letters[start : start + length])
            before, after = letters[:start], letters[start + length :]
            if not entries or 0 < len(before) <= MAX_ENDING_CHARS:
                continue
            if before and after and length < MIN_INNER_PART_CHARS:
                continue
            first_entries, first_unknown = _longest_parts(before, glossary)
            last_entries, last_unknown = _longest_parts(after, glossary)
            return first_entries + entries + last_entries, first_unknown + last_unknown
    if len(letters) < MIN_UNKNOWN_CHARS:
        return (), ()
    return (), (letters,)


def _stems(phrase: Sequence[str], language: str) -> str:
    return " ".join(stem(word, language) for word in phrase)


@cache
def _glossary(language: str) -> _Glossary:
    has_compounds = bool(language_files.values("text.has_compounds", language))
    glossary = _Glossary({}, {}, {}, has_compounds)
    for key, listed in language_files.table(language, "glossary").items():
        entries = tuple(key.split())
        for phrase in language_files.listed(listed):
            folded = words(phrase)
            glossary.forms.setdefault(" ".join(folded), entries)
            if phrase.endswith("*"):
                glossary.beginnings.setdefault(folded[0], entries)
            else:
                glossary.stems.setdefault(_stems(folded, language), entries)
    return glossary


@cache
def _loanwords() -> dict[str, Entries]:
    found: dict[str, Entries] = {}
    for language in language_files.CODES:
        for form, entries in _glossary(language).forms.items():
            if len(form) >= MIN_LOANWORD_CHARS:
                found.setdefault(form, entries)
    return found
