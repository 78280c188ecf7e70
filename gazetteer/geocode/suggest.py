"""Completes a place while it is being typed."""

from collections.abc import Iterator
from heapq import nlargest
from itertools import islice

from gazetteer.geocode.forward import MAX_TEXT_CHARS, Geocoder, Scored, best_of
from gazetteer.geocode.parser import street_and_number
from gazetteer.geocode.pinning import MAX_SEGMENTS, NEAR_USER_M
from gazetteer.geometry import Box, Point
from gazetteer.index.combined import CombinedIndex, proximity_bonus
from gazetteer.index.tables import StreetSegment
from gazetteer.lookup import Location, Precision
from gazetteer.map_links import map_link_in
from gazetteer.names.keys import street_prefix_key, town_key, words_of

MIN_PREFIX_CHARS = 2
MIN_STREET_PREFIX_CHARS = 4
MAX_TOWN_KEYS = 20_000
MAX_STREETS = 12
MAX_TOWNS = 40
NEARBY_M = 50_000


def suggest(
    index: CombinedIndex, geocoder: Geocoder, prefix: str, near: Point | None, limit: int
) -> list[Location]:
    if map_link_in(prefix):
        return [geocoder.with_unique_label(one) for one in geocoder.geocode(prefix, near, limit)]
    key = town_key(prefix)
    if len(key) < MIN_PREFIX_CHARS or len(prefix) > MAX_TEXT_CHARS:
        return []
    houses = _houses(index, geocoder, prefix, near, limit)
    if houses:
        return [geocoder.with_unique_label(house) for house in houses]
    towns = best_of(list(_towns(index, geocoder, key, near)), limit)
    streets = []
    for name in _street_names(index, prefix, near):
        for location in geocoder.geocode(name, near, 1):
            if location.address.street:
                streets.append(location)
    # Streets may take half of the list, and any room that the towns leave.
    town_count = max(limit // 2, limit - len(streets))
    by_label = {location.label: location for location in towns[:town_count] + streets}
    found = list(by_label.values())[:limit] or geocoder.geocode(prefix, near, limit)
    return [geocoder.with_unique_label(location) for location in found]


def _houses(
    index: CombinedIndex, geocoder: Geocoder, prefix: str, near: Point | None, limit: int
) -> list[Location]:
    """Completes the number in "Fredrikinkatu 5", or the street in "5 Baker St"."""
    street, number = street_and_number(prefix.strip())
    if not number or "," in prefix:
        return []
    if prefix.lstrip().startswith(number):
        lines = [f"{number} {name}" for name in _street_names(index, street, near)]
    else:
        lines = [f"{street} {label}" for label in _numbers(index, street, number, near)]
    houses: dict[str, Location] = {}
    for line in lines[: 2 * limit]:
        for location in geocoder.geocode(line, near, 1, exact=True):
            if location.precision is Precision.HOUSE:
                houses.setdefault(location.label, location)
    return list(houses.values())[:limit]


def _numbers(index: CombinedIndex, street: str, typed: str, near: Point | None) -> list[str]:
    """Returns a street's house numbers that begin as typed, lowest first."""
    segments: list[StreetSegment] = []
    for key in index.street_keys(street):
        nearby = list(index.segments(key, Box.around(near, NEAR_USER_M))) if near else []
        segments += nearby or islice(index.segments(key), MAX_SEGMENTS)
    beginning = "".join(words_of(typed))
    numbers = set()
    for segment in segments:
        for row in segment.houses:
            house = segment.table.house(row)
            is_within_range = str(house.number) == beginning
            if is_within_range or "".join(words_of(house.label)).startswith(beginning):
                numbers.add((house.number, house.label))
    return [label for _, label in sorted(numbers)]


def _towns(
    index: CombinedIndex, geocoder: Geocoder, prefix: str, near: Point | None
) -> Iterator[Scored]:
    """Yields the scored towns that start with the prefix: the nearby ones and the largest."""
    keys = set()
    for table in index.towns:
        nearby = set()
        if near:
            nearby = {row for _, row in table.within(near, NEARBY_M)}
        entries = []
        for key in islice(table.names.completions(prefix), MAX_TOWN_KEYS):
            for row in table.names[key]:
                entries.append((row in nearby, table.populations[row], key))
        nearby_first = nlargest(MAX_TOWNS, entries)
        largest_first = nlargest(MAX_TOWNS, entries, key=lambda entry: entry[1:])
        for _, _, key in nearby_first + largest_first:
            keys.add(key)
    for key in sorted(keys):
        for likelihood, place in index.places_by_key(key):
            town = place.town
            # Another name counts once most of it is typed: "hel" is not yet "Helvetia".
            if town_key(town.name) == key or 3 * len(prefix) >= 2 * len(key):
                yield (
                    likelihood + proximity_bonus(town.point, near),
                    geocoder.locator.of_place(place),
                )


def _street_names(index: CombinedIndex, prefix: str, near: Point | None) -> list[str]:
    key = street_prefix_key(prefix)
    if len(key) < MIN_STREET_PREFIX_CHARS:
        return []
    segments = []
    for table in index.streets:
        for name in islice(table.names.completions(key), 50 * MAX_STREETS):
            for row in table.names[name][:MAX_STREETS]:
                segments.append(table[row])
    if near:
        segments.sort(key=lambda segment: segment.point.distance_to(near))
    else:
        segments.sort(key=lambda segment: -len(segment.houses))
    names = dict.fromkeys(segment.street for segment in segments)
    return list(names)[:MAX_STREETS]
