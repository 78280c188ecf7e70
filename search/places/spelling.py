"""Corrects typos: letters that are missing, added, wrong or swapped, and words run together."""

import re
from collections.abc import Collection, Iterable
from functools import cache, lru_cache

from django.db import connection
from django.db.models import Q
from django.db.models.functions import Length

from extractors.scripts import is_unspaced
from gazetteer.locales import languages as language_files
from gazetteer.names.keys import edits
from search.models import Word
from search.query.languages import QUERY_LANGUAGES
from search.query.lexicon import Role, lexicon
from search.query.reference import word_rank
from search.query.terms import MAX_WORD_CHARS, keywords, known_words

MIN_WORD_CHARS = 4
"""Every shorter word is one letter away from several others."""
MIN_NAME_CHARS = 5
"""A shorter word is corrected only to a common word, never to a word from a listing."""
MIN_CHARS_FOR_TWO_TYPOS = 7
MIN_CHARS_FOR_SOUND_AND_TYPO = 6
MIN_CHARS_FOR_JOINED_WORDS = 10
MAX_CORRECTIONS = 3
MAX_SIMILAR_WORDS = 2000
MAX_EXTRA_CHARS = 3
MAX_SPLITS = 4
RARE_RANK = 10**6

_SAME_SOUNDS = dict(language_files.pairs("text.same_sounds"))
_SOUND = re.compile("|".join(sorted(_SAME_SOUNDS, key=len, reverse=True)))
_LAST_LETTER = "龠"
"""It sorts after the letters of every alphabet, whatever the database's collation."""
_DOUBLED = re.compile(r"(.)\1+")
_SOUGHT_ROLES = (Role.KIND, Role.FACT, Role.PRESET, Role.GOODS)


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
    """Returns the corrections of a folded word, the likeliest first. A real word has none.

    A correction has spaces if the word is several that were typed as one.
    """
    if not _is_correctable(word) or word_rank(word, languages) is not None:
        return []
    if word in known_words(QUERY_LANGUAGES):
        return []
    # A word that some listing has is a name, unless a page made the same typo of a common word.
    if len(word) < MIN_NAME_CHARS or _listed([word]):
        return sorted(edits(word) & known_words(languages))[:MAX_CORRECTIONS]
    found = _respellings(word, languages) or _as_several_words(word, languages)
    return found[:MAX_CORRECTIONS]


def _respellings(word: str, languages: tuple[str, ...]) -> list[str]:
    """Returns the words of the lexicon and of the listings that the word may be a typo of."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    vocabulary = _vocabulary(languages)
    candidates = _listed(edits(word)) | _similar_listed(word)
    for other, *_ in extract(word, vocabulary, scorer=OSA.distance, score_cutoff=4, limit=None):
        candidates.add(other)
    ranked = []
    for other in candidates:
        typos = OSA.distance(word, other)
        typos_in_sound = OSA.distance(_sound(word), _sound(other))
        if other != word and _is_plausible(word, other, typos, typos_in_sound):
            # People seldom get the first sound wrong, and seek kinds more often than names.
            doubt = typos + typos_in_sound + 2 * (_sound(word)[0] != _sound(other)[0])
            doubt -= other in known_words(languages)
            ranked.append((doubt, word_rank(other, languages) or RARE_RANK, other))
    return [other for *_, other in sorted(ranked)]


def _is_plausible(word: str, other: str, typos: int, typos_in_sound: int) -> bool:
    if typos == 1 or not typos_in_sound:
        return True
    if _sound(word)[0] != _sound(other)[0]:
        return False
    if typos == 2 and len(word) >= MIN_CHARS_FOR_TWO_TYPOS:
        return True
    return typos_in_sound == 1 and len(word) >= MIN_CHARS_FOR_SOUND_AND_TYPO


def _similar_listed(word: str) -> set[str]:
    """Returns the listings' words that may be two typos away, which leave a third of one whole."""
    if len(word) < MIN_CHARS_FOR_SOUND_AND_TYPO:
        return set()
    third = len(word) // 3
    with_initial = Q()
    for initial in {word[0], _sound(word)[0]}:
        with_initial |= Q(text__range=(initial, initial + _LAST_LETTER))
    with_piece = Q(text__startswith=word[:third]) | Q(text__endswith=word[-third:])
    with_piece |= Q(text__contains=word[third:-third])
    lengths = (len(word) - MAX_EXTRA_CHARS, len(word) + MAX_EXTRA_CHARS)
    similar = Word.objects.alias(length=Length("text")).filter(
        with_initial, with_piece, length__range=lengths
    )
    return set(similar.values_list("text", flat=True)[:MAX_SIMILAR_WORDS])


def _as_several_words(word: str, languages: tuple[str, ...]) -> list[str]:
    """Parts "shopersdrugmart" into known words at one end, and a word with a typo at the other."""
    if len(word) < MIN_CHARS_FOR_JOINED_WORDS:
        return []
    pieces = set()
    for start in range(len(word)):
        for end in range(start + MIN_WORD_CHARS, len(word) + 1):
            pieces.add(word[start:end])
    known = _listed(pieces) | pieces.intersection(_vocabulary(languages))
    splits = []
    for cut in range(MIN_WORD_CHARS, len(word) - MIN_WORD_CHARS + 1):
        head, tail = _known_parts(word[:cut], known), _known_parts(word[cut:], known)
        if head and tail:
            return [" ".join(head + tail)]
        if head:
            splits.append((head, word[cut:], []))
        if tail:
            splits.append(([], word[:cut], tail))
    splits.sort(key=lambda split: len(split[1]))
    found = []
    for head, rest, tail in [split for split in splits if len(split[1]) >= MIN_NAME_CHARS][
        :MAX_SPLITS
    ]:
        for corrected in _respellings(rest, languages)[:1]:
            found.append(" ".join([*head, corrected, *tail]))
    return sorted(found, key=lambda text: _typos_between(word, text.replace(" ", "")))


def _typos_between(one: str, other: str) -> int:
    from rapidfuzz.distance import OSA

    return OSA.distance(one, other)


def _known_parts(text: str, known: Collection[str]) -> list[str]:
    """Returns the one or two known words that make up the text, or none."""
    if text in known:
        return [text]
    for cut in range(MIN_WORD_CHARS, len(text)):
        if text[:cut] in known and text[cut:] in known:
            return [text[:cut], text[cut:]]
    return []


def _listed(words: Collection[str]) -> set[str]:
    return set(Word.objects.filter(text__in=words).values_list("text", flat=True))


@cache
def _words_sought(language: str) -> frozenset[str]:
    found = set()
    for role, phrase in lexicon(language).phrases():
        if role in _SOUGHT_ROLES:
            found.update(filter(_is_correctable, phrase))
    return frozenset(found)


def _vocabulary(languages: tuple[str, ...]) -> frozenset[str]:
    return frozenset().union(*map(_words_sought, languages))


@lru_cache(maxsize=5000)
def _sound(word: str) -> str:
    """Spells alike what sounds alike, so that "farmasy" and "pharmacy" are one."""
    return _DOUBLED.sub(r"\1", _SOUND.sub(lambda found: _SAME_SOUNDS[found[0]], word))


def _is_correctable(word: str) -> bool:
    is_long_enough = MIN_WORD_CHARS <= len(word) <= MAX_WORD_CHARS
    return is_long_enough and word.isalpha() and not is_unspaced(word)
