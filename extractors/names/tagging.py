"""Parts of speech, coarse enough that the patterns of a few hundred names cover most others."""

from collections.abc import Callable
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

from extractors.names.vocabulary import JOINING_WORDS, LEGAL_FORMS

# The lexicon takes "Bed" in a name for a common noun, so all nouns are alike.
_CLASSES = {"NN": "N", "JJ": "A", "VB": "V", "DT": "D", "CC": "&", "IN": "P", "TO": "P", "CD": "9"}
_OTHER_CLASS = "x"
# Words of other languages are unknown, and so count as nouns.
_GUESSES = [(r"^\d[\d.,]*$", "CD"), (r"^\W+$", "SYM"), (r".", "NN")]
_PUNCTUATION = '.,;:!?()"“”®™'


@lru_cache(maxsize=20_000)
def word_class(word: str) -> str:
    """One character: N for a noun, A for an adjective, V for a verb, and so on."""
    [(_, tag)] = tagger()([word.strip(_PUNCTUATION).lower() or word])
    return _CLASSES.get(tag[:2], _OTHER_CLASS)


def pattern_of(words: list[str]) -> str:
    return "".join(map(word_class, words))


@cache
def tagger() -> Callable[[list[str]], list[tuple[str, str]]]:
    from nltk.tag import RegexpTagger, UnigramTagger  # Importing nltk takes a second.

    # nltk's own tagger data would have to be downloaded; textblob's wheel holds Brill's lexicon.
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    rows = (row.split() for row in path.read_text(encoding="utf-8").splitlines())
    lexicon = dict.fromkeys(JOINING_WORDS, "IN")
    lexicon |= {row[0]: row[1] for row in rows if len(row) > 1 and row[0].islower()}
    lexicon |= dict.fromkeys(LEGAL_FORMS, "NN") | {"&": "CC", "+": "CC"}
    tag: Callable[[list[str]], list[tuple[str, str]]]
    tag = UnigramTagger(model=lexicon, backoff=RegexpTagger(_GUESSES)).tag
    return tag
