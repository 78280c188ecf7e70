"""The pages for signing up and in, and for an account's settings and data."""

from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout, update_session_auth_hash
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.csrf import csrf_failure
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from search.people import limits
from search.people.account_forms import (
    DeleteAccountForm,
    InterestsForm,
    NewPasswordForm,
    SignInForm,
    SignUpForm,
    TokenForm,
)
from search.people.drafts import take_draft
from search.people.export import export_zip
from search.people.tokens import issue_token
from search.ui.accounts.access import next_page, posted, signed_in, submission_key
from search.ui.accounts.pending_actions import finish_pending_action, pending_action_at

SECRET_COOKIE_SECONDS = 60


class SignInView(LoginView):
    form_class = SignInForm
    template_name = "people/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            **kwargs,
            may_sign_up=settings.MOPSI_SIGNUP,
            pending_action=pending_action_at(self.get_redirect_url()),
            has_draft="draft" in self.request.session,
        )

    def get_success_url(self) -> str:
        assert isinstance(self.request.user, User)
        return finish_pending_action(self.request, self.request.user, super().get_success_url())

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_invalid(form)
        if isinstance(form, SignInForm) and form.retry_after:
            response.status_code = HTTPStatus.TOO_MANY_REQUESTS
            response["Retry-After"] = form.retry_after
        return response


@never_cache
def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.MOPSI_SIGNUP:
        message = _("Sign-up is closed here. Ask the operator for an account.")
        return render(request, "people/refusal.html", {"message": message}, status=403)
    form = SignUpForm(posted(request))
    user = form.get_or_create_user(request)
    if user:
        login(request, user)
        next_url = next_page(request, reverse("people:account"))
        return redirect(finish_pending_action(request, user, next_url))
    next_url = request.POST.get("next") or request.GET.get("next", "")
    context = {"form": form, "next": next_url, "pending_action": pending_action_at(next_url)}
    return render(request, "people/sign_up.html", context)


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Handle a failed CSRF check.

    Signing in renews the CSRF token, so a sign-in form that is sent twice fails the check. That
    user is signed in, and is sent to their account.
    """
    sign_in_paths = (reverse("people:sign_in"), reverse("people:sign_up"))
    if request.path in sign_in_paths and request.user.is_authenticated:
        return redirect("people:account")
    return csrf_failure(request, reason)


@signed_in
def account(request: HttpRequest, user: User) -> HttpResponse:
    interests = ", ".join(interest.words for interest in user.interests.all())
    form = InterestsForm(posted(request), initial={"interests": interests} | take_draft(request))
    if form.is_valid():
        form.save(user)
        messages.success(request, _("Your interests are saved."))
        return redirect("people:account")
    waiting = user.followers.filter(approved=False).count()
    return render(request, "people/account.html", {"form": form, "waiting": waiting})


@signed_in
def password(request: HttpRequest, user: User) -> HttpResponse:
    form = NewPasswordForm(user, posted(request))
    if form.is_bound:
        limits.PASSWORD_ATTEMPTS.spend(user.pk)
    has_tokens = user.tokens.exists()
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, _("Your password is changed. Other browsers are signed out."))
        if has_tokens:
            messages.warning(request, _("Your tokens are revoked. Make new ones for your apps."))
        return redirect("people:account")
    return render(request, "people/password.html", {"form": form, "has_tokens": has_tokens})


@signed_in
def tokens(request: HttpRequest, user: User) -> HttpResponse:
    """List and create tokens.

    A new secret crosses the redirect in a cookie, so that the server never stores it.
    """
    form = TokenForm(posted(request), initial=take_draft(request))
    cookie = f"new_token_{user.pk}"
    if form.is_valid():
        secret = issue_token(user, form.cleaned_data["name"], submission_key(request))
        response: HttpResponse = redirect("people:tokens")
        response.set_signed_cookie(
            cookie,
            secret,
            max_age=SECRET_COOKIE_SECONDS,
            path=request.path,
            secure=settings.MOPSI_HTTPS,
            httponly=True,
            samesite="Strict",
        )
        return response
    secret = request.get_signed_cookie(cookie, "", max_age=SECRET_COOKIE_SECONDS) or ""
    context = {"form": form, "secret": secret, "tokens": user.tokens.all()}
    response = render(request, "people/tokens.html", context)
    if secret:
        response.delete_cookie(cookie, request.path)
    return response


@require_POST
@signed_in
def revoke_token(request: HttpRequest, user: User, token_id: int) -> HttpResponse:
    if user.tokens.filter(pk=token_id).delete()[0]:
        messages.success(request, _("The token is revoked."))
    return redirect("people:tokens")


@require_GET
@signed_in
def export(request: HttpRequest, user: User) -> StreamingHttpResponse:
    limits.EXPORTS.spend(user.pk)
    headers = {"Content-Disposition": 'attachment; filename="mopsi-account.zip"'}
    return StreamingHttpResponse(export_zip(user), content_type="application/zip", headers=headers)


@signed_in
def delete_account(request: HttpRequest, user: User) -> HttpResponse:
    form = DeleteAccountForm(user, posted(request))
    if form.is_valid():
        User.objects.filter(pk=user.pk).delete()
        logout(request)
        messages.success(request, _("Your account is deleted, with everything in it."))
        return redirect("/")
    return render(request, "people/delete_account.html", {"form": form})
