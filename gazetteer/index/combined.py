"""Looks up towns, postcodes and streets across all data sets, as if they were one."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from math import exp, inf, log10, sqrt
from pathlib import Path

from gazetteer.folding import fold
from gazetteer.geometry import Box, Point
from gazetteer.index.file import IndexFile
from gazetteer.index.native_streets import NativeStreets
from gazetteer.index.tables import (
    PositionSource,
    PostalArea,
    Settlement,
    StreetSegment,
    Tables,
    TownTable,
)
from gazetteer.locales import languages
from gazetteer.locales.countries import languages_of
from gazetteer.lookup import FICTIONAL_COUNTRY, Town
from gazetteer.names.keys import (
    edits,
    postcode_first_parts,
    postcode_key,
    street_key,
    town_key,
    town_keys,
    unclipped,
)
from gazetteer.names.ordinals import other_spellings

BUILT_IN_INDEX = Path(__file__).parents[1] / "data" / "towns.index"
WORLD = Box(-180, -90, 180, 90)

# Two entries of one name and country that are this close are the same place.
SAME_PLACE_M = 25_000
POSTAL_REACH_M = 60_000  # How far from a town an address may bear its name.
MAJOR_TOWN_POPULATION = 30_000  # The name of such a town outweighs a postcode that disagrees.
# The search for a position's town widens by these steps. Beyond the last, there is none.
TOWN_SEARCH_M = (12_000, 50_000, 250_000)
KNOWN_TOWN_POPULATION = 2_000  # Few have heard of a smaller town.
MAX_STREET_TYPE_CHARS = 9  # Enough for "boulevard".
# What post offices add to a town's name: "København K", "Paris Cedex 08", "Dublin 2".
POSTAL_SUFFIX = re.compile(
    rf"( {languages.any_of('streets.postal_suffixes')})?"
    rf"( \d{{1,2}}{languages.any_of('text.ordinal_suffixes')}?| [a-z]| [ns][vo])?$"
)


def _town_cases() -> list[tuple[str, str, str]]:
    """Returns (language, inflected ending, plain ending) for each way to inflect a town's name."""
    cases = []
    for language in languages.values("streets.town_endings"):
        for ending in languages.phrases("streets.town_endings", language):
            for weak, strong in languages.pairs("streets.town_stems", language):
                cases.append((language, weak + ending, strong))
    return cases


TOWN_CASES = _town_cases()

# Likelihoods are in powers of ten of population: 1 makes up for a town ten times the size.
OTHER_NAME_PENALTY = 1.2  # "Monaco" is also Munich, which is 45 times the size.
DISTRICT_PENALTY = 0.3
PROXIMITY_BONUSES = ((2.5, 60_000), (1.0, 800_000))  # Each fades over its metres.


def radius_m(population: int) -> float:
    """Returns the radius of a town's built-up area, at about 5,000 people per square kilometre."""
    return 8 * sqrt(population + 2_000)


def proximity_bonus(point: Point, near: Point | None) -> float:
    """Returns the bonus to a place's likelihood for being close to the user."""
    if near is None:
        return 0
    metres = point.distance_to(near)
    return sum(bonus * exp(-metres / fade) for bonus, fade in PROXIMITY_BONUSES)


@cache
def built_in_tables() -> Tables:
    return Tables(IndexFile(BUILT_IN_INDEX))


