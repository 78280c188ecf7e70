"""Works out a service's address and pin from newly typed values and its stored ones.

A form or a row seldom repeats every field. An old value is kept only if it fits the new ones.
"""

import re
from collections.abc import Collection
from dataclasses import asdict, replace
from functools import partial

from rapidfuzz import fuzz

from gazetteer.gazetteer import Gazetteer
from gazetteer.geocode.parser import AddressQuery, queries_in, street_and_number
from gazetteer.geometry import Point
from gazetteer.lookup import Address, Lookup, Pin, Precision
from gazetteer.names.comparison import MIN_SPELLING_SIMILARITY, is_same_address, is_same_street
from gazetteer.names.keys import town_key
from search.directory.models import Service
from search.directory.services import is_more_exact
from search.places.identity import UNCERTAINTY_M

MIN_TOWN_CHARS = 4
"""Without a comma, a shorter word after the house number is a staircase or a flat, not a town."""
SAME_DISTRICT_M = 200
"""An address this near to the old one keeps its postcode, unless the map data gives another."""


def split_address(lookup: Lookup, typed: Address, is_placed: bool) -> Address:
    """Split a street field that also holds the house number, or the whole address.

    `is_placed` means that the town or the position is known from another field.
    """
    line = typed.street
    if not line:
        return typed
    is_known_street = (0, len(line.split())) in lookup.street_spans(line.split())
    if is_known_street:
        return typed
    may_include_town = "," in line or not is_placed
    readings = []
    for query in queries_in(line):
        is_possible = may_include_town or _is_clear_without_comma(query.address, line)
        if is_possible and _names_an_area(lookup, query):
            readings.append(query)
    if readings:
        parsed = max(readings, key=partial(_preference, lookup, line)).address
        fields = {part: value for part, value in asdict(typed).items() if value}
        fields["street"] = parsed.street
        return replace(parsed, **fields)
    street, number = street_and_number(line)
    if typed.housenumber in (None, number):
        return replace(typed, street=street, housenumber=number or None)
    return typed  # The number is part of the street's name, as in house 12 on Route 66.


def _is_clear_without_comma(parsed: Address, line: str) -> bool:
    """Return whether the line names a town or postcode even though no comma sets it apart.

    "Tikkakuja 7 Joensuu" does. "12 Main Street" does not, although Street is a town in Somerset.
    """
    is_split_by_number = not line[0].isdigit() and len(parsed.city or "") >= MIN_TOWN_CHARS
    return bool(parsed.housenumber and (parsed.postcode or is_split_by_number))


def _names_an_area(lookup: Lookup, query: AddressQuery) -> bool:
    """Return whether this reading uses the whole line and has a postcode or a known town."""
    address = query.address
    is_fully_parsed = not query.skipped and (query.is_clear or not address.street)
    has_postcode = bool(address.postcode and (address.city or address.housenumber))
    return is_fully_parsed and (has_postcode or _has_known_town(lookup, address))


def _preference(lookup: Lookup, line: str, query: AddressQuery) -> tuple[int, ...]:
    """Return a sort key that prefers a known town, and then more parts of the address.

    No name may run over a comma, and a town takes all its words: Barbara is in Italy.
    """
    address = query.address
    segments = [segment.split() for segment in line.split(",")]
    keeps_commas = all(_is_in_one(name, segments) for name in (address.street, address.city))
    parts = (address.housenumber, address.postcode, address.region, address.country_code)
    town_words = len((address.city or "").split())
    return _has_known_town(lookup, address), keeps_commas, *map(bool, parts), town_words


def _is_in_one(name: str | None, segments: list[list[str]]) -> bool:
    words = set((name or "").split())
    return any(words.issubset(segment) for segment in segments)


def _has_known_town(lookup: Lookup, address: Address) -> bool:
    return bool(address.city and lookup.towns(address.city))


