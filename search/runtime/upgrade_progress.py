"""Carries the progress of an upgrade out of Django's migrations, which take no callback."""

from collections.abc import Iterator
from contextlib import contextmanager

from gazetteer.datasets.progress import Progress

_listeners: list[Progress] = []


def report_upgrade(stage: str, done: int, total: int | None) -> None:
    for listener in _listeners:
        listener(stage, done, total)


@contextmanager
def following_upgrade(listener: Progress) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)
