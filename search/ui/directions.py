"""Builds links that open directions to a place in the user's map app."""

from urllib.parse import quote

from gazetteer.geometry import Point
from gazetteer.lookup import Precision
from search.places.place import Place

_APPLE_DEVICES = ("iPhone", "iPad", "Macintosh")


def directions_url(place: Place, user_agent: str) -> str:
    """Returns a link with the destination only. An inexact pin is replaced by the address."""
    if place.precision is not Precision.HOUSE and place.address.street:
        return directions_to(place.point, user_agent, place.address_text)
    return directions_to(place.point, user_agent)


def directions_to(pin: Point, user_agent: str, address: str = "") -> str:
    point = f"{pin.lat:.6f},{pin.lon:.6f}"
    destination = quote(address, safe="") or point
    if "Android" in user_agent:
        return f"geo:{point}?q={destination}"
    if any(device in user_agent for device in _APPLE_DEVICES):
        return f"https://maps.apple.com/?daddr={destination}"
    return f"https://www.openstreetmap.org/directions?to={destination}"
