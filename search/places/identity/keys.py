"""Short codes that listings are stored and looked up by."""

import hashlib
import re
from functools import lru_cache

from extractors.terms import words
from search.models import ID_LENGTH, Listing

# Words that a street's name may have or lack, spelled out or not.
_STREET_FILLERS = frozenset(
    """n s e w ne nw se sw north south east west st saint rue avenue av ave boulevard bd via
    calle place""".split()
)
_STREET_LETTERS = 5
_NUMBER = re.compile(r"\d+")


def digest(*parts: str) -> str:
    text = "\0".join(parts).encode(errors="replace")
    return hashlib.blake2b(text, digest_size=ID_LENGTH // 2).hexdigest()


def address_code(listing: Listing) -> str:
    """The same for every spelling of one street and number, and for some other doors too.

    It finds the listings that are worth comparing, and decides nothing.
    """
    number = _NUMBER.search(listing.housenumber)
    beginning = number and _beginning(listing.street)
    return digest(beginning, number[0]) if number and beginning else ""


@lru_cache(maxsize=10_000)
def _beginning(street: str) -> str:
    parts = words(street) or [""]
    return next((word for word in parts if word not in _STREET_FILLERS), parts[0])[:_STREET_LETTERS]
