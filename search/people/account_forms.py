"""The forms of an account. Every one that checks a password is throttled."""

import re
from typing import Any

from django import forms
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, UserCreationForm
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from extractors.terms import words
from search.people import limits
from search.people.models import Interest, Token
from search.runtime.ratelimit import RateLimitError, client_of

PASSWORD_RULE = _("At least 8 characters, and not a common one.")


class PlainLabels(forms.BaseForm):
    """Labels stand above their fields, and need no colon."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""


class SignUpForm(PlainLabels, UserCreationForm[User]):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["username"].help_text = _("Others see it beside the posts that you share.")
        self.fields["password1"].help_text = PASSWORD_RULE
        self.fields["password2"].help_text = ""


class NewPasswordForm(PlainLabels, PasswordChangeForm):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["new_password1"].help_text = PASSWORD_RULE
        self.fields["new_password2"].help_text = ""


class SignInForm(PlainLabels, AuthenticationForm):
    retry_after: int | None = None

    def clean(self) -> dict[str, Any]:
        assert self.request is not None
        client, name = client_of(self.request), self.cleaned_data.get("username", "").casefold()
        try:
            limits.GUESSES.spend(f"{client} {name}")
            limits.SIGN_INS_BY_CLIENT.spend(client)
            limits.SIGN_INS_BY_NAME.spend(name)
        except RateLimitError as error:
            self.retry_after = error.retry_after
            raise ValidationError(wait_message(error)) from error
        return super().clean()


class AdminSignInForm(SignInForm, AdminAuthenticationForm):
    error_messages = AdminAuthenticationForm.error_messages


def wait_message(error: RateLimitError) -> str:
    minutes = -(-error.retry_after // 60)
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
        limits.GUESSES.spend(self._user.pk)
        if not self._user.check_password(self.cleaned_data["password"]):
            raise ValidationError(_("That is not your password."))


class InterestsForm(PlainLabels, forms.Form):
    interests = forms.CharField(
        label=_("Interests"),
        help_text=_("Such as: vegan, sauna, ice cream. Places that match rank a little higher."),
        widget=forms.Textarea({"rows": 2}),
        max_length=2 * limits.INTERESTS * limits.INTEREST_LENGTH,
        required=False,
    )

    def clean_interests(self) -> list[str]:
        parts = re.split(r"[,;\n]", self.cleaned_data["interests"].lower())
        found = list(dict.fromkeys(" ".join(part.split()) for part in parts if words(part)))
        if len(found) > limits.INTERESTS or any(len(one) > limits.INTEREST_LENGTH for one in found):
            raise ValidationError(
                _("Give up to %(count)d, of up to %(length)d characters, with commas between."),
                params={"count": limits.INTERESTS, "length": limits.INTEREST_LENGTH},
            )
        return found

    @transaction.atomic
    def save(self, user: User) -> None:
        user.interests.all().delete()
        interests = self.cleaned_data["interests"]
        Interest.objects.bulk_create(Interest(user=user, words=one) for one in interests)


class TokenForm(PlainLabels, forms.ModelForm[Token]):
    class Meta:
        model = Token
        fields = ["name"]
        labels = {"name": _("Name of the app")}


class FindPersonForm(PlainLabels, forms.Form):
    name = forms.CharField(
        label=_("Find someone by username"),
        widget=forms.TextInput({"autocapitalize": "none", "autocomplete": "off"}),
    )

    def clean_name(self) -> str:
        name = self.cleaned_data["name"].removeprefix("@")
        if person := User.objects.filter(username__iexact=name, is_active=True).first():
            return person.username
        raise ValidationError(_("No one has that username."))
