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
    """Returns a new link for the first operator, or None if there is an operator already."""
    key = invitation.invite()
    if not key:
        return None
    return f"{reverse('setup:account')}?key={key}"


@never_cache
def first_account(request: HttpRequest) -> HttpResponse:
    key_in_link = request.GET.get("key", "")
    if invitation.is_valid(key_in_link):
        return _with_key_in_cookie(request, key_in_link)
    if may_load(request.user):
        return redirect("setup:town")
    form = SignUpForm(posted(request))
    key = request.COOKIES.get(KEY_COOKIE, "")
    is_invited = invitation.is_valid(key)
    if is_invited:
        user = form.get_or_create_user(request)
        if user:
            invitation.redeem(key, user)
            user.refresh_from_db()
    else:
        user = _user_of_repeated_request(request)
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
    """Redirects to the link without its key, which then gets into no referrer and no page."""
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


def _user_of_repeated_request(request: HttpRequest) -> User | None:
    """Returns the account that the first of two taps made. The second finds the key used up."""
    if request.method != "POST":
        return None
    given = {"username": request.POST.get("username"), "password": request.POST.get("password1")}
    form = SignInForm(request, given)
    if not form.is_valid():
        return None
    return form.get_user()
