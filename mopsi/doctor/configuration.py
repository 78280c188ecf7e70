"""Checks of the settings, and of the services that they name."""

import os
from collections.abc import Iterator
from difflib import get_close_matches

from django.conf import settings
from django.core import checks
from django.core.cache import caches
from huey.contrib.djhuey import HUEY

from mopsi import environment
from mopsi.doctor.findings import Finding, fault, ok, warning
from mopsi.operations import services
from mopsi.operations.cache import Cache
from mopsi.operations.housekeeping import TROUBLE_KEY
from mopsi.operations.queues import HEARTBEAT_KEY, installation_mark
from search.runtime.workers import Condition


def check_settings() -> Iterator[Finding]:
    yield ok(f"Mopsi {settings.MOPSI_VERSION}, with its data in {settings.MOPSI_HOME}.")
    for name in sorted(os.environ.keys() - environment.known_names):
        if name.startswith("MOPSI_"):
            similar = get_close_matches(name, environment.known_names, 1, cutoff=0.8)
            advice = "Remove it."
            if similar:
                advice = f"Did you mean {similar[0]}?"
            yield warning(f"{name} is not a setting. {advice}")
    if settings.MOPSI_HOSTS and not settings.MOPSI_HTTPS:
        yield warning("Passwords travel in clear. Put a TLS proxy in front; set MOPSI_HTTPS=1.")
    if settings.MOPSI_HOSTS and not settings.MOPSI_RATE_LIMIT:
        yield warning("One client can use up your providers. Unset MOPSI_RATE_LIMIT.")
    if any(network.prefixlen == 0 for network in settings.MOPSI_TRUSTED_PROXIES):
        yield warning("Any client can claim any address. Narrow MOPSI_TRUSTED_PROXIES.")
    if settings.MOPSI_DATABASE_URL and not settings.MOPSI_REDIS_URL:
        yield warning("This suits one machine only. For several, set MOPSI_REDIS_URL too.")
    for message in checks.run_checks(include_deployment_checks=settings.MOPSI_HTTPS):
        yield warning(f"{message.msg} ({message.id})")


def check_caches() -> Iterator[Finding]:
    folder = settings.MOPSI_HOME / services.CACHE_FOLDER
    for cache in caches.all():
        assert isinstance(cache, Cache)
        try:
            cache.store.set("doctor", True, 1)
        except Exception as error:  # Each store has errors of its own.
            advice = _storage_advice(str(folder))
            yield fault(f"It cannot be used ({str(error).rstrip('.')}). {advice}")
            return
    if not settings.MOPSI_REDIS_URL:
        yield ok(f"It is in {folder}.")
        return
    yield ok("Redis answers.")
    memory = HUEY.storage.conn.info("memory")
    if not memory.get("maxmemory") or not memory["maxmemory_policy"].startswith("volatile"):
        yield warning(
            "Redis may grow without end, or drop jobs. In redis.conf, set"
            " maxmemory 512mb and maxmemory-policy volatile-lru."
        )


def _storage_advice(local_files: str) -> str:
    if settings.MOPSI_REDIS_URL:
        return "Check that Redis runs, and MOPSI_REDIS_URL."
    return f"Stop Mopsi; delete {local_files}."


def check_jobs() -> Iterator[Finding]:
    try:
        queued = HUEY.pending_count()
    except Exception as error:  # Each storage has errors of its own.
        file = settings.MOPSI_HOME / services.QUEUE_FILE
        advice = _storage_advice(f"{file}*")
        yield fault(f"The queue cannot be used ({str(error).rstrip('.')}). {advice}")
        return
    mark = caches["default"].get(HEARTBEAT_KEY)
    if mark is None:
        yield warning(f"No worker runs (queued: {queued}). Start mopsi serve or mopsi worker.")
    elif mark != installation_mark():
        yield fault("A worker has another data folder. Share one MOPSI_HOME among all machines.")
    else:
        yield ok(f"A worker was seen in the last minutes (queued: {queued}).")


def check_page_workers() -> Iterator[Finding]:
    workers = Condition(**caches["default"].get(TROUBLE_KEY, {}))
    if workers.stuck:
        yield fault(
            f"Stuck page workers: {workers.stuck}. If that lasts over some minutes, restart Mopsi."
        )
    if workers.lost:
        yield warning(
            f"Page workers replaced after being stuck or killed: {workers.lost}."
            " If memory is short, lower MOPSI_WORKERS."
        )
    if workers.over_limit:
        yield warning(
            f"Page workers replaced for taking too much time or memory: {workers.over_limit}."
            " Their files were given up, and nothing needs mending."
        )
    if workers == Condition():
        yield ok("No page worker is stuck, or has been replaced in the last minutes.")
