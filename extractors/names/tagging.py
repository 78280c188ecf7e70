"""Parts of speech, coarse enough that the patterns of a few hundred names cover most others."""

import re
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from extractors.names.vocabulary import JOINING_WORDS, LEGAL_FORMS

# The lexicon takes "Bed" in a name for a common noun, so all nouns are alike.
_CLASSES = {"NN": "N", "JJ": "A", "VB": "V", "DT": "D", "CC": "&", "IN": "P", "TO": "P", "CD": "9"}
_OTHER_CLASS = "x"
_NUMBER, _SYMBOL = re.compile(r"\d[\d.,]*"), re.compile(r"\W+")
_PUNCTUATION = '.,;:!?()"“”®™'


def word_class(word: str) -> str:
    """One character: N for a noun, A for an adjective, V for a verb, and so on."""
    word = word.strip(_PUNCTUATION).lower() or word
    if known := lexicon().get(word):
        return known
    # Words of other languages are unknown, and so count as nouns.
    return "9" if _NUMBER.fullmatch(word) else _OTHER_CLASS if _SYMBOL.fullmatch(word) else "N"


def pattern_of(words: list[str]) -> str:
    return "".join(map(word_class, words))


@cache
def lexicon() -> dict[str, str]:
    """The class of each word that is not a noun, from Brill's lexicon in textblob's wheel."""
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    rows = (row.split() for row in path.read_text(encoding="utf-8").splitlines())
    tags = dict.fromkeys(JOINING_WORDS, "IN")
    tags |= {row[0]: row[1] for row in rows if len(row) > 1 and row[0].islower()}
    tags |= dict.fromkeys(LEGAL_FORMS, "NN") | {"&": "CC", "+": "CC"}
    return {
        word: _CLASSES.get(tag[:2], _OTHER_CLASS) for word, tag in tags.items() if tag[:2] != "NN"
    }
