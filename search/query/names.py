"""Names as they are compared: however they are joined, parted or abbreviated."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, islice, pairwise, product

from extractors.scripts import is_unspaced
from extractors.terms import is_stop_word, stem, words
from gazetteer.locales.languages import phrases, short_forms
from gazetteer.romanisation import MAX_ROMANISATIONS, romanisations, romanised_key

MAX_JOINED_CHARS = 40
_SHORT_FORMS = short_forms("names.short_forms")
_IGNORED_WORDS = frozenset(phrases("names.ignored_words"))

# How like a name the typed words are, by how much of it they are.
WHOLE, BEGINNING, PART = 1.0, 0.88, 0.8
REORDERED = 0.96
INFLECTED = 0.94
"""The share that is left when only their stems are the same."""
MAX_ENDING_CHARS = 4

Spelling = tuple[str, ...]


@lru_cache(maxsize=20_000)
def spellings(name: str) -> tuple[Spelling, ...]:
    """Its words as written, and at their shortest: "The 7th Seal & Co" without "the"."""
    written = tuple(words(name))
    telling = []
    for word in written:
        if not is_stop_word(word) and word not in _IGNORED_WORDS:
            telling.append(_SHORT_FORMS.get(word, word))
    shortest = tuple(telling)
    if not written:
        return ()
    if not shortest or shortest == written:
        return (written,)
    return written, shortest


def literal_name_key(name: str) -> str:
    """Joins every word of the name. Unlike `core_name_key`, it keeps articles and legal forms."""
    return "".join(words(name))


def whole_name_terms(name: str) -> list[str]:
    """What the index lists the places of exactly this name under."""
    return [f"_is_{''.join(spelling)[:MAX_JOINED_CHARS]}" for spelling in spellings(name)]


def joined_terms(name: str) -> list[str]:
    """Its words, and the ways of writing them together: "burger", "king", "burgerking"."""
    found: list[str] = []
    for spelling in spellings(name):
        found += spelling
        found += accumulate(spelling)
        found += map("".join, pairwise(spelling))
    return [joined for joined in dict.fromkeys(found) if len(joined) <= MAX_JOINED_CHARS]


def romanised_term(latin: str) -> str:
    """Returns the term of the words in other scripts that may be typed so."""
    return f"{romanised_key(latin)}_latn"


def romanised_terms(name: str) -> list[str]:
    """Returns the terms by which Latin letters find a name in Cyrillic, Greek or kana."""
    if name.isascii():
        return []
    terms: list[str] = []
    for word in words(name):
        if len(word) <= MAX_JOINED_CHARS:
            terms += map(romanised_term, romanisations(word))
    return terms


def likeness(typed: str, name: str, languages: Iterable[str], unfinished: bool = False) -> float:
    """0 unless the name has all that was typed. `unfinished` lets that end within a word."""
    said, written = spellings(typed), spellings(name)
    if not (said and written):
        return 0.0
    as_typed = 0.0
    for one, other in product(said, written):
        as_typed = max(as_typed, _fit("".join(one), other, unfinished))
    if as_typed == WHOLE:
        return WHOLE
    if sorted(said[-1]) == sorted(written[-1]):
        return REORDERED
    if as_typed:
        return as_typed
    respelled = "".join(_respelled(said[-1], written[-1], languages))
    inflected = INFLECTED * _fit(respelled, written[-1], False)
    if inflected or "".join(said[0] + written[0]).isascii():
        return inflected
    return _fit_across_scripts(said[0], written[0], unfinished)


def _fit_across_scripts(typed: Spelling, name: Spelling, unfinished: bool) -> float:
    """Compares the two in Latin letters, if just one of them is typed in those."""
    if "".join(typed).isascii() == "".join(name).isascii():
        return 0.0
    best = 0.0
    for one, other in product(_romanised(typed), _romanised(name)):
        if sorted(one) == sorted(other):
            best = max(best, REORDERED)
        best = max(best, _fit("".join(one), other, unfinished))
    return best


def _romanised(spelling: Spelling) -> list[Spelling]:
    choices = []
    for word in spelling:
        choices.append([romanised_key(latin) for latin in romanisations(word) or [word]])
    return list(islice(product(*choices), MAX_ROMANISATIONS))


def _respelled(typed: Spelling, name: Spelling, languages: Iterable[str]) -> Iterator[str]:
    """Each typed word in the form that the name has it in."""
    for word in typed:
        yield _form_in(name, word, languages)


def _form_in(name: Spelling, word: str, languages: Iterable[str]) -> str:
    for form in name:
        if form[:3] != word[:3] or abs(len(form) - len(word)) > MAX_ENDING_CHARS:
            continue
        for language in languages:
            if stem(form, language) == stem(word, language):
                return form
    return word


def _fit(key: str, name: Spelling, unfinished: bool) -> float:
    joined = "".join(name)
    if key not in joined:
        return 0.0
    if key == joined:
        return WHOLE
    edges = [0]
    for word in name:
        start, end = edges[-1], edges[-1] + len(word)
        # Where there are no spaces, a word may begin and end anywhere.
        edges += range(start + 1, end + 1) if is_unspaced(word) and len(key) > 1 else [end]
    for start in edges:
        if joined.startswith(key, start) and (unfinished or start + len(key) in edges):
            return PART if start else BEGINNING
    return 0.0
