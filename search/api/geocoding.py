"""Routes to the gazetteer, in GeocodeJSON."""

from typing import Any, Literal

from django.http import HttpRequest, HttpResponse
from ninja import Query, Router
from typing_extensions import TypedDict

from gazetteer.current import current_gazetteer
from gazetteer.geometry import Point
from search.api.errors import errors
from search.api.parameters import MAX_LOCATIONS, GeocodeParameters
from search.api.replies import geojson_reply
from search.errors import ParameterError
from search.formats.geocodejson import feature_collection
from search.formats.geojson import Geometry
from search.locating.place_field import places_called
from search.request import check_range, clean_pasted_text, parse_position
from search.runtime.ratelimit import throttle_lookup

router = Router(tags=["Geocoding"])


class GeocodeFeature(TypedDict):
    type: Literal["Feature"]
    geometry: Geometry
    properties: dict[Literal["geocoding"], dict[str, str]]


class GeocodeJSON(TypedDict):
    type: Literal["FeatureCollection"]
    geocoding: dict[str, str]
    features: list[GeocodeFeature]


_REPLIES: dict[int, Any] = {200: GeocodeJSON, **errors()}


@router.get("/geocode", response=_REPLIES)
def geocode(request: HttpRequest, given: Query[GeocodeParameters]) -> HttpResponse:
    """Returns the locations that match a name or address. A position favours those near it."""
    text, near = _text_and_position(request, given)
    gazetteer = current_gazetteer()
    found = places_called(gazetteer, text, near, given.limit)
    return geojson_reply(feature_collection(gazetteer, found, text))


@router.get("/suggest", response=_REPLIES)
def suggest(request: HttpRequest, given: Query[GeocodeParameters]) -> HttpResponse:
    """Returns locations for a name still being typed. Each `label` can be given as `near`."""
    text, near = _text_and_position(request, given)
    gazetteer = current_gazetteer()
    found = places_called(gazetteer, text, near, given.limit, unfinished=True)
    return geojson_reply(feature_collection(gazetteer, found, text))


@router.get("/reverse", response=_REPLIES)
def reverse(request: HttpRequest, lat: float, lon: float) -> HttpResponse:
    """Returns the address, town and country at a position, as far as they are known."""
    throttle_lookup(request)
    parse_position(lat, lon)
    gazetteer = current_gazetteer()
    location = gazetteer.nearest_address(Point(lat, lon))
    return geojson_reply(feature_collection(gazetteer, [location]))


def _text_and_position(request: HttpRequest, given: GeocodeParameters) -> tuple[str, Point | None]:
    throttle_lookup(request)
    check_range("limit", given.limit, 1, MAX_LOCATIONS)
    text = clean_pasted_text("q", given.q)
    if not text:
        raise ParameterError("q", "Give a town, postcode or address.")
    return text, parse_position(given.lat, given.lon)
