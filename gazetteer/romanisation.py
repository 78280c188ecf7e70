"""Relates folded words in Cyrillic, Greek and kana to the ways of typing them in Latin letters."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import islice, product

MAX_ROMANISATIONS = 8

# Each letter, or pair, has its Latin spellings, the two most usual first. "-" is no letter at all.
_TABLE = """
    а a, б b, в v w, г g h, ґ g, д d, ђ dj d, е e ye je ie yo jo io, є ye ie je e, ж zh z j, з z,
    ѕ dz, и i y j, і i y yi ji, ј j y i, к k c, л l, љ lj, м m, н n, њ nj, о o, п p, р r, с s,
    т t, ћ c ch, у u ou, ф f ph, х kh h ch x, ц ts c tz z, ч ch c tch cz, џ dz dzh, ш sh s sch,
    щ shch sht sch, ъ a - u, ы y i, ь - - y j, э e, ю yu ju iu u, я ya ja ia a,
    α a, β v b, γ g y gh, δ d dh, ε e, ζ z, η i e, θ th, ι i, κ k c, λ l, μ m, ν n, ξ x ks, ο o,
    π p, ρ r, σ s, τ t, υ y i u, φ f ph, χ ch h kh x, ψ ps, ω o, ου ou u, αυ av af au, ευ ev ef eu,
    αι ai e, ει ei i, οι oi i, μπ b mp mb, ντ nt d nd, γκ g gk ng, γγ ng gg"""
_SPELLINGS: dict[str, list[str]] = {}
for _entry in _TABLE.split(","):
    _letters, *_latin = _entry.split()
    _SPELLINGS[_letters] = [spelling.strip("-") for spelling in _latin]
FIRST_LETTERS = tuple(letters for letters in _SPELLINGS if len(letters) == 1)

_PIECE = re.compile("|".join([*sorted(_SPELLINGS, key=len, reverse=True), "."]))
_ALPHABETS = re.compile("[α-ωа-џґ]")
_HIRAGANA_WORD = re.compile("[ぁ-ゖー]+")
# Unicode names the syllables by another system than the one on signs.
_HEPBURN = (
    ("si", "shi"), ("ti", "chi"), ("tu", "tsu"), ("zi", "ji"), (r"\bhu", "fu"),
    ("(sh|ch|j)i small y", r"\1"), ("i small y", "y"), (r"small tsu (\w)", r"\1\1"),
    ("[aiueo] small ", ""), ("small | ", ""),
)  # fmt: skip
# The systems of romanisation disagree on these, so the key keeps only what they share.
_SHARED = {
    "shch": "s", "sch": "s", "sh": "s", "zh": "z", "tch": "k", "ch": "k", "ts": "k", "tz": "k",
    "cz": "k", "c": "k", "q": "k", "kh": "h", "ph": "f", "th": "t", "x": "ks", "w": "v", "dj": "d",
    "y": "i", "j": "i", "ou": "u",
}  # fmt: skip
_DISPUTED = re.compile("|".join(sorted(_SHARED, key=len, reverse=True)))
_IOTATED_E = re.compile("i+[eo]")
_REPEATED = re.compile(r"([a-z])\1+")


@lru_cache(maxsize=10_000)
def romanisations(word: str) -> tuple[str, ...]:
    """Returns the usual Latin spellings of a word, or none if it is in no script known here."""
    if _HIRAGANA_WORD.fullmatch(word):
        return tuple(filter(None, [_hepburn(word)]))
    if not _ALPHABETS.search(word):
        return ()
    pieces = _PIECE.findall(word)
    distinct = list(dict.fromkeys(pieces))
    found = []
    for choice in islice(product(*map(_usual_spellings, distinct)), MAX_ROMANISATIONS):
        chosen = dict(zip(distinct, choice, strict=True))
        found.append("".join(chosen[piece] for piece in pieces))
    return tuple(filter(None, found))  # A soft sign alone has no Latin letters.


@lru_cache(maxsize=10_000)
def romanised_key(latin: str) -> str:
    """Returns a key that "serebryanyj" and "serebrianiy" share."""
    shared = _DISPUTED.sub(lambda found: _SHARED[found[0]], latin)
    return _REPEATED.sub(r"\1", _IOTATED_E.sub("e", shared))


def native_spellings(typed: str, is_prefix: Callable[[str], bool], start: str = "") -> set[str]:
    """Returns what the letters may stand for after `start`, among the texts that `is_prefix` knows.

    Anything but a Latin letter stands for itself.
    """
    found = set()
    seen = set()
    pending = [(start, typed)]
    while pending:
        native, rest = pending.pop()
        if not rest:
            found.add(native)
        for letters, length in _next_letters(rest):
            step = native + letters, rest[length:]
            if step not in seen and is_prefix(step[0]):
                seen.add(step)
                pending.append(step)
    return found


def _next_letters(rest: str) -> Iterator[tuple[str, int]]:
    """Yields each native letter that may come next, and how many typed letters it takes."""
    if rest and not "a" <= rest[0] <= "z":
        yield rest[0], 1
    for initial in {"", rest[:1]}:
        for latin, letters in _by_initial().get(initial, ()):
            if rest.startswith(latin):
                yield letters, len(latin)


@cache
def _by_initial() -> dict[str, set[tuple[str, str]]]:
    found = defaultdict(set)
    for letters, spellings in _SPELLINGS.items():
        for latin in spellings:
            found[latin[:1]].add((latin, letters))
    return dict(found)


def _usual_spellings(piece: str) -> list[str]:
    by_key: dict[str, str] = {}
    for latin in _SPELLINGS.get(piece, [piece])[:2]:
        by_key.setdefault(romanised_key(latin), latin)
    return list(by_key.values())


def _hepburn(word: str) -> str:
    names = [unicodedata.name(letter) for letter in word.replace("ー", "")]
    text = " ".join(names).replace("HIRAGANA LETTER ", "").lower()
    for pattern, replacement in _HEPBURN:
        text = re.sub(pattern, replacement, text)
    return text
