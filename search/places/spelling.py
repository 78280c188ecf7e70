"""Typing slips: one letter missing, added, wrong or swapped."""

from collections.abc import Iterable

from django.db import connection

from gazetteer.names.keys import edits
from search.models import Word
from search.query.languages import QUERY_LANGUAGES
from search.query.reference import word_rank
from search.query.terms import MAX_WORD_CHARS, keywords, known_words

SHORTEST_CORRECTED, SHORTEST_CORRECTED_NAME = 4, 5
"""Every shorter word is one letter from several others."""
TWO_SLIPS_FROM = 8
MOST_CORRECTIONS = 3
MOST_SPELT_ALIKE = 2000


def learn_words(texts: Iterable[str]) -> None:
    found = {word for text in texts for word in keywords(text) if _is_correctable(word)}
    with connection.cursor() as cursor:  # As models, a page's words would delay its first result.
        statement = f"INSERT INTO {Word._meta.db_table} (text) VALUES (%s) ON CONFLICT DO NOTHING"
        cursor.executemany(statement, [(word,) for word in sorted(found)])


def corrections(word: str, languages: tuple[str, ...]) -> list[str]:
    """What else a folded word may have been meant as, likeliest first. A real word is no slip."""
    if not _is_correctable(word) or word_rank(word, languages) is not None:
        return []
    if word in known_words(QUERY_LANGUAGES):
        return []
    neighbours = edits(word)
    common = neighbours & known_words(languages)
    if len(word) < SHORTEST_CORRECTED_NAME:
        return sorted(common)[:MOST_CORRECTIONS]
    # Where some place has the word, it is a name, unless a page made the same slip.
    is_written = Word.objects.filter(text=word).exists()
    written = (
        ()
        if is_written
        else Word.objects.filter(text__in=neighbours).values_list("text", flat=True)
    )

    def unlikeliness(other: str) -> tuple[bool, bool, int, str]:
        return other[0] != word[0], other not in common, word_rank(other, languages) or 10**6, other

    found = sorted({*common, *written}, key=unlikeliness)
    return (found or ([] if is_written else _two_slips_away(word, languages)))[:MOST_CORRECTIONS]


def _two_slips_away(word: str, languages: tuple[str, ...]) -> list[str]:
    from rapidfuzz.distance import OSA

    if len(word) < TWO_SLIPS_FROM:
        return []
    alike = Word.objects.filter(text__range=(word[:3], word[:3] + "zzzz"))
    common = sorted(one for one in known_words(languages) if one[0] == word[0])
    others = [*common, *alike.values_list("text", flat=True)[:MOST_SPELT_ALIKE]]
    return [
        other for other in dict.fromkeys(others) if OSA.distance(word, other, score_cutoff=2) <= 2
    ]


def _is_correctable(word: str) -> bool:
    return SHORTEST_CORRECTED <= len(word) <= MAX_WORD_CHARS and word.isalpha()
