"""Turns found places into services, saves the operator's edits, and improves rough pins."""

from collections.abc import Mapping
from dataclasses import asdict

from django.db import transaction

from gazetteer.current import current_gazetteer
from gazetteer.lookup import Pin, Precision
from search.directory.hiding import known_place, listings_under
from search.directory.models import Service
from search.models import LINKS_MARK, Listing, SourceName, Tie
from search.places.corrections import cancel_value, restore_value, tie_service
from search.places.ids import latest_ids
from search.places.merging import merge_listings
from search.places.place import SURVEYED_SOURCE, Place
from search.places.visibility import place_by_id
from search.places.votes import normalise_value

VOTED_FIELDS = ("phone", "opening_hours", "url", "image")
"""Where a service leaves one of these empty, the place's other sources give it."""


def service_of(place: Place) -> Service | None:
    keys = Listing.objects.filter(place_id=place.id).values("key")
    return Service.objects.filter(id__in=keys).first()


@transaction.atomic
def promote(place: Place) -> Service:
    """Return the place's service, creating it if needed.

    A new service copies the place's current details and keeps the place's id.
    """
    service = service_of(place)
    if service is None:
        service = _copy_of(place)
    if service._state.adding or service.is_copy:
        save_service(service)
    return service


def correction_of(place: Place) -> Service:
    """Return an unsaved service for correcting the place.

    It leaves out the details that a data set goes on giving, so that they stay up to date.
    """
    service = _copy_of(place)
    # Beside a service, a page is trusted only if something links to it.
    if any(listing.source != SourceName.WEB for listing in place.listings):
        for name in ("description", *VOTED_FIELDS):
            setattr(service, name, "")
    return service


@transaction.atomic
def save_service(service: Service) -> None:
    """Save the operator's word on a place. All that is known of the place stays with it."""
    old = Service.objects.filter(id=service.id).first()
    service.is_copy = False
    if old:
        _save_edit(service, old)
    else:
        _save_new(service)
    if service.imported and not old:  # A sheet's new row may be older than a cancelling.
        return
    place_id = Listing.objects.get(key=service.id).place_id
    for name in VOTED_FIELDS:
        value = getattr(service, name)
        if value and not (old and getattr(old, name) == value):
            restore_value(place_id, name, value)


def _save_new(service: Service) -> None:
    if service.place_id:
        listings = list(listings_under(service.place_id).order_by("pk"))
        if listings:
            tie_service(service.id, listings)
        else:  # Its map may be loaded later.
            Tie.objects.get_or_create(service=service.id, key=service.place_id)
        service.place_id = latest_ids([service.place_id]).get(service.place_id, service.place_id)
    service.save()


def _save_edit(service: Service, old: Service) -> None:
    before = list(listings_under(service.id).order_by("pk"))
    service.save()
    if len(before) < 2:
        return
    after = list(listings_under(service.id))
    left = [listing for listing in before if listing not in after]
    # Going back, or to another of the map's branches, means that the place was the wrong one.
    if service.returns_from(old) or (_has_map_entry(left) and _has_map_entry(after)):
        return
    tie_service(service.id, before)
    if left:
        merge_listings([service.id])


def cancel_repeated(service: Service, removed: Mapping[str, str]) -> bool:
    """Cancel the values that the operator removed and another source repeats, and say if any is."""
    place = known_place(service.id)
    if place is None:
        return False
    is_cancelled = False
    for name, value in removed.items():
        given = [normalise_value(name, getattr(listing, name)) for listing in place.listings]
        if normalise_value(name, value) in given:
            cancel_value(place, name, value)
            is_cancelled = True
    return is_cancelled


def _has_map_entry(listings: list[Listing]) -> bool:
    return any(listing.source == SURVEYED_SOURCE for listing in listings)


def _copy_of(whole: Place) -> Service:
    place = place_by_id(whole.id) or whole  # What a hidden site says is not copied.
    details = asdict(place.address) | {
        "name": place.local_name,
        "kinds": ", ".join(place.categories),
        "description": _first_passage(place),
    }
    for name in VOTED_FIELDS:
        details[name] = getattr(place, name)
    service = Service(place_id=place.id)
    service.move_to(place.point, place.precision)
    for name, value in details.items():
        setattr(service, name, _fit_to_field(name, value or ""))
    return service


def _first_passage(place: Place) -> str:
    for passage in place.described_by.passages.split("\n"):
        if passage and not passage.startswith(LINKS_MARK):
            return passage
    return ""


def improve_service_pins() -> None:
    """Move each approximate pin to a more exact position, if the map data now has one."""
    for service in Service.objects.exclude(precision=Precision.HOUSE):
        pin = current_gazetteer().pin(service.address, service.point)
        if pin and is_more_exact(pin, service):
            service.move_to(pin.point, pin.precision)
            service.save(update_fields=["lat", "lon", "precision"])


def is_more_exact(pin: Pin, service: Service) -> bool:
    return pin.precision.vagueness < Precision(service.precision).vagueness


def _fit_to_field(field: str, text: str) -> str:
    """Return text that fits the field. Prose is cut, but a cut link or timetable would mislead."""
    max_length = getattr(Service._meta.get_field(field), "max_length", 0)
    if len(text) <= max_length or field in ("name", "description"):
        return text[:max_length]
    return ""
