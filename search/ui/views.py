"""Serves the search page, whole or as a stream of its changes, and the page of one place."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.cache import add_never_cache_headers, patch_cache_control
from django.views.decorators.http import require_safe

from gazetteer import sample
from gazetteer.current import current_gazetteer
from gazetteer.map_links import MAX_LINK_CHARS
from search import pipeline
from search.errors import ParameterError, UrgentPlaceError
from search.formats.events import event_stream
from search.formats.hours import coming_week
from search.models import SourceName
from search.people.viewers import viewer_of
from search.places.pictures import picture_path
from search.places.place import Place
from search.places.spots import spot_by_id
from search.places.unlisted import unlisted_place
from search.places.visibility import place_by_id
from search.query.emergencies import emergency_advice
from search.query.facts import NO
from search.query.languages import spoken_language
from search.query.spans import Question
from search.request import Parameters, SearchRequest, make_request
from search.runtime.ratelimit import RateLimitError, throttle_lookup, throttle_search
from search.thumbnails import Size
from search.ui.cards import place_card
from search.ui.completion_rows import Completion
from search.ui.completions import completions, place_completions
from search.ui.forms import RETRY, kept_time, place_in, read_parameters, search_url
from search.ui.labels import shown_label
from search.ui.live import Update, gzipped, updates
from search.ui.measures import METRIC, measures_in
from search.ui.needs import needs, today_buttons
from search.ui.neighbours import neighbours, searches_around
from search.ui.offers import offer_lists
from search.ui.provenance import provenance
from search.ui.results import Results
from search.ui.wording import fact_labels, fact_values, other_names

SAMPLE_SEARCH = Parameters(q="pizza", near=sample.NAME)


@dataclass(frozen=True, slots=True)
class Refusal:
    """Says why there was no search. With no error and no wait, only the place was missing."""

    error: ParameterError | None = None
    retry_after: int = 0
    urgent_advice: str = ""

    @property
    def status(self) -> int:
        if self.retry_after:
            return 429
        if self.error:
            return 400
        return 200


@require_safe
def search_page(request: HttpRequest) -> HttpResponseBase:
    """Waits for the whole answer, so that it is complete without JavaScript."""
    context = _search_context(request)
    refusal = None
    if "q" in request.GET:
        accepted = _accept(request)
        if isinstance(accepted, Refusal):
            context["refusal"] = refusal = accepted
        else:
            given, search = accepted
            try:
                answer = pipeline.search(search, retry=RETRY in request.GET)
                context["results"] = Results(answer, given, _user_agent(request))
            except ParameterError as error:
                context["refusal"] = refusal = Refusal(error)
            except RateLimitError as error:
                context["refusal"] = refusal = Refusal(retry_after=error.retry_after)
    status = refusal.status if refusal else 200
    return _finish(request, render(request, "ui/search.html", context, status=status), refusal)


@require_safe
def live_search(request: HttpRequest) -> HttpResponseBase:
    context = _search_context(request)
    language, user_agent = translation.get_language(), _user_agent(request)
    accepted = _accept(request)
    refusal = accepted if isinstance(accepted, Refusal) else None

    def contexts() -> Generator[dict[str, Any], None, None]:
        if "q" not in request.GET:
            yield context
            return
        if isinstance(accepted, Refusal):
            yield context | {"refusal": accepted}
            return
        given, search = accepted
        with closing(pipeline.stream(search, retry=RETRY in request.GET)) as answers:
            for answer in answers:
                yield context | {"results": Results(answer, given, user_agent, is_live=True)}

    def events() -> Generator[tuple[str, Update], None, None]:
        with translation.override(language), closing(contexts()) as stages:
            for update in updates(stages):
                yield "update", update

    response = event_stream(events())
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        response.streaming_content = gzipped(iter(response))
        response["Content-Encoding"] = "gzip"
    # Invalid input is explained on the page, so it is no error for the browser's console.
    if refusal and refusal.retry_after:
        response.status_code = refusal.status
    return _finish(request, response, refusal)


@require_safe
def completions_list(request: HttpRequest) -> HttpResponseBase:
    """Renders the options under the search box."""
    return _options(request, completions)


@require_safe
def place_completions_list(request: HttpRequest) -> HttpResponseBase:
    """Renders the options under the place field, whose text comes as `q`."""
    return _options(request, place_completions)


def _options(
    request: HttpRequest, complete: Callable[[Parameters, str], list[Completion]]
) -> HttpResponseBase:
    """Invalid input gives no options, and no error."""
    try:
        throttle_lookup(request)
        found = complete(read_parameters(request.GET), spoken_language(request))
    except (ParameterError, RateLimitError):
        found = []
    return _finish(request, render(request, "ui/completions.html", {"completions": found}))


@require_safe
def place_page(request: HttpRequest, place_id: str) -> HttpResponseBase:
    viewer = viewer_of(request)
    place = spot_by_id(place_id) or place_by_id(place_id, viewer)
    if place is None:
        return _unlisted_page(request, place_id)
    card = place_card(place, viewer, _user_agent(request))
    if card.path != request.path:
        return redirect(card.path)
    context = _map_context() | {
        "card": card,
        "place": place,
        "provenance": None if place.is_spot else provenance(place),
        "offer_lists": offer_lists(place, timezone.now()),
        "lacks": fact_labels(place, NO),
        "other_names": other_names(place),
        "values": fact_values(place),
        "neighbours": neighbours(place, viewer),
        "searches_around": searches_around(place),
        "picture": place.image and picture_path(place, Size.READER),
        "week": coming_week(place, timezone.now()),
        "in_sample_town": sample.is_in_sample_town(place.address),
        "in_miles": measures_in(place.address.country_code) is not METRIC,
        "admin_url": _admin_url(place),
        "attribution": current_gazetteer().attribution,
    }
    return _finish(request, render(request, "ui/place.html", context))


def _unlisted_page(request: HttpRequest, place_id: str) -> HttpResponseBase:
    place = unlisted_place(place_id)
    if place is None:
        raise Http404
    response = render(request, "ui/unlisted.html", {"place": place}, status=410)
    add_never_cache_headers(response)  # Browsers would keep a 410, but the place may come back.
    return response


def _admin_url(place: Place) -> str:
    if place.is_post:
        return reverse("admin:correct_place", args=[place.id])
    trusted = place.listings[0]
    if trusted.source == SourceName.DIRECTORY:
        return reverse("admin:directory_service_change", args=[trusted.key])
    return f"{reverse('admin:directory_foundplace_changelist')}?q={place.id}"


def _accept(request: HttpRequest) -> tuple[Parameters, SearchRequest] | Refusal:
    try:
        given = read_parameters(request.GET)
        search = _search_for(request, given)
        if search.when and (search.reading.when or search.reading.question is Question.HOURS):
            # The time controls outlast a search, and would hide what the new words ask for.
            given = replace(given, open_now=False, open_at=None)
            search = _search_for(request, given)
        throttle_search(request)
    except ParameterError as error:
        if error.parameter == "near" and not request.GET.get("near", "").strip():
            is_urgent = isinstance(error, UrgentPlaceError)
            return Refusal(urgent_advice=emergency_advice(None) if is_urgent else "")
        return Refusal(error)
    except RateLimitError as error:
        return Refusal(retry_after=error.retry_after)
    return given, search


def _search_for(request: HttpRequest, given: Parameters) -> SearchRequest:
    wanted = replace(given, unknown_hours=True)
    return make_request(wanted, viewer_of(request), request.LANGUAGE_CODE, spoken_language(request))


def _search_context(request: HttpRequest) -> dict[str, Any]:
    return _map_context() | {
        "typed": request.GET,
        "kept_time": kept_time(request.GET),
        "place_label": place_in(request.GET),
        "shown_place_label": shown_label(request.GET.get("near", "")),
        "user": request.user,
        "needs": needs(),
        "longest_text": MAX_LINK_CHARS,
        "today_buttons": today_buttons,  # Only the template that shows them calls it.
        "sample": SAMPLE_SEARCH,
        "sample_url": search_url(SAMPLE_SEARCH),
    }


def _map_context() -> dict[str, Any]:
    host = urlsplit(settings.MOPSI_TILE_URL).netloc.removeprefix("{s}.")
    return {"tile_url": settings.MOPSI_TILE_URL, "tile_host": host}


def _user_agent(request: HttpRequest) -> str:
    return request.headers.get("User-Agent", "")


def _finish(
    request: HttpRequest, response: HttpResponseBase, refusal: Refusal | None = None
) -> HttpResponseBase:
    """Sets the cache headers, so that Back never shows an account's page after signing out."""
    patch_cache_control(response, private=True, no_cache=True)
    if request.user.is_authenticated:
        patch_cache_control(response, no_store=True)
    if refusal and refusal.retry_after:
        response["Retry-After"] = refusal.retry_after
    return response
