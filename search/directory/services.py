"""Turns found places into services, and improves their pins when map data is loaded."""

from dataclasses import asdict

from django.db import transaction

from gazetteer.current import current_gazetteer
from gazetteer.lookup import Pin, Precision
from search.directory.models import Service
from search.models import LINKS_MARK
from search.places.place import Place


def service_of(place: Place) -> Service | None:
    return Service.objects.filter(id__in=[listing.key for listing in place.listings]).first()


@transaction.atomic
def promote(place: Place) -> Service:
    """Return the place's service, creating it if needed.

    A new service copies the place's current details and keeps the place's id.
    """
    service = service_of(place)
    if service is None:
        service = _new_service(place)
        service.save()
    return service


def _new_service(place: Place) -> Service:
    details = asdict(place.address) | {
        "name": place.local_name,
        "kinds": ", ".join(place.categories),
        "description": _first_passage(place),
        "phone": place.phone,
        "opening_hours": place.opening_hours,
        "url": place.url,
        "image": place.image,
    }
    service = Service(place_id=place.id)
    service.move_to(place.point, place.precision)
    for name, value in details.items():
        setattr(service, name, _fit_to_field(name, value or ""))
    return service


def _first_passage(place: Place) -> str:
    for listing in place.listings:
        for passage in listing.passages.split("\n"):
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
