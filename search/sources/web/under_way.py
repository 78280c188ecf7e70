"""The metasearches under way. Identical searches share one, also across processes."""

import logging
import threading
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import contextmanager

from django.conf import settings

from search.answer import Problem, Progress
from search.providers import Provider, Question
from search.runtime.database import release_connection
from search.sources.web import query_cache, right_of_way
from search.sources.web.metasearch import Metasearch
from search.sources.web.relay import HEARTBEAT_SECONDS, Relay, Snapshot
from search.thumbnails.tasks import prepare_thumbnails

logger = logging.getLogger(__name__)

MOST_METASEARCHES = 12
"""In each process, as is the next."""
MOST_WAITING = 48
"""Fewer than the server has threads, so that waiting searches never starve other requests."""
BUSY = Problem("web", "Too many searches are under way, so only known places are shown.")
SHORTEST_PAUSE_SECONDS = 0.03
"""Changes that come closer together than this are reported as one."""
PATIENCE_BEHIND = 3
"""No one waits for a refresh, so slow sites get this many deadlines."""
PREPARED_PICTURES = 20

Key = tuple[str, ...]
_lock = threading.Lock()
_metasearches: dict[Key, Metasearch] = {}
_watchers: Counter[Metasearch | Relay] = Counter()


def refresh(question: Question, providers: dict[str, Provider]) -> None:
    """Behind an answer that has been given."""
    with _lock:
        _join_or_start(question, providers, behind=True)


def snapshots(
    question: Question, providers: dict[str, Provider]
) -> Generator[Snapshot, None, None]:
    """The last is finished. Closing it stops work that no one else awaits."""
    while True:  # Another round only if the process that led the search has dropped it.
        with _watching(question, providers) as running:
            for snapshot in _snapshots(running):
                yield snapshot
                if snapshot.progress.finished:
                    return


def _snapshots(running: Metasearch | Relay | None) -> Iterator[Snapshot]:
    if running is None:
        yield Snapshot(Progress(problems=(BUSY,)))
        return
    release_connection()
    for snapshot in running.follow() if isinstance(running, Relay) else _watch(running):
        yield snapshot
        release_connection()


def _watch(metasearch: Metasearch) -> Iterator[Snapshot]:
    seen = -1
    while True:
        seen, snapshot = metasearch.watch(seen, HEARTBEAT_SECONDS)
        yield snapshot
        release_connection()
        metasearch.wait_for_end(SHORTEST_PAUSE_SECONDS)


@contextmanager
def _watching(
    question: Question, providers: dict[str, Provider]
) -> Iterator[Metasearch | Relay | None]:
    with _lock:
        has_room = _watchers.total() < MOST_WAITING
        if running := _join_or_start(question, providers, behind=False) if has_room else None:
            _watchers[running] += 1
    try:
        yield running
    finally:
        if running:
            with _lock:
                _watchers[running] -= 1
                if not _watchers[running]:
                    del _watchers[running]
                    if isinstance(running, Metasearch):
                        running.abandon()


def _join_or_start(
    question: Question, providers: dict[str, Provider], behind: bool
) -> Metasearch | Relay | None:
    """A relay if another process is on it already."""
    key = (str(behind), *providers)
    if (running := _metasearches.get(key)) and not running.deadline.passed:
        return running
    if len(_metasearches) >= MOST_METASEARCHES // (2 if behind else 1):
        return None
    if not (relay := Relay(key)).lead():
        return relay
    seconds = settings.MOPSI_DEADLINE * (PATIENCE_BEHIND if behind else 1)
    _metasearches[key] = metasearch = Metasearch(question, providers, seconds)
    threading.Thread(
        target=_run, args=(key, metasearch, relay, behind), name="metasearch", daemon=True
    ).start()
    return metasearch


def _run(key: Key, metasearch: Metasearch, relay: Relay, behind: bool) -> None:
    try:
        right_of_way.claim(metasearch.deadline.remaining)
        if pictures := metasearch.run(relay, query_cache.RETRY_SECONDS if behind else 0):
            prepare_thumbnails(pictures[:PREPARED_PICTURES])
    except Exception as error:  # The cache or the job queue is down, which only costs time later.
        logger.warning("Finishing a search raised %s.", type(error).__name__)
    finally:
        with _lock:
            if _metasearches.get(key) is metasearch:
                del _metasearches[key]
            was_last = not _metasearches
        if was_last:
            right_of_way.release()
