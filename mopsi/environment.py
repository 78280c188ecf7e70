"""Reads settings from the environment, and refuses a bad value by name."""

import atexit
import ipaddress
import math
import os
import re
import secrets
import shutil
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

Network = ipaddress.IPv4Network | ipaddress.IPv6Network

METRICS_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
MIN_TOKEN_CHARS = 16
MAX_WORKERS = 64
MAX_DEFAULT_WORKERS = 4

known_names: set[str] = set()
"""The doctor tells a misspelt variable by its absence from these, which the settings read."""


def text(name: str, default: str = "") -> str:
    known_names.add(name)
    return os.environ.get(name, "").strip() or default


def items(name: str, default: str = "") -> list[str]:
    return [item.strip() for item in text(name, default).split(",") if item.strip()]


def flag(name: str, default: bool = False) -> bool:
    value = text(name).lower()
    if not value:
        return default
    if value in ("1", "true", "yes", "on"):
        return True
    if value in ("0", "false", "no", "off"):
        return False
    raise ImproperlyConfigured(f"{name} must be 1 or 0, not {value!r}.")


def number(name: str, default: float, minimum: float, maximum: float) -> float:
    written = text(name, str(default))
    try:
        value = float(written)
    except ValueError:
        value = math.nan
    if not minimum <= value <= maximum:
        raise ImproperlyConfigured(
            f"{name} must be a number from {minimum:g} to {maximum:g}, not {written!r}."
        )
    return value


def count(name: str, default: int) -> int:
    written = text(name, str(default))
    if not re.fullmatch(r"[0-9]{1,18}", written):
        raise ImproperlyConfigured(f"{name} must be a whole number from 0 up, not {written!r}.")
    return int(written)


def workers(name: str) -> int:
    """Reads a number of workers. The default is one for each usable core, up to a few."""
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
    else:
        cores = os.cpu_count() or 1
    written = text(name, str(min(cores, MAX_DEFAULT_WORKERS)))
    if not re.fullmatch(r"[0-9]{1,3}", written) or not 1 <= int(written) <= MAX_WORKERS:
        raise ImproperlyConfigured(
            f"{name} must be a whole number from 1 to {MAX_WORKERS}, not {written!r}."
        )
    return int(written)


def networks(name: str, default: str = "") -> list[Network]:
    try:
        return [ipaddress.ip_network(item, strict=False) for item in items(name, default)]
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} must list networks like 10.0.0.0/8: {error}.") from None


def hosts(name: str) -> list[str]:
    for host in items(name):
        if not re.fullmatch(r"\*|[\w.-]+|\[[0-9a-fA-F:.]+\]", host):
            raise ImproperlyConfigured(
                f"{name} must list names like mopsi.example.org, with no scheme or port,"
                f" not {host!r}."
            )
    return items(name)


def origins(name: str) -> list[str]:
    found = [origin.rstrip("/") for origin in items(name)]
    for origin in found:
        if not re.fullmatch(r"\*|null|[a-z][a-z0-9+.-]*://[^/\s?#]+", origin):
            raise ImproperlyConfigured(
                f"{name} must be * or list origins like https://example.org, not {origin!r}."
            )
    return found


def web_address(name: str, default: str = "") -> str:
    """Reads a URL. The error does not quote it, since it may hold a password."""
    url = text(name, default)
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if url and not is_valid:
        raise ImproperlyConfigured(f"{name} must be an address like https://example.org:8080.")
    return url


def tile_address(name: str, default: str = "") -> str:
    """Reads a URL template, or a path on this server for tiles that the reverse proxy serves."""
    url = text(name)
    if not url.startswith("/"):
        url = web_address(name, default)
    if url and not all(part in url.replace("{-y}", "{y}") for part in ("{z}", "{x}", "{y}")):
        raise ImproperlyConfigured(f"{name} must hold {{z}}, {{x}} and {{y}}.")
    return url


def token(name: str) -> str:
    if 0 < len(text(name)) < MIN_TOKEN_CHARS:
        raise ImproperlyConfigured(f"{name} must have at least {MIN_TOKEN_CHARS} characters.")
    return text(name)


def folder(name: str, default: str) -> Path:
    try:
        return Path(text(name, default)).expanduser().resolve()
    except (OSError, RuntimeError) as error:
        raise ImproperlyConfigured(f"{name}: cannot use {text(name)}: {error}") from None


def stored_secret(home: Path) -> str:
    """Returns the installation's secret. The first call creates it, and the data folder."""
    path = home / "secret"
    try:
        if not path.exists():
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(home / "setup.lock"):
                if not path.exists():
                    _write_secret(path)
        secret = path.read_text("ascii", "replace").strip()
    except OSError as error:
        reason = "Not a directory" if home.is_file() else error.strerror
        raise ImproperlyConfigured(f"MOPSI_HOME: cannot use {home}: {reason}.") from None
    if not secret:
        raise ImproperlyConfigured(f"{path} is empty. Delete it, and Mopsi makes a new one.")
    return secret


def _write_secret(path: Path) -> None:
    draft = path.with_suffix(".new")
    draft.touch(mode=0o600)
    with draft.open("w") as file:
        file.write(secrets.token_urlsafe(50))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def share_metrics_with_children() -> None:
    """Makes a folder in which all processes keep their metrics.

    It must be called before prometheus_client is imported, which is when that reads the variable.
    """
    if METRICS_FOLDER in os.environ:
        return
    owner = os.getpid()
    # systemd's runtime directory is in memory, and is cleared even after a kill.
    path = tempfile.mkdtemp(prefix="mopsi-metrics-", dir=os.environ.get("RUNTIME_DIRECTORY"))
    os.environ[METRICS_FOLDER] = path

    @atexit.register
    def remove() -> None:
        if os.getpid() == owner:
            shutil.rmtree(path, ignore_errors=True)
