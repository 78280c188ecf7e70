"""Serves what a map asks for while it is explored without a search. No provider is asked."""

from collections.abc import Callable
from dataclasses import astuple, replace
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from gazetteer import sample
from gazetteer.current import current_gazetteer
from gazetteer.geometry import Point
from gazetteer.lookup import Precision
from search import pipeline
from search.errors import ParameterError
from search.people.viewers import viewer_of
from search.places.place import Place
from search.places.spots import spot_by_id
from search.places.visibility import place_by_id
from search.request import Parameters, locate, make_request, parse_position
from search.runtime.ratelimit import RateLimitError, throttle_browsing
from search.ui.cards import Card, is_approximate, place_card, street_line, with_distance
from search.ui.forms import read_parameters
from search.ui.measures import METRIC, measures_in

MAX_PLACES_IN_SQUARE = 40
WORLD_VIEW = {"centre": [30, 0], "zoom": 2}
TOWN_ZOOM = 14
DISTRICT_ZOOM = 15
STREET_ZOOM = 17

View = Callable[..., HttpResponse]


def browsing_view(view: View) -> View:
    """Counts a request apart from searches. Its address holds a position, so nothing caches it."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: str) -> HttpResponse:
        try:
            throttle_browsing(request)
            return view(request, **arguments)
        except ParameterError as error:
            return HttpResponse(str(error), status=400, content_type="text/plain; charset=utf-8")
        except RateLimitError as error:
            return HttpResponse(status=429, headers={"Retry-After": str(error.retry_after)})

    return require_safe(never_cache(guarded))


@browsing_view
def map_places(request: HttpRequest) -> HttpResponse:
    """Lists the pins of the most notable places in `bbox`."""
    pins = []
    for place in _notable_places(request, request.GET.get("bbox", "")):
        pin = {"id": place.id, "name": place.name, "kind": place.icon}
        pins.append(pin | {"lat": place.point.lat, "lon": place.point.lon})
    return JsonResponse({"places": pins})


@browsing_view
def map_view(request: HttpRequest) -> HttpResponse:
    """Gives the view of a `place`, of the words `near`, of a position, or of the loaded map."""
    given = read_parameters(request.GET)
    position = parse_position(given.lat, given.lon)
    if "place" in request.GET:
        place = _find_place(request, request.GET["place"])
        if place is None:
            return JsonResponse({})
        zoom = TOWN_ZOOM if is_approximate(place) else STREET_ZOOM
        return JsonResponse({"view": _view_of(place.point, zoom), "chosen": place.id})
    if given.near:
        return JsonResponse({"view": _view_called(given.near, position)})
    if position:
        return JsonResponse({"view": _view_of(position, STREET_ZOOM)})
    return JsonResponse({"view": _view_of_loaded_map(request)})


@browsing_view
def map_card(request: HttpRequest) -> HttpResponse:
    """Renders the card of `place`, with its distance if a position is given."""
    card = _measured_card(request, request.GET.get("place", ""))
    town = current_gazetteer().reverse(card.place.point).address.city
    card = replace(card, address=street_line(card.address, town))
    return render(request, "ui/card.html", {"card": card})


@browsing_view
def distance(request: HttpRequest, place_id: str) -> HttpResponse:
    """Renders how far a place is from a position, which is the user's unless it has a `label`."""
    origin = _position(request)
    if origin is None:
        raise ParameterError("lat", _("Give both lat and lon."))
    card = _measured_card(request, place_id)
    context = {
        "card": card,
        "label": request.GET.get("label", "").partition(", ")[0],
        "metres": round(origin.distance_to(card.place.point)),
    }
    return render(request, "ui/distance.html", context)


def _notable_places(request: HttpRequest, bbox: str) -> list[Place]:
    """Leaves out approximate pins, which would put a place where it is not."""
    given = Parameters(bbox=bbox, limit=MAX_PLACES_IN_SQUARE)
    answer = pipeline.search(make_request(given, viewer_of(request), request.LANGUAGE_CODE))
    return [result.place for result in answer.results if not is_approximate(result.place)]


def _view_called(near: str, position: Point | None) -> dict[str, Any] | None:
    try:
        location = locate(current_gazetteer(), near, position)[0]
    except ParameterError:
        return None
    if location.precision in (Precision.TOWN, Precision.POSTCODE):
        return _view_of(location.point, TOWN_ZOOM)
    return _view_of(location.point, STREET_ZOOM)


def _view_of_loaded_map(request: HttpRequest) -> dict[str, Any]:
    """Looks where the largest data set's notable places gather. Its middle may be sea or forest."""
    datasets = current_gazetteer().datasets
    largest = max(datasets, key=lambda one: one.counts.get("points of interest", 0), default=None)
    if largest is None or largest.area is None:
        return WORLD_VIEW
    bbox = ",".join(map(str, astuple(largest.area)))
    points = [place.point for place in _notable_places(request, bbox)]
    if not points:
        return _view_of(largest.area.centre, TOWN_ZOOM)
    centre = min(points, key=lambda point: sum(map(point.distance_to, points)))
    return _view_of(centre, DISTRICT_ZOOM)


def _view_of(point: Point, zoom: int) -> dict[str, Any]:
    address = current_gazetteer().reverse(point).address
    return {
        "centre": [point.lat, point.lon],
        "zoom": zoom,
        "sampleTown": sample.is_in_sample_town(address),
        "miles": measures_in(address.country_code) is not METRIC,
    }


def _measured_card(request: HttpRequest, place_id: str) -> Card:
    place = _find_place(request, place_id)
    if place is None:
        raise Http404
    card = place_card(place, viewer_of(request), request.headers.get("User-Agent", ""))
    origin = _position(request)
    if origin is None:
        return card
    return with_distance(card, origin, place.address.country_code)


def _find_place(request: HttpRequest, place_id: str) -> Place | None:
    return spot_by_id(place_id) or place_by_id(place_id, viewer_of(request))


def _position(request: HttpRequest) -> Point | None:
    given = read_parameters(request.GET)
    return parse_position(given.lat, given.lon)
