"""Caches that may be full, locked or down without failing the work that they only speed up."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from django.conf import settings
from django.core.cache import BaseCache, caches

logger = logging.getLogger(__name__)
_opening = threading.Lock()


def load(alias: str, key: str) -> Any:
    with _forgiving(alias):
        return _backend(alias).get(key)
    return None


def store(alias: str, key: str, value: object, seconds: float) -> None:
    with _forgiving(alias):
        _backend(alias).set(key, value, seconds)


def drop(alias: str, key: str) -> None:
    with _forgiving(alias):
        _backend(alias).delete(key)


def _backend(alias: str) -> BaseCache:
    with _opening:
        return _shared_backend(alias, repr(settings.CACHES[alias]))


@cache
def _shared_backend(alias: str, configuration: str) -> BaseCache:
    """Django opens one for each thread, and a search's new threads would queue to do that."""
    return caches[alias]


@contextmanager
def _forgiving(alias: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each backend has errors of its own.
        logger.warning("The %s cache cannot be used: %s.", alias, type(error).__name__)