def revised_address(
    lookup: Gazetteer, old: Service, typed: Address, stated: Collection[str]
) -> Address:
    """Return the old address, updated with the parts of `typed` that `stated` names."""
    given = {part: value for part, value in asdict(typed).items() if part in stated}
    entered = split_address(lookup, Address(**given), is_placed=True)
    updates = dict.fromkeys(_stale_parts(lookup, old, entered))
    for part, value in asdict(entered).items():
        if value or part in stated:
            updates[part] = value
    address = replace(old.address, **updates)
    # A sheet's column may repeat the old postcode only because nobody thought of it.
    is_repeated = "postcode" in stated and entered.postcode == old.postcode
    is_postcode_given = entered.postcode or "postcode" in stated
    if (is_postcode_given and not is_repeated) or is_same_address(address, old.address):
        return address
    # The address has changed and its postcode has not, so that may be another district's.
    pin = lookup.pin(replace(address, postcode=None), old.point)
    known = pin and _postcode_at(lookup, pin)
    if known:
        return replace(address, postcode=known)
    if is_repeated or _is_in_old_district(old, address, pin):
        return address
    return replace(address, postcode=None)


def _postcode_at(gazetteer: Gazetteer, pin: Pin) -> str | None:
    """Return the postcode of the pin's house, or else of the nearest one on the same street."""
    if pin.address.postcode or pin.precision.vagueness > Precision.STREET.vagueness:
        return pin.address.postcode
    nearest = gazetteer.reverse(pin.point).address
    is_placed = pin.address.housenumber and is_same_street(nearest.street, pin.address.street)
    return nearest.postcode if is_placed else None


def _is_in_old_district(old: Service, address: Address, pin: Pin | None) -> bool:
    if town_key(address.city or "") != town_key(old.city):
        return False
    if not (old.street and address.street) or is_same_street(address.street, old.street):
        return True
    is_on_street = pin is not None and pin.precision.vagueness <= Precision.STREET.vagueness
    return bool(pin and is_on_street and pin.point.distance_to(old.point) <= SAME_DISTRICT_M)


def _stale_parts(lookup: Lookup, old: Service, entered: Address) -> list[str]:
    """Return the parts of the old address that no longer fit what was entered."""
    stale = []
    if entered.street and not is_same_street(entered.street, old.street):
        is_more_than_a_name = entered.city or re.search(r"[,\d]", entered.street)
        if is_more_than_a_name:
            stale.append("housenumber")
    if entered.city and not _is_same_town(lookup, entered.city, old.city):
        towns = {town_key(area.place) for area in lookup.postcodes(old.postcode)}
        if town_key(entered.city) not in towns:
            stale += ["postcode", "region", "country_code"]
    elif entered.postcode and entered.postcode != old.postcode:
        areas = lookup.postcodes(entered.postcode)
        places = [area.place for area in areas if area.country_code == old.country_code]
        if places and not any(_is_same_town(lookup, place, old.city) for place in places):
            stale += ["city", "region"]
    return stale


def _is_same_town(lookup: Lookup, name: str, old_name: str) -> bool:
    if not old_name or town_key(name) == town_key(old_name):
        return True
    towns = lookup.towns(old_name)
    if towns:
        return towns[0] in lookup.towns(name)
    return fuzz.ratio(town_key(name), town_key(old_name)) >= MIN_SPELLING_SIMILARITY


def revised_pin(lookup: Lookup, old: Service, address: Address) -> Pin | None:
    """Return the pin of a service whose coordinates were not edited.

    It moves if the address has moved.
    """
    kept = Pin(old.point, Precision(old.precision), address)
    if address == old.address:
        return kept
    pin = lookup.pin(address, old.point)
    if pin and (is_more_exact(pin, old) or _is_far_from(pin, old.point)):
        return pin
    if not (old.street and address.street):
        return kept
    if not is_same_street(address.street, old.street):
        return pin
    if not old.housenumber or is_same_address(address, old.address):
        is_in_town = _is_same_town(lookup, address.city or old.city, old.city)
        if is_in_town or address.postcode == old.postcode:
            return kept
        return pin
    if pin and pin.precision.vagueness <= Precision.STREET.vagueness:
        return pin
    # This is another house on a street that the map lacks. The old pin still marks the street.
    precision = max(kept.precision, Precision.STREET, key=lambda level: level.vagueness)
    return replace(kept, precision=precision)


def _is_far_from(pin: Pin, point: Point) -> bool:
    return pin.point.distance_to(point) > UNCERTAINTY_M[pin.precision]
