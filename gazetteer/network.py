"""Decides which URLs the gazetteer may request."""

import ipaddress
from urllib.parse import urlsplit

from django.conf import settings


def may_reach(url: str) -> bool:
    """Allows any web address, but only those of this machine while Mopsi is offline."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    if parts.scheme not in ("http", "https"):
        return False
    if not settings.MOPSI_OFFLINE or parts.hostname == "localhost":
        return True
    try:
        return ipaddress.ip_address(parts.hostname or "").is_loopback
    except ValueError:
        return False
