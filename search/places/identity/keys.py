"""Short codes that listings are stored and looked up by."""

import hashlib
import re
from functools import lru_cache

from gazetteer.folding import fold
from search.models import ID_LENGTH, Listing

# A street's name may have or lack these words. They are a part of stored ids, so unlike the lists
# in the language files, this one must never change.
_STREET_FILLERS = frozenset(
    """n s e w ne nw se sw north south east west st saint rue avenue av ave boulevard bd via
    calle place""".split()
)
_STREET_LETTERS = 5
_WORD = re.compile(r"[^\W_]+")
_NUMBER = re.compile(r"\d+")


def digest(*parts: str) -> str:
    text = "\0".join(parts).encode(errors="replace")
    return hashlib.blake2b(text, digest_size=ID_LENGTH // 2).hexdigest()


def address_code(listing: Listing) -> str:
    """Returns a code that all spellings of a street address share, as some other addresses do.

    It is stored as `Listing.door`, to find the listings that are worth comparing.
    """
    number = _NUMBER.search(listing.housenumber)
    if not number:
        return ""
    beginning = _beginning(listing.street)
    return digest(beginning, number[0]) if beginning else ""


@lru_cache(maxsize=10_000)
def _beginning(street: str) -> str:
    parts: list[str] = _WORD.findall(fold(street)) or [""]
    for word in parts:
        if word not in _STREET_FILLERS:
            return word[:_STREET_LETTERS]
    return parts[0][:_STREET_LETTERS]
