"""The one shape that every error of the API has."""

from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponseBase, JsonResponse
from ninja import NinjaAPI, Schema
from ninja.errors import HttpError, ValidationError

from extractors.page import PageError
from search.errors import ParameterError, SearchError
from search.fetching import FetchError
from search.people.errors import RefusalError
from search.runtime.ratelimit import RateLimitError

API_PATHS = ("/api/", "/photon/")


class Error(Schema):
    message: str
    parameter: str | None = None


def errors(*statuses: int) -> dict[int, type[Error]]:
    """Returns the error replies to document for a route: the common ones and these."""
    return dict.fromkeys((400, 401, 429, *statuses), Error)


def error_reply(status: int, message: str, parameter: str | None = None) -> JsonResponse:
    reply = JsonResponse({"message": message, "parameter": parameter}, status=status)
    reply["Cache-Control"] = "no-store"
    if status == 401:
        reply["WWW-Authenticate"] = "Bearer"
    return reply


def handle_errors(api: NinjaAPI) -> None:
    for kind in (Http404, HttpError, PageError, SearchError, ValidationError):
        api.add_exception_handler(kind, _reply_to)


def _reply_to(request: HttpRequest, error: Exception | type[Exception]) -> JsonResponse:
    match error:
        case ValidationError(errors=[first, *_]):
            parameter = str(first["loc"][-1])
            return error_reply(400, f"{parameter}: {first['msg']}.", parameter)
        case ParameterError():
            return error_reply(400, str(error), error.parameter)
        case RateLimitError():
            reply = error_reply(429, str(error))
            reply["Retry-After"] = str(error.retry_after)
            return reply
        case HttpError(status_code=status) | RefusalError(status=status):
            return error_reply(status, str(error))
        case FetchError() | PageError():
            return error_reply(422, f"url: {error}", "url")
        case Http404():
            return error_reply(404, "Not found.")
    return error_reply(503, str(error))


class OneErrorShapeMiddleware:
    """Turns errors outside any route into JSON: an unknown path or method, or a crash."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self._get_response(request)
        failed = response.status_code >= 400 and request.path_info.startswith(API_PATHS)
        if not failed or "json" in response.get("Content-Type", ""):
            return response
        reply = error_reply(response.status_code, f"{response.reason_phrase}.")
        if response.get("Allow"):
            reply["Allow"] = response["Allow"]
        return reply
