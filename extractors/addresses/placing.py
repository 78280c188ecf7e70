"""Pins an address by the gazetteer, and sharpens a coarse pin by the page's own coordinates."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from extractors.addresses.declared.maps import MapLink, MapPosition, map_widgets, tagged_position
from extractors.addresses.merging import AddressCandidate
from extractors.page import Page
from gazetteer.geometry import Point
from gazetteer.lookup import Address, Lookup, Pin, Precision

# How far from a coarse pin the door can be. Coordinates beyond are a template's or a head office's.
PLAUSIBLE_M = {Precision.STREET: 2_000, Precision.POSTCODE: 12_000, Precision.TOWN: 25_000}
# Coordinates this near a town's or a postcode's middle were looked up from that, not from the door.
SAME_POINT_M = 30
MAX_LINES_TO_MAP = 6
# A link's marker and an embedded view of the same place differ by this much.
SAME_PLACE_M = 500


def pin_address(address: Address, lookup: Lookup, near: Point | None) -> Pin | None:
    # "Unit 5" stands in for a house number, but house 5 is another door.
    if address.housenumber and address.housenumber.split()[0].isalpha():
        address = replace(address, housenumber=None)
    return lookup.pin(address, near)


def share_out_positions(
    page: Page, found: Sequence[AddressCandidate], links: Sequence[MapLink]
) -> None:
    """A lone address gets the position that the page agrees on; one of several, its own map's."""
    maps = [(m.lines.start, m.position) for m in (*links, *map_widgets(page)) if m.position]
    maps.sort(key=lambda each: not each[1].exact)
    agree = all(position.point.distance_to(maps[0][1].point) < SAME_PLACE_M for _, position in maps)
    if len(found) == 1 and agree:
        found[0].position = found[0].position or (maps[0][1] if maps else tagged_position(page))
        return
    mentions = [(lines, candidate) for candidate in found for lines in candidate.mentions]
    mentions.sort(key=lambda each: each[0].start)
    owned = []
    for line, position in maps:
        index = bisect_right(mentions, line, key=lambda each: each[0].start) - 1
        if index < 0:
            return  # The maps stand above their addresses, or belong to none.
        if line < mentions[index][0].stop + MAX_LINES_TO_MAP:
            owned.append((mentions[index][1], position))
    for candidate, position in owned:
        candidate.position = candidate.position or position


def sharpened(pin: Pin | None, address: Address, position: MapPosition | None) -> Pin | None:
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
