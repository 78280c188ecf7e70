"""Tells which further languages know some words, without loading the lexicons of the rest."""

from collections import Counter
from collections.abc import Collection

from extractors.terms import stem
from search.query.languages import QUERY_LANGUAGES
from search.query.lexicon import Role, lexicon
from search.query.reference import stems_beginning

MAX_GENERATED_LANGUAGES = 3
MIN_STEM_CHARS = 3


def likely_languages(words: Collection[str], tried: Collection[str]) -> list[str]:
    """Returns the languages in which to read folded words that those tried do not know."""
    counts: Counter[str] = Counter()
    for word in words:
        knowing = set()
        for root, language in stems_beginning(word):
            is_inflected = len(root) >= MIN_STEM_CHARS and root == stem(word, language)
            if language not in tried and (root == word or is_inflected):
                knowing.add(language)
        counts.update(sorted(knowing))
    generated = [language for language, _ in counts.most_common(MAX_GENERATED_LANGUAGES)]
    if not any(word.isascii() for word in words):
        return generated
    return [language for language in QUERY_LANGUAGES if language not in tried] + generated


def is_foreign_word(word: str, tried: Collection[str]) -> bool:
    """Tells whether a folded word, just as it is spelt, names a kind in a generated language."""
    for language in likely_languages([word], (*tried, *QUERY_LANGUAGES)):
        for entry in lexicon(language).entries(word):
            if entry.words == (word,) and entry.role in (Role.KIND, Role.PRESET):
                return True
    return False
