"""Helpers for the account pages: requiring sign-in, safe redirects and spotting repeated forms."""

import secrets
from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase, JsonResponse, QueryDict
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from search.people.drafts import accepts_draft
from search.people.errors import WrongAccountError
from search.people.form_owner import ACCOUNT_FIELD, is_for_another
from search.people.uploads import View
from search.ui.accounts.middleware import wants_json

PENDING_ACTION_VIEWS = ("people:save", "people:follow")


def signed_in(view: Callable[..., HttpResponseBase]) -> View:
    """Require sign-in, pass the user as the view's second argument, and forbid caching."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        if isinstance(request.user, User):
            if is_for_another(request.POST, request.user):
                raise WrongAccountError(
                    _("This page was opened with another account. Sign in to that one to send it.")
                )
            return view(request, request.user, **kwargs)
        response = redirect_to_login(_url_after_sign_in(request))
        if wants_json(request):
            return JsonResponse({"sign_in": response.url}, status=401)
        return response

    return never_cache(guarded)


def _url_after_sign_in(request: HttpRequest) -> str:
    """Return the URL to which the user is sent after signing in."""
    if request.method != "POST" or accepts_draft(request):
        return request.get_full_path()
    if request.resolver_match and request.resolver_match.view_name in PENDING_ACTION_VIEWS:
        query = {"next": next_page(request, ""), ACCOUNT_FIELD: request.POST.get(ACCOUNT_FIELD, "")}
        return f"{request.path}?{urlencode(query)}"
    # Signing in ends with a GET, which the URLs of the other buttons do not accept.
    return next_page(request, reverse("people:account"))


def next_page(request: HttpRequest, default: str) -> str:
    """Return the URL in the form's `next` field if it is on this site, or else the default."""
    return local_url_or(request.POST.get("next", ""), default)


def local_url_or(url: str, default: str) -> str:
    """Return the URL if it is a path on this site, or else the default."""
    if url.startswith("/") and url_has_allowed_host_and_scheme(url, None):
        return url
    return default


def posted(request: HttpRequest) -> QueryDict | None:
    """Return the data to bind a form to, which is None unless the request is a POST."""
    return request.POST if request.method == "POST" else None


def submission_key(request: HttpRequest) -> str:
    """Return a key that stays the same when a form is sent again by a double tap or a reload.

    Django masks the CSRF token anew for each page, so a form that was opened again has another key.
    """
    if "csrfmiddlewaretoken" not in request.POST:
        return secrets.token_hex()
    sent = f"{request.path} {sorted(request.POST.lists())}"
    return salted_hmac("submission", sent, algorithm="sha256").hexdigest()
