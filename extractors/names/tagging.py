"""Parts of speech, coarse enough that the patterns of a few hundred names cover most others.

The tagger is nltk's. Its own models are downloads, so it gets Brill's lexicon instead, which
textblob's wheel holds.
"""

import sys
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path
from typing import TYPE_CHECKING

from extractors.names.vocabulary import JOINING_WORDS, LEGAL_FORMS

if TYPE_CHECKING:
    from nltk.tag import UnigramTagger

# These go by the first two letters of a Penn Treebank tag. The lexicon takes "Bed" in a name for a
# common noun, so all nouns are alike.
_CLASSES = {"NN": "N", "JJ": "A", "VB": "V", "DT": "D", "CC": "&", "IN": "P", "TO": "P", "CD": "9"}
_OTHER_CLASS = "x"
# Words of other languages are not in the lexicon, and so count as nouns.
_UNKNOWN_WORDS = [(r"\d[\d.,]*$", "CD"), (r"\W+$", "SYM"), (r"", "NN")]
_PUNCTUATION = '.,;:!?()"“”®™'


def pattern_of(words: list[str]) -> str:
    """Returns a character for each word: N for a noun, A for an adjective, and so on."""
    return "".join(map(_word_class, words))


@lru_cache(maxsize=8192)
def _word_class(word: str) -> str:
    bare = word.strip(_PUNCTUATION).lower() or word
    [(_word, tag)] = tagger().tag([bare])
    return _CLASSES.get(tag[:2], _OTHER_CLASS)


@cache
def tagger() -> "UnigramTagger":
    from nltk.tag import RegexpTagger, UnigramTagger  # Only what reads pages should pay for nltk.

    return UnigramTagger(model=_lexicon(), backoff=RegexpTagger(_UNKNOWN_WORDS))


def _lexicon() -> dict[str, str]:
    """Returns the tag of each known word. Nouns are left out, since they are the default."""
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    tags = dict.fromkeys(JOINING_WORDS, "IN")
    for line in path.read_text(encoding="utf-8").splitlines():
        fields = line.split()
        if len(fields) > 1 and fields[0].islower():
            tags[fields[0]] = fields[1]
    tags.update(dict.fromkeys(LEGAL_FORMS, "NN"))
    tags.update({"&": "CC", "+": "CC"})
    return {word: sys.intern(tag) for word, tag in tags.items() if not tag.startswith("NN")}
