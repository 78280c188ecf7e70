"""The few pairs that are worth comparing, among many listings."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from math import cos, radians

from search.places.identity.comparison import REACH_M, SAME_DOOR_M
from search.places.identity.names import KIND_WORD, Rarity
from search.places.identity.profile import METRES_PER_DEGREE, Profile

MOST_RIVALS = 40
"""Of those with one clue in common, each is tried with this many. It bounds the work."""
MOST_WITH_ONE_PHONE = 20
"""More than these share a call centre, which tells nothing."""

Clue = str | tuple[str, str]


def candidate_pairs(
    profiles: Collection[Profile], rarity: Rarity, wanted: Collection[str] | None = None
) -> Iterable[tuple[Profile, Profile]]:
    """Those that stand near and share a clue. One of each has a `wanted` key, if any are given."""
    having: dict[Clue, list[Profile]] = defaultdict(list)
    # A page may call its place anything. Other listings of one place have names that are alike.
    sites = {_site(profile) for profile in profiles if profile.is_web}
    for profile in profiles:
        if sites and (site := _site(profile)) in sites:
            having[site].append(profile)
        for clue in _clues(profile, rarity):
            having[clue].append(profile)
    pairs: dict[tuple[Profile, Profile], None] = {}
    for clue, block in having.items():
        is_call_centre = len(block) > MOST_WITH_ONE_PHONE and clue[0] == "+"
        if len(block) > 1 and not is_call_centre:
            for a, b in _near_pairs(block, SAME_DOOR_M if isinstance(clue, tuple) else REACH_M):
                if wanted is None or a.key in wanted or b.key in wanted:
                    pairs[(a, b) if a.key < b.key else (b, a)] = None
    return pairs


def _clues(profile: Profile, rarity: Rarity) -> set[Clue]:
    words = profile.words
    telling = [word for word in words if rarity.of(word) > KIND_WORD]
    clues: set[Clue] = {*telling, "".join(words), "".join(telling)}
    if profile.other_names:
        clues |= profile.spellings
    if profile.phone:
        clues.add("+" + profile.number)
    if profile.door and words:
        clues.add((profile.door, (telling or words)[0][:2]))
        clues.add((profile.door, words[0][:2]))
    clues.discard("")
    return clues


def _site(profile: Profile) -> str:
    return "/" + profile.url.partition("//")[2].partition("/")[0].removeprefix("www.")


def _near_pairs(block: list[Profile], reach_m: float) -> Iterator[tuple[Profile, Profile]]:
    """A sweep from south to north, over the squares that their places may lie in."""
    squares = []
    for profile in block:
        half = _radius_m(profile, reach_m) / METRES_PER_DEGREE
        squares.append((profile.lat - half, half, profile.key, profile))
    squares.sort()
    for at, (south, half, _, profile) in enumerate(squares, 1):
        tried, narrowing = 0, cos(radians(profile.lat))
        for later in range(at, len(squares)):
            other_south, other_half, _, other = squares[later]
            if other_south > south + 2 * half or tried == MOST_RIVALS:
                break
            if abs((other.lon - profile.lon + 180) % 360 - 180) * narrowing <= half + other_half:
                tried += 1
                yield profile, other


def _radius_m(profile: Profile, reach_m: float) -> float:
    if not profile.is_exact:
        return max(reach_m / 2, profile.uncertainty_m)
    if profile.outline:
        west, south, east, north = profile.outline
        return reach_m / 2 + max(north - south, east - west) * METRES_PER_DEGREE / 2
    return reach_m / 2
