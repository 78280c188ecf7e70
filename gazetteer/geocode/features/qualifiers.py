"""Checks the words that follow a name, such as "Mannerheimintie 5, Helsinki", against a feature."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache
from itertools import chain, islice, product
from typing import NamedTuple

from babel import Locale

from gazetteer.geocode.features.feature import Feature, Layer
from gazetteer.geocode.features.name_costs import (
    MIN_PREFIX_TYPO_CHARS,
    TYPO_COST,
    is_typo_of,
)
from gazetteer.geocode.parser import MAX_NAME_WORDS, is_postcode
from gazetteer.geocode.pinning import NEAR_USER_M, NEIGHBOURHOOD_M, POSTCODE_REACH_M
from gazetteer.geometry import Box, Point
from gazetteer.index.combined import POSTAL_REACH_M, CombinedIndex, proximity_bonus, radius_m
from gazetteer.index.tables import Settlement
from gazetteer.names.countries import (
    countries,
    country_code,
    country_name,
    region_code,
    region_name,
    same_country,
)
from gazetteer.names.keys import house_keys, postcode_key, street_key, town_key, words_of

MAX_CENTRES = 3
MAX_TOWN_COMPLETIONS = 100
MIN_TOWN_PREFIX_CHARS = 4
MAX_UNKNOWN_WORDS = 2
MAX_BARELY_BEGUN_CHARS = 2
MAX_HOUSE_NUMBER_CHARS = 4
STREET_REACH_M = 150
COMMON_LANGUAGES = ("de", "es", "fr", "it")

PART_COST = 0.1
"""A name that has all the words comes before a shorter one that lies in such a place."""
UNFINISHED_COST = 0.4
BARELY_BEGUN_COST = 1.2
"""In "Delancey S" the last word more likely belongs to the name than begins an address."""
NEARBY_COST = 0.4
UNCHECKED_COST = 0.6
OTHER_POSTCODE_COST = 1.0
UNKNOWN_AREA_COST = 1.0
MAX_COST = 3.0


class Role(Enum):
    PLAIN = auto()
    TOWN = auto()
    UNCHECKED = auto()
    """Nothing speaks for or against the part, so it passes only beside the right town."""


class Part(NamedTuple):
    """A run of the words."""

    text: str
    word_count: int
    unfinished: bool
    follows_comma: bool
    is_set_apart: bool

    @property
    def unfinished_cost(self) -> float:
        if self.follows_comma or len(self.text) > MAX_BARELY_BEGUN_CHARS:
            return UNFINISHED_COST
        return BARELY_BEGUN_COST


Fit = tuple[float, Role]


class Qualifiers:
    def __init__(
        self, index: CombinedIndex, words: Sequence[str], first: int, unfinished: bool
    ) -> None:
        """Takes the words from `first` on. Each keeps the comma that follows it."""
        self._index = index
        self._parts: list[list[Part]] = []
        for start in range(first, len(words)):
            self._parts.append(list(_parts_from(start, words, unfinished)))

    def cost(self, feature: Feature) -> float | None:
        """Returns the cost of the words as the feature's address, or None if they are not."""
        # For each number of words that are explained: the least cost of each set of roles.
        costs: list[dict[frozenset[Role], float]] = [{frozenset(): 0}]
        costs += [{} for _ in self._parts]
        fits: dict[Part, list[Fit]] = {}
        for start, parts in enumerate(self._parts):
            for (roles, cost), part in product(costs[start].items(), parts):
                if part not in fits:
                    fits[part] = list(self._fits(part, feature))
                reached = costs[start + part.word_count]
                for own_cost, role in fits[part]:
                    total = cost + own_cost + PART_COST
                    if total < reached.get(roles | {role}, MAX_COST):
                        reached[roles | {role}] = total
        passing = []
        for roles, cost in costs[-1].items():
            if Role.UNCHECKED not in roles or Role.TOWN in roles:
                passing.append(cost)
        return min(passing, default=None)

    def may_fit(self) -> bool:
        """Tells whether the words begin like any address. If not, no look-up is needed."""
        if len(self._parts) <= 1:
            return True
        for part in self._parts[0]:
            text = part.text
            if part.unfinished and part.word_count <= MAX_UNKNOWN_WORDS:
                return True
            if part.follows_comma or any(map(str.isdigit, text)):
                return True
            if self._index.postal_places(text) or self._index.has_street(street_key(text)):
                return True
            if _country_called(text) or region_code(text, None):
                return True
        return False

    def centres(self, near: Point | None) -> list[Point]:
        """Returns where the words point to, the most exact first. A common name is sought there."""
        points = []
        towns = []
        for part in dict.fromkeys(chain(*self._parts)):
            if near:
                box = Box.around(near, NEAR_USER_M)
                for segment in islice(self._index.segments(street_key(part.text), box), 1):
                    points.append(segment.point)
            if is_postcode(part.text):
                points += [area.postcode.point for area in self._index.areas(part.text)]
            if not country_code(part.text) or part in self._parts[0]:
                for likelihood, place in self._index.postal_places(part.text):
                    rating = likelihood + proximity_bonus(place.town.point, near)
                    towns.append((part.word_count, rating, place.town.point))
        towns.sort(key=lambda each: each[:2], reverse=True)
        points = points[: MAX_CENTRES - 1] + [point for _, _, point in towns]
        return list(dict.fromkeys(points))[:MAX_CENTRES]

    def _fits(self, part: Part, feature: Feature) -> Iterator[Fit]:
        if feature.address.street and feature.name:
            yield from self._street_fits(part, feature)
        yield from _country_fits(part, feature)
        if feature.town is None:
            return
        yield from self._town_fits(part, feature)
        yield from self._postcode_fits(part, feature)
        # Counties and most provinces are not known: "Helsinki, Uusimaa".
        is_words = part.text.replace(" ", "").replace("-", "").isalpha()
        is_known = _country_called(part.text) or region_code(
            part.text, feature.address.country_code
        )
        if part.is_set_apart and is_words and not is_known:
            yield UNKNOWN_AREA_COST, Role.UNCHECKED

    def _street_fits(self, part: Part, feature: Feature) -> Iterator[Fit]:
        address = feature.address
        if part.text[0].isdigit() and len(part.text) <= MAX_HOUSE_NUMBER_CHARS + 3:
            numbers = {number for number, _ in house_keys(part.text)}
            own = {number for number, _ in house_keys(address.housenumber or "")}
            if numbers & own:
                yield 0, Role.PLAIN
            elif not own and len(part.text) <= MAX_HOUSE_NUMBER_CHARS:
                yield UNCHECKED_COST, Role.UNCHECKED
        keys = self._index.street_keys(part.text)
        if address.street and street_key(address.street) in keys:
            yield 0, Role.PLAIN
        elif _begins(address.street, part):
            yield part.unfinished_cost, Role.PLAIN
        elif self._is_beside(keys, feature.point):
            yield NEARBY_COST, Role.PLAIN

    def _is_beside(self, street_keys: list[str], point: Point) -> bool:
        for key in street_keys:
            for segment in self._index.segments(key, Box.around(point, NEIGHBOURHOOD_M)):
                for row in segment.houses:
                    if segment.table.point(row).distance_to(point) <= STREET_REACH_M:
                        return True
        return False

    def _town_fits(self, part: Part, feature: Feature) -> Iterator[Fit]:
        key, city = town_key(part.text), town_key(feature.address.city or "")
        if key == city:
            yield 0, Role.TOWN
            return
        named = self._index.postal_places(part.text)
        for _, place in named:
            cost = self._cost_within(place, feature)
            if cost is not None:
                yield cost, Role.TOWN
        if _begins(city, part):
            yield part.unfinished_cost, Role.TOWN
        elif not named and len(key) >= MIN_PREFIX_TYPO_CHARS and is_typo_of(key, city):
            yield TYPO_COST / 2, Role.TOWN
        elif part.unfinished and len(key) >= MIN_TOWN_PREFIX_CHARS:
            for place in self._completions(key):
                cost = self._cost_within(place, feature)
                if cost is not None:
                    yield part.unfinished_cost + cost, Role.TOWN

    def _completions(self, beginning: str) -> Iterator[Settlement]:
        for table in self._index.towns:
            for key in islice(table.names.completions(beginning), MAX_TOWN_COMPLETIONS):
                for _, place in self._index.places_by_key(key):
                    yield place

    def _cost_within(self, place: Settlement, feature: Feature) -> float | None:
        """Returns a cost unless the feature lies outside the place, whose edge is only a guess."""
        town = place.town
        if town.point == feature.point or town.country_code != feature.address.country_code:
            return None
        if town == feature.town:
            return 0
        if feature.layer is Layer.CITY:
            return None
        metres = town.point.distance_to(feature.point)
        reach = radius_m(town.population)
        if place.part_of or place.name_only:
            reach = max(reach, NEIGHBOURHOOD_M / 2)
        if metres > min(reach, POSTAL_REACH_M):
            return None
        return NEARBY_COST * (1 + metres / reach)

    def _postcode_fits(self, part: Part, feature: Feature) -> Iterator[Fit]:
        key, own = postcode_key(part.text), postcode_key(feature.address.postcode or "")
        if own and key == own:
            yield 0, Role.TOWN
            return
        if own and part.unfinished and key and own.startswith(key):
            yield part.unfinished_cost, Role.PLAIN
        if not is_postcode(part.text):
            return
        distances = []
        for area in self._index.areas(part.text):
            if same_country(area.postcode.country_code, feature.address.country_code or ""):
                distances.append(area.postcode.point.distance_to(feature.point))
        metres = min(distances, default=None)
        if metres is not None and metres <= max(NEIGHBOURHOOD_M, feature.radius_m):
            cost = NEARBY_COST * min(1, metres / NEIGHBOURHOOD_M)
            if own and not (own.startswith(key) or key.startswith(own)):
                cost += OTHER_POSTCODE_COST / 2
            yield cost, Role.TOWN
        elif metres is not None and metres <= POSTCODE_REACH_M and not own:
            yield OTHER_POSTCODE_COST, Role.PLAIN
        elif own:
            yield OTHER_POSTCODE_COST, Role.UNCHECKED
        else:
            yield UNCHECKED_COST, Role.UNCHECKED


