"""Converts an extraction to the JSON that `mopsi extract` prints."""

from typing import Any

from extractors.items.item import Item
from extractors.results import Candidate, Extraction, Service

COORDINATE_DECIMALS = 6
WEEKDAYS = "Mo Tu We Th Fr Sa Su".split()


def extraction_json(extraction: Extraction) -> dict[str, Any]:
    record: dict[str, Any] = {
        "url": extraction.url,
        "function": extraction.function.value,
        "name": extraction.name,
        "image": extraction.image,
        "updated": extraction.updated and extraction.updated.isoformat(),
        "services": [_service_json(service) for service in extraction.services],
        "items": [_item_json(item) for item in extraction.items],
    }
    if extraction.is_third_party:
        record["third_party"] = True
    if extraction.error:
        record["error"] = extraction.error
    if extraction.explanation:
        record["explanation"] = {}
        for choice, candidates in extraction.explanation.items():
            record["explanation"][choice] = [_candidate_json(option) for option in candidates]
    return record


def _service_json(service: Service) -> dict[str, Any]:
    address, pin = service.address, service.pin
    extras = {
        "facts": dict(service.facts),
        "categories": list(service.categories),
        "mention": service.is_mention,
        "closed": service.closed,
        "moved": service.moved,
    }
    record: dict[str, Any] = {
        "name": service.name,
        "street": address.street,
        "housenumber": address.housenumber,
        "postcode": address.postcode,
        "city": address.city,
        "country_code": address.country_code,
        "lat": pin and round(pin.point.lat, COORDINATE_DECIMALS),
        "lon": pin and round(pin.point.lon, COORDINATE_DECIMALS),
        "precision": pin and pin.precision.value,
        "phone": service.phone,
        "opening_hours": service.opening_hours,
        "image": service.image,
        "link": service.link,
    }
    for name, value in extras.items():
        if value:
            record[name] = value
    return record


def _item_json(item: Item) -> dict[str, Any]:
    record: dict[str, Any] = {
        "name": item.name,
        "price": item.price,
        "currency": item.currency,
        "date": item.date and item.date.isoformat(),
        "weekday": None if item.weekday is None else WEEKDAYS[item.weekday],
        "time": item.time and item.time.isoformat("minutes"),
        "event": item.event,
    }
    if item.end_date and not item.event:  # A dish of the week belongs to no one day.
        record["start_date"], record["date"] = record["date"], None
    extras = {
        "end_date": item.end_date and item.end_date.isoformat(),
        "description": item.description,
        "section": item.section,
        "lunch": item.lunch,
        "diets": list(item.diets),
    }
    for name, value in extras.items():
        if value:
            record[name] = value
    return record


def _candidate_json(candidate: Candidate) -> dict[str, Any]:
    return {
        "value": candidate.value,
        "score": round(candidate.score, 2),
        "reasons": list(candidate.reasons),
    }
