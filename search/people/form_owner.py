"""Ties a form to the account that it was shown to, as someone else may sign in before it is sent.

The template `people/account_field.html` puts that account's id in the form.
"""

from collections.abc import Mapping

from django.contrib.auth.models import AbstractBaseUser, AnonymousUser

ACCOUNT_FIELD = "for_account"


def is_for_another(fields: Mapping[str, object], user: AbstractBaseUser | AnonymousUser) -> bool:
    """Return whether the fields are from a form that was shown to another account than the user."""
    account = fields.get(ACCOUNT_FIELD)
    return bool(account) and account != str(user.pk)
