"""Typing slips: one letter missing, added, wrong or swapped."""

from collections.abc import Iterable
from functools import lru_cache

from django.db import connection

from gazetteer.names.keys import edits
from search.models import Word
from search.places.revision import current_revision
from search.query.kinds import keywords, kind_named, kind_words
from search.query.terms import LONGEST_WORD

SHORTEST_CORRECTED = 4
"""Every shorter word is one letter from several others."""
MOST_CORRECTIONS = 3


def learn_words(texts: Iterable[str]) -> None:
    found = {word for text in texts for word in keywords(text) if _is_correctable(word)}
    with connection.cursor() as cursor:  # As models, a page's words would delay its first result.
        statement = f"INSERT INTO {Word._meta.db_table} (text) VALUES (%s) ON CONFLICT DO NOTHING"
        cursor.executemany(statement, [(word,) for word in sorted(found)])


def corrections(word: str, languages: tuple[str, ...]) -> list[str]:
    """What else a folded word may have been meant as, likeliest first."""
    if not _is_correctable(word) or kind_named([word], languages):
        return []
    return _corrections(word, current_revision())


@lru_cache(maxsize=1000)
def _corrections(word: str, _revision: str) -> list[str]:
    neighbours = edits(word)
    kinds = sorted(neighbours & kind_words())
    if Word.objects.filter(text=word).exists():
        # It is a real word elsewhere, unless a page made the same slip in a common word.
        return [kind for kind in kinds if kind[0] == word[0] and len(kind) > SHORTEST_CORRECTED]
    known = Word.objects.filter(text__in=neighbours).values_list("text", flat=True)
    likeliest = sorted(known, key=lambda other: (other[0] != word[0], other))
    return list(dict.fromkeys([*kinds, *likeliest]))[:MOST_CORRECTIONS]


def _is_correctable(word: str) -> bool:
    return SHORTEST_CORRECTED <= len(word) <= LONGEST_WORD and word.isalpha()
