"""Save and Follow, pressed before signing in.

The sign-in page then leads on to the button's own address. Signing in is a guarded POST, on a page
that says what will follow, so it may do the button's work.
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
from search.people.saves import save_place
from search.runtime.ratelimit import RateLimitError
from search.ui.accounts.access import own_page


@dataclass(frozen=True, slots=True)
class PressedButton:
    invitation: str
    act: Callable[[User], object]
    """Gives None if its place or person is gone."""
    confirmation: str
    back: str


def button_at(address: str) -> PressedButton | None:
    parts = urlsplit(own_page(address, ""))
    try:
        route = resolve(parts.path)
    except Resolver404:
        return None
    back = QueryDict(parts.query).get("next", "")
    if route.view_name == "people:save":
        return PressedButton(
            _("The place is saved once you have signed in."),
            partial(save_place, **route.kwargs),
            _("The place is saved."),
            own_page(back, reverse("ui:place", kwargs=route.kwargs)),
        )
    if route.view_name == "people:follow":
        return PressedButton(
            _("Once you have signed in, you will ask to follow %(username)s.") % route.kwargs,
            partial(ask_to_follow, **route.kwargs),
            _("You have asked to follow %(username)s.") % route.kwargs,
            own_page(back, reverse("people:profile", kwargs=route.kwargs)),
        )
    return None


def go_on(request: HttpRequest, user: User, address: str) -> str:
    """Where to go after signing in. If that is a button's address, its work is done first."""
    if (button := button_at(address)) is None:
        return address
    try:
        if button.act(user):
            messages.success(request, button.confirmation)
    except RateLimitError as error:
        messages.error(request, wait_message(error))
    except RefusalError as error:
        messages.error(request, str(error))
    return button.back
