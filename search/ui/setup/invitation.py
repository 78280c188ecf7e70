"""The key in the link that makes the first operator.

Its digest is a file in the data folder, which all of the server's processes and machines share.
"""

import hashlib
import secrets
import time
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from filelock import FileLock

MAX_KEY_AGE_SECONDS = 24 * 3600


def has_operator() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()


def invite() -> str | None:
    """Returns a new key, unless there is an operator. Either way the last key stops working."""
    with _lock():
        _path().unlink(missing_ok=True)
        if has_operator():
            return None
        key = secrets.token_urlsafe(24)
        _path().write_bytes(_digest(key))
        return key


def is_valid(key: str) -> bool:
    try:
        age = time.time() - _path().stat().st_mtime
        digest = _path().read_bytes()
    except FileNotFoundError:
        return False
    is_ours = secrets.compare_digest(digest, _digest(key))
    return is_ours and abs(age) < MAX_KEY_AGE_SECONDS and not has_operator()


def redeem(key: str, user: User) -> None:
    """Makes the user the operator, if the key still holds. Of two at once, only one becomes it."""
    with _lock():
        if is_valid(key):
            User.objects.filter(pk=user.pk).update(is_staff=True, is_superuser=True)
            _path().unlink()


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode(errors="replace")).digest()


def _path() -> Path:
    return Path(settings.MOPSI_HOME, "invitation")


def _lock() -> FileLock:
    return FileLock(_path().with_suffix(".lock"))
