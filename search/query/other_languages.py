"""Tells which further languages know some words, without loading their lexicons."""

from collections import Counter
from collections.abc import Collection

from extractors.terms import stem
from search.query.languages import QUERY_LANGUAGES
from search.query.reference import stems_beginning

MAX_GENERATED_LANGUAGES = 3


def likely_languages(words: Collection[str], tried: Collection[str]) -> list[str]:
    """Returns the languages in which to read folded words that those tried do not know."""
    counts: Counter[str] = Counter()
    for word in words:
        knowing = set()
        for root, language in stems_beginning(word):
            if language not in tried and root in (word, stem(word, language)):
                knowing.add(language)
        counts.update(sorted(knowing))
    generated = [language for language, _ in counts.most_common(MAX_GENERATED_LANGUAGES)]
    if not any(word.isascii() for word in words):
        return generated
    return [language for language in QUERY_LANGUAGES if language not in tried] + generated
