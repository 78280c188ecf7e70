"""Pins an address by the gazetteer, and sharpens a coarse pin by the page's own coordinates."""

from dataclasses import replace

from extractors.addresses.maps import Position
from gazetteer.geometry import Point
from gazetteer.lookup import Address, Lookup, Pin, Precision

# How far from a coarse pin the door can be. Coordinates beyond are a template's or a head office's.
PLAUSIBLE_M = {Precision.STREET: 2_000, Precision.POSTCODE: 12_000, Precision.TOWN: 25_000}
# Coordinates this near a town's or a postcode's middle were looked up from that, not from the door.
SAME_POINT_M = 30


def pin_address(address: Address, lookup: Lookup, near: Point | None) -> Pin | None:
    # "Unit 5" stands in for a house number, but house 5 is another door.
    if address.housenumber and address.housenumber.split()[0].isalpha():
        address = replace(address, housenumber=None)
    return lookup.pin(address, near)


def sharpened(pin: Pin | None, address: Address, position: Position | None) -> Pin | None:
    if position is None or (pin and pin.precision is Precision.HOUSE):
        return pin
    precision = Precision.HOUSE if position.exact else Precision.STREET
    if pin is None:
        return Pin(position.point, precision, address) if position.exact else None
    metres = pin.point.distance_to(position.point)
    is_copy = metres < SAME_POINT_M and pin.precision is not Precision.STREET
    if is_copy or metres > PLAUSIBLE_M[pin.precision]:
        return pin
    return Pin(position.point, precision, pin.address)
