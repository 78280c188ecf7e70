"""Makes and checks the tokens of map clients."""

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
"""So that a token that has leaked into a file can be told for what it is."""
REPEAT_SECONDS = 600


@transaction.atomic
def issue_token(user: User, name: str, submission: str = "") -> str:
    """A form that is sent again, with the same `submission` key, gets the same token again.

    The secret is made of that key and a random salt, of which the server keeps only the salt.
    """
    salt_key = f"token-salt:{_digest(submission)}"
    if submission and (salt := cache.get(salt_key)):
        secret = _secret(submission, salt)
        if user.tokens.filter(digest=_digest(secret)).exists():
            return secret
    if user.tokens.count() >= limits.TOKENS:
        message = _("You can have %(count)d tokens. Revoke one first.")
        raise QuotaError(message % {"count": limits.TOKENS})
    salt = secrets.token_bytes()
    if submission:
        cache.set(salt_key, salt, REPEAT_SECONDS)
    secret = _secret(submission, salt)
    Token.objects.create(user=user, name=name, digest=_digest(secret))
    return secret


def _secret(submission: str, salt: bytes) -> str:
    return PREFIX + urlsafe_base64_encode(hmac.digest(salt, submission.encode(), "sha256"))


def user_with_token(secret: str) -> User:
    tokens = Token.objects.filter(digest=_digest(secret), user__is_active=True)
    if (token := tokens.select_related("user").first()) is None:
        raise BadTokenError(_("This token is unknown or has been revoked."))
    # Only the day, which is no history of searches and costs one write.
    if token.last_used != (today := timezone.localdate()):
        with suppress(DatabaseError):
            Token.objects.filter(pk=token.pk).update(last_used=today)
    return token.user


def _digest(secret: str) -> str:
    # The secret is random and long, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
