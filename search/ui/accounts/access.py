"""What the pages share: who may open them, and where a form leads back to."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache

from search.people.uploads import View
from search.ui.accounts.middleware import wants_json


def signed_in(view: Callable[..., HttpResponseBase]) -> View:
    """Gives the view its user, after the request. No cache keeps the reply."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        if isinstance(request.user, User):
            return view(request, request.user, **kwargs)
        if wants_json(request):
            return HttpResponse(status=401)
        # Signing in ends with a GET, which a button's address would refuse.
        is_button = request.method == "POST" and request.content_type != "multipart/form-data"
        back = next_page(request, reverse("people:account")) if is_button else None
        return redirect_to_login(back or request.get_full_path())

    return never_cache(guarded)


def next_page(request: HttpRequest, default: str) -> str:
    wanted = request.POST.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    return wanted if is_ours else default


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None
