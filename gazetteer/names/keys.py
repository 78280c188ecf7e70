"""The forms in which names, postcodes and house numbers are stored and compared."""

import re
from collections.abc import Iterator
from functools import lru_cache
from string import ascii_lowercase

from gazetteer.folding import fold
from gazetteer.locales import languages
from gazetteer.locales.countries import CONVENTIONS

SAINTS = languages.short_forms("streets.saints")
STREET_WORDS = SAINTS | languages.short_forms("streets.abbreviations")
STREET_ENDINGS = languages.short_forms("streets.endings")
CLIPPED_ENDINGS = languages.phrases("streets.clipped_endings")
_FIRST_PARTS = {
    country: re.compile(own.postcode_first_part)
    for country, own in CONVENTIONS.items()
    if own.postcode_first_part
}

_WORD = re.compile(r"[^\s!-/:-@\[-`{-~\x00-\x1f\u2010-\u2027\ud800-\udfff]+")
_ORDINAL = re.compile(rf"(?<=\d){languages.any_of('text.ordinal_suffixes')}$")
_ENDING = re.compile(f"(?:{'|'.join(STREET_ENDINGS)})$")
# "Jülicher" is also typed "Juelicher", and "Åboulevard" "Aaboulevard".
_SPELT_OUT = dict(languages.pairs("text.spelt_out_letters"))
_SPELT_OUT_ACCENT = re.compile("|".join(f"(?<={two[0]}){two[1:]}" for two in _SPELT_OUT.values()))
_SPELL_OUT = str.maketrans(_SPELT_OUT)
_COUNTRY_PREFIX = re.compile(r"^[A-Z]{1,3}\s?[-–]\s?(?=\d{3})")
HOUSE_LETTERS = languages.any_of("streets.number_endings")
"""This matches the words that follow a house number in place of a letter."""
_HOUSE_NUMBER = re.compile(
    rf"(\d{{1,6}})\s*({HOUSE_LETTERS}|[a-z](?![a-z]))?(?:\s*[-–]\s*(\d{{1,6}}))?"
)
MAX_HOUSE_RANGE = 40  # Beyond this, "12-140" is a flat and a house rather than a row of houses.


def words_of(text: str) -> list[str]:
    return _WORD.findall(fold(text).replace("'", ""))


@lru_cache(maxsize=10_000)
def town_key(name: str) -> str:
    return " ".join(SAINTS.get(word, word) for word in words_of(name))


def town_keys(name: str) -> set[str]:
    """Returns the keys under which a name is filed: "Köln" under "koln" and "koeln"."""
    return {town_key(name), town_key(name.lower().translate(_SPELL_OUT))} - {""}


@lru_cache(maxsize=50_000)
def street_key(name: str) -> str:
    """Joins the keys of the words, so "Falkenauerstraße" and "Falkenauer Str." get one key."""
    return "".join(map(_street_word_key, words_of(name)))


def _street_word_key(word: str) -> str:
    short = STREET_WORDS.get(word) or _ENDING.sub(lambda end: STREET_ENDINGS[end[0]], word)
    return _SPELT_OUT_ACCENT.sub("", _ORDINAL.sub("", short))


def unclipped(name: str) -> list[str]:
    """Returns what a name that ends in a full stop may be short for: Storgatan for "Storg."."""
    clipped = re.fullmatch(r"(.{3,}?) ?([a-z])\.", name.lower())
    if not clipped:
        return []
    root, initial = clipped.groups()
    return [root + ending for ending in CLIPPED_ENDINGS if ending[0] == initial]


def street_prefix_key(beginning: str) -> str:
    """Returns the key of a name whose last word may be unfinished, and so is not abbreviated."""
    *whole, last = words_of(beginning) or [""]
    return street_key(" ".join(whole)) + _SPELT_OUT_ACCENT.sub("", last)


@lru_cache(maxsize=10_000)
def postcode_key(code: str) -> str:
    return "".join(words_of(_COUNTRY_PREFIX.sub("", code.strip().upper()))).upper()


def postcode_first_parts(key: str) -> Iterator[tuple[str, str]]:
    """Yields (country, first part) for the countries whose whole codes look like this one."""
    for country, shape in _FIRST_PARTS.items():
        whole = shape.fullmatch(key)
        if whole:
            yield country, whole[1]


@lru_cache(maxsize=10_000)
def house_keys(label: str) -> tuple[tuple[int, str], ...]:
    """Returns (number, letter) for each house meant: one for "7 B 15", and three for "18-22"."""
    houses: list[tuple[int, str]] = []
    for part in re.split(r"[;,&+]", fold(label)):
        found = _HOUSE_NUMBER.search(part)
        if not found:
            continue
        first, last = int(found[1]), int(found[3] or 0)
        houses.append((first, found[2] or ""))
        if 0 < last - first <= MAX_HOUSE_RANGE:
            step = 1 if (last - first) % 2 else 2
            for number in range(first + step, last + 1, step):
                houses.append((number, ""))
    return tuple(dict.fromkeys(houses))


@lru_cache(maxsize=16)
def edits(text: str) -> frozenset[str]:
    """Returns each typo of the text: a letter changed, added, dropped or swapped with the next."""
    found = set()
    for position in range(len(text) + 1):
        head, tail = text[:position], text[position:]
        if tail[:1].isdigit():  # 8th Street is no typo for 9th Street.
            continue
        found.add(head + tail[1:])
        found.add(head + tail[1:2] + tail[:1] + tail[2:])
        for letter in ascii_lowercase + " ":
            found.add(head + letter + tail)
            found.add(head + letter + tail[1:])
    return frozenset(found - {text})
