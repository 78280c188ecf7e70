"""Text as the indexes keep it: terms, parted by spaces."""

from collections.abc import Iterable
from functools import cache, lru_cache

from extractors.terms import is_stop_word, stem, words
from gazetteer.folding import fold
from search.query.languages import search_words
from search.query.names import LONGEST_JOINED, spellings
from search.query.phrases import SHORTEST_LONE_PART, SHORTEST_PART

LONGEST_WORD = 32


def keywords(text: str) -> list[str]:
    """The folded words that are worth searching by."""
    return [word for word in words(text) if not is_stop_word(word)]


def index_terms(text: str, languages: tuple[str, ...]) -> str:
    found = (word for word in keywords(text) if len(word) <= LONGEST_WORD)
    return " ".join([_spelled_out(word, languages) for word in found])


def query_terms(word: str, languages: Iterable[str], *, bare: bool = True) -> frozenset[str]:
    """The terms of a word's other forms. `bare` adds the form that is all stem."""
    stems = {language: stem(word, language) for language in languages}
    inflected = (f"{root}_{language}" for language, root in stems.items())
    return frozenset([word, *inflected, *(stems.values() if bare else ())])


def name_groups(text: str, languages: Iterable[str], unfinished: bool) -> list[frozenset[str]]:
    """For each word of a typed name, the terms of which a place that is called so has one."""
    if not (forms := spellings(text)):
        return []
    typed, ending = forms[0], "*" * unfinished
    whole = {"".join(form)[:LONGEST_JOINED] + ending for form in forms}
    groups: list[frozenset[str]] = []
    for at, word in enumerate(typed):
        is_last = at == len(typed) - 1
        if not is_stop_word(word) or (is_last and (unfinished or not groups)):
            joined = ("".join(typed[max(0, at - 1) : at + 1]), "".join(typed[at : at + 2]))
            own = [*joined, *spellings(word)[-1], word + ending * is_last]
            groups.append(query_terms(word, languages).union(own, whole))
    return groups


def compound_parts(word: str, languages: tuple[str, ...]) -> list[str]:
    """The known words that begin or end it: "pizza" in "kotipizza" and in "pizzapalvelu"."""
    lengths = range(len(word) - SHORTEST_PART, SHORTEST_LONE_PART - 1, -1)
    known = known_words(languages)
    return [part for n in lengths for part in (word[-n:], word[:n]) if part in known]


@cache
def known_words(
    languages: tuple[str, ...], names: tuple[str, ...] = ("kinds", "goods", "facts")
) -> frozenset[str]:
    """Those that are a phrase by themselves in the tables named."""
    tables = (search_words(language, name) for language in languages for name in names)
    phrases = fold(",".join(listed for table in tables for listed in table.values())).split(",")
    return frozenset(word for phrase in phrases if (word := phrase.strip()).isalpha())


@lru_cache(maxsize=50_000)
def _spelled_out(word: str, languages: tuple[str, ...]) -> str:
    """A stem bears its language, since one's for "Vegas" is another's for "vegan"."""
    terms = (
        part if (root := stem(part, language)) == part else f"{root}_{language}"
        for part in (word, *compound_parts(word, languages))
        for language in languages
    )
    return " ".join(dict.fromkeys(terms))
