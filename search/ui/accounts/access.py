"""What the pages share: who may open them, where a form leads back to, and whether it is new."""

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
from django.views.decorators.cache import never_cache

from search.people.drafts import takes_draft
from search.people.uploads import View
from search.ui.accounts.middleware import wants_json

REMEMBERED_BUTTONS = ("people:save", "people:follow")


def signed_in(view: Callable[..., HttpResponseBase]) -> View:
    """Gives the view its user, after the request. No cache keeps the reply."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        if isinstance(request.user, User):
            return view(request, request.user, **kwargs)
        to_sign_in = redirect_to_login(_after_signing_in(request))
        if wants_json(request):
            return JsonResponse({"sign_in": to_sign_in.url}, status=401)
        return to_sign_in

    return never_cache(guarded)


def _after_signing_in(request: HttpRequest) -> str:
    if request.method != "POST" or takes_draft(request):
        return request.get_full_path()
    if request.resolver_match and request.resolver_match.view_name in REMEMBERED_BUTTONS:
        return f"{request.path}?{urlencode({'next': next_page(request, '')})}"
    # Signing in ends with a GET, which another button's address would refuse.
    return next_page(request, reverse("people:account"))


def next_page(request: HttpRequest, default: str) -> str:
    return own_page(request.POST.get("next", ""), default)


def own_page(wanted: str, default: str) -> str:
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    return wanted if is_ours else default


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def submission_key(request: HttpRequest) -> str:
    """The same when a form is sent again as it was, by a double tap or a reload.

    Django masks the CSRF token anew for each page, so a form that was opened again has another key.
    """
    if "csrfmiddlewaretoken" not in request.POST:
        return secrets.token_hex()
    sent = f"{request.path} {sorted(request.POST.lists())}"
    return salted_hmac("submission", sent, algorithm="sha256").hexdigest()
