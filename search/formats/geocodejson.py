"""Locations in GeocodeJSON 0.1."""

from collections.abc import Iterable
from typing import Any

from gazetteer.gazetteer import Gazetteer
from gazetteer.lookup import Location, Precision
from gazetteer.names.countries import country_name, region_name
from gazetteer.names.formatting import format_street

_TYPES = {
    Precision.HOUSE: "house",
    Precision.STREET: "street",
    Precision.POSTCODE: "postcode",
    Precision.TOWN: "city",
}


def feature_collection(
    gazetteer: Gazetteer, locations: Iterable[Location], query: str | None = None
) -> dict[str, Any]:
    licences = dict.fromkeys([*(dataset.licence for dataset in gazetteer.datasets), "CC BY 4.0"])
    about = {
        "version": "0.1.0",
        "licence": "; ".join(licences),
        "attribution": gazetteer.attribution,
        "query": query,
    }
    return {
        "type": "FeatureCollection",
        "geocoding": _without_nulls(about),
        "features": [_feature(location) for location in locations],
    }


def _feature(location: Location) -> dict[str, Any]:
    address = location.address
    properties = {
        "type": _type_of(location),
        "label": location.label,
        "name": location.name
        or format_street(address)
        or address.postcode
        or location.label.partition(", ")[0],
        "housenumber": address.housenumber,
        "unknown_housenumber": location.unknown_number or None,
        "street": address.street,
        "postcode": address.postcode,
        "city": address.city,
        "state": region_name(address.region, address.country_code),
        "country": country_name(address.country_code),
        "country_code": address.country_code,
    }
    point = location.point
    return {
        "type": "Feature",
        "geometry": {"type": "Point", "coordinates": [point.lon, point.lat]},
        "properties": {"geocoding": _without_nulls(properties)},
    }


def _type_of(location: Location) -> str:
    if location.name:
        return "poi"
    if location.precision:
        return _TYPES[location.precision]
    if location.address.region:
        return "region"
    if location.address.country_code:
        return "country"
    return "coordinates"


def _without_nulls(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
