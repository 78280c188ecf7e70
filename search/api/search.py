"""Routes for searches and places."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.translation import activate, override
from ninja import Query, Router
from ninja.errors import HttpError
from pydantic_core import to_json

from search import pipeline
from search.api.errors import errors
from search.api.parameters import Format, FormattedSearch, Search
from search.api.replies import GEOJSON, geojson_reply, reply, server_of
from search.formats import geojson
from search.formats.events import Event, event_stream
from search.formats.gpx import gpx
from search.formats.spreadsheet import spreadsheet
from search.people.viewers import viewer_of
from search.places.spots import spot_by_id
from search.places.unlisted import unlisted_place
from search.places.visibility import place_by_id
from search.query.languages import spoken_language
from search.request import Parameters, SearchRequest, make_request
from search.runtime.ratelimit import throttle_lookup, throttle_search

GPX, CSV = "application/gpx+xml", "text/csv"
router = Router(tags=["Search"])


def _documented_types(*content_types: str) -> dict[str, Any]:
    return {"responses": {200: {"content": {content_type: {} for content_type in content_types}}}}


@router.get(
    "/search",
    response={200: geojson.FeatureCollection, **errors()},
    openapi_extra=_documented_types(GPX, CSV),
)
def search(request: HttpRequest, given: Query[FormattedSearch]) -> HttpResponse:
    """Searches around `lat` and `lon` or `near`, or inside `bbox`.

    It waits for the sources or the deadline, unless the same words were asked in that town before.
    `complete` is false when a source failed or was cut off.
    """
    answer = pipeline.search(_search_request(request, given))
    collection = geojson.feature_collection(answer, server_of(request))
    shareable = answer.complete and answer.request.viewer.user_id is None
    if given.format is Format.GEOJSON:
        return reply(to_json(collection), GEOJSON, shareable=shareable)
    if given.format is Format.GPX:
        response = reply(gpx(collection), GPX, shareable=shareable)
    else:
        rows = spreadsheet(collection["features"])
        response = reply(rows, f"{CSV}; charset=utf-8", shareable=shareable)
    response["Content-Disposition"] = f'attachment; filename="mopsi.{given.format}"'
    return response


@router.get(
    "/search/stream",
    response={200: None, **errors()},
    openapi_extra=_documented_types("text/event-stream"),
)
def search_stream(request: HttpRequest, given: Query[Search]) -> StreamingHttpResponse:
    """Streams the same search as server-sent events.

    - `place`: a Feature. A repeated `id` replaces the earlier one.
    - `progress`: `pages_read` of `pages_found`.
    - `done`: the FeatureCollection's other members, and `ids`: the final results in order.
    """
    return event_stream(_events(_search_request(request, given), server_of(request)))


@router.get("/places/{place_id}", response={200: geojson.PlaceFeature, **errors(404, 410)})
def place(request: HttpRequest, place_id: str) -> HttpResponse:
    """Returns one place, by the `id` that a search gave."""
    throttle_lookup(request)
    viewer = viewer_of(request)
    _activate_language(request)
    found = spot_by_id(place_id) or place_by_id(place_id, viewer)
    if found:
        return geojson_reply(geojson.place_feature(found, server_of(request)), viewer)
    unlisted = unlisted_place(place_id)
    if unlisted is None:
        raise Http404
    name = unlisted.name or "This place"
    raise HttpError(410, f"{name} is no longer listed, since {unlisted.since}.")


def _search_request(request: HttpRequest, given: Search) -> SearchRequest:
    throttle_search(request)
    parameters = Parameters(**{name: getattr(given, name) for name in Search.model_fields})
    return make_request(parameters, viewer_of(request), _activate_language(request))


def _activate_language(request: HttpRequest) -> str:
    """Activates the client's language for the names of kinds, even if no page is in it."""
    language = spoken_language(request)
    activate(language)
    return language


def _events(request: SearchRequest, server: str) -> Iterator[Event]:
    sent: dict[str, geojson.Feature] = {}
    sent_counts = None
    with override(request.language), closing(pipeline.stream(request)) as answers:
        for answer in answers:
            when = answer.request.when or answer.reading.when
            features = [geojson.feature(result, server, when) for result in answer.results]
            for feature in features:
                if sent.get(feature["id"]) != feature:
                    sent[feature["id"]] = feature
                    yield "place", feature
            progress = answer.progress
            counts = {"pages_read": progress.pages_read, "pages_found": progress.pages_found}
            if counts != sent_counts:
                yield "progress", counts
            else:
                yield None  # This is a heartbeat.
            sent_counts = counts
            if progress.finished:
                ids = [feature["id"] for feature in features]
                yield "done", {**geojson.summary(answer), "ids": ids}
