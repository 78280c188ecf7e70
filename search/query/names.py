"""Names as they are compared: however they are joined, parted or abbreviated."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise

from extractors.terms import is_stop_word, stem, words
from gazetteer.locales.languages import phrases, short_forms

LONGEST_JOINED = 40
_SHORT_FORMS = short_forms("names.short_forms")
_IGNORED_WORDS = frozenset(phrases("names.ignored_words"))

# How like a name the typed words are, by how much of it they are.
WHOLE, BEGINNING, PART = 1.0, 0.88, 0.8
REORDERED = 0.96
INFLECTED = 0.94
"""The share that is left when only their stems are the same."""
LONGEST_ENDING = 4

Spelling = tuple[str, ...]


@lru_cache(maxsize=20_000)
def spellings(name: str) -> tuple[Spelling, ...]:
    """Its words as written, and at their shortest: "The 7th Seal & Co" without "the"."""
    written = tuple(words(name))
    telling = (word for word in written if not is_stop_word(word) and word not in _IGNORED_WORDS)
    shortest = tuple(_SHORT_FORMS.get(word, word) for word in telling)
    return tuple(dict.fromkeys(filter(None, (written, shortest))))


def literal_name_key(name: str) -> str:
    """Joins every word of the name. Unlike `core_name_key`, it keeps articles and legal forms."""
    return "".join(words(name))


def whole_name_terms(name: str) -> list[str]:
    """What the index lists the places of exactly this name under."""
    return [f"_is_{''.join(spelling)[:LONGEST_JOINED]}" for spelling in spellings(name)]


def joined_terms(name: str) -> list[str]:
    """Its words, and the ways of writing them together: "burger", "king", "burgerking"."""
    found = [
        joined
        for spelling in spellings(name)
        for joined in (*spelling, *accumulate(spelling), *map("".join, pairwise(spelling)))
    ]
    return [joined for joined in dict.fromkeys(found) if len(joined) <= LONGEST_JOINED]


def likeness(typed: str, name: str, languages: Iterable[str], unfinished: bool = False) -> float:
    """0 unless the name has all that was typed. `unfinished` lets that end within a word."""
    said, written = spellings(typed), spellings(name)
    if not (said and written):
        return 0.0
    as_typed = max(_fit("".join(one), other, unfinished) for one in said for other in written)
    if as_typed == WHOLE:
        return WHOLE
    if sorted(said[-1]) == sorted(written[-1]):
        return REORDERED
    return as_typed or INFLECTED * _fit(
        "".join(_respelled(said[-1], written[-1], languages)), written[-1], False
    )


def _respelled(typed: Spelling, name: Spelling, languages: Iterable[str]) -> Iterator[str]:
    """Each typed word in the form that the name has it in."""
    for word in typed:
        alike = (
            one
            for one in name
            if one[:3] == word[:3] and abs(len(one) - len(word)) <= LONGEST_ENDING
        )
        forms = (one for one in alike for each in languages if stem(one, each) == stem(word, each))
        yield next(forms, word)


def _fit(key: str, name: Spelling, unfinished: bool) -> float:
    joined = "".join(name)
    if key not in joined:
        return 0.0
    if key == joined:
        return WHOLE
    edges = [0, *accumulate(map(len, name))]
    for start in edges:
        if joined.startswith(key, start) and (unfinished or start + len(key) in edges):
            return PART if start else BEGINNING
    return 0.0
