"""Corrects typos: a letter that is missing, added, wrong or swapped."""

from collections.abc import Iterable

from django.db import connection

from gazetteer.names.keys import edits
from search.models import Word
from search.query.languages import QUERY_LANGUAGES
from search.query.reference import word_rank
from search.query.terms import MAX_WORD_CHARS, keywords, known_words

MIN_WORD_CHARS = 4
"""Every shorter word is one letter away from several others."""
MIN_NAME_CHARS = 5
"""A shorter word is corrected only to a common word, never to a word from a listing."""
MIN_CHARS_FOR_TWO_TYPOS = 8
MAX_CORRECTIONS = 3
MAX_WORDS_WITH_PREFIX = 2000


def learn_words(texts: Iterable[str]) -> None:
    """Stores the texts' words, so that typos can be corrected to them."""
    words = set()
    for text in texts:
        for word in keywords(text):
            if _is_correctable(word):
                words.add(word)
    # Through the ORM, a page's words would delay its first result.
    statement = f"INSERT INTO {Word._meta.db_table} (text) VALUES (%s) ON CONFLICT DO NOTHING"
    with connection.cursor() as cursor:
        cursor.executemany(statement, [(word,) for word in sorted(words)])


def corrections(word: str, languages: tuple[str, ...]) -> list[str]:
    """Returns the corrections of a folded word, the likeliest first. A real word has none."""
    if not _is_correctable(word) or word_rank(word, languages) is not None:
        return []
    if word in known_words(QUERY_LANGUAGES):
        return []
    one_edit_away = edits(word)
    common = one_edit_away & known_words(languages)
    if len(word) < MIN_NAME_CHARS:
        return sorted(common)[:MAX_CORRECTIONS]

    candidates = set(common)
    # A word that some listing has is a name, unless a page made the same typo of a common word.
    if not Word.objects.filter(text=word).exists():
        listed = Word.objects.filter(text__in=one_edit_away)
        candidates.update(listed.values_list("text", flat=True))
        if not candidates:
            return _two_typos_away(word, languages)[:MAX_CORRECTIONS]

    def likeliest_first(other: str) -> tuple[bool, bool, int, str]:
        rank = word_rank(other, languages) or 10**6
        return other[0] != word[0], other not in common, rank, other

    return sorted(candidates, key=likeliest_first)[:MAX_CORRECTIONS]


def _two_typos_away(word: str, languages: tuple[str, ...]) -> list[str]:
    from rapidfuzz.distance import OSA

    if len(word) < MIN_CHARS_FOR_TWO_TYPOS:
        return []
    candidates = sorted(other for other in known_words(languages) if other[0] == word[0])
    prefix = word[:3]
    with_prefix = Word.objects.filter(text__range=(prefix, prefix + "zzzz"))
    candidates += with_prefix.values_list("text", flat=True)[:MAX_WORDS_WITH_PREFIX]
    found = []
    for other in dict.fromkeys(candidates):
        if OSA.distance(word, other, score_cutoff=2) <= 2:
            found.append(other)
    return found


def _is_correctable(word: str) -> bool:
    return MIN_WORD_CHARS <= len(word) <= MAX_WORD_CHARS and word.isalpha()
