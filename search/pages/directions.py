"""Hands a place to the map app of the device that asks."""

from urllib.parse import quote

from gazetteer.lookup import Precision
from search.places.place import Place

_APPLE_DEVICES = ("iPhone", "iPad", "Macintosh")


def directions_url(place: Place, user_agent: str) -> str:
    """Names the destination only. Where our pin is inexact, the app may know the address better."""
    point = f"{place.point.lat:.6f},{place.point.lon:.6f}"
    by_address = place.precision is not Precision.HOUSE and place.address.street
    destination = quote(place.address_text, safe="") if by_address else point
    if "Android" in user_agent:
        return f"geo:{point}?q={destination}"
    if any(device in user_agent for device in _APPLE_DEVICES):
        return f"https://maps.apple.com/?daddr={destination}"
    return f"https://www.openstreetmap.org/directions?to={destination}"
