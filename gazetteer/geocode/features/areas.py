"""Finds towns, districts, postcodes, regions and countries by what is typed of their names."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

from gazetteer.geocode.features.feature import Candidate, Layer, Scope
from gazetteer.geocode.features.making import (
    POSTCODE_TAG,
    country_feature,
    postcode_feature,
    region_feature,
    settlement_feature,
)
from gazetteer.geocode.features.name_costs import (
    MAX_TYPO_CHARS,
    MIN_PREFIX_TYPO_CHARS,
    TYPO_COST,
    Typed,
    is_typo_of,
    prefix_cost,
)
from gazetteer.geometry import Point
from gazetteer.index.combined import OTHER_NAME_PENALTY, POSTAL_REACH_M, CombinedIndex
from gazetteer.index.tables import TownTable
from gazetteer.lookup import FICTIONAL_COUNTRY, Town
from gazetteer.names.countries import countries, country_code
from gazetteer.names.endonyms import endonyms
from gazetteer.names.keys import edits, postcode_key, town_key, town_keys

MIN_PREFIX_CHARS = 2
MIN_POSTCODE_PREFIX_CHARS = 3
MAX_KEYS = 20_000
MAX_TOWNS = 25
"""So many of the largest towns are completed, and as many of those nearby."""
MAX_POSTCODES = 25
MIN_SHARE_OF_OTHER_NAME = 2 / 3  # "Hel" is not yet "Helvetia".
MIN_COUNTRY_NAME_CHARS = 4  # "Can" and "Per" are seldom the codes of countries.
NEARBY_M = 50_000
TOWN_PREFIX_COST = 0.3
"""Some town in the world begins like any word."""


def settlements_called(index: CombinedIndex, typed: Typed, scope: Scope) -> Iterator[Candidate]:
    key = town_key(typed.text)
    for other, cost in _town_keys(index, key, typed, scope).items():
        for _, place in index.places_by_key(other):
            town = place.town
            if not (scope.holds(town.point) and scope.allows_country(town.country_code)):
                continue
            if _is_own_name(other, town):
                yield Candidate(cost, settlement_feature(index, place))
            elif len(key) >= MIN_SHARE_OF_OTHER_NAME * len(other):
                yield Candidate(cost + OTHER_NAME_PENALTY, settlement_feature(index, place))


def postcodes_called(index: CombinedIndex, typed: Typed, scope: Scope) -> Iterator[Candidate]:
    key = postcode_key(typed.text)
    has_digit = any(map(str.isdigit, key))
    if typed.typos or not has_digit or not scope.wants(Layer.OTHER, POSTCODE_TAG):
        return
    postcodes = [area.postcode for area in index.areas(key)]
    if typed.unfinished and len(key) >= MIN_POSTCODE_PREFIX_CHARS:
        for table in index.postcodes:
            for other in islice(table.codes.completions(key), 10 * MAX_POSTCODES):
                postcodes += [area.postcode for area in index.areas(other)]
    rated = []
    for postcode in dict.fromkeys(postcodes):
        country = postcode.country_code
        if country == FICTIONAL_COUNTRY or not scope.allows_country(country):
            continue
        if scope.holds(postcode.point):
            rated.append((prefix_cost(len(key), len(postcode_key(postcode.code))), postcode))
    rated.sort(key=lambda each: (each[0] + scope.distance_cost(each[1].point), each[1].code))
    for cost, postcode in rated[:MAX_POSTCODES]:
        town = town_around(index, postcode.place, postcode.point)
        yield Candidate(cost, postcode_feature(postcode, town))


def countries_and_regions_called(typed: Typed) -> Iterator[Candidate]:
    key = town_key(typed.text)
    costs: dict[tuple[str, str], float] = {}
    for name, country, region in _countries_and_regions():
        if typed.typos:
            if is_typo_of(key, name):
                costs[country, region] = TYPO_COST
        elif name == key:
            costs[country, region] = 0
        elif typed.unfinished and len(key) >= MIN_PREFIX_CHARS and name.startswith(key):
            costs[country, region] = TOWN_PREFIX_COST + prefix_cost(len(key), len(name))
    named = country_code(key)
    if named and (len(key) >= MIN_COUNTRY_NAME_CHARS or typed.text.isupper()):
        costs[named, ""] = 0
    for (country, region), cost in costs.items():
        feature = region_feature(region, country) if region else country_feature(country)
        if feature:
            yield Candidate(cost, feature)


def town_around(index: CombinedIndex, name: str, point: Point) -> Town | None:
    """Returns the town that an address at the point names, or else the one that it lies in."""
    named = index.place_called(name, point, POSTAL_REACH_M)
    if named:
        return index.town_of(named)
    return index.town_at(point)


def _is_own_name(key: str, town: Town) -> bool:
    endonym = endonyms().get(town.country_code, {}).get(town.name, "")
    return key in town_keys(town.name) | town_keys(endonym)


def _town_keys(index: CombinedIndex, key: str, typed: Typed, scope: Scope) -> dict[str, float]:
    """Returns the keys of the towns that may be meant, with their costs."""
    beginnings, base_cost = {key}, 0.0
    if typed.typos:
        if not MIN_PREFIX_TYPO_CHARS <= len(key) <= MAX_TYPO_CHARS:
            return {}
        beginnings, base_cost = set(edits(key)), TYPO_COST
    costs = {}
    for table in index.towns:
        if typed.unfinished and len(key) >= MIN_PREFIX_CHARS:
            for other in _likeliest_completions(table, beginnings, scope):
                cost = prefix_cost(min(len(key), len(other) - 1), len(other))
                costs[other] = base_cost + TOWN_PREFIX_COST + cost
    for table in index.towns:
        costs.update(dict.fromkeys(sorted(filter(table.names.__getitem__, beginnings)), base_cost))
    return costs


def _likeliest_completions(table: TownTable, beginnings: set[str], scope: Scope) -> list[str]:
    """Returns the keys of the largest towns in scope that begin so, and of the nearby ones."""
    entries = _largest_first(table, beginnings)
    if not entries:
        return []
    nearby_rows = set()
    if scope.near:
        nearby_rows = {row for _, row in table.within(scope.near, NEARBY_M)}
    # A city has dozens of names, so the limits count towns and not keys.
    largest: set[int] = set()
    nearby: set[int] = set()
    keys = []
    for _, row, key in entries:
        chosen = nearby if row in nearby_rows else largest
        if row not in chosen and len(chosen) >= MAX_TOWNS:
            continue
        if not scope.holds(table.point(row)):
            continue
        if scope.countries and table.country(row) not in scope.countries:
            continue
        is_own_name = _is_own_name(key, table[row].town)
        if is_own_name or max(map(len, beginnings)) >= MIN_SHARE_OF_OTHER_NAME * len(key):
            chosen.add(row)
            keys.append(key)
    return keys


def _largest_first(table: TownTable, beginnings: set[str]) -> list[tuple[int, int, str]]:
    """Returns the population, row and key for each name that has one of the beginnings."""
    entries = []
    for beginning in beginnings:
        for key in islice(table.names.completions(beginning), MAX_KEYS):
            for row in table.names[key]:
                entries.append((table.populations[row], row, key))
    return sorted(entries, reverse=True)


@cache
def _countries_and_regions() -> list[tuple[str, str, str]]:
    """Returns the key of each one's name, its country, and its code if it is a region."""
    found = []
    for code, country in countries().items():
        found.append((town_key(country.name), code, ""))
        for region, name in country.regions.items():
            if region in country.seats:
                found.append((town_key(name), code, region))
    return found
