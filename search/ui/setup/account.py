"""The first step, which only the holder of the printed link can take."""

from http import HTTPStatus

from django.contrib.auth import login
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from search.people.account_forms import SignInForm, SignUpForm
from search.ui.accounts.access import posted
from search.ui.setup import invitation
from search.ui.setup.plan import may_load

KEY_COOKIE = "invitation"


def invitation_path() -> str | None:
    """A new link for the first operator, while there is none."""
    key = invitation.invite()
    return key and f"{reverse('setup:account')}?key={key}"


@never_cache
def first_account(request: HttpRequest) -> HttpResponse:
    if invitation.is_valid(key := request.GET.get("key", "")):
        return _with_key_in_cookie(request, key)
    if may_load(request.user):
        return redirect("setup:town")
    form = SignUpForm(posted(request))
    if is_invited := invitation.is_valid(key := request.COOKIES.get(KEY_COOKIE, "")):
        if user := form.account(request):
            invitation.redeem(key, user)
            user.refresh_from_db()
    else:
        user = _maker_of_earlier_request(request)
    if user and user.is_superuser:
        login(request, user)
        response = redirect("setup:town")
        response.delete_cookie(KEY_COOKIE, request.path)
        return response
    if is_invited and not user:
        return render(request, "setup/account.html", {"form": form})
    context = {"has_operator": invitation.has_operator()}
    return render(request, "setup/closed.html", context, status=HTTPStatus.FORBIDDEN)


def _with_key_in_cookie(request: HttpRequest, key: str) -> HttpResponse:
    """No page is shown at the link itself, so the key is in no referrer, and no link on a page."""
    response = redirect(request.path)
    response.set_cookie(
        KEY_COOKIE,
        key,
        path=request.path,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
    return response


def _maker_of_earlier_request(request: HttpRequest) -> User | None:
    """The second of a double tap finds the key used up, and signs in instead."""
    if request.method != "POST":
        return None
    given = {"username": request.POST.get("username"), "password": request.POST.get("password1")}
    form = SignInForm(request, given)
    return form.get_user() if form.is_valid() else None
