"""Keeps what was written into a form when the session has ended, until its writer has signed in."""

from contextlib import suppress
from http import HTTPStatus

from django.http import HttpRequest, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from search.errors import SearchError
from search.people import limits
from search.runtime.ratelimit import client_of

KEPT_SECONDS = 3600
MOST_CHARACTERS = 20_000
FORMS = frozenset(
    {
        *("people:new_post", "people:edit_post", "people:account", "people:tokens"),
        *("admin:directory_service_add", "admin:directory_service_change"),
    }
)
"""Those that start from `take_draft`. None of them asks for a password."""


class DraftMiddleware(MiddlewareMixin):
    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        is_turned_away = request.method == "POST" and response.status_code == HTTPStatus.FOUND
        if is_turned_away and takes_draft(request) and not request.user.is_authenticated:
            with suppress(SearchError):  # Too large an upload, or too many drafts.
                _keep(request)
        return response


def takes_draft(request: HttpRequest) -> bool:
    return request.resolver_match is not None and request.resolver_match.view_name in FORMS


def take_draft(request: HttpRequest) -> dict[str, str]:
    """The fields that were sent to this page while signed out. They are given once."""
    if request.method != "GET" or request.session.get("draft", {}).get("path") != request.path:
        return {}
    return dict(request.session.pop("draft")["fields"])


def _keep(request: HttpRequest) -> None:
    limits.DRAFTS.spend(client_of(request))
    fields = {name: request.POST[name] for name in request.POST if name != "csrfmiddlewaretoken"}
    if len(str(fields)) <= MOST_CHARACTERS:
        request.session["draft"] = {"path": request.path, "fields": fields}
        request.session.set_expiry(KEPT_SECONDS)  # Signing in lifts it.
