"""Sorts listings into places: the best matches first, and no two that contradict each other."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache
from itertools import product

from search.models import SourceName
from search.places.identity.candidates import candidate_pairs
from search.places.identity.comparison import Comparison
from search.places.identity.profile import Profile

MIN_GROUP_SCORE = -3.0
"""Two that score below this stay apart, however well a third matches both."""

Rulings = Mapping[frozenset[str], bool]
"""The operator has ruled, for each of these pairs of keys, whether it is one place."""
Score = Callable[[Profile, Profile], float]


def is_compared(profile: Profile) -> bool:
    """A crawled site follows its anchor, and a bench or a stop with no name is only itself."""
    return not profile.anchor and bool(profile.name or profile.is_web)


def group(
    profiles: Collection[Profile], rulings: Rulings, comparison: Comparison
) -> list[list[Profile]]:
    """Returns the listings of each place. The order in which the listings came does not matter."""
    score: Score = cache(comparison.score)
    places = _Places(profiles, rulings)
    for a, b in _fixed_pairs(profiles, rulings):
        places.join(a, b)
    distinct = _without_repeats(filter(is_compared, profiles), places)
    found = [(a, b) for a, b in candidate_pairs(distinct, comparison.rarity) if score(a, b) > 0]
    # What pages say never joins or parts the places of other sources, so those come first.
    found.sort(key=lambda pair: (pair[0].is_web or pair[1].is_web, -score(*pair), _age(*pair)))
    matches = _Matches(distinct, places, rulings, score)
    for a, b in found:
        matches.consider(a, b)
    return list({id(members): members for members in places.of.values()}.values())


class _Places:
    def __init__(self, profiles: Iterable[Profile], rulings: Rulings) -> None:
        self.of = {profile: [profile] for profile in profiles}
        self._parted = [keys for keys, same in rulings.items() if not same]

    def join(self, a: Profile, b: Profile) -> bool:
        """Joins their places. Returns False instead if the operator has parted them."""
        fewer, more = sorted((self.of[a], self.of[b]), key=len)
        if fewer is more:
            return True
        if self._parted:
            fewer_keys = {profile.key for profile in fewer}
            more_keys = {profile.key for profile in more}
            for keys in self._parted:
                if keys & fewer_keys and keys & more_keys:
                    return False
        more += fewer
        self.of.update(dict.fromkeys(fewer, more))
        return True


class _Matches:
    """Joins places by the comparison.

    What the operator has joined or corrected contradicts itself on purpose. So a listing need only
    agree with those that it matches, and not with all the rest of the place.
    """

    def __init__(
        self, compared: Collection[Profile], places: _Places, rulings: Rulings, score: Score
    ) -> None:
        self._compared = set(compared)
        self._places = places
        self._matched = _Places(compared, {})
        self._score = score
        self._bound_keys: set[str] = set()
        for keys, same in rulings.items():
            if same:
                self._bound_keys |= keys

    def consider(self, a: Profile, b: Profile) -> None:
        is_one_place = self._places.of[a] is self._places.of[b]
        if is_one_place or (self._may_join(a, b) and self._places.join(a, b)):
            self._matched.join(a, b)

    def _may_join(self, a: Profile, b: Profile) -> bool:
        first, second = self._whole_place(a), self._whole_place(b)
        by_page = a.is_web or b.is_web
        if by_page and _without_pages(first + second):
            return _agree(first, second, by_page, self._score)
        if not _agree(_services(first), _services(second), False, self._score):
            return False
        return _agree(self._witnesses(a), self._witnesses(b), by_page, self._score)

    def _whole_place(self, profile: Profile) -> list[Profile]:
        return [member for member in self._places.of[profile] if member in self._compared]

    def _witnesses(self, profile: Profile) -> list[Profile]:
        """Returns it and the listings that it matches, except a service that corrects them."""
        witnesses = []
        for member in self._matched.of[profile]:
            is_correction = member.source == SourceName.DIRECTORY and member.key in self._bound_keys
            if member is profile or not is_correction:
                witnesses.append(member)
        return witnesses


def _fixed_pairs(
    profiles: Collection[Profile], rulings: Rulings
) -> Iterator[tuple[Profile, Profile]]:
    """Yields the pairs that belong together with no comparison."""
    by_key = {profile.key: profile for profile in profiles}
    for one in profiles:
        if one.anchor in by_key:
            yield one, by_key[one.anchor]
    for keys, same in rulings.items():
        if same and keys <= by_key.keys():
            first, second = keys
            yield by_key[first], by_key[second]
    for one in profiles:
        if one.tied_to:
            # The listing that gave a place its id may be gone.
            heirs = (other for other in profiles if other.place_id == one.tied_to and other != one)
            tied = by_key.get(one.tied_to) or min(heirs, key=_age, default=None)
            if tied:
                yield one, tied


def _without_repeats(profiles: Iterable[Profile], places: _Places) -> list[Profile]:
    """A site may have its name and address at the foot of a thousand pages. One stands for all."""
    firsts: dict[object, Profile] = {}
    distinct = []
    for one in sorted(profiles, key=_age):
        content: object = one.key
        if one.is_web:
            where = (one.street, one.housenumber, one.lat, one.lon)
            content = (one.publisher, one.name, where, one.phone, one.closed)
        first = firsts.setdefault(content, one)
        if first is one or not places.join(first, one):
            distinct.append(one)
        else:
            first.lists |= one.lists
    return distinct


def _agree(first: list[Profile], second: list[Profile], by_page: bool, score: Score) -> bool:
    """Whether two groups may be one. `by_page` says that the match between them is a page's."""
    independent = _without_pages(first), _without_pages(second)
    if all(independent):
        if by_page:
            return False
        first, second = independent
    best: dict[tuple[str, str], float] = {}
    for a, b in product(first, second):
        odds = score(a, b) if a.key < b.key else score(b, a)
        if odds <= 0 and not a.lists.isdisjoint(b.lists):
            return False
        if a.words and b.words and a.is_web == b.is_web and (by_page or not a.is_web):
            best[a.publisher, b.publisher] = max(odds, best.get((a.publisher, b.publisher), odds))
    # A page that matches a place's record joins it, whatever other pages have said.
    if by_page and any(independent):
        return True
    return all(odds > MIN_GROUP_SCORE for odds in best.values())


def _without_pages(profiles: list[Profile]) -> list[Profile]:
    return [profile for profile in profiles if not profile.is_web]


def _services(profiles: list[Profile]) -> list[Profile]:
    return [profile for profile in profiles if profile.source == SourceName.DIRECTORY]


def _age(*profiles: Profile) -> list[int]:
    return sorted(profile.pk for profile in profiles)
