"""Comparing names, however they are spelt, and cutting them out of the words around them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from operator import add

from extractors.names.vocabulary import (
    JOINING_WORDS,
    LEAD_INS,
    LEADING_LEGAL_FORMS,
    LEGAL_FORMS,
    PAGE_WORDS,
    TAILS,
)
from gazetteer.folding import fold

LONGEST_NAME = 70
LONGEST_AFFIX_WORDS = 4
RELATED_LIKENESS = 0.6

_WORD = re.compile(r"[^\W_]+")
_YEAR = re.compile(r"(?:19|20)\d\d")
_MARKS = re.compile("[™®©℠\u200b\ufeff\ufffd]")
_DELIMITER = re.compile(r" [-/~*<>]+(?: |$)|[|•·»«›‹–—│♦★]|:+ | :+|::|- | -(?=[A-Z])")
_EDGES = ' ,;:|-–—/*•·"“”„«»[]_=~'
_ABBREVIATION_LENGTH = 3
_GENERIC_WORDS = PAGE_WORDS | JOINING_WORDS | LEGAL_FORMS


@lru_cache(maxsize=8192)
def plain_words(text: str) -> tuple[str, ...]:
    """In lower case, without accents or punctuation."""
    folded = fold(text if text.isascii() else _MARKS.sub("", text))
    return tuple(_WORD.findall(folded.replace(".", "").replace("'", "").replace("&", " and ")))


@lru_cache(maxsize=8192)
def core_name_key(name: str) -> str:
    """What "The Cat & Fiddle Ltd." and "cat and fiddle" have in common."""
    return "".join(core_words(name))


def core_words(name: str) -> list[str]:
    """Without the article and the legal form, which inside a name may be ordinary words."""
    words = [word for word in plain_words(name) if word != "the"]
    while words and words[-1] in LEGAL_FORMS:
        words.pop()
    return words[1:] if words and words[0] in LEADING_LEGAL_FORMS else words


@lru_cache(maxsize=1024)
def _pairs(text: str) -> frozenset[str]:
    return frozenset(map(add, text, text[1:]))


def dice(first: str, second: str) -> float:
    """Likeness by shared character pairs, from 0 to 1."""
    ours, theirs = _pairs(first), _pairs(second)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours and theirs else 0.0


def segments(text: str) -> list[str]:
    """The parts between delimiters, such as the bars and dashes of a title."""
    return [part for raw in _DELIMITER.split(text) if (part := tidy(raw))]


def tidy(text: str) -> str:
    """Without trade marks, and without the punctuation that joined it to its neighbours."""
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
    if len(words) == 2 and words[0] == "the":  # A pub may well be The Office.
        return False
    return all(word in _GENERIC_WORDS or _YEAR.fullmatch(word) for word in words) or (
        "".join(words).isdigit()
    )


def without_affixes(text: str) -> str:
    """The name in "Welcome to Acme" or "Acme logo"."""
    words = text.split()
    for size in range(min(LONGEST_AFFIX_WORDS, len(words) - 1), 0, -1):
        if fold(" ".join(words[:size])) in LEAD_INS:
            words = [*words[size:-1], words[-1].rstrip("!")]
            break
    for size in range(min(LONGEST_AFFIX_WORDS, len(words) - 1), 0, -1):
        if fold(" ".join(words[-size:])) in TAILS:
            words = words[:-size]
            break
    return tidy(" ".join(words))


def is_capitalised(word: str) -> bool:
    """True of "Acme", "ioSafe" and "A31"."""
    return word != word.lower()


def capitalised_runs(words: list[str]) -> Iterator[range]:
    """The longest stretches of capitalised words, with joining words inside but no punctuation."""
    start = stop = None
    for index, word in enumerate([*words, ""]):
        if is_capitalised(word):
            start, stop = index if start is None else start, index + 1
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
        return len(word) > _ABBREVIATION_LENGTH and "." not in word[:-1]
    return word[-1] in ',;:!?)"”'


def are_related(first: str, second: str) -> bool:
    """Whether one name holds the other, or they are much alike."""
    ours, theirs = core_name_key(first), core_name_key(second)
    if not (ours and theirs):
        return False
    return ours in theirs or theirs in ours or dice(ours, theirs) >= RELATED_LIKENESS
