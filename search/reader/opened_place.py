"""Gives the reader's card the details of the place whose page was opened."""

from extractors.html.urls import site_of
from extractors.reader.card import Contact, OpenedPlace
from search.places.place import Place
from search.places.visibility import place_by_id
from search.reader.plain_week import plain_week


def opened_place(place_id: str, url: str) -> OpenedPlace | None:
    """Returns None unless anyone may see the place, and the page is on a site that it links to."""
    place = place_by_id(place_id) if place_id else None
    if place is None or site_of(url) not in _sites_of(place):
        return None
    # What only a stranger's page says would pass here for the word of the place's own site.
    doubted = place.unconfirmed if place.confirmed else []
    phone = place.phone if "phone" not in doubted else None
    hours = place.opening_hours if "opening_hours" not in doubted else None
    removed = {name for name, _ in place.cancelled}
    address = place.address
    contact = Contact(
        address if address.street or address.postcode else None,
        phone,
        plain_week(hours) if hours and not place.closed else None,
        address.country_code,
        place.name,
    )
    return OpenedPlace(
        contact,
        lacks_phone=not phone and "phone" not in removed,
        lacks_hours=not (hours or place.closed) and "opening_hours" not in removed,
    )


def _sites_of(place: Place) -> set[str]:
    return {site_of(listing.url) for listing in place.listings if listing.url}
