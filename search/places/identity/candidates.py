"""The few pairs that are worth comparing, among many listings."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from math import cos, radians
from typing import NamedTuple, TypeVar

from gazetteer.lookup import Precision
from search.models import SourceName
from search.places.findings import JUDGED_SOURCE
from search.places.identity.comparison import MAX_APART_M, MAX_SAME_ADDRESS_M
from search.places.identity.grounds import GROUNDS_BY_TAG, HOSPITAL, STATION
from search.places.identity.names import KIND_WORD_WEIGHT, Rarity, name_words
from search.places.identity.profile import METRES_PER_DEGREE, PHONE_DIGITS, UNCERTAINTY_M, Profile

MAX_PAIRS_PER_CLUE = 40
"""Each listing is paired with at most this many of those that share one clue with it."""
MAX_WITH_ONE_PHONE = 20
"""A phone that more listings share is a call centre's, and tells nothing."""
# These begin the clues that are not words.
_PHONE, _ADDRESS, _SITE, _GROUNDS = "+", "#", "/", "="


class Sketch(NamedTuple):
    """The part of a profile that choosing pairs needs. Most listings are never read further."""

    key: str
    place_id: str
    source: str
    dataset: str
    name: str
    other_names: str
    door: str
    phone: str
    url: str
    categories: str
    cell: int
    lat: float
    lon: float
    precision: str
    outline: Sequence[float] | None


Entry = TypeVar("Entry", Sketch, Profile)


def candidate_pairs(
    entries: Collection[Entry], rarity: Rarity, wanted: Collection[str] | None = None
) -> Iterable[tuple[Entry, Entry]]:
    """Returns the pairs that are near and share a clue. With `wanted`, each has such a key."""
    pairs: dict[tuple[str, str], tuple[Entry, Entry]] = {}
    for clue, block in _blocks(entries, rarity).items():
        if clue[0] == _PHONE and len(block) > MAX_WITH_ONE_PHONE:
            continue
        if wanted is not None and not any(entry.key in wanted for entry in block):
            continue
        reach_m = MAX_SAME_ADDRESS_M if clue[0] == _ADDRESS else MAX_APART_M
        for a, b in _near_pairs(block, reach_m):
            if a.key > b.key:
                a, b = b, a
            if a.key != b.key and (wanted is None or a.key in wanted or b.key in wanted):
                pairs[a.key, b.key] = a, b
    return pairs.values()


def _blocks(entries: Collection[Entry], rarity: Rarity) -> dict[str, list[Entry]]:
    """Returns, for each clue that several entries have, the entries that have it."""
    # A page may call its place anything. Other listings of one place have names that are alike.
    sites = {_site(entry.url) for entry in entries if entry.source == SourceName.WEB}
    firsts: dict[str, Entry] = {}
    blocks: dict[str, list[Entry]] = {}
    for entry in entries:
        clues = _clues(entry, rarity)
        if sites and _site(entry.url) in sites:
            clues.add(_site(entry.url))
        for clue in clues:
            first = firsts.setdefault(clue, entry)
            if first is not entry:
                blocks.setdefault(clue, [first]).append(entry)
    return blocks


def _clues(entry: Sketch | Profile, rarity: Rarity) -> set[str]:
    words = name_words(entry.name)
    rare = [word for word in words if rarity.of(word) > KIND_WORD_WEIGHT]
    clues = {*rare, "".join(words), "".join(rare)}
    if entry.other_names:
        for name in entry.other_names.split("\n"):
            clues.add("".join(name_words(name)))
    if entry.phone:
        clues.add(_PHONE + entry.phone[-PHONE_DIGITS:])
    if entry.door and words:
        clues.add(_ADDRESS + entry.door + words[0][:2])
        clues.add(_ADDRESS + entry.door + (rare or words)[0][:2])
    # Records of one station or hospital may have no word in common.
    grounds = GROUNDS_BY_TAG.get(entry.categories.partition(" ")[0])
    if grounds in (STATION, HOSPITAL):
        clues.add(_GROUNDS + grounds)
    clues.discard("")
    return clues


def _site(url: str) -> str:
    return _SITE + url.partition("//")[2].partition("/")[0].removeprefix("www.")


def _near_pairs(block: list[Entry], reach_m: float) -> Iterator[tuple[Entry, Entry]]:
    """Sweeps from south to north, and pairs the entries whose squares of uncertainty overlap."""
    halves = [_radius_m(entry, reach_m) / METRES_PER_DEGREE for entry in block]
    squares = sorted((one.lat - halves[n], one.key, n) for n, one in enumerate(block))
    for at, (south, _, number) in enumerate(squares, 1):
        entry, half, tried = block[number], halves[number], 0
        for later in range(at, len(squares)):
            other_south, _, other = squares[later]
            if other_south > south + 2 * half or tried == MAX_PAIRS_PER_CLUE:
                break
            across = abs((block[other].lon - entry.lon + 180) % 360 - 180) * cos(radians(entry.lat))
            if across <= half + halves[other]:
                tried += 1
                yield entry, block[other]


def _radius_m(entry: Sketch | Profile, reach_m: float) -> float:
    if entry.precision != Precision.HOUSE and entry.source != JUDGED_SOURCE:
        return max(reach_m / 2, UNCERTAINTY_M[Precision(entry.precision)])
    if entry.outline:
        west, south, east, north = entry.outline
        return reach_m / 2 + max(north - south, east - west) * METRES_PER_DEGREE / 2
    return reach_m / 2
