"""Words as search compares them: folded, without stop words, and stemmed."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from gazetteer.names.folding import fold

_SNOWBALL_NAMES = {
    "en": "english",
    "fi": "finnish",
    "sv": "swedish",
    "de": "german",
    "fr": "french",
    "da": "danish",
    "no": "norwegian",
    "nl": "dutch",
    "es": "spanish",
    "it": "italian",
    "pt": "portuguese",
}
LANGUAGES = tuple(_SNOWBALL_NAMES)
"""The languages that have a stemmer. Any other is stemmed as English."""
_ALIASES = {"nb": "no", "nn": "no"}

# A query has no declared language, so one list serves all. It leaves out what is a stop word in
# one language and worth finding in another: "car", "hat", "van", "tai", "den", "men", "it".
_STOP_WORDS = frozenset(
    fold(
        """a about also an and any are as at be been but by did do does for from had has have he
        her his how i if in into is its me my no not of on or our s she so some such t than that
        the their them then there these they this those to too us very was we were what when
        where which while who why will with would you your
        ei että ja joka jos jotka kanssa kuin kun mutta myös niin oli olla ovat se sekä tämä
        att av det du eller en ett för från har inte och om på som är vi
        am auch auf aus bei das dass dem der des ein eine einem einen einer es für im ist mit
        nicht oder sich sie sind und vom von wir zu zum zur
        au aux avec ce ces d dans de et est l la le les nous ou pour qu que qui sur un une vous
        og til een het voor el los las y il di"""
    ).split()
)
_WORD = re.compile(r"[^\W_]+")
LONGEST_STEMMED_WORD = 40
CACHED_STEMS = 50_000


def words(text: str) -> list[str]:
    """The folded words, unstemmed, stop words included."""
    return _WORD.findall(fold(text))


def is_stop_word(word: str) -> bool:
    """Whether a folded word is too common to search by."""
    return word in _STOP_WORDS


def stem(word: str, language: str | None = None) -> str:
    """The stem of a folded word."""
    return word if len(word) > LONGEST_STEMMED_WORD else _cached_stem(word, language)


def terms(text: str, language: str | None = None) -> list[str]:
    return [stem(word, language) for word in words(text) if word not in _STOP_WORDS]


@lru_cache(maxsize=CACHED_STEMS)
def _cached_stem(word: str, language: str | None) -> str:
    code = _ALIASES.get(language or "", language or "")
    return _stemmer(_SNOWBALL_NAMES.get(code, "english"))(word) or word


@cache
def _stemmer(name: str) -> Callable[[str], str]:
    from nltk.stem.snowball import SnowballStemmer  # Importing nltk takes a second.

    stem_word: Callable[[str], str] = SnowballStemmer(name).stem
    return stem_word
