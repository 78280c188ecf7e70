"""A service's address and pin, from what was typed over what it had.

A form or a row seldom restates everything. What it leaves as it was stays only while it still fits.
"""

import re
from collections.abc import Collection
from dataclasses import asdict, replace
from functools import partial

from rapidfuzz import fuzz

from gazetteer.geocode.parser import AddressQuery, queries_in, street_and_number
from gazetteer.geometry import Point
from gazetteer.lookup import Address, Lookup, Pin, Precision
from gazetteer.names.comparison import MIN_SPELLING_SIMILARITY, is_same_address, is_same_street
from gazetteer.names.keys import town_key
from search.directory.models import Service
from search.directory.services import is_more_exact
from search.places.identity import UNCERTAINTY_M

SHORTEST_BARE_TOWN = 4
"""Without a comma, a shorter word after the number is a stair or a flat."""


def split_address(lookup: Lookup, typed: Address, is_placed: bool) -> Address:
    """The street's field may hold the number too, or the whole address."""
    line = typed.street
    if not line or (0, len(line.split())) in lookup.street_spans(line.split()):
        return typed
    is_open = "," in line or not is_placed
    readings = [one for one in queries_in(line) if is_open or _needs_no_comma(one.address, line)]
    with_area = [query for query in readings if _names_an_area(lookup, query)]
    if whole := max(with_area, key=partial(_fullness, lookup), default=None):
        fields = {part: value for part, value in asdict(typed).items() if value}
        return replace(whole.address, **fields | {"street": whole.address.street})
    street, number = street_and_number(line)
    if typed.housenumber in (None, number):
        return replace(typed, street=street, housenumber=number or None)
    return typed  # "Route 66", at number 12.


def _needs_no_comma(read: Address, line: str) -> bool:
    """Street is a town in Somerset, so "12 Main Street" does. "Tikkakuja 7 Joensuu" does not."""
    is_parted_by_number = not line[0].isdigit() and len(read.city or "") >= SHORTEST_BARE_TOWN
    return bool(read.housenumber and (read.postcode or is_parted_by_number))


def _names_an_area(lookup: Lookup, query: AddressQuery) -> bool:
    address = query.address
    is_whole = not query.skipped and (query.is_clear or not address.street)
    is_coded = bool(address.postcode and (address.city or address.housenumber))
    return is_whole and (is_coded or _has_known_town(lookup, address))


def _fullness(lookup: Lookup, query: AddressQuery) -> tuple[bool, ...]:
    address = query.address
    parts = (address.housenumber, address.postcode, address.region, address.country_code)
    return _has_known_town(lookup, address), *map(bool, parts)


def _has_known_town(lookup: Lookup, address: Address) -> bool:
    return bool(address.city and lookup.towns(address.city))


def revised_address(
    lookup: Lookup, old: Service, typed: Address, stated: Collection[str]
) -> Address:
    """Of `typed`, only the `stated` parts were given now. The others are the old service's."""
    given = {part: value for part, value in asdict(typed).items() if part in stated}
    said = split_address(lookup, Address(**given), is_placed=True)
    new = {part: value for part, value in asdict(said).items() if value or part in stated}
    stale = dict.fromkeys(_stale_parts(lookup, old, said))
    address = replace(old.address, **stale | new)
    if "postcode" in new or not address.city or is_same_address(address, old.address):
        return address
    pin = lookup.pin(replace(address, postcode=None), old.point)
    unknown = None if said.city else address.postcode
    return replace(address, postcode=(pin and pin.address.postcode) or unknown)


def _stale_parts(lookup: Lookup, old: Service, said: Address) -> list[str]:
    stale = []
    if said.street and not is_same_street(said.street, old.street):
        is_more_than_a_name = said.city or re.search(r"[,\d]", said.street)
        stale += ["housenumber"] if is_more_than_a_name else []
    if said.city and not _is_same_town(lookup, said.city, old.city):
        towns = {town_key(area.place) for area in lookup.postcodes(old.postcode)}
        stale += [] if town_key(said.city) in towns else ["postcode", "region", "country_code"]
    elif said.postcode and said.postcode != old.postcode:
        areas = [a for a in lookup.postcodes(said.postcode) if a.country_code == old.country_code]
        if areas and not any(_is_same_town(lookup, area.place, old.city) for area in areas):
            stale += ["city", "region"]
    return stale


def _is_same_town(lookup: Lookup, name: str, old_name: str) -> bool:
    if not old_name or town_key(name) == town_key(old_name):
        return True
    if towns := lookup.towns(old_name):
        return towns[0] in lookup.towns(name)
    return fuzz.ratio(town_key(name), town_key(old_name)) >= MIN_SPELLING_SIMILARITY


def revised_pin(lookup: Lookup, old: Service, address: Address) -> Pin | None:
    """For coordinates that were left as they were. They give way when the address has moved."""
    kept = Pin(old.point, Precision(old.precision), address)
    if address == old.address:
        return kept
    pin = lookup.pin(address, old.point)
    if pin and (is_more_exact(pin, old) or _is_beyond(pin, old.point)):
        return pin
    if not (old.street and address.street):
        return kept
    if not is_same_street(address.street, old.street):
        return pin
    if not old.housenumber or is_same_address(address, old.address):
        is_in_town = _is_same_town(lookup, address.city or old.city, old.city)
        return kept if is_in_town or address.postcode == old.postcode else pin
    if pin and pin.precision.vagueness <= Precision.STREET.vagueness:
        return pin
    # Another house on a street that only the old pin knows.
    return replace(kept, precision=max(kept.precision, Precision.STREET, key=lambda p: p.vagueness))


def _is_beyond(pin: Pin, point: Point) -> bool:
    return pin.point.distance_to(point) > UNCERTAINTY_M[pin.precision]
