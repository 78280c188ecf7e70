"""Hands a place to the map app of the device that asks."""

from urllib.parse import quote

from gazetteer.geometry import Point
from gazetteer.lookup import Precision
from search.places.place import Place

_APPLE_DEVICES = ("iPhone", "iPad", "Macintosh")


def directions_url(place: Place, user_agent: str) -> str:
    """Names the destination only. Where our pin is inexact, the app may know the address better."""
    by_address = place.precision is not Precision.HOUSE and place.address.street
    return directions_to(place.point, user_agent, place.address_text if by_address else "")


def directions_to(pin: Point, user_agent: str, address: str = "") -> str:
    point = f"{pin.lat:.6f},{pin.lon:.6f}"
    destination = quote(address, safe="") or point
    if "Android" in user_agent:
        return f"geo:{point}?q={destination}"
    if any(device in user_agent for device in _APPLE_DEVICES):
        return f"https://maps.apple.com/?daddr={destination}"
    return f"https://www.openstreetmap.org/directions?to={destination}"
