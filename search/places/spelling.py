"""Corrects typos: letters that are missing, added, wrong or swapped, and words run together."""

import re
from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from django.db import connection
from django.db.models import Q
from django.db.models.functions import Length

from extractors.scripts import is_unspaced
from gazetteer.locales import languages as language_files
from gazetteer.names.keys import edits
from gazetteer.romanisation import romanisations
from search.models import Word
from search.query.languages import QUERY_LANGUAGES
from search.query.lexicon import Role, lexicon
from search.query.other_languages import is_foreign_word
from search.query.reference import is_brand, word_rank
from search.query.terms import MAX_WORD_CHARS, keywords, known_words

MIN_WORD_CHARS = 4
"""Every shorter word is one letter away from several others."""
MIN_NAME_CHARS = 5
"""A shorter word is corrected only to a common word, never to a word from a listing."""
MIN_CHARS_FOR_TWO_TYPOS = 7
MIN_CHARS_BY_TYPOS_IN_SOUND = (4, 6, 10)
"""A word that sounds the same as another, or one or two letters off, must be this long."""
MIN_CHARS_FOR_JOINED_WORDS = 8
MIN_CHARS_FOR_MISSPELLING = 6
MIN_RANK_OF_MISSPELLING = 10_000
MIN_RANK_IN_NAME = 5000
JOINED_WORDS_DOUBT = 3
MAX_RANK_OF_SHORT_PART = 500
MAX_TYPOS = 4
MAX_DOUBTED_TYPOS = 3
"""Who spells by ear may get any number of letters wrong."""
MAX_CORRECTIONS = 3
MAX_SIMILAR_WORDS = 2000
MAX_EXTRA_CHARS = 3
MAX_SPLITS = 4
RARE_RANK = 10**6

_SAME_SOUNDS = sorted(language_files.pairs("text.same_sounds"), key=lambda pair: -len(pair[0]))
_LAST_LETTER = "龠"
"""It sorts after the letters of every alphabet, whatever the database's collation."""
_DOUBLED = re.compile(r"(.)\1+")
_SOUGHT_ROLES = (Role.KIND, Role.FACT, Role.PRESET, Role.GOODS)


class _Correction(NamedTuple):
    """The likeliest sorts first."""

    doubt: int
    rank: int
    text: str
    typos: int
    typos_in_sound: int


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
    """Returns the corrections of a folded word, the likeliest first. An everyday word has none.

    A correction has spaces if the word is several that were typed as one.
    """
    if not _is_correctable(word) or word in known_words(QUERY_LANGUAGES):
        return []
    if is_brand(word) or is_foreign_word(word, languages):
        return []
    rank = word_rank(word, languages)
    if rank is not None:
        # The lists of words count the commonest misspellings too, such as "resturang".
        if rank < MIN_RANK_OF_MISSPELLING or len(word) < MIN_CHARS_FOR_MISSPELLING:
            return []
        return _kinds_one_typo_away(word, languages)
    # A word that some listing has is a name, unless a page made the same typo of a common word.
    if len(word) < MIN_NAME_CHARS or listed_words([word]):
        return _kinds_one_typo_away(word, languages)
    found = _respellings(word, languages)
    if not found or found[0].typos > 1:
        found = sorted(found + _as_several_words(word, languages))
    # A kind is tried before a name, so one that is clearly less like the word must not be offered.
    found = [
        one for one in found if one.typos == 1 or one.typos_in_sound <= found[0].typos_in_sound
    ]
    for latin in romanisations(word)[:1]:  # A name in Latin letters may be typed by ear.
        found += _respellings(latin, languages)
    return list(dict.fromkeys(one.text for one in found))[:MAX_CORRECTIONS]


def near_spellings(word: str, languages: tuple[str, ...]) -> list[str]:
    """Returns what a real but uncommon word may stand for inside a name: "tate" for "tait"."""
    rank = word_rank(word, languages)
    if not _is_correctable(word) or (rank is not None and rank < MIN_RANK_IN_NAME):
        return []
    texts = [one.text for one in _respellings(word, languages)]
    return [text for text in texts if text not in known_words(languages)][:MAX_CORRECTIONS]


def _kinds_one_typo_away(word: str, languages: tuple[str, ...]) -> list[str]:
    return sorted(edits(word) & known_words(languages))[:MAX_CORRECTIONS]


