"""Text as the indexes keep it: terms, parted by spaces."""

from collections.abc import Iterable
from functools import cache, lru_cache

from extractors.scripts import is_unspaced, letter_pairs, unify_letters
from extractors.terms import is_stop_word, stem, words
from gazetteer.folding import fold
from gazetteer.romanisation import romanisations
from search.query.languages import search_words
from search.query.names import MAX_JOINED_CHARS, romanised_term, spellings

MAX_WORD_CHARS = 32
MIN_PREFIX_CHARS = 3
"""Fewer letters begin too many words, so they are sought joined to the word before."""
MIN_PART_CHARS = 3
MIN_LONE_PART_CHARS = 5
"""Short words turn up inside longer ones by chance: "bar" in "barber", "park" in "parka"."""


def keywords(text: str) -> list[str]:
    """Returns the folded words that are worth searching by. Unspaced text gives letter pairs."""
    found = []
    for word in words(text):
        if is_unspaced(word):
            found += letter_pairs(word)
        elif not is_stop_word(word):
            found.append(word)
    return found


def index_terms(text: str, languages: tuple[str, ...]) -> str:
    if not text:
        return ""
    terms = []
    for word in keywords(text):
        if len(word) <= MAX_WORD_CHARS:
            terms.append(_word_terms(word, languages))
    return " ".join(terms)


def query_terms(word: str, languages: Iterable[str], *, bare: bool = True) -> frozenset[str]:
    """Returns the terms of a word's other forms. `bare` adds the form that is all stem."""
    terms = {word}
    for language in languages:
        root = stem(word, language)
        terms.add(f"{root}_{language}")
        if bare:
            terms.add(root)
    return frozenset(terms)


def other_script_terms(word: str) -> set[str]:
    """Returns the terms of the names that are this word in another script."""
    if word.isascii():
        return {romanised_term(word)}
    return set(romanisations(word))


def name_groups(text: str, languages: Iterable[str], unfinished: bool) -> list[frozenset[str]]:
    """Returns terms for each word of a typed name. A place of that name has one of each group."""
    forms = spellings(text)
    if not forms:
        return []
    typed = forms[0]
    wildcard = "*" if unfinished else ""
    whole_names = {"".join(form)[:MAX_JOINED_CHARS] + wildcard for form in forms}
    groups: list[frozenset[str]] = []
    for position, word in enumerate(typed):
        is_last = position == len(typed) - 1
        is_needed = is_last and (unfinished or not groups)
        if is_stop_word(word) and not is_needed:
            continue
        with_previous = "".join(typed[max(0, position - 1) : position + 1])
        with_next = "".join(typed[position : position + 2])
        terms = {with_previous, with_next, *spellings(word)[-1], *whole_names}
        if is_last and len(word) < MIN_PREFIX_CHARS and not is_unspaced(word):
            terms |= {word, with_previous + wildcard}
        elif is_last:
            terms.add(word + wildcard)
        terms |= other_script_terms(word)
        if not is_unspaced(word):
            groups.append(query_terms(word, languages) | terms)
        elif len(word) > 1 or len(typed) == 1:
            groups += [frozenset({pair, *terms}) for pair in letter_pairs(word)]
    return groups


def compound_parts(word: str, languages: tuple[str, ...]) -> list[str]:
    """Returns the known words that begin or end it: "pizza" in "kotipizza" and "pizzapalvelu"."""
    known = known_words(languages)
    parts = []
    for length in range(len(word) - MIN_PART_CHARS, MIN_LONE_PART_CHARS - 1, -1):
        for part in (word[-length:], word[:length]):
            if part in known:
                parts.append(part)
    return parts


@cache
def known_words(
    languages: tuple[str, ...], names: tuple[str, ...] = ("kinds", "goods", "facts")
) -> frozenset[str]:
    """Returns the words that are a phrase by themselves in the tables named."""
    lists: list[str] = []
    for language in languages:
        for name in names:
            lists += search_words(language, name).values()
    phrases = map(str.strip, unify_letters(fold(",".join(lists))).split(","))
    return frozenset(filter(str.isalpha, phrases))


@lru_cache(maxsize=50_000)
def _word_terms(word: str, languages: tuple[str, ...]) -> str:
    """Returns the stems of a word and of its parts.

    A stem is marked with its language, since one's stem of "Vegas" is another's of "vegan".
    """
    if is_unspaced(word):
        return word
    terms = []
    for part in (word, *compound_parts(word, languages)):
        for language in languages:
            root = stem(part, language)
            terms.append(part if root == part else f"{root}_{language}")
    return " ".join(dict.fromkeys(terms))
