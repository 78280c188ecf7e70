"""Checks a record against the others at its address, and against their age."""

from collections.abc import Iterator
from datetime import date, timedelta

from search.places.findings import Finding
from search.places.place import SURVEYED_SOURCE
from search.sources.map_data.audit.pins import MAX_WITNESS_M, TAGS_WITH_TENANTS
from search.sources.map_data.audit.surroundings import Record, Surroundings

MIN_AGE_GAP = timedelta(days=4 * 365)
MIN_CROWD = 20
MAX_PLACES_AT_SHOP_FRONT = 5
"""An address with more places has room for the old one beside the new."""
SHOP_FRONT_ICONS = frozenset({"food", "cafe", "drink", "shop"})
UPSTAIRS_ICONS = frozenset({"health", "bed"})


def address_findings(record: Record, area: Surroundings, newest: date) -> Iterator[Finding]:
    """`newest` is the date of the latest record. Today's date would age a whole data set."""
    at_house = area.at_house[record.house] if record.house else []
    if len(at_house) >= MIN_CROWD and not _is_tenant(record, at_house):
        yield Finding.CROWDED
    if not record.updated:
        return
    if newest - record.updated >= MIN_AGE_GAP:
        yield Finding.OLD
    if len(at_house) > 1 and _is_replaced(record, record.updated, at_house, area):
        yield Finding.REPLACED


def _is_tenant(record: Record, at_house: list[Record]) -> bool:
    """Tells whether the crowd is a true one: a mall, or a centre for its own trade."""
    if not record.kind:
        return False
    if record.kind.icon == "health":
        alike = [other for other in at_house if other.kind and other.kind.icon == "health"]
        return 2 * len(alike) >= len(at_house)
    has_landlord = any(other.main_tag in TAGS_WITH_TENANTS for other in at_house)
    return has_landlord and record.kind.icon in SHOP_FRONT_ICONS


def _is_replaced(record: Record, updated: date, at_house: list[Record], area: Surroundings) -> bool:
    places = {other.place_id for other in at_house}
    if len(places) > MAX_PLACES_AT_SHOP_FRONT:
        return False
    kind = record.kind
    if kind and (kind.minor or kind.icon in UPSTAIRS_ICONS):
        return False
    for place_id in places - {record.place_id}:
        for other in area.of_place[place_id]:
            is_newer = other.updated and other.updated - updated >= MIN_AGE_GAP
            if is_newer and _is_mapped_shop(other) and record.metres_to(other) <= MAX_WITNESS_M:
                return True
    return False


def _is_mapped_shop(record: Record) -> bool:
    if record.source != SURVEYED_SOURCE or record.main_tag in TAGS_WITH_TENANTS:
        return False
    return bool(record.kind and record.kind.icon in SHOP_FRONT_ICONS)