def _respellings(word: str, languages: tuple[str, ...]) -> list[_Correction]:
    """Returns the words of the lexicon and of the listings that the word may be a typo of."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    candidates = listed_words(edits(word)) or _similar_listed(word)
    for language in languages:
        sought = _words_sought(language)
        similar = extract(word, sought, scorer=OSA.distance, score_cutoff=MAX_TYPOS, limit=None)
        candidates.update(other for other, *_ in similar)
        candidates.update(_words_by_sound(language).get(sound_of(word), ()))
    found = []
    for other in candidates - {word}:
        typos = OSA.distance(word, other)
        typos_in_sound = OSA.distance(sound_of(word), sound_of(other))
        has_same_start = sound_of(word)[0] == sound_of(other)[0]
        if typos == 1 or (has_same_start and _is_plausible(len(word), typos, typos_in_sound)):
            # People seldom get the first sound wrong, and seek kinds more often than names.
            doubt = min(typos, MAX_DOUBTED_TYPOS) + typos_in_sound + 2 * (not has_same_start)
            doubt -= other in known_words(languages)
            rank = word_rank(other, languages) or RARE_RANK
            found.append(_Correction(doubt, rank, other, typos, typos_in_sound))
    return sorted(found)


def _is_plausible(length: int, typos: int, typos_in_sound: int) -> bool:
    """Tells whether a word is long enough to be recognised with so many typos."""
    if typos == 2 and length >= MIN_CHARS_FOR_TWO_TYPOS:
        return True
    if typos_in_sound and typos >= length / 2:
        return False
    is_few = typos_in_sound < len(MIN_CHARS_BY_TYPOS_IN_SOUND)
    return is_few and length >= MIN_CHARS_BY_TYPOS_IN_SOUND[typos_in_sound]


def _similar_listed(word: str) -> set[str]:
    """Returns the listings' words that may be two typos away, which leave a third of one whole."""
    if len(word) < MIN_CHARS_BY_TYPOS_IN_SOUND[1]:
        return set()
    third = len(word) // 3
    with_initial = Q()
    initials = {word[0], sound_of(word)[0]}
    initials.update(spelling[0] for spelling, sound in _SAME_SOUNDS if word.startswith(sound))
    for initial in initials:
        with_initial |= Q(text__range=(initial, initial + _LAST_LETTER))
    with_piece = Q(text__startswith=word[:third]) | Q(text__endswith=word[-third:])
    with_piece |= Q(text__contains=word[third:-third])
    similar = Word.objects.filter(with_initial, with_piece).alias(length=Length("text"))
    similar = similar.filter(length__gte=len(word) - MAX_EXTRA_CHARS)
    similar = similar.filter(length__lte=len(word) + MAX_EXTRA_CHARS)
    return set(similar.values_list("text", flat=True)[:MAX_SIMILAR_WORDS])


def _as_several_words(word: str, languages: tuple[str, ...]) -> list[_Correction]:
    """Parts "shopersdrugmart" into known words at one end, and a word with a typo at the other."""
    if len(word) < MIN_CHARS_FOR_JOINED_WORDS:
        return []
    known = _known_pieces(word, languages)
    found = []
    splits: list[tuple[list[str], str, list[str]]] = []
    for cut in range(2, len(word) - MIN_WORD_CHARS + 1):
        head, tail = _known_parts(word[:cut], known), _known_parts(word[cut:], known)
        if head and tail and cut >= MIN_WORD_CHARS:
            found.append(_Correction(JOINED_WORDS_DOUBT, 0, " ".join(head + tail), 1, 0))
        if head and len(word) - cut >= MIN_NAME_CHARS:
            splits.append((head, word[cut:], []))
        if tail and cut >= MIN_NAME_CHARS:
            splits.append(([], word[:cut], tail))
    splits.sort(key=lambda split: len(split[1]))
    for head, rest, tail in splits[:MAX_SPLITS]:
        for corrected in _respellings(rest, languages)[:2]:
            text = " ".join([*head, corrected.text, *tail])
            doubt = corrected.doubt + JOINED_WORDS_DOUBT
            found.append(corrected._replace(doubt=doubt, text=text))
    return found


def _known_pieces(word: str, languages: tuple[str, ...]) -> set[str]:
    """Returns the words inside a word. A short one must be common, and at its start."""
    pieces = set()
    for start in range(len(word)):
        for end in range(start + MIN_WORD_CHARS, len(word) + 1):
            pieces.add(word[start:end])
    known = listed_words(pieces)
    for language in languages:
        known |= pieces & _words_sought(language)
    for end in range(2, MIN_WORD_CHARS):
        rank = word_rank(word[:end], languages)
        if rank is not None and rank < MAX_RANK_OF_SHORT_PART:
            known.add(word[:end])
    return known


def _known_parts(text: str, known: Collection[str]) -> list[str]:
    """Returns the one or two known words that make up the text, or none."""
    if text in known:
        return [text]
    for cut in range(MIN_WORD_CHARS, len(text)):
        if text[:cut] in known and text[cut:] in known:
            return [text[:cut], text[cut:]]
    return []


def listed_words(words: Collection[str]) -> set[str]:
    """There may be thousands, which the ORM would take longer to prepare than the query to run."""
    if not words:
        return set()
    among = ", ".join(["%s"] * len(words))
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT text FROM {Word._meta.db_table} WHERE text IN ({among})", [*words])
        return {text for (text,) in cursor.fetchall()}


def words_beginning(prefix: str) -> list[str]:
    """Returns the listings' words that begin so, up to a limit."""
    found = Word.objects.filter(text__range=(prefix, prefix + _LAST_LETTER)).order_by("text")
    return list(found.values_list("text", flat=True)[:MAX_SIMILAR_WORDS])


@cache
def _words_sought(language: str) -> frozenset[str]:
    found: set[str] = set()
    for role, phrase in lexicon(language).phrases():
        if role in _SOUGHT_ROLES:
            found.update(filter(_is_correctable, phrase))
    return frozenset(found)


@cache
def _words_by_sound(language: str) -> dict[str, list[str]]:
    filed: dict[str, list[str]] = {}
    for word in known_words((language,), ("kinds",)):
        filed.setdefault(sound_of(word), []).append(word)
    return filed


@lru_cache(maxsize=5000)
def sound_of(word: str) -> str:
    """Spells alike what sounds alike, so that "farmasy" and "pharmacy" are one."""
    for spelling, sound in _SAME_SOUNDS:
        word = word.replace(spelling, sound)
    return _DOUBLED.sub(r"\1", word)


def _is_correctable(word: str) -> bool:
    is_long_enough = MIN_WORD_CHARS <= len(word) <= MAX_WORD_CHARS
    return is_long_enough and word.isalpha() and not is_unspaced(word)
