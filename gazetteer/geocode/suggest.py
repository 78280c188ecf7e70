"""Completes a place while it is being typed."""

from collections.abc import Iterator
from heapq import nlargest
from itertools import islice

from gazetteer.geocode.forward import LONGEST_TEXT, Geocoder, Scored, best_of
from gazetteer.geometry import Point
from gazetteer.index.combined import CombinedIndex, nearness
from gazetteer.lookup import Location
from gazetteer.names.keys import street_prefix_key, town_key

SHORTEST_PREFIX = 2
SHORTEST_STREET_PREFIX = 4
MOST_TOWN_KEYS = 20_000
MOST_STREET_KEYS = 12
LARGEST_TOWNS = 40
NEARBY_M = 50_000


def suggest(
    index: CombinedIndex, geocoder: Geocoder, prefix: str, near: Point | None, limit: int
) -> list[Location]:
    key = town_key(prefix)
    if len(key) < SHORTEST_PREFIX or len(prefix) > LONGEST_TEXT:
        return []
    towns = best_of(list(_towns(index, geocoder, key, near)), limit)
    streets = [
        location
        for name in _street_names(index, prefix, near)
        for location in geocoder.geocode(name, near, 1)
        if location.address.street
    ]
    # Streets fill the places that towns leave, and are sure of half.
    found = towns[: max(limit // 2, limit - len(streets))] + streets
    found = list({location.label: location for location in found}.values())[:limit]
    return list(map(geocoder.unmistakable, found or geocoder.geocode(prefix, near, limit)))


def _towns(
    index: CombinedIndex, geocoder: Geocoder, prefix: str, near: Point | None
) -> Iterator[Scored]:
    keys = set()
    for table in index.towns:
        nearby = {row for _, row in table.within(near, NEARBY_M)} if near else set()
        entries = [
            (row in nearby, table.populations[row], key)
            for key in islice(table.names.completions(prefix), MOST_TOWN_KEYS)
            for row in table.names[key]
        ]
        keys |= {key for *_, key in nlargest(LARGEST_TOWNS, entries)}
        keys |= {key for *_, key in nlargest(LARGEST_TOWNS, entries, key=lambda each: each[1:])}
    for key in sorted(keys):
        for likelihood, place in index.places_by_key(key):
            town = place.town
            # Another name counts once most of it is typed: "hel" is not yet "Helvetia".
            if town_key(town.name) == key or 3 * len(prefix) >= 2 * len(key):
                yield likelihood + nearness(town.point, near), geocoder.locator.of_place(place)


def _street_names(index: CombinedIndex, prefix: str, near: Point | None) -> list[str]:
    key = street_prefix_key(prefix)
    if len(key) < SHORTEST_STREET_PREFIX:
        return []
    stretches = [
        table[row]
        for table in index.streets
        for name in islice(table.names.completions(key), 50 * MOST_STREET_KEYS)
        for row in table.names[name][:MOST_STREET_KEYS]
    ]
    stretches.sort(key=lambda s: s.point.distance_to(near) if near else -len(s.houses))
    return list(dict.fromkeys(stretch.street for stretch in stretches))[:MOST_STREET_KEYS]
