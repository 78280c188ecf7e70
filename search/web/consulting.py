"""Decides whether a search needs the web, and lets identical searches share one inquiry."""

import logging
import threading
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.conf import settings

from search.answer import Problem, Progress
from search.database import release_connection
from search.metrics import SEARCHES
from search.providers import Provider, Question, configured_providers
from search.request import SearchRequest
from search.thumbnails import prepare_thumbnails
from search.web import memos
from search.web.inquiry import Inquiry, Report

logger = logging.getLogger(__name__)

MOST_INQUIRIES = 12
MOST_WAITING = 48
"""Fewer than the server has threads, so that waiting searches never starve other requests."""
BUSY = Problem("web", "Too many searches are under way, so only known places are shown.")
HEARTBEAT_SECONDS = 0.25
SHORTEST_PAUSE_SECONDS = 0.03
"""Changes that come closer together than this are reported as one."""
PATIENCE_BEHIND = 3
"""No one waits for a refresh, so slow sites get this many deadlines."""
PREPARED_PICTURES = 20

Key = tuple[str, ...]
_lock = threading.Lock()
_inquiries: dict[Key, Inquiry] = {}
_watchers: Counter[Inquiry] = Counter()


def consult_web(request: SearchRequest, refresh_behind: bool) -> Generator[Report, None, None]:
    """Reports as the web's places are stored, the first at once. The last one is finished."""
    question = _question(request)
    if question is None:
        yield Report(Progress())
        return
    providers = {memos.memo_key(one, question): one for one in configured_providers(question)}
    recalled = {key: memo for key in providers if (memo := memos.recall(key))}
    stale = {key: providers[key] for key, memo in recalled.items() if memo.stale}
    if not refresh_behind:
        recalled = {key: memo for key, memo in recalled.items() if key not in stale}
    elif stale:
        with _lock:
            _join_or_start(question, stale, behind=True)
    earlier = tuple(problem for memo in recalled.values() for problem in memo.problems)
    unasked = {key: provider for key, provider in providers.items() if key not in recalled}
    SEARCHES.labels("asked" if unasked else "remembered").inc()
    if not unasked:
        yield Report(Progress(problems=earlier))
        return
    with _watching(question, unasked) as inquiry:
        for report in _reports(inquiry) if inquiry else [Report(Progress(problems=(BUSY,)))]:
            problems = tuple(dict.fromkeys([*report.progress.problems, *earlier]))
            yield replace(report, progress=replace(report.progress, problems=problems))


def _question(request: SearchRequest) -> Question | None:
    if (town := request.surroundings.town) is None:
        return None
    return Question(
        request.words, town.name, town.country_code, request.language, town.region, town.point
    )


def _reports(inquiry: Inquiry) -> Iterator[Report]:
    seen = -1
    while True:
        release_connection()
        seen, report = inquiry.watch(seen, HEARTBEAT_SECONDS)
        yield report
        if report.progress.finished:
            return
        inquiry.wait_for_end(SHORTEST_PAUSE_SECONDS)


@contextmanager
def _watching(question: Question, providers: dict[str, Provider]) -> Iterator[Inquiry | None]:
    with _lock:
        has_room = _watchers.total() < MOST_WAITING
        if inquiry := _join_or_start(question, providers, behind=False) if has_room else None:
            _watchers[inquiry] += 1
    try:
        yield inquiry
    finally:
        if inquiry:
            with _lock:
                _watchers[inquiry] -= 1
                if not _watchers[inquiry]:
                    del _watchers[inquiry]
                    inquiry.abandon()


def _join_or_start(
    question: Question, providers: dict[str, Provider], behind: bool
) -> Inquiry | None:
    key = (str(behind), *providers)
    if (running := _inquiries.get(key)) and not running.deadline.passed:
        return running
    if len(_inquiries) >= MOST_INQUIRIES // (2 if behind else 1):
        return None
    seconds = settings.MOPSI_DEADLINE * (PATIENCE_BEHIND if behind else 1)
    _inquiries[key] = inquiry = Inquiry(question, providers, seconds)
    threading.Thread(target=_run, args=(key, inquiry, behind), name="inquiry", daemon=True).start()
    return inquiry


def _run(key: Key, inquiry: Inquiry, behind: bool) -> None:
    try:
        if pictures := inquiry.run(retry_seconds=memos.RETRY_SECONDS if behind else 0):
            prepare_thumbnails(pictures[:PREPARED_PICTURES])
    except Exception as error:  # The cache or the job queue is down, which only costs time later.
        logger.warning("Finishing a search raised %s.", type(error).__name__)
    finally:
        with _lock:
            if _inquiries.get(key) is inquiry:
                del _inquiries[key]
