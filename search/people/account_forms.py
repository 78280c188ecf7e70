"""The forms of an account. Each form that checks a password is rate limited."""

import math
import re
from typing import Any

from django import forms
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm, PasswordChangeForm
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from extractors.terms import words
from search.people import limits
from search.people.accounts import active_user_named, users_named
from search.people.models import Interest, Token
from search.runtime.ratelimit import RateLimitError, client_of

PASSWORD_RULE = _("At least 8 characters, and not a common one.")


class PlainLabels(forms.BaseForm):
    """A mixin that leaves the colon off labels, since they are shown above their fields."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""


class UniqueUsername(forms.BaseModelForm[User]):
    """A mixin that refuses a new username that differs from another only in letter case."""

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        is_taken = any(user != self.instance for user in users_named(name))
        if is_taken and name != self.instance.username:
            raise self.instance.unique_error_message(User, ("username",))
        return name


class SignUpForm(PlainLabels, UniqueUsername, BaseUserCreationForm[User]):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["username"].help_text = _("Others see it beside the posts that you share.")
        self.fields["password1"].help_text = PASSWORD_RULE
        self.fields["password2"].help_text = ""

    def get_or_create_user(self, request: HttpRequest) -> User | None:
        """Create the account, or return the one that an earlier submission of this form created."""
        if self.is_valid():
            limits.SIGN_UPS.spend(client_of(request))
            # Hashing is slow, so it is done before the transaction blocks other writers.
            user = self.save(commit=False)
            with transaction.atomic():
                if not users_named(user.username):
                    user.save()
                    return user
            self.add_error("username", user.unique_error_message(User, ("username",)))
        if not self.has_error("username", "unique"):
            return None
        credentials = {"username": self.data["username"], "password": self.data.get("password1")}
        sign_in_form = SignInForm(request, credentials)
        if sign_in_form.is_valid():
            return sign_in_form.get_user()
        return None


class NewPasswordForm(PlainLabels, PasswordChangeForm):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["new_password1"].help_text = PASSWORD_RULE
        self.fields["new_password2"].help_text = ""


class SignInForm(PlainLabels, AuthenticationForm):
    retry_after: int | None = None

    def clean(self) -> dict[str, Any]:
        assert self.request is not None
        client = client_of(self.request)
        name = self.cleaned_data.get("username", "").casefold()
        try:
            limits.PASSWORD_ATTEMPTS.spend(f"{client} {name}")
            limits.SIGN_INS_BY_CLIENT.spend(client)
            limits.SIGN_INS_BY_NAME.spend(name)
        except RateLimitError as error:
            self.retry_after = error.retry_after
            raise ValidationError(wait_message(error)) from error
        if name:
            self.cleaned_data["username"] = self._stored_spelling()
        return super().clean()

    def _stored_spelling(self) -> str:
        """Return the username in its stored letter case. The password decides between several."""
        typed: str = self.cleaned_data["username"]
        password = self.cleaned_data.get("password", "")
        users = users_named(typed)
        for user in users:
            if len(users) == 1 or user.check_password(password):
                return user.username
        return typed


class AdminSignInForm(SignInForm, AdminAuthenticationForm):
    error_messages = AdminAuthenticationForm.error_messages


def wait_message(error: RateLimitError) -> str:
    minutes = math.ceil(error.retry_after / 60)
    return _("Too many attempts. Try again in %(minutes)d min.") % {"minutes": minutes}


class DeleteAccountForm(PlainLabels, forms.Form):
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self._user = user

    def clean_password(self) -> None:
        limits.PASSWORD_ATTEMPTS.spend(self._user.pk)
        if not self._user.check_password(self.cleaned_data["password"]):
            raise ValidationError(_("That is not your password."))


class InterestsForm(PlainLabels, forms.Form):
    interests = forms.CharField(
        label=_("Interests"),
        help_text=_("Such as: vegan, sauna, ice cream. Places that match rank a little higher."),
        widget=forms.Textarea({"rows": 2}),
        max_length=2 * limits.MAX_INTERESTS * limits.MAX_INTEREST_CHARS,
        required=False,
    )

    def clean_interests(self) -> list[str]:
        interests = []
        for part in re.split(r"[,;\n]", self.cleaned_data["interests"].lower()):
            interest = " ".join(part.split())
            if words(interest) and interest not in interests:
                interests.append(interest)
        is_too_long = any(len(interest) > limits.MAX_INTEREST_CHARS for interest in interests)
        if len(interests) > limits.MAX_INTERESTS or is_too_long:
            raise ValidationError(
                _("Give up to %(count)d, of up to %(length)d characters, with commas between."),
                params={"count": limits.MAX_INTERESTS, "length": limits.MAX_INTEREST_CHARS},
            )
        return interests

    @transaction.atomic
    def save(self, user: User) -> None:
        user.interests.all().delete()
        interests = self.cleaned_data["interests"]
        Interest.objects.bulk_create(Interest(user=user, words=text) for text in interests)


class TokenForm(PlainLabels, forms.ModelForm[Token]):
    class Meta:
        model = Token
        fields = ["name"]
        labels = {"name": _("Name of the app")}


class FindPersonForm(PlainLabels, forms.Form):
    name = forms.CharField(
        label=_("Find someone by username"),
        max_length=200,
        widget=forms.TextInput({"autocapitalize": "none", "autocomplete": "off"}),
    )

    def clean_name(self) -> str:
        person = active_user_named(self.cleaned_data["name"].removeprefix("@"))
        if person:
            return person.username
        raise ValidationError(_("No one has that username."))
