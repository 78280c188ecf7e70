"""Text as the indexes keep it: terms, parted by spaces."""

from functools import lru_cache

from extractors.terms import stem, words
from search.query.kinds import compound_parts, keywords

LONGEST_WORD = 32


def index_terms(text: str, languages: tuple[str, ...]) -> str:
    found = (word for word in keywords(text) if len(word) <= LONGEST_WORD)
    return " ".join([_spelled_out(word, languages) for word in found])


def word_terms(word: str, languages: tuple[str, ...]) -> list[str]:
    """The terms that a folded word is found by."""
    return _spelled_out(word, languages).split() if len(word) <= LONGEST_WORD else []


def tag_term(tag: str) -> str:
    """A map tag as one term, which no word can equal: "amenity_cafe"."""
    return "_".join(words(tag))


@lru_cache(maxsize=50_000)
def _spelled_out(word: str, languages: tuple[str, ...]) -> str:
    parts = [word, *compound_parts(word)]
    return " ".join(dict.fromkeys(stem(part, language) for part in parts for language in languages))
