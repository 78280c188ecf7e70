"""Compares an address on a crawled page with a known place."""

from gazetteer.lookup import Precision
from gazetteer.names.comparison import house_number, is_same_address
from gazetteer.names.keys import street_key
from search.models import Listing
from search.sources.web.record import Premises

SAME_BUILDING_M = 40
MAX_PIN_ERROR_M = {
    Precision.HOUSE: 300,
    Precision.STREET: 2_000,
    Precision.POSTCODE: 10_000,
    Precision.TOWN: 25_000,
}
"""The pin of a place's own address may fall this far from it."""
SAME_TOWN_M = 3_000
SAME_REGION_M = 100_000
"""An address that is known only by its town may name the island or the county instead."""


def address_key(premises: Premises) -> str:
    """Returns a key by which to count the different addresses on a site."""
    address = premises.address
    return f"{street_key(address.street or '')} {house_number(address)}"


def is_at(premises: Premises, place: Listing) -> bool:
    if place.street and is_same_address(premises.address, place.address):
        return not _is_far(premises, place)
    pin = premises.pin
    if pin is None or pin.precision is not Precision.HOUSE:
        return False
    return place.point.distance_to(pin.point) <= SAME_BUILDING_M


def is_elsewhere(premises: Premises, place: Listing) -> bool:
    """Returns whether the premises are surely not the place's. Often neither is sure."""
    if is_at(premises, place):
        return False
    if None not in (house_number(premises.address), house_number(place.address)):
        return True
    return _is_far(premises, place)


def is_in_other_town(premises: Premises, place: Listing) -> bool:
    pin = premises.pin
    if pin is None or not _is_far(premises, place):
        return False
    max_distance = SAME_REGION_M if pin.precision is Precision.TOWN else SAME_TOWN_M
    return place.point.distance_to(pin.point) > max_distance


def _is_far(premises: Premises, place: Listing) -> bool:
    pin = premises.pin
    if pin is None:
        return False
    max_distance = MAX_PIN_ERROR_M[pin.precision] + MAX_PIN_ERROR_M[Precision(place.precision)]
    return place.point.distance_to(pin.point) > max_distance
