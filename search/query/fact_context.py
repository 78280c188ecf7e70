"""Tells a fact that a site states from the same word in another sense."""

import re

from extractors.terms import words
from gazetteer.locales import languages as language_files

MAX_WORDS_TO_GOODS = 5

_GOODS = re.compile(language_files.any_of("prose.organic_goods"))
_LANGUAGES_WITH_GOODS = frozenset(language_files.values("prose.organic_goods"))
_FALSE_FACTS = re.compile(rf"\b{language_files.any_of('prose.false_facts')}\b")
_AFTER_HOUSE_NUMBER = re.compile(r"\b\d+[a-z]?,? (?:[a-z']+ ){1,2}$")


def is_meant(fact_id: str, found: re.Match[str], languages: tuple[str, ...]) -> bool:
    """Returns whether the words, found in folded text, state the fact.

    They do not in "an organic selection of art", "kosher salt" or "12 Park Terrace".
    """
    before = found.string[max(0, found.start() - 60) : found.start()]
    after = found.string[found.end() : found.end() + 60]
    for false_fact in _FALSE_FACTS.finditer(before + found[0] + after):
        if false_fact.start() <= len(before) < false_fact.end():
            return False
    if fact_id == "terrace":
        return not _AFTER_HOUSE_NUMBER.search(before)
    if fact_id == "organic" and _is_ambiguous(found[0], languages):
        near = words(before)[-MAX_WORDS_TO_GOODS:] + words(after)[:MAX_WORDS_TO_GOODS]
        return any(map(_GOODS.fullmatch, near))
    return True


def _is_ambiguous(word: str, languages: tuple[str, ...]) -> bool:
    """Returns whether the word is of a language in which it is used of more than food."""
    for language in _LANGUAGES_WITH_GOODS.intersection(languages):
        if word in language_files.words("facts.organic", language):
            return True
    return False
