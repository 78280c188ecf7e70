"""Makes features from the rows of the index."""

from dataclasses import replace
from math import log10

from gazetteer.geocode.features.feature import Feature, Layer, Tag
from gazetteer.geocode.pinning import address_in
from gazetteer.geometry import Box, Point
from gazetteer.index.combined import CombinedIndex, radius_m
from gazetteer.index.tables import House, Settlement, StreetSegment
from gazetteer.lookup import Address, Location, Postcode, Town
from gazetteer.names.countries import (
    countries,
    country_point,
    region_point,
)

HOUSE_TAG = Tag("place", "house")
STREET_TAG = Tag("highway", "road")  # The map's tag for a road whose class is not known.
POSTCODE_TAG = Tag("place", "postcode")
MIN_CITY_POPULATION = 100_000
MIN_TOWN_POPULATION = 10_000

# What is on a loaded map counts as much as a small town anywhere in the world.
STREET_IMPORTANCE = 4.0
DISTRICT_IMPORTANCE = 4.2
POSTCODE_IMPORTANCE = 4.0
MIN_SETTLEMENT_IMPORTANCE = 3.0
REGION_IMPORTANCE = 5.4
COUNTRY_IMPORTANCE = 6.5
COUNTRY_RADIUS_M = 300_000
MAPPED_M = 300  # A district is on a loaded map if a street is this near to its middle.


def settlement_feature(index: CombinedIndex, place: Settlement) -> Feature:
    own, town = place.town, index.town_of(place)
    importance = max(log10(own.population + 100), MIN_SETTLEMENT_IMPORTANCE)
    address = Address(region=town.region, country_code=town.country_code)
    if town != own:
        layer, value = Layer.DISTRICT, "suburb"
        address = address_in(town)
        if any(any(table.within(own.point, MAPPED_M)) for table in index.streets):
            importance = max(importance, DISTRICT_IMPORTANCE)
    elif place.name_only:
        layer, value = Layer.LOCALITY, "locality"
    elif own.population >= MIN_CITY_POPULATION:
        layer, value = Layer.CITY, "city"
    elif own.population >= MIN_TOWN_POPULATION:
        layer, value = Layer.CITY, "town"
    else:
        layer, value = Layer.CITY, "village"
    radius = radius_m(own.population)
    return Feature(
        layer,
        Tag("place", value),
        own.point,
        own.name,
        address,
        town,
        importance,
        radius,
        Box.around(own.point, radius),
    )


def street_feature(segment: StreetSegment, point: Point, town: Town | None) -> Feature:
    address = _address_of(segment, town)
    return Feature(
        Layer.STREET, STREET_TAG, point, segment.street, address, town, STREET_IMPORTANCE
    )


def house_feature(segment: StreetSegment, house: House, town: Town | None) -> Feature:
    address = replace(_address_of(segment, town), street=segment.street, housenumber=house.label)
    return Feature(Layer.HOUSE, HOUSE_TAG, house.point, "", address, town, STREET_IMPORTANCE)


def pinned_feature(location: Location) -> Feature:
    """Returns the feature of a location that has a street."""
    address = location.address
    layer, tag, name = Layer.HOUSE, HOUSE_TAG, ""
    if not address.housenumber:
        layer, tag, name = Layer.STREET, STREET_TAG, address.street or ""
        address = replace(address, street=None)
    return Feature(layer, tag, location.point, name, address, location.town, STREET_IMPORTANCE)


def postcode_feature(postcode: Postcode, town: Town | None) -> Feature:
    address = Address(
        postcode=postcode.code,
        city=town.name if town else postcode.place,
        region=postcode.region,
        country_code=postcode.country_code,
    )
    return Feature(
        Layer.OTHER, POSTCODE_TAG, postcode.point, postcode.code, address, town, POSTCODE_IMPORTANCE
    )


def region_feature(code: str, country: str) -> Feature:
    """Returns a state or province, which is placed at its largest town."""
    name, point = countries()[country].regions[code], region_point(code, country)
    address = Address(country_code=country)
    return Feature(
        Layer.STATE, Tag("place", "state"), point, name, address, None, REGION_IMPORTANCE
    )


def country_feature(code: str) -> Feature | None:
    """Returns a country, which is placed at its capital."""
    point = country_point(code)
    if point is None:
        return None
    return Feature(
        Layer.COUNTRY,
        Tag("place", "country"),
        point,
        countries()[code].name,
        Address(country_code=code),
        None,
        COUNTRY_IMPORTANCE,
        COUNTRY_RADIUS_M,
    )


def _address_of(segment: StreetSegment, town: Town | None) -> Address:
    area = Address(city=segment.city or None, country_code=segment.country or None)
    if town:
        area = address_in(town)
    return replace(area, postcode=segment.postcode or None)
