"""Settings for the database, the caches and the job queue: in the data folder, or on servers."""

import ipaddress
import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from mopsi.environment import Network

DATABASE_FILE, QUEUE_FILE, CACHE_FOLDER = "mopsi.sqlite3", "jobs.sqlite3", "cache"
CONNECT_SECONDS = 3
LOCK_WAIT_SECONDS = 10
SQLITE_PRAGMAS = ("journal_mode=WAL", "synchronous=NORMAL", "secure_delete=ON")
POSTGRESQL_SESSION = {
    "lock_timeout": f"{LOCK_WAIT_SECONDS}s",
    # A machine that dies or hangs in a transaction must not keep the writer's lock.
    "idle_in_transaction_session_timeout": "120s",
    "tcp_keepalives_idle": 10,
    "tcp_keepalives_interval": 5,
    "tcp_keepalives_count": 3,
    # Compiling a query, or starting helpers for it, takes longer than any of ours runs.
    "jit": "off",
    "max_parallel_workers_per_gather": 0,
}
POSTGRESQL_POOL = {"min_size": 2, "max_size": 16, "timeout": 5, "reconnect_timeout": 5}
"""Left to retry for longer, it would pause ever longer, and notice late that the server is back."""


class CacheSize(NamedTuple):
    megabytes: int
    """On disk. Redis has one limit for all, its `maxmemory`."""
    stand_in_entries: int
    """In memory, while the disk or Redis fails."""


CACHE_SIZES = {
    "default": CacheSize(32, 10_000),
    "pages": CacheSize(256, 100),
    "thumbnails": CacheSize(128, 500),
}


def database(url: str, home: Path) -> dict[str, Any]:
    if url:
        return _postgresql(url)
    return {
        "ENGINE": "mopsi.operations.sqlite",
        "NAME": home / DATABASE_FILE,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "init_command": "; ".join(f"PRAGMA {pragma}" for pragma in SQLITE_PRAGMAS),
            "transaction_mode": "IMMEDIATE",
            "timeout": LOCK_WAIT_SECONDS,
        },
    }


def _postgresql(url: str) -> dict[str, Any]:
    _need("psycopg_pool", "MOPSI_DATABASE_URL")
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict

    try:
        options = conninfo_to_dict(url) if url.startswith(("postgres://", "postgresql://")) else {}
    except (ProgrammingError, ValueError):  # Its text would quote the password.
        options = {}
    if not options.get("dbname") or not re.fullmatch(r"[0-9,]*", str(options.get("port", ""))):
        raise ImproperlyConfigured(
            "MOPSI_DATABASE_URL must be like postgresql://user:password@host:5432/database,"
            " with special characters percent-encoded. For SQLite, leave it unset."
        )
    session = [f"-c {name}={value}" for name, value in POSTGRESQL_SESSION.items()]
    options["options"] = " ".join([*session, str(options.get("options", ""))])
    return {
        "ENGINE": "mopsi.operations.postgresql",
        "NAME": options.pop("dbname"),
        **{part.upper(): options.pop(part, "") for part in ("user", "password", "host", "port")},
        "OPTIONS": {"connect_timeout": CONNECT_SECONDS, "application_name": "mopsi"} | options,
        "CONN_HEALTH_CHECKS": True,
    }


def pool_connections(database: dict[str, Any]) -> None:
    """For a server, once it has forked. Commands connect directly, and so learn why they cannot."""
    if "postgresql" in database["ENGINE"]:
        database["OPTIONS"]["pool"] = POSTGRESQL_POOL
    else:
        database.update(POOLED=True, CONN_MAX_AGE=0)


def redis_url(url: str) -> str:
    if not url:
        return url
    _need("redis", "MOPSI_REDIS_URL")
    try:
        parts = urlsplit(url)
        is_server = parts.hostname and parts.port != 0 and re.fullmatch(r"/?[0-9]*", parts.path)
        if parts.scheme == "unix" or (parts.scheme in ("redis", "rediss") and is_server):
            return url
    except ValueError:
        pass
    raise ImproperlyConfigured("MOPSI_REDIS_URL must be like redis://:password@host:6379/0.")


def caches(redis: str, home: Path, namespace: str) -> dict[str, Any]:
    return {
        name: {
            "BACKEND": "mopsi.operations.cache.shared_cache",
            "IN_REDIS": bool(redis),
            "LOCATION": redis or str(home / CACHE_FOLDER / namespace / name),
            "NAME": name,
            "NAMESPACE": f"{namespace}:{name}",
            "MEGABYTES": size.megabytes,
            "STAND_IN_ENTRIES": size.stand_in_entries,
        }
        for name, size in CACHE_SIZES.items()
    }


def queue(redis: str, home: Path, namespace: str) -> dict[str, Any]:
    return {
        "huey_class": f"mopsi.operations.queues.{'RedisQueue' if redis else 'SqliteQueue'}",
        **({"url": redis} if redis else {"filename": str(home / QUEUE_FILE)}),
        "name": namespace,
        "results": False,
        "immediate": False,
        "consumer": {"workers": 4, "max_delay": 1.0, "shutdown_timeout": 5},
    }


def namespace(database: dict[str, Any]) -> str:
    """The caches say what is in the database already, so each database has caches of its own."""
    name = database["NAME"]
    return "mopsi" if isinstance(name, Path) else "mopsi_" + re.sub(r"\W", "_", name, flags=re.A)


def refuse_remote(name: str, host: str | None, allowed: list[Network]) -> None:
    """Offline, not even a name is looked up."""
    for one in (host or "").split(","):
        if one in ("", "localhost") or one.startswith("/"):
            continue
        try:
            address = ipaddress.ip_address(one)
            if address.is_loopback or any(address in network for network in allowed):
                continue
        except ValueError:
            pass
        raise ImproperlyConfigured(
            f"With MOPSI_OFFLINE=1, {name} must name this machine,"
            " or an address in MOPSI_ALLOW_NETWORKS."
        )


def _need(module: str, name: str) -> None:
    if find_spec(module) is None:
        raise ImproperlyConfigured(f"{name} needs the cluster extra: pip install 'mopsi[cluster]'")
