"""Comparing names, however they are spelt."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from itertools import pairwise

from extractors.names.vocabulary import LEGAL_FORMS

_WORD = re.compile(r"[^\W_]+")
_SILENT = re.compile("[.'’`´™®©\u0300-\u036f]")


def plain_words(text: str) -> list[str]:
    """In lower case, without accents or punctuation."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", _SILENT.sub("", text))
    return _WORD.findall(_SILENT.sub("", text.casefold()).replace("&", " and "))


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """What "The Cat & Fiddle Ltd." and "cat and fiddle" have in common."""
    return "".join([word for word in plain_words(name) if word not in LEGAL_FORMS])


def dice(first: str, second: str) -> float:
    """Likeness by shared character pairs, from 0 to 1."""
    ours, theirs = Counter(pairwise(first)), Counter(pairwise(second))
    total = ours.total() + theirs.total()
    return 2 * (ours & theirs).total() / total if total else 0.0
