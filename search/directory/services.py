"""Makes services of found places, and keeps their pins as exact as the map data allows."""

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
    """The place's service. A new one says what the place's page says now, and keeps its id."""
    if (service := service_of(place)) is None:
        service = _draft_of(place)
        service.save()
    return service


def _draft_of(place: Place) -> Service:
    texts = (text for listing in place.listings for text in listing.passages.split("\n"))
    details = asdict(place.address) | {
        "name": place.name,
        "kinds": ", ".join(place.categories),
        "description": next((t for t in texts if t and not t.startswith(LINKS_MARK)), ""),
        "phone": place.phone,
        "opening_hours": place.opening_hours,
        "url": place.url,
        "image": place.image,
    }
    fitted = {name: _fitted(name, value or "") for name, value in details.items()}
    point, precision = place.point, place.precision.value
    return Service(place_id=place.id, lat=point.lat, lon=point.lon, precision=precision, **fitted)


def pin_services_better() -> None:
    """With new map data, a service that stood at its town's centre may find its house."""
    for service in Service.objects.exclude(precision=Precision.HOUSE):
        pin = current_gazetteer().pin(service.address, service.point)
        if pin and is_more_exact(pin, service):
            service.move_to(pin.point, pin.precision)
            service.save(update_fields=["lat", "lon", "precision"])


def is_more_exact(pin: Pin, service: Service) -> bool:
    return pin.precision.vagueness < Precision(service.precision).vagueness


def _fitted(field: str, text: str) -> str:
    """Prose may be cut. Half a link or half a timetable would mislead."""
    longest = getattr(Service._meta.get_field(field), "max_length", 0)
    return text[:longest] if len(text) <= longest or field in ("name", "description") else ""
