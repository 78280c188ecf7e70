"""Comparing names, however they are spelt, and cutting them out of the words around them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from operator import add

from extractors.names.vocabulary import (
    AMPERSAND,
    ARTICLES,
    JOINING_WORDS,
    LEAD_INS,
    LEADING_LEGAL_FORMS,
    LEGAL_FORMS,
    PAGE_WORDS,
    TAILS,
)
from gazetteer.folding import fold

MAX_NAME_CHARS = 70
MAX_AFFIX_WORDS = 4
MIN_RELATED_SIMILARITY = 0.6

_WORD = re.compile(r"[^\W_]+")
_YEAR = re.compile(r"(?:19|20)\d\d")
_MARKS = re.compile("[™®©℠\u200b\ufeff\ufffd]")
_DELIMITER = re.compile(r" [-/~*<>]+(?: |$)|[|•·»«›‹–—│♦★]|:+ | :+|::|- | -(?=[A-Z])")
_EDGES = ' ,;:|-–—/*•·"“”„«»[]_=~'
MAX_ABBREVIATION_CHARS = 3
_GENERIC_WORDS = PAGE_WORDS | JOINING_WORDS | LEGAL_FORMS


@lru_cache(maxsize=8192)
def plain_words(text: str) -> tuple[str, ...]:
    """Returns the words in lower case, without accents or punctuation."""
    if not text.isascii():
        text = _MARKS.sub("", text)
    folded = fold(text).replace(".", "").replace("'", "").replace("&", f" {AMPERSAND} ")
    return tuple(_WORD.findall(folded))


@lru_cache(maxsize=8192)
def core_name_key(name: str) -> str:
    """Joins the core words, so "The Cat & Fiddle Ltd." and "cat and fiddle" get one key."""
    return "".join(core_words(name))


def core_words(name: str) -> list[str]:
    """Drops articles, and legal forms at either end. Inside a name those may be ordinary words."""
    words = [word for word in plain_words(name) if word not in ARTICLES]
    while words and words[-1] in LEGAL_FORMS:
        words.pop()
    if words and words[0] in LEADING_LEGAL_FORMS:
        del words[0]
    return words


@lru_cache(maxsize=1024)
def _pairs(text: str) -> frozenset[str]:
    return frozenset(map(add, text, text[1:]))


def dice(first: str, second: str) -> float:
    """Returns the similarity by shared pairs of characters, from 0 to 1."""
    ours, theirs = _pairs(first), _pairs(second)
    if not (ours and theirs):
        return 0.0
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def segments(text: str) -> list[str]:
    """Returns the parts between delimiters, such as the bars and dashes of a title."""
    return list(filter(None, map(tidy, _DELIMITER.split(text))))


def tidy(text: str) -> str:
    """Removes trade marks, and the punctuation that joined the text to its neighbours."""
    if not text.isascii():
        text = " ".join(_MARKS.sub("", text).split())
    text = text.strip(_EDGES).lstrip(". ")
    if text.endswith("."):
        last = text.rpartition(" ")[2]
        if "." not in last[:-1] and last[:-1].lower() not in LEGAL_FORMS:
            text = text.rstrip(". ")
    if text.count("(") != text.count(")"):
        text = text.partition("(")[0].rstrip(_EDGES + ")")
    return text


def is_generic(text: str) -> bool:
    """Whether it could head a page of any site, as "Contact us" or "Etusivu" could."""
    words = plain_words(text)
    if len(words) == 2 and words[0] in ARTICLES:  # A pub may well be The Office.
        return False
    if "".join(words).isdigit():
        return True
    return all(word in _GENERIC_WORDS or _YEAR.fullmatch(word) for word in words)


def without_affixes(text: str) -> str:
    """Returns the name in "Welcome to Acme" or "Acme logo"."""
    words = text.split()
    for size in range(min(MAX_AFFIX_WORDS, len(words) - 1), 0, -1):
        if fold(" ".join(words[:size])) in LEAD_INS:
            words = [*words[size:-1], words[-1].rstrip("!")]
            break
    for size in range(min(MAX_AFFIX_WORDS, len(words) - 1), 0, -1):
        if fold(" ".join(words[-size:])) in TAILS:
            words = words[:-size]
            break
    return tidy(" ".join(words))


def is_capitalised(word: str) -> bool:
    """Whether it has a capital anywhere, as "Acme", "ioSafe" and "A31" have."""
    return word != word.lower()


def capitalised_runs(words: list[str]) -> Iterator[range]:
    """Finds the longest runs of capitalised words. Joining words may stand inside a run."""
    start = stop = None
    for index, word in enumerate([*words, ""]):
        if is_capitalised(word):
            if start is None:
                start = index
            stop = index + 1
            following = words[index + 1 : index + 2]
            if not ends_phrase(word) or (following and not core_name_key(following[0])):
                continue
        elif word in ("&", "+") or word in JOINING_WORDS:
            continue
        if start is not None and stop is not None:
            yield range(start, stop)
        start = None


def ends_phrase(word: str) -> bool:
    """Whether punctuation follows it. The full stop of "St." or "W." does not count."""
    if word[-1] == ".":
        return len(word) > MAX_ABBREVIATION_CHARS and "." not in word[:-1]
    return word[-1] in ',;:!?)"”'


def are_related(first: str, second: str) -> bool:
    """Whether one name holds the other, or they are much alike."""
    ours, theirs = core_name_key(first), core_name_key(second)
    if not (ours and theirs):
        return False
    return ours in theirs or theirs in ours or dice(ours, theirs) >= MIN_RELATED_SIMILARITY
