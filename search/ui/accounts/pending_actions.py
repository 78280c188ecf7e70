"""Completes a Save or Follow that was pressed before signing in.

The sign-in page gets the button's URL as its `next`. It is safe to perform the action then, because
signing in is a POST with a CSRF check, from a page that says what will happen.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, QueryDict
from django.urls import Resolver404, resolve, reverse
from django.utils.translation import gettext as _

from search.people.account_forms import wait_message
from search.people.errors import RefusalError
from search.people.follows import ask_to_follow
from search.people.form_owner import is_for_another
from search.people.saves import save_place
from search.runtime.ratelimit import RateLimitError
from search.ui.accounts.access import local_url_or


@dataclass(frozen=True, slots=True)
class PendingAction:
    notice: str
    perform: Callable[[User], object]
    """It returns None if the place or person no longer exists."""
    confirmation: str
    next_url: str


def pending_action_at(url: str) -> PendingAction | None:
    """Return the action that this URL performs, if it is that of a Save or Follow button."""
    parts = urlsplit(local_url_or(url, ""))
    try:
        route = resolve(parts.path)
    except Resolver404:
        return None
    next_url = QueryDict(parts.query).get("next", "")
    if route.view_name == "people:save":
        return PendingAction(
            _("The place is saved once you have signed in."),
            partial(save_place, **route.kwargs),
            _("The place is saved."),
            local_url_or(next_url, reverse("ui:place", kwargs=route.kwargs)),
        )
    if route.view_name == "people:follow":
        return PendingAction(
            _("Once you have signed in, you will ask to follow %(username)s.") % route.kwargs,
            partial(ask_to_follow, **route.kwargs),
            _("You have asked to follow %(username)s.") % route.kwargs,
            local_url_or(next_url, reverse("people:profile", kwargs=route.kwargs)),
        )
    return None


def finish_pending_action(request: HttpRequest, user: User, url: str) -> str:
    """Perform the URL's action, if it has one, and return where to go after signing in."""
    action = pending_action_at(url)
    if action is None:
        return url
    if is_for_another(QueryDict(urlsplit(url).query), user):
        message = _("This page was opened with another account. Sign in to that one to send it.")
        messages.warning(request, message)
        return action.next_url
    try:
        if action.perform(user):
            messages.success(request, action.confirmation)
    except RateLimitError as error:
        messages.error(request, wait_message(error))
    except RefusalError as error:
        messages.error(request, str(error))
    return action.next_url
