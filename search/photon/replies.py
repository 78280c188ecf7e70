"""Writes features as Photon does: GeoJSON points with flat properties."""

from collections.abc import Iterable
from typing import Any

from babel import Locale, localedata

from gazetteer.geocode.features.feature import Feature, Layer
from gazetteer.locales.countries import languages_of
from gazetteer.lookup import FICTIONAL_COUNTRY, Town
from gazetteer.names.countries import country_name, region_name
from gazetteer.names.endonyms import endonyms, own_name
from search.photon.parameters import LOCAL_LANGUAGE

DECIMALS = 7


def feature_collection(features: Iterable[Feature], language: str) -> dict[str, Any]:
    return {
        "type": "FeatureCollection",
        "features": [_feature(feature, language) for feature in features],
    }


def _feature(feature: Feature, language: str) -> dict[str, Any]:
    known = {}
    for name, value in _properties(feature, language).items():
        if value:
            known[name] = value
    position = _rounded(feature.point.lon, feature.point.lat)
    return {
        "type": "Feature",
        "properties": known,
        "geometry": {"type": "Point", "coordinates": position},
    }


def _properties(feature: Feature, language: str) -> dict[str, Any]:
    address, box = feature.address, feature.extent
    name, city = feature.name, address.city
    country = _country_name(address.country_code, language)
    if feature.layer is Layer.COUNTRY:
        name = country or name
    elif feature.town and feature.layer is Layer.CITY:
        name = _town_name(feature.town, language)
    elif feature.town and city == feature.town.name:
        city = _town_name(feature.town, language)
    element_type, _, number = feature.osm_id.partition("/")
    return {
        "osm_type": element_type[:1].upper(),
        "osm_id": int(number or 0),
        "osm_key": feature.tag.key,
        "osm_value": feature.tag.value,
        "type": feature.layer.value,
        "name": name,
        "housenumber": address.housenumber,
        "street": address.street,
        "postcode": address.postcode,
        "city": city,
        "state": region_name(address.region, address.country_code),
        "country": country,
        "countrycode": address.country_code,
        "extent": box and _rounded(box.west, box.north, box.east, box.south),
    }


def _town_name(town: Town, language: str) -> str:
    """Towns are known by their English and their local names."""
    if language in ("", "en"):
        return town.name
    if language == LOCAL_LANGUAGE or language in languages_of(town.country_code):
        return endonyms().get(town.country_code, {}).get(town.name, town.name)
    return own_name(town, beside=town.name)


def _country_name(code: str | None, language: str) -> str | None:
    if language == LOCAL_LANGUAGE:
        language = next(iter(languages_of(code)), "")
    if language in ("", "en") or not localedata.exists(language):
        return country_name(code)
    translated: str | None = Locale(language).territories.get(code or "")
    if not translated or code == FICTIONAL_COUNTRY:
        return country_name(code)
    return translated


def _rounded(*degrees: float) -> list[float]:
    return [round(one, DECIMALS) for one in degrees]
