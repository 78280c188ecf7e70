"""Creates and checks API tokens."""

import hashlib
import hmac
import secrets
from contextlib import suppress

from django.contrib.auth.models import User
from django.core.cache import cache
from django.db import DatabaseError, transaction
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from search.people import limits
from search.people.errors import BadTokenError, QuotaError
from search.people.models import Token

PREFIX = "mopsi_"
"""The prefix makes a token recognisable if it leaks into a file."""
MAX_RETRY_SECONDS = 600


@transaction.atomic
def issue_token(user: User, name: str, submission: str = "") -> str:
    """Create a token and return its secret. A retry with the same `submission` key gets it again.

    The secret is derived from that key and a random salt. The server keeps only the salt.
    """
    salt_key = f"token-salt:{_digest(submission)}"
    salt = cache.get(salt_key)
    if submission and salt:
        secret = _secret(submission, salt)
        if user.tokens.filter(digest=_digest(secret)).exists():
            return secret
    if user.tokens.count() >= limits.MAX_TOKENS:
        message = _("You can have %(count)d tokens. Revoke one first.")
        raise QuotaError(message % {"count": limits.MAX_TOKENS})
    salt = secrets.token_bytes()
    if submission:
        cache.set(salt_key, salt, MAX_RETRY_SECONDS)
    secret = _secret(submission, salt)
    Token.objects.create(user=user, name=name, digest=_digest(secret))
    return secret


def _secret(submission: str, salt: bytes) -> str:
    return PREFIX + urlsafe_base64_encode(hmac.digest(salt, submission.encode(), "sha256"))


def user_with_token(secret: str) -> User:
    tokens = Token.objects.filter(digest=_digest(secret), user__is_active=True)
    token = tokens.select_related("user").first()
    if token is None:
        raise BadTokenError(_("This token is unknown or has been revoked."))
    # Only the date is stored, so this reveals no search history and costs one write a day.
    today = timezone.localdate()
    if token.last_used != today:
        with suppress(DatabaseError):
            Token.objects.filter(pk=token.pk).update(last_used=today)
    return token.user


def _digest(secret: str) -> str:
    # The secret is random and long, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
