"""Photon's routes. They answer everyone alike, whoever is signed in."""

from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe
from pydantic_core import to_json

from gazetteer.current import current_gazetteer
from gazetteer.geocode.features.feature import Feature
from search.api.replies import reply
from search.errors import ParameterError
from search.photon import parameters
from search.photon.forward import features_called
from search.photon.parameters import DEFAULT_LIMIT, DEFAULT_REVERSE_LIMIT, LOCAL_LANGUAGE, Options
from search.photon.replies import feature_collection
from search.photon.reverse import features_near
from search.photon.structured import features_at
from search.places.shown_names import name_language
from search.runtime.ratelimit import RateLimitError, throttle_lookup

JSON = "application/json; charset=utf-8"
View = Callable[[HttpRequest], HttpResponse]


def _route(view: View) -> View:
    """Counts the request as a look-up, and gives refusals in Photon's shape."""

    @csrf_exempt
    @require_safe
    @wraps(view)
    def routed(request: HttpRequest) -> HttpResponse:
        try:
            throttle_lookup(request)
            return view(request)
        except ParameterError as error:
            return JsonResponse({"message": str(error)}, status=400)
        except RateLimitError as error:
            headers = {"Retry-After": str(error.retry_after)}
            return JsonResponse({"message": str(error)}, status=429, headers=headers)

    return routed


@_route
def search(request: HttpRequest) -> HttpResponse:
    options = _options(request, parameters.SEARCH_PARAMETERS, DEFAULT_LIMIT)
    text = parameters.parse_text(request.GET, options)
    return _reply(features_called(current_gazetteer(), text, options), options)


@_route
def structured(request: HttpRequest) -> HttpResponse:
    options = _options(request, parameters.STRUCTURED_PARAMETERS, DEFAULT_LIMIT)
    parts = parameters.parse_address(request.GET, options)
    return _reply(features_at(current_gazetteer(), parts, options), options)


@_route
def reverse(request: HttpRequest) -> HttpResponse:
    options = _options(request, parameters.REVERSE_PARAMETERS, DEFAULT_REVERSE_LIMIT)
    point, radius_m = parameters.parse_circle(request.GET, options)
    return _reply(features_near(current_gazetteer(), point, radius_m, options), options)


@_route
def status(request: HttpRequest) -> HttpResponse:
    """Gives the date of the newest data, if any data set states one."""
    content = {"status": "Ok"}
    dates = [one.data_date for one in current_gazetteer().datasets if one.data_date]
    if dates:
        content["import_date"] = f"{max(dates)}T00:00:00Z"
    return JsonResponse(content)


def _options(request: HttpRequest, allowed: frozenset[str], default_limit: int) -> Options:
    options = parameters.parse_options(request, allowed, default_limit)
    name_language.set("" if options.language == LOCAL_LANGUAGE else options.language)
    return options


def _reply(features: list[Feature], options: Options) -> HttpResponse:
    return reply(to_json(feature_collection(features, options.language)), JSON, shareable=True)
