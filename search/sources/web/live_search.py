"""Decides whether a search needs the web, and lets identical searches share one metasearch."""

import logging
import threading
from collections import Counter
from collections.abc import Collection, Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.conf import settings

from gazetteer.names.endonyms import own_name
from search.answer import Problem, Progress
from search.providers import Provider, Question, configured_providers
from search.request import SearchRequest
from search.runtime.database import release_connection
from search.runtime.metrics import SEARCHES
from search.sources.web import query_cache, right_of_way
from search.sources.web.metasearch import Metasearch
from search.sources.web.relay import HEARTBEAT_SECONDS, Relay, Snapshot
from search.thumbnails import prepare_thumbnails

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


def search_web(request: SearchRequest, refresh_behind: bool) -> Generator[Snapshot, None, None]:
    """Reports as the web's places are stored, the first at once. The last one is finished."""
    question = _question(request)
    if question is None:
        yield Snapshot(Progress())
        return
    providers = _providers(question, request)
    recalled = {key: cached for key in providers if (cached := query_cache.recall(key))}
    stale = {key: providers[key] for key, cached in recalled.items() if cached.stale}
    if not refresh_behind:
        recalled = {key: cached for key, cached in recalled.items() if key not in stale}
    elif stale:
        with _lock:
            _join_or_start(question, stale, behind=True)
    unasked = {key: provider for key, provider in providers.items() if key not in recalled}
    SEARCHES.labels("asked" if unasked else "remembered").inc()
    if not unasked:
        yield Snapshot(_with_recalled(Progress(), recalled.values()))
        return
    while True:  # Another round only if the process that led the search has dropped it.
        with _watching(question, unasked) as running:
            for snapshot in _snapshots(running):
                progress = _with_recalled(snapshot.progress, recalled.values())
                yield replace(snapshot, progress=progress)
                if progress.finished:
                    return


def would_ask(request: SearchRequest) -> bool:
    """Whether a search that refreshes nothing behind its answer would ask some provider."""
    keys = _providers(question, request) if (question := _question(request)) else {}
    return any(not (cached := query_cache.recall(key)) or cached.stale for key in keys)


def _providers(question: Question, request: SearchRequest) -> dict[str, Provider]:
    return {
        query_cache.query_key(one, question, request.gazetteer.version): one
        for one in configured_providers(question)
        if not one.is_empty
    }


def _with_recalled(progress: Progress, recalled: Collection[query_cache.CachedQuery]) -> Progress:
    problems = [*progress.problems, *(one for cached in recalled for one in cached.problems)]
    unread = [*progress.unread, *(one for cached in recalled for one in cached.unread)]
    has_read = progress.pages_found > len(progress.unread) or any(one.has_read for one in recalled)
    return replace(
        progress,
        problems=tuple(dict.fromkeys(problems)),
        unread=tuple(unread),
        nothing_read=progress.finished and bool(unread) and not has_read,
    )


def _question(request: SearchRequest) -> Question | None:
    town, words = request.surroundings.town, request.query.text
    # An address or a position may be the user's own, and must not leave the server.
    if town is None or (request.spot and any(map(str.isdigit, words))):
        return None
    name, language = own_name(town, words), request.query.language
    return Question(words, name, town.country_code, language, town.region, town.point)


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
