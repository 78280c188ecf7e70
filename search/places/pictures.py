"""The picture that a place is shown with."""

from search.places.place import Place
from search.thumbnails import Size, thumbnail_url


def picture_path(place: Place, size: Size = Size.CARD) -> str | None:
    """On this server, so that a phone contacts no third party. None leaves it to `Place.icon`."""
    if place.is_post:
        return place.image
    chosen = place.image or place.logo
    return thumbnail_url(chosen, size, place.logo) if chosen else None
