"""Reads settings from the environment, and refuses a bad value by name."""

import ipaddress
import math
import os
import secrets
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def items(name: str, default: str = "") -> list[str]:
    return [item.strip() for item in text(name, default).split(",") if item.strip()]


def flag(name: str, default: bool = False) -> bool:
    value = text(name, "1" if default else "0").lower()
    if value not in ("1", "true", "yes", "on", "0", "false", "no", "off"):
        raise ImproperlyConfigured(f"{name} must be 1 or 0, not {value!r}.")
    return value in ("1", "true", "yes", "on")


def number(name: str, default: float, least: float = 0) -> float:
    written = text(name, str(default))
    try:
        value = float(written)
    except ValueError:
        value = math.nan
    if not least <= value < math.inf:
        raise ImproperlyConfigured(f"{name} must be a number from {least:g} up, not {written!r}.")
    return value


def networks(name: str) -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
    try:
        return [ipaddress.ip_network(item, strict=False) for item in items(name)]
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} must list networks like 10.0.0.0/8: {error}.") from None


def stored_secret(home: Path) -> str:
    """The installation's secret, made with its data folder on first use."""
    path = home / "secret"
    try:
        if not path.exists():
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(home / "setup.lock"):
                if not path.exists():
                    draft = path.with_suffix(".new")
                    draft.touch(mode=0o600)
                    draft.write_text(secrets.token_urlsafe(50))
                    draft.replace(path)
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"MOPSI_HOME: cannot use {home}: {error.strerror}.") from None
