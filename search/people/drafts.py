"""Keeps the text of a form that was sent while signed out, until the user has signed in."""

from contextlib import suppress
from http import HTTPStatus

from django.http import HttpRequest, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from search.errors import SearchError
from search.people import limits
from search.people.form_owner import is_for_another
from search.runtime.ratelimit import client_of

DRAFT_LIFETIME_SECONDS = 3600
MAX_DRAFT_CHARS = 20_000
VIEWS_WITH_DRAFTS = frozenset(
    {
        *("people:new_post", "people:edit_post", "people:account", "people:tokens"),
        *("admin:directory_service_add", "admin:directory_service_change"),
    }
)
"""These views fill their form with `take_draft`. None of them asks for a password."""


class DraftMiddleware(MiddlewareMixin):
    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        is_redirected_post = request.method == "POST" and response.status_code == HTTPStatus.FOUND
        if is_redirected_post and accepts_draft(request) and not request.user.is_authenticated:
            with suppress(SearchError):  # The upload is too large, or there are too many drafts.
                _store_draft(request)
        return response


def accepts_draft(request: HttpRequest) -> bool:
    return (
        request.resolver_match is not None and request.resolver_match.view_name in VIEWS_WITH_DRAFTS
    )


def take_draft(request: HttpRequest) -> dict[str, str]:
    """Remove and return the fields that were sent to this page while signed out.

    What was written under another account is thrown away.
    """
    if request.method != "GET" or request.session.get("draft", {}).get("path") != request.path:
        return {}
    fields = dict(request.session.pop("draft")["fields"])
    return {} if is_for_another(fields, request.user) else fields


def _store_draft(request: HttpRequest) -> None:
    limits.DRAFTS.spend(client_of(request))
    fields = {name: request.POST[name] for name in request.POST if name != "csrfmiddlewaretoken"}
    if len(str(fields)) <= MAX_DRAFT_CHARS:
        request.session["draft"] = {"path": request.path, "fields": fields}
        request.session.set_expiry(DRAFT_LIFETIME_SECONDS)  # Signing in restores the normal expiry.
