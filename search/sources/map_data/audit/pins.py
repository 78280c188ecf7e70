"""Checks a record's pin against its own address, postcode and town."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from gazetteer.gazetteer import Gazetteer
from gazetteer.geometry import Point
from gazetteer.lookup import Address, Pin, Precision
from search.places.findings import Finding
from search.sources.map_data.audit.surroundings import Record, Surroundings

MAX_OFF_HOUSE_M = 250
MAX_OFF_HOUSE_IN_PILE_M = 15
MAX_OFF_HOUSE_IN_GROUNDS_M = 1_000
"""A park, a campus or a mall reaches far from its address."""
MAX_OFF_STREET_M = 1_500
MAX_STRAY_OFF_POSTCODE_M = 3_000
MAX_OFF_DISTRICT_M = 12_000
MAX_OFF_RURAL_DISTRICT_M = 150_000
"""This limit holds where there are too few neighbours to tell which postcode is the local one."""

MIN_PILE_HOUSES = 5
MAX_TRUE_PILE_M = 150
"""A pile this close to a mall or the like is a true one, whatever addresses its tenants give."""
TAGS_WITH_TENANTS = frozenset(
    """shop=mall amenity=hospital amenity=marketplace amenity=food_court amenity=university
    aeroway=aerodrome aeroway=terminal railway=station""".split()
)
WILD_TAGS = frozenset(
    """natural=beach natural=peak natural=wood leisure=nature_reserve waterway=waterfall
    landuse=winter_sports route=hiking""".split()
)
MAX_HEMMING_M = 150
MIN_HEMMING_PER_SIDE = 4

MAX_WITNESS_M = 150
MAX_WITNESS_NUMBER_GAP = 40
MAX_ON_STREET_M = 400
MAX_SAME_HOUSE_M = 60
MIN_NEIGHBOURS = 10
MIN_NEIGHBOURS_OF_STRAY = 150
MIN_LOCAL_DISTRICT_SHARE = 0.05
MAX_CACHED_PINS = 10_000


class Verdict(NamedTuple):
    finding: Finding | None = None
    point: Point | None = None
    """The pin belongs here instead."""


class PinCheck:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._pin = lru_cache(MAX_CACHED_PINS)(gazetteer.pin)
        self._knows_streets = any(one.counts.get("streets") for one in gazetteer.datasets)

    def verdict(self, record: Record, area: Surroundings) -> Verdict:
        is_piled = Finding.PILED in record.findings.split() or _is_in_false_pile(record, area)
        if record.main_tag in WILD_TAGS and _is_hemmed_in(record, area):
            return Verdict(Finding.MISPLACED)
        if not is_piled and _has_witness(record, area):
            return Verdict()
        pin = self._address_pin(record)
        house = _house_by_others(record, area)
        if pin and pin.precision is Precision.HOUSE:
            house = pin.point
        if house:
            if record.metres_to(house) <= _max_off_house_m(record, is_piled):
                return Verdict()
            return Verdict(Finding.MOVED, house)

        is_stray = _is_stray(record, area)
        if pin and _is_contradicted(record, pin, area, is_stray):
            return Verdict(Finding.MISPLACED)
        if is_piled:
            return Verdict(Finding.PILED)
        return Verdict(Finding.STRAY if is_stray else None)

    def _address_pin(self, record: Record) -> Pin | None:
        """Looks up the district, then the street, then the house. The first two are cached."""
        if not (record.postcode or record.city):
            return None
        address = record.address
        district = Address(None, None, address.postcode, address.city, address.region)
        district = replace(district, country_code=address.country_code)
        near = Point(round(record.lat, 1), round(record.lon, 1))
        if not (self._knows_streets and record.street):
            return self._pin(district, near)
        on_street = self._pin(replace(district, street=record.street), near)
        if on_street and on_street.precision is Precision.STREET and record.housenumber:
            return self._pin(address, near)
        return on_street


def _max_off_house_m(record: Record, is_piled: bool) -> float:
    if is_piled:
        return MAX_OFF_HOUSE_IN_PILE_M
    if record.kind and record.kind.landmark:
        return MAX_OFF_HOUSE_IN_GROUNDS_M
    return MAX_OFF_HOUSE_M


def _is_in_false_pile(record: Record, area: Surroundings) -> bool:
    pile = area.at_spot[record.spot]
    if len(pile) < MIN_PILE_HOUSES:
        return False
    houses = [other.house for other in pile if other.house]
    if len(set(houses)) < MIN_PILE_HOUSES:
        return False
    if record.house and 2 * houses.count(record.house) >= len(houses):
        return False  # The pile is at this record's own house.
    for other in area.around(record):
        if other.main_tag in TAGS_WITH_TENANTS and record.metres_to(other) <= MAX_TRUE_PILE_M:
            return False
    return True


def _is_hemmed_in(record: Record, area: Surroundings) -> bool:
    """Tells whether businesses stand close on every side, as they do of no beach or mountain."""
    sides: Counter[tuple[bool, bool]] = Counter()
    for other in area.around(record):
        if other.house and other.spot != record.spot and record.metres_to(other) <= MAX_HEMMING_M:
            sides[other.lat > record.lat, other.lon > record.lon] += 1
    return len(sides) == 4 and min(sides.values()) >= MIN_HEMMING_PER_SIDE


def _has_witness(record: Record, area: Surroundings) -> bool:
    """Tells whether another place close by has nearly its address, which confirms the pin."""
    if not record.house:
        return False
    for other in area.on_street[record.street_key]:
        if not other.house or abs(other.house[1] - record.house[1]) > MAX_WITNESS_NUMBER_GAP:
            continue
        is_independent = other.spot != record.spot and other.place_id != record.place_id
        if is_independent and record.metres_to(other) <= MAX_WITNESS_M:
            return True
    return False


def _house_by_others(record: Record, area: Surroundings) -> Point | None:
    """Returns where two other records of its address agree that the house is."""
    if not record.house:
        return None
    others = []
    for other in area.at_house[record.house]:
        is_same_district = other.city == record.city and other.postcode in ("", record.postcode)
        if is_same_district and other.spot != record.spot:
            others.append(other)
    for first, second in pairwise(others):
        if first.spot != second.spot and first.metres_to(second) <= MAX_SAME_HOUSE_M:
            return first.point
    return None


def _is_stray(record: Record, area: Surroundings) -> bool:
    if len(area.around(record)) < MIN_NEIGHBOURS_OF_STRAY:
        return False
    if not record.street_key:
        return bool(record.kind and record.kind.landmark) and _is_hemmed_in(record, area)
    for other in area.on_street[record.street_key]:
        if other.place_id != record.place_id and record.metres_to(other) <= MAX_ON_STREET_M:
            return False
    return True


def _is_contradicted(record: Record, pin: Pin, area: Surroundings, is_stray: bool) -> bool:
    """Tells whether its street, postcode or town is somewhere else."""
    metres = record.metres_to(pin.point)
    if is_stray and pin.precision is Precision.STREET and metres > MAX_OFF_STREET_M:
        return True
    is_off_postcode = pin.precision is Precision.POSTCODE and metres > MAX_STRAY_OFF_POSTCODE_M
    if metres <= MAX_OFF_DISTRICT_M and not (is_stray and record.house and is_off_postcode):
        return False
    districts = area.districts_around(record)
    neighbours = districts.total() - 1
    if neighbours < MIN_NEIGHBOURS:
        return metres > MAX_OFF_RURAL_DISTRICT_M
    # Postcode lists have faults too, so the neighbours have the last word.
    alike = districts[record.postcode or record.city] - 1
    return alike < MIN_LOCAL_DISTRICT_SHARE * neighbours
