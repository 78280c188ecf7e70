"""Towns, postcodes and streets, looked up across all data sets as if they were one."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from math import exp, log10, sqrt
from pathlib import Path

from gazetteer.folding import fold
from gazetteer.geometry import Box, Point
from gazetteer.index.file import IndexFile
from gazetteer.index.tables import Placing, PostalArea, Settlement, Stretch, Tables, TownTable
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
UNMISTAKABLE_POPULATION = 30_000  # The name of such a town outweighs a postcode that disagrees.
# The search for a position's town widens by these steps. Beyond the last, there is none.
TOWN_SEARCH_M = (12_000, 50_000, 250_000)
KNOWN_TOWN_POPULATION = 2_000  # Few have heard of a smaller town.
TYPE_LETTERS = 9  # Enough for "boulevard".
# What post offices add to a town's name: "København K", "Paris Cedex 08", "Dublin 2".
POSTAL_SUFFIX = re.compile(
    rf"( {languages.any_of('streets.postal_suffixes')})?"
    rf"( \d{{1,2}}{languages.any_of('text.ordinal_suffixes')}?| [a-z]| [ns][vo])?$"
)
# Each (language, a name's end with a case ending, its plain end).
TOWN_CASES = [
    (language, weak + ending, strong)
    for language in languages.values("streets.town_endings")
    for ending in languages.phrases("streets.town_endings", language)
    for weak, strong in languages.pairs("streets.town_stems", language)
]

# Likelihoods are in powers of ten of population: 1 makes up for a town ten times the size.
OTHER_NAME_PENALTY = 1.2  # "Monaco" is also Munich, which is 45 times the size.
DISTRICT_PENALTY = 0.3
NEARNESS_BONUSES = ((2.5, 60_000), (1.0, 800_000))  # Each fades over its metres.


def radius_m(population: int) -> float:
    """How far a town is built up, at about 5,000 people to a square kilometre."""
    return 8 * sqrt(population + 2_000)


def nearness(point: Point, near: Point | None) -> float:
    if near is None:
        return 0
    metres = point.distance_to(near)
    return sum(bonus * exp(-metres / fade) for bonus, fade in NEARNESS_BONUSES)


@cache
def built_in_tables() -> Tables:
    return Tables(IndexFile(BUILT_IN_INDEX))


class CombinedIndex:
    def __init__(self, tables: Sequence[Tables]) -> None:
        self.towns = [each.towns for each in tables if each.towns.names.trie]
        self.postcodes = [each.postcodes for each in tables if each.postcodes.codes.trie]
        self.streets = [each.streets for each in tables if each.streets]
        self.populated = [table for table in self.towns if not all(table.name_only)]
        self.places_by_key = lru_cache(maxsize=10_000)(self._places_by_key)
        self.areas = lru_cache(maxsize=10_000)(self._postal_areas)
        self.place_at = lru_cache(maxsize=10_000)(self._place_at)

    def places(self, name: str) -> Sequence[tuple[float, Settlement]]:
        """The places of that name with their likelihoods, likeliest first."""
        key = town_key(name)
        return self.places_by_key(key) or self._inflected(key)

    def postal_places(self, name: str) -> Sequence[tuple[float, Settlement]]:
        """The same for a name as it stands in an address."""
        return self.places(name) or self.places_by_key(POSTAL_SUFFIX.sub("", town_key(name)))

    def place_called(self, name: str, point: Point, reach_m: float) -> Settlement | None:
        """The nearest place in reach that has this name."""
        places = [(p.town.point.distance_to(point), p) for _, p in self.postal_places(name)]
        metres, place = min(places, key=lambda each: each[0], default=(0, None))
        return place if metres <= reach_m else None

    @staticmethod
    def street_keys(name: str) -> list[str]:
        """Those under which a street that is written so may be filed."""
        spellings = (name, *unclipped(name), *other_spellings(name))
        return list(dict.fromkeys(map(street_key, spellings)))

    def has_street(self, key: str) -> bool:
        return any(key in table.names.trie for table in self.streets)

    def stretches(self, key: str, box: Box = WORLD) -> Iterator[Stretch]:
        for table in self.streets:
            if key in table.names.trie:
                yield from table.stretches(key, box)

    def street_slips(self, name: str) -> set[str]:
        """The names of the streets that are one typing slip away."""
        # A slip in the street's type hides the type from the key, so the text is mended too.
        keys = {street_key(name[:-TYPE_LETTERS] + end) for end in edits(fold(name[-TYPE_LETTERS:]))}
        return {
            table[table.names[key][0]].street
            for table in self.streets
            for key in table.names.slips(street_key(name))
            | set(filter(table.names.trie.__contains__, keys))
        }

    def town_at(self, point: Point) -> Town | None:
        place = self.place_at(point)
        return place.whole if place else None

    def town_of(self, place: Settlement) -> Town:
        """The town that a place is, or lies in."""
        if place.name_only and (around := self.place_at(place.town.point)):
            metres = around.town.point.distance_to(place.town.point)
            if around.part_of or metres <= radius_m(around.town.population):
                return around.whole
        return place.whole

    def neighbour_of(self, town: Town) -> Town | None:
        """The town of its country that it would be said to be near."""
        rated = sorted(
            (metres / radius_m(table.populations[row]), at, row)
            for at, table in enumerate(self.populated)
            for metres, row in table.within(town.point, POSTAL_REACH_M)
            if table.populations[row] >= KNOWN_TOWN_POPULATION
        )
        others = (self.populated[at][row].whole for _, at, row in rated)
        return next(
            (t for t in others if t.country_code == town.country_code and t.name != town.name), None
        )

    def _postal_areas(self, code: str) -> Sequence[PostalArea]:
        """The areas with that code: those known by the whole of it first, the fictional last."""
        key = postcode_key(code)
        areas = self._areas(key)
        for country, first_part in postcode_first_parts(key):
            areas += [a for a in self._areas(first_part) if a.postcode.country_code == country]
        return sorted(areas, key=lambda area: area.postcode.country_code == FICTIONAL_COUNTRY)

    def _areas(self, key: str) -> list[PostalArea]:
        """What addresses tell of a code counts only in countries that have not listed it."""
        areas = [table[row] for table in self.postcodes for row in table.codes[key]]
        listed = [area for area in areas if area.placing is not Placing.ADDRESSES]
        countries = {area.postcode.country_code for area in listed}
        return listed + [area for area in areas if area.postcode.country_code not in countries]

    def _inflected(self, key: str) -> Sequence[tuple[float, Settlement]]:
        """Finnish for "in Turku" is "Turussa"."""
        return [
            (likelihood, place)
            for language, inflected, plain in TOWN_CASES
            if key.endswith(inflected)
            for likelihood, place in self.places_by_key(key.removesuffix(inflected) + plain)
            if language in languages_of(place.town.country_code)[:1] and not place.name_only
        ]

    def _places_by_key(self, key: str) -> Sequence[tuple[float, Settlement]]:
        places: list[Settlement] = []
        for table in self.towns:
            found = [table[row] for row in table.names[key]]
            places += [new for new in found if not any(_same(new, old) for old in places)]
        rated = [(_likelihood(place, key), place) for place in places]
        return sorted(rated, key=lambda each: -each[0])

    def _place_at(self, point: Point) -> Settlement | None:
        for reach in TOWN_SEARCH_M:
            best: tuple[float, TownTable, int] | None = None
            for table in self.populated:
                for metres, row in table.within(point, reach):
                    # A town draws farther than a village, but not so far as to swallow it.
                    remoteness = metres / sqrt(radius_m(table.populations[row]))
                    if (best is None or remoteness < best[0]) and not table.name_only[row]:
                        best = remoteness, table, row
            if best:
                return best[1][best[2]]
        return None


def _same(one: Settlement, other: Settlement) -> bool:
    return (
        one.town.country_code == other.town.country_code
        and one.town.point.distance_to(other.town.point) < SAME_PLACE_M
    )


def _likelihood(place: Settlement, key: str) -> float:
    return (
        log10(place.town.population + 100)
        - OTHER_NAME_PENALTY * (key not in town_keys(place.town.name))
        - DISTRICT_PENALTY * (place.part_of is not None)
    )
