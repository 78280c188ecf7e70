"""The picture that a place is shown with."""

from search.places.place import Place
from search.thumbnails import Size, thumbnail_url


def picture_path(place: Place, size: Size = Size.CARD) -> str | None:
    """Returns the picture's path on this server, so that the browser contacts no third party.

    None means that the place has no picture, and `Place.icon` is shown.
    """
    if place.is_post:
        return place.image
    source = place.image or place.logo
    if not source:
        return None
    return thumbnail_url(source, size, place.logo)