class CombinedIndex:
    def __init__(self, tables: Sequence[Tables]) -> None:
        self.towns = [each.towns for each in tables if each.towns.names.trie]
        self.postcodes = [each.postcodes for each in tables if each.postcodes.codes.trie]
        self.streets = [each.streets for each in tables if each.streets]
        self._native_streets = NativeStreets([table.names for table in self.streets])
        self.populated = [table for table in self.towns if not all(table.name_only)]
        self.places_by_key = lru_cache(maxsize=10_000)(self._places_by_key)
        self.areas = lru_cache(maxsize=10_000)(self._postal_areas)
        self.place_at = lru_cache(maxsize=10_000)(self._place_at)

    def places(self, name: str) -> Sequence[tuple[float, Settlement]]:
        """Returns the places of that name with their likelihoods, likeliest first."""
        key = town_key(name)
        return self.places_by_key(key) or self._inflected(key)

    def postal_places(self, name: str) -> Sequence[tuple[float, Settlement]]:
        """Works like `places`, but also accepts a postal suffix, as in "Dublin 2"."""
        return self.places(name) or self.places_by_key(POSTAL_SUFFIX.sub("", town_key(name)))

    def place_called(self, name: str, point: Point, reach_m: float) -> Settlement | None:
        """Returns the nearest place in reach that has this name."""
        nearest, nearest_m = None, inf
        for _, place in self.postal_places(name):
            metres = place.town.point.distance_to(point)
            if metres <= reach_m and metres < nearest_m:
                nearest, nearest_m = place, metres
        return nearest

    def street_keys(self, name: str) -> list[str]:
        """Returns the index keys under which a street of this name may be stored."""
        spellings = (name, *unclipped(name), *other_spellings(name))
        return list(dict.fromkeys([*map(street_key, spellings), *self._native_streets.keys(name)]))

    def has_street(self, key: str) -> bool:
        return any(key in table.names.trie for table in self.streets)

    def segments(self, key: str, box: Box = WORLD) -> Iterator[StreetSegment]:
        for table in self.streets:
            if key in table.names.trie:
                yield from table.segments(key, box)

    def street_typo_matches(self, name: str) -> set[str]:
        """Returns the names of the streets that are one typo away."""
        # A typo in the street type hides the type from the key, so the text is corrected too.
        start, end = name[:-MAX_STREET_TYPE_CHARS], fold(name[-MAX_STREET_TYPE_CHARS:])
        corrected_keys = {street_key(start + edited) for edited in edits(end)}
        names = set()
        for table in self.streets:
            keys = table.names.typo_matches(street_key(name))
            keys.update(key for key in corrected_keys if key in table.names.trie)
            for key in keys:
                first_row = table.names[key][0]
                names.add(table[first_row].street)
        return names

    def town_at(self, point: Point) -> Town | None:
        place = self.place_at(point)
        return place.whole if place else None

    def town_of(self, place: Settlement) -> Town:
        """Returns the town that a place is, or lies in."""
        if not place.name_only:
            return place.whole
        around = self.place_at(place.town.point)
        if around:
            metres = around.town.point.distance_to(place.town.point)
            if around.part_of or metres <= radius_m(around.town.population):
                return around.whole
        return place.whole

    def neighbour_of(self, town: Town) -> Town | None:
        """Returns the town in the same country that people would say this one is near."""
        rated = []
        for at, table in enumerate(self.populated):
            for metres, row in table.within(town.point, POSTAL_REACH_M):
                population = table.populations[row]
                if population >= KNOWN_TOWN_POPULATION:
                    rated.append((metres / radius_m(population), at, row))
        for _, at, row in sorted(rated):
            other = self.populated[at][row].whole
            if other.country_code == town.country_code and other.name != town.name:
                return other
        return None

    def _postal_areas(self, code: str) -> Sequence[PostalArea]:
        """Returns the areas with that code: full matches first, and the sample town last."""
        key = postcode_key(code)
        areas = self._areas(key)
        for country, first_part in postcode_first_parts(key):
            for area in self._areas(first_part):
                if area.postcode.country_code == country:
                    areas.append(area)
        return sorted(areas, key=lambda area: area.postcode.country_code == FICTIONAL_COUNTRY)

    def _areas(self, key: str) -> list[PostalArea]:
        """Returns a key's areas. Those derived from addresses count only where no list has it."""
        areas = []
        for table in self.postcodes:
            for row in table.codes[key]:
                areas.append(table[row])
        listed = [area for area in areas if area.position_source is not PositionSource.ADDRESSES]
        countries = {area.postcode.country_code for area in listed}
        return listed + [area for area in areas if area.postcode.country_code not in countries]

    def _inflected(self, key: str) -> Sequence[tuple[float, Settlement]]:
        """Returns the towns whose inflected name is the key. Finnish "Turussa" is "in Turku"."""
        found = []
        for language, inflected, plain in TOWN_CASES:
            if not key.endswith(inflected):
                continue
            for likelihood, place in self.places_by_key(key.removesuffix(inflected) + plain):
                is_main_language = language in languages_of(place.town.country_code)[:1]
                if is_main_language and not place.name_only:
                    found.append((likelihood, place))
        return found

    def _places_by_key(self, key: str) -> Sequence[tuple[float, Settlement]]:
        places: list[Settlement] = []
        for table in self.towns:
            from_earlier_tables = tuple(places)
            for row in table.names[key]:
                place = table[row]
                if not any(_is_same_place(place, earlier) for earlier in from_earlier_tables):
                    places.append(place)
        rated = [(_likelihood(place, key), place) for place in places]
        return sorted(rated, key=lambda each: -each[0])

    def _place_at(self, point: Point) -> Settlement | None:
        for reach in TOWN_SEARCH_M:
            best: tuple[float, TownTable, int] | None = None
            for table in self.populated:
                for metres, row in table.within(point, reach):
                    # A town reaches farther than a village, but must not swallow it.
                    remoteness = metres / sqrt(radius_m(table.populations[row]))
                    if (best is None or remoteness < best[0]) and not table.name_only[row]:
                        best = remoteness, table, row
            if best:
                return best[1][best[2]]
        return None


def _is_same_place(one: Settlement, other: Settlement) -> bool:
    return (
        one.town.country_code == other.town.country_code
        and one.town.point.distance_to(other.town.point) < SAME_PLACE_M
    )


def _likelihood(place: Settlement, key: str) -> float:
    likelihood = log10(place.town.population + 100)
    if key not in town_keys(place.town.name):
        likelihood -= OTHER_NAME_PENALTY
    if place.part_of is not None:
        likelihood -= DISTRICT_PENALTY
    return likelihood