def _parts_from(start: int, words: Sequence[str], unfinished: bool) -> Iterator[Part]:
    for stop in range(start + 1, min(start + MAX_NAME_WORDS, len(words)) + 1):
        is_last, has_comma = stop == len(words), words[stop - 1].endswith(",")
        follows_comma = start > 0 and words[start - 1].endswith(",")
        text = " ".join(words[start:stop]).rstrip(",")
        is_unfinished = unfinished and is_last and not has_comma
        is_set_apart = follows_comma and (has_comma or is_last)
        yield Part(text, stop - start, is_unfinished, follows_comma, is_set_apart)
        if has_comma:
            return


def _begins(name: str | None, part: Part) -> bool:
    typed = " ".join(words_of(part.text))
    return part.unfinished and bool(typed) and " ".join(words_of(name or "")).startswith(typed)


def _country_fits(part: Part, feature: Feature) -> Iterator[Fit]:
    address = feature.address
    country = address.country_code
    if not country or feature.layer is Layer.COUNTRY:
        return
    named = _country_called(part.text)
    if named and same_country(named, country):
        # A town's own name and its country leave no doubt about what stands between them.
        yield 0, Role.TOWN if feature.layer is Layer.CITY else Role.PLAIN
    elif address.region and region_code(part.text, country) == address.region:
        yield 0, Role.PLAIN
    elif _begins(country_name(country), part) or _begins(
        region_name(address.region, country), part
    ):
        yield part.unfinished_cost, Role.PLAIN


def _country_called(name: str) -> str | None:
    return country_code(name) or _translated_countries().get(town_key(name))


@cache
def _translated_countries() -> dict[str, str]:
    """Returns the codes by the keys of the names that replies in common languages give."""
    codes = {}
    for language in COMMON_LANGUAGES:
        names = Locale(language).territories
        for code in countries().keys() & names.keys():
            codes[town_key(names[code])] = code
    return codes
