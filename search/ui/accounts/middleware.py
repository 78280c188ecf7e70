"""Turns rate limit errors and `RefusalError`s into error pages or JSON replies."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from search.people.account_forms import wait_message
from search.people.errors import BadTokenError, RefusalError
from search.runtime.ratelimit import RateLimitError


class RefusalMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, RateLimitError):
            response = _refusal(request, wait_message(error), HTTPStatus.TOO_MANY_REQUESTS)
            response["Retry-After"] = error.retry_after
            return response
        if isinstance(error, RefusalError):
            response = _refusal(request, str(error), error.status)
            if isinstance(error, BadTokenError):
                response["WWW-Authenticate"] = "Bearer"
            return response
        return None


def wants_json(request: HttpRequest) -> bool:
    return request.get_preferred_type(["text/html", "application/json"]) == "application/json"


def _refusal(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if wants_json(request):
        return JsonResponse({"message": message}, status=status)
    return render(request, "people/refusal.html", {"message": message}, status=status)
