"""The few pairs that are worth comparing, among many listings."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from math import cos, radians
from typing import NamedTuple, TypeVar

from gazetteer.lookup import Precision
from search.models import SourceName
from search.places.identity.comparison import REACH_M, SAME_DOOR_M
from search.places.identity.names import KIND_WORD, Rarity, name_words
from search.places.identity.profile import METRES_PER_DEGREE, PHONE_DIGITS, UNCERTAINTY_M, Profile

MOST_RIVALS = 40
"""Of those with one clue in common, each is tried with this many. It bounds the work."""
MOST_WITH_ONE_PHONE = 20
"""More than these share a call centre, which tells nothing."""
# Begin the clues that are no words.
_PHONE, _DOOR, _SITE = "+", "#", "/"


class Sketch(NamedTuple):
    """As much of a profile as choosing needs. Most listings are never read further."""

    key: str
    place_id: str
    source: str
    dataset: str
    name: str
    other_names: str
    door: str
    phone: str
    url: str
    cell: int
    lat: float
    lon: float
    precision: str
    outline: Sequence[float] | None


Entry = TypeVar("Entry", Sketch, Profile)


def candidate_pairs(
    entries: Collection[Entry], rarity: Rarity, wanted: Collection[str] | None = None
) -> Iterable[tuple[Entry, Entry]]:
    """Those that stand near and share a clue. One of each has a `wanted` key, if any are given."""
    pairs: dict[tuple[str, str], tuple[Entry, Entry]] = {}
    for clue, block in _blocks(entries, rarity).items():
        is_call_centre = clue[0] == _PHONE and len(block) > MOST_WITH_ONE_PHONE
        if is_call_centre or (wanted is not None and all(one.key not in wanted for one in block)):
            continue
        for a, b in _near_pairs(block, SAME_DOOR_M if clue[0] == _DOOR else REACH_M):
            if a.key != b.key and (wanted is None or a.key in wanted or b.key in wanted):
                first, second = (a, b) if a.key < b.key else (b, a)
                pairs[first.key, second.key] = first, second
    return pairs.values()


def _blocks(entries: Collection[Entry], rarity: Rarity) -> dict[str, list[Entry]]:
    """For each clue that several have, those that have it."""
    # A page may call its place anything. Other listings of one place have names that are alike.
    sites = {_site(entry.url) for entry in entries if entry.source == SourceName.WEB}
    firsts: dict[str, Entry] = {}
    blocks: dict[str, list[Entry]] = {}
    for entry in entries:
        clues = _clues(entry, rarity)
        if sites and (site := _site(entry.url)) in sites:
            clues.add(site)
        for clue in clues:
            if (first := firsts.setdefault(clue, entry)) is not entry:
                blocks.setdefault(clue, [first]).append(entry)
    return blocks


def _clues(entry: Sketch | Profile, rarity: Rarity) -> set[str]:
    words = name_words(entry.name)
    telling = [word for word in words if rarity.of(word) > KIND_WORD]
    clues = {*telling, "".join(words), "".join(telling)}
    if entry.other_names:
        clues.update("".join(name_words(name)) for name in entry.other_names.split("\n"))
    if entry.phone:
        clues.add(_PHONE + entry.phone[-PHONE_DIGITS:])
    if entry.door and words:
        clues.add(_DOOR + entry.door + words[0][:2])
        clues.add(_DOOR + entry.door + (telling or words)[0][:2])
    clues.discard("")
    return clues


def _site(url: str) -> str:
    return _SITE + url.partition("//")[2].partition("/")[0].removeprefix("www.")


def _near_pairs(block: list[Entry], reach_m: float) -> Iterator[tuple[Entry, Entry]]:
    """A sweep from south to north, over the squares that their places may lie in."""
    halves = [_radius_m(entry, reach_m) / METRES_PER_DEGREE for entry in block]
    squares = sorted((one.lat - halves[n], one.key, n) for n, one in enumerate(block))
    for at, (south, _, number) in enumerate(squares, 1):
        entry, half, tried = block[number], halves[number], 0
        for later in range(at, len(squares)):
            other_south, _, other = squares[later]
            if other_south > south + 2 * half or tried == MOST_RIVALS:
                break
            across = abs((block[other].lon - entry.lon + 180) % 360 - 180) * cos(radians(entry.lat))
            if across <= half + halves[other]:
                tried += 1
                yield entry, block[other]


def _radius_m(entry: Sketch | Profile, reach_m: float) -> float:
    if entry.precision != Precision.HOUSE:
        return max(reach_m / 2, UNCERTAINTY_M[Precision(entry.precision)])
    if entry.outline:
        west, south, east, north = entry.outline
        return reach_m / 2 + max(north - south, east - west) * METRES_PER_DEGREE / 2
    return reach_m / 2
