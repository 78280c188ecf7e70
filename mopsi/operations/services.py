"""Settings for the database, the caches and the job queue: in the data folder, or on servers."""

import ipaddress
import re
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from mopsi.environment import Network

DATABASE_FILE, QUEUE_FILE, CACHE_FOLDER = "mopsi.sqlite3", "jobs.sqlite3", "cache"
CONNECT_TIMEOUT_SECONDS = 3
LOCK_TIMEOUT_SECONDS = 10
SQLITE_PRAGMAS = ("journal_mode=WAL", "synchronous=NORMAL", "secure_delete=ON")
CACHED_STATEMENTS = 10
"""SQLite keeps this many prepared. One that writes a thousand rows takes 2.6 MB."""
CACHED_STATEMENTS_IN_SERVER = 128
POSTGRESQL_SESSION = {
    "lock_timeout": f"{LOCK_TIMEOUT_SECONDS}s",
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
"""With a longer `reconnect_timeout` the pool backs off, and is slow to see the server return."""


class CacheSize(NamedTuple):
    megabytes: int
    """This limits the cache on disk. Redis has one limit for all caches, its `maxmemory`."""
    fallback_entries: int
    """So many entries are kept in memory while the disk or Redis fails."""


CACHE_SIZES = {
    "default": CacheSize(32, 10_000),
    "pages": CacheSize(256, 100),
    "thumbnails": CacheSize(128, 500),
    "tiles": CacheSize(128, 100),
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
            "timeout": LOCK_TIMEOUT_SECONDS,
            "cached_statements": CACHED_STATEMENTS,
        },
    }


def _postgresql(url: str) -> dict[str, Any]:
    _require_cluster_extra("psycopg_pool", "MOPSI_DATABASE_URL")
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict

    options: dict[str, Any] = {}
    if url.startswith(("postgres://", "postgresql://")):
        with suppress(ProgrammingError, ValueError):  # Its text would quote the password.
            options = conninfo_to_dict(url)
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
        "USER": options.pop("user", ""),
        "PASSWORD": options.pop("password", ""),
        "HOST": options.pop("host", ""),
        "PORT": options.pop("port", ""),
        "OPTIONS": {"connect_timeout": CONNECT_TIMEOUT_SECONDS, "application_name": "mopsi"}
        | options,
        "CONN_HEALTH_CHECKS": True,
    }


def pool_connections(database: dict[str, Any]) -> None:
    """Turns pooling on in a forked server. Commands connect directly, for clearer errors."""
    if "postgresql" in database["ENGINE"]:
        database["OPTIONS"]["pool"] = POSTGRESQL_POOL
    else:
        database.update(POOLED=True, CONN_MAX_AGE=0)
        database["OPTIONS"]["cached_statements"] = CACHED_STATEMENTS_IN_SERVER


def redis_url(url: str) -> str:
    if not url:
        return url
    _require_cluster_extra("redis", "MOPSI_REDIS_URL")
    try:
        parts = urlsplit(url)
        is_server = parts.hostname and parts.port != 0 and re.fullmatch(r"/?[0-9]*", parts.path)
        if parts.scheme == "unix" or (parts.scheme in ("redis", "rediss") and is_server):
            return url
    except ValueError:
        pass
    raise ImproperlyConfigured("MOPSI_REDIS_URL must be like redis://:password@host:6379/0.")


def caches(redis: str, home: Path, namespace: str) -> dict[str, Any]:
    configured = {}
    for name, size in CACHE_SIZES.items():
        configured[name] = {
            "BACKEND": "mopsi.operations.cache.shared_cache",
            "IN_REDIS": bool(redis),
            "LOCATION": redis or str(home / CACHE_FOLDER / namespace / name),
            "NAME": name,
            "NAMESPACE": f"{namespace}:{name}",
            "MEGABYTES": size.megabytes,
            "MAX_FALLBACK_ENTRIES": size.fallback_entries,
        }
    return configured


def queue(redis: str, home: Path, namespace: str) -> dict[str, Any]:
    if redis:
        storage = {"huey_class": "mopsi.operations.queues.RedisQueue", "url": redis}
    else:
        filename = str(home / QUEUE_FILE)
        storage = {"huey_class": "mopsi.operations.queues.SqliteQueue", "filename": filename}
    return {
        **storage,
        "name": namespace,
        "results": False,
        "immediate": False,
        "consumer": {"workers": 6, "max_delay": 1.0, "shutdown_timeout": 5},
    }


def namespace(database: dict[str, Any]) -> str:
    """Returns a prefix for each database, since the caches record what that database holds."""
    name = database["NAME"]
    if isinstance(name, Path):
        return "mopsi"
    return "mopsi_" + re.sub(r"\W", "_", name, flags=re.A)


def refuse_remote(name: str, hosts: str | None, allowed: list[Network]) -> None:
    """Raises unless each of the comma-separated hosts may be used offline."""
    for host in (hosts or "").split(","):
        if not _is_allowed_offline(host, allowed):
            raise ImproperlyConfigured(
                f"With MOPSI_OFFLINE=1, {name} must name this machine,"
                " or an address in MOPSI_ALLOW_NETWORKS."
            )


def _is_allowed_offline(host: str, allowed: list[Network]) -> bool:
    if host in ("", "localhost") or host.startswith("/"):
        return True
    try:
        address = ipaddress.ip_address(host)
    except ValueError:  # Offline, not even a name is looked up.
        return False
    return address.is_loopback or any(address in network for network in allowed)


def _require_cluster_extra(module: str, name: str) -> None:
    if find_spec(module) is None:
        raise ImproperlyConfigured(f"{name} needs the cluster extra: pip install 'mopsi[cluster]'")
