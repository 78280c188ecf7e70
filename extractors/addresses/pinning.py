"""Geocodes an address, and refines a coarse pin with the page's own coordinates."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from extractors.addresses.declared.maps import MapLink, MapPosition, map_widgets, meta_tag_position
from extractors.addresses.merging import AddressCandidate
from extractors.page import Page
from gazetteer.geometry import Point
from gazetteer.lookup import Address, Lookup, Pin, Precision

# A house is at most this far from a coarse pin. Coordinates beyond that come from a template or
# belong to a head office.
MAX_PIN_ERROR_M = {Precision.STREET: 2_000, Precision.POSTCODE: 12_000, Precision.TOWN: 25_000}
# Coordinates this near the centre of a town or postcode were geocoded from it, not from the house.
MAX_SAME_POINT_M = 30
MAX_LINES_TO_MAP = 6
# A link's marker and an embedded view of the same place differ by this much.
MAX_SAME_PLACE_M = 500


def pin_address(address: Address, lookup: Lookup, near: Point | None) -> Pin | None:
    """Returns the gazetteer's pin for the address."""
    # "Unit 5" is kept as the house number, but it is not house 5.
    if address.housenumber and address.housenumber.split()[0].isalpha():
        address = replace(address, housenumber=None)
    return lookup.pin(address, near)


def assign_map_positions(
    page: Page, found: Sequence[AddressCandidate], links: Sequence[MapLink]
) -> None:
    """Gives each address the position of the map below it.

    If the page has only one address and all its maps agree, that address gets their position.
    """
    maps = []
    for link in (*links, *map_widgets(page)):
        if link.position:
            maps.append((link.lines.start, link.position))
    maps.sort(key=lambda each: not each[1].exact)
    positions = [position for _, position in maps]
    if len(found) == 1 and _agree(positions):
        if not found[0].position:
            if positions:
                found[0].position = positions[0]
            else:
                found[0].position = meta_tag_position(page)
        return
    _assign_by_line(found, maps)


def _assign_by_line(
    found: Sequence[AddressCandidate], maps: Sequence[tuple[int, MapPosition]]
) -> None:
    mentions = []
    for candidate in found:
        for lines in candidate.mentions:
            mentions.append((lines, candidate))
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


def _agree(positions: Sequence[MapPosition]) -> bool:
    return all(
        other.point.distance_to(positions[0].point) < MAX_SAME_PLACE_M for other in positions
    )


def refined_pin(pin: Pin | None, address: Address, position: MapPosition | None) -> Pin | None:
    """Returns a pin at the page's own position if that is finer and plausible, or else `pin`."""
    if position is None or (pin and pin.precision is Precision.HOUSE):
        return pin
    precision = Precision.HOUSE if position.exact else Precision.STREET
    if pin is None:
        if not position.exact:
            return None
        return Pin(position.point, precision, address)
    metres = pin.point.distance_to(position.point)
    is_copy = metres < MAX_SAME_POINT_M and pin.precision is not Precision.STREET
    if is_copy or metres > MAX_PIN_ERROR_M[pin.precision]:
        return pin
    return Pin(position.point, precision, pin.address)
