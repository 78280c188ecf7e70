"""A search of the web, from the user's request to the stored places.

1. `search_web` asks only the providers that the query cache has no answer from.
2. `_run_or_follow` starts a search of those, or follows an identical one that is running.
3. `WebSearch` asks each provider and reads each page in a thread, all under one deadline.

A search stores the places that it finds, and reports only its progress. The pipeline ranks the
stored places again after each report.
"""

import logging
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial

from django.conf import settings
from django.db import DatabaseError, connection

from gazetteer.names.endonyms import own_name
from search.answer import Problem, Progress
from search.fetching import Failure, FetchError
from search.fetching.errors import too_late
from search.models import Listing
from search.places.revision import is_being_written
from search.providers import Hit, Provider, Question, ask, configured_providers
from search.request import SearchRequest
from search.runtime import metrics
from search.runtime.database import LOCKED, describe_fault, release_connection
from search.runtime.deadline import Deadline
from search.sources.web import query_cache, sharing
from search.sources.web.hit_order import likeliest_first
from search.sources.web.page_outcomes import PageOutcomes
from search.sources.web.private_words import gives_position
from search.sources.web.sharing import HEARTBEAT_SECONDS, SharedSearch
from search.sources.web.store import remember_page

logger = logging.getLogger(__name__)

# These four limits hold for each process.
MAX_SEARCHES = 12
MAX_SEARCHES_FOR_REFRESH = 6
"""A refresh starts only while fewer searches than this are running."""
MAX_WAITING_CLIENTS = 48
"""The server has more threads than this, so waiting clients never starve other requests."""
MAX_DATABASE_THREADS = 16
"""Each thread's connection to the database takes several open files."""

MAX_PAGES_PER_PROVIDER = 40
MAX_PREPARED_THUMBNAILS = 20
REFRESH_DEADLINE_FACTOR = 3
"""No one waits for a refresh, so slow sites get more time."""
GRACE_SECONDS = 0.25
"""This much time after the deadline lets the snippets of the late pages be stored."""
MAX_WRITE_WAIT_SECONDS = 2
"""A longer wait means that another program has locked the database, unless Mopsi is writing."""
MIN_REPORT_INTERVAL_SECONDS = 0.03

BUSY = Problem("web", "Too many searches are under way, so only known places are shown.")

Providers = dict[str, Provider]
"""Each provider stands under the query cache's key for its answer."""

_running: set["WebSearch"] = set()
_running_lock = threading.Lock()
_client_slots = threading.Semaphore(MAX_WAITING_CLIENTS)
_database_slots = threading.Semaphore(MAX_DATABASE_THREADS)


def search_web(
    request: SearchRequest, refresh_behind: bool, retry: bool = False
) -> Generator[Progress, None, None]:
    """Yields the progress at once, and then as places are stored. The last one is finished.

    With `refresh_behind`, a stale answer is used as it is and refreshed in the background.
    With `retry`, an answer whose pages had problems is not used, however fresh it is.
    Closing the generator stops the work, unless another client is waiting for it.
    """
    question = _question_for(request)
    if question is None:
        yield Progress()
        return

    cached: list[query_cache.CachedQuery] = []
    to_ask: Providers = {}
    to_refresh: Providers = {}
    for key, provider in _providers_for(question, request).items():
        entry = query_cache.load(key)
        if entry is None or (entry.stale and not refresh_behind) or (retry and entry.problems):
            to_ask[key] = provider
            continue
        cached.append(entry)
        if entry.stale:
            to_refresh[key] = provider

    if to_refresh:
        _start_refresh(question, to_refresh)
    if not to_ask:
        metrics.SEARCHES.labels("remembered").inc()
        yield _add_cached_pages(Progress(), cached)
        return

    metrics.SEARCHES.labels("asked").inc()
    release_connection()
    with closing(_run_or_follow(question, to_ask, retry)) as reports:
        for progress in reports:
            yield _add_cached_pages(progress, cached)
            release_connection()


def would_ask(request: SearchRequest) -> bool:
    """Returns whether a search without `refresh_behind` would ask some provider."""
    question = _question_for(request)
    if question is None:
        return False
    for key in _providers_for(question, request):
        entry = query_cache.load(key)
        if entry is None or entry.stale:
            return True
    return False


def _question_for(request: SearchRequest) -> Question | None:
    """Returns all that the providers are told, or None if they must not be asked."""
    town, words = request.surroundings.town, request.words
    # An address or a position may be the user's own, and must not leave the server.
    if town is None or request.is_pasted or (request.spot and any(map(str.isdigit, words))):
        return None
    if request.lists_area or gives_position(words):
        return None
    name, language = own_name(town, words), request.reading.language
    return Question(words, name, town.country_code, language, town.region, town.point)


def _providers_for(question: Question, request: SearchRequest) -> Providers:
    providers = {}
    for provider in configured_providers(question):
        if not provider.is_empty:
            key = query_cache.query_key(provider, question, request.gazetteer.version)
            providers[key] = provider
    return providers


def _add_cached_pages(progress: Progress, cached: list[query_cache.CachedQuery]) -> Progress:
    """Adds what went wrong with the pages of the providers that were not asked again."""
    problems, unread = list(progress.problems), list(progress.unread)
    any_read = progress.pages_found > len(progress.unread)
    for entry in cached:
        problems += entry.problems
        unread += entry.unread
        any_read = any_read or entry.any_read
    return replace(
        progress,
        problems=tuple(dict.fromkeys(problems)),
        unread=tuple(unread),
        nothing_read=progress.finished and bool(unread) and not any_read,
    )


def _run_or_follow(
    question: Question, providers: Providers, retry: bool
) -> Generator[Progress, None, None]:
    """Yields the progress of an identical search, or of a new one if none is running."""
    if not _client_slots.acquire(blocking=False):
        yield Progress(problems=(BUSY,))
        return
    try:
        shared = SharedSearch(providers, is_refresh=False)
        # The loop repeats if another client starts the search first, or if that search dies.
        while True:
            for progress in shared.follow():
                yield progress
                if progress.finished:
                    return
            search = WebSearch(question, providers, shared, retry)
            with _running_lock:
                is_full = len(_running) >= MAX_SEARCHES
                if not is_full and shared.claim():
                    search.start()
                    break
            if is_full:
                yield Progress(problems=(BUSY,))
                return
        yield from search.watch()
    finally:
        _client_slots.release()


def _start_refresh(question: Question, providers: Providers) -> None:
    """Starts a search that no one waits for, unless it is running or there is no room."""
    shared = SharedSearch(providers, is_refresh=True)
    search = WebSearch(question, providers, shared)
    with _running_lock:
        if len(_running) < MAX_SEARCHES_FOR_REFRESH and shared.claim():
            search.start()


class WebSearch:
    """Asks the providers one question, reads their pages and stores the places on them.

    One thread runs `_run`. It starts a thread for each provider, and those start one for each
    page. They all change the search's state under `_changed`.
    """

    def __init__(
        self, question: Question, providers: Providers, shared: SharedSearch, is_retry: bool = False
    ) -> None:
        # The extractors are slow to import, and a command that asks no provider needs none.
        from search.sources.web.visitor import Visitor

        self._question = question
        self._providers = providers
        self._shared = shared
        self._is_retry = is_retry
        self._seconds: float = settings.MOPSI_DEADLINE
        if shared.is_refresh:
            self._seconds *= REFRESH_DEADLINE_FACTOR
        self._deadline = Deadline(self._seconds)
        self._visitor = Visitor(self._deadline, question.centre, self._store, in_a_hurry=True)

        self._changed = threading.Condition()
        self._change_count = 0
        self._thread_count = 0
        self._client_left = False
        self._cancelled = False
        self._result: Progress | None = None

        # A provider or a page counts as late until its thread says otherwise.
        self._provider_failures: dict[str, Problem] = {}
        self._page_failures: dict[str, FetchError | None] = {}
        self._pages_by_provider: dict[str, list[str]] = {}
        self._pages_done = 0
        self._pictures: list[str] = []

        # These two hold the keys of listings that are not in the database.
        self._waiting_since: dict[str, float] = {}
        self._refused: set[str] = set()
        self._storage_fault = LOCKED

    def start(self) -> None:
        """Runs the search in the background. The caller holds `_running_lock`."""
        threading.Thread(target=self._run, name="web search", daemon=True).start()
        _running.add(self)

    def watch(self) -> Iterator[Progress]:
        """Yields the progress after each change, and now and then while nothing changes."""
        try:
            while True:
                with self._changed:
                    seen, progress = self._change_count, self._progress()
                yield progress
                if progress.finished:
                    return
                with self._changed:
                    # Changes that come close together are reported as one.
                    self._changed.wait_for(lambda: self._result, MIN_REPORT_INTERVAL_SECONDS)
                    if self._change_count == seen:
                        self._changed.wait(HEARTBEAT_SECONDS)
        finally:
            with self._changed:
                self._client_left = True
                self._notify()

    # The search's own thread

    def _run(self) -> None:
        from search.thumbnails.tasks import prepare_thumbnails

        try:
            with self._changed:
                try:
                    sharing.mark_searching(self._deadline.remaining)
                    self._ask_and_wait()
                finally:
                    self._finish()
                pictures = self._pictures[:MAX_PREPARED_THUMBNAILS]
            if pictures:
                prepare_thumbnails(pictures)
        except Exception as error:  # The cache or the job queue is down, which only costs time.
            logger.warning("Finishing a search raised %s.", type(error).__name__)
        finally:
            with _running_lock:
                _running.remove(self)
                if not _running:
                    sharing.mark_idle()

    def _ask_and_wait(self) -> None:
        """Returns when every thread has ended, or when the time is up."""
        for key, provider in self._providers.items():
            late = Problem(provider.name, "It did not answer in time.")
            self._provider_failures[provider.name] = late
            self._pages_by_provider[key] = []
            self._start_thread(partial(self._ask_provider, key, provider))

        end = Deadline(self._deadline.remaining + GRACE_SECONDS)
        while self._thread_count and not end.passed:
            if not self._cancelled:
                self._share_or_cancel()
            self._changed.wait(min(HEARTBEAT_SECONDS, end.remaining))

    def _share_or_cancel(self) -> None:
        if self._client_left and not self._shared.has_followers():
            self._cancelled = True
            self._deadline.cancel()
            self._shared.release()
        else:
            self._shared.publish(self._progress())

    def _finish(self) -> None:
        """Fixes the result. Threads that end later may still store places."""
        pages = PageOutcomes(self._page_failures)
        problems = [*self._provider_failures.values(), *pages.problems]
        if self._storage_failed():
            message = f"The places found could not be stored. {self._storage_fault}"
            problems.append(Problem("storage", message))
        self._result = replace(
            self._progress(), finished=True, problems=tuple(problems), unread=pages.unread
        )
        self._notify()
        if not self._cancelled:
            pages.log()
            self._cache_answers()
            self._shared.finish(self._result)

    def _storage_failed(self) -> bool:
        if self._refused:
            return True
        if not self._waiting_since:
            return False
        longest_wait = time.monotonic() - min(self._waiting_since.values())
        is_long = longest_wait > min(MAX_WRITE_WAIT_SECONDS, self._seconds / 2)
        return is_long and not is_being_written()

    def _cache_answers(self) -> None:
        """Notes which providers have answered. A failure is never cached as "nothing here"."""
        if self._waiting_since or self._refused:
            return
        for key, urls in self._pages_by_provider.items():
            if self._providers[key].name in self._provider_failures:
                continue
            pages = PageOutcomes({url: self._page_failures[url] for url in urls})
            if not pages.problems:
                query_cache.save(key, query_cache.FRESH_SECONDS, pages)
            elif pages.any_read and (self._shared.is_refresh or self._is_retry):
                query_cache.save(key, query_cache.RETRY_SECONDS, pages)
            elif pages.any_read:
                # It is stale at once, so the next search gives the failed pages a second try.
                query_cache.save(key, 0, pages)

    # A provider's thread

    def _ask_provider(self, key: str, provider: Provider) -> None:
        on_hits = partial(self._start_reading, key, provider)
        with metrics.PROVIDER_SECONDS.labels(provider.name).time(), metrics.timed("ask"):
            reply = ask(provider, self._question, self._deadline, on_hits)
        metrics.PROVIDER_REPLIES.labels(provider.name, "failed" if reply.problem else "ok").inc()
        with self._changed:
            if reply.problem:
                problem = Problem(provider.name, reply.problem, reply.wait_seconds)
                self._provider_failures[provider.name] = problem
            else:
                del self._provider_failures[provider.name]

    def _start_reading(self, key: str, provider: Provider, hits: list[Hit]) -> None:
        """Starts a thread for each page that no provider has named before."""
        if not provider.local:  # A local provider has ranked by the pages' whole text.
            hits = likeliest_first(hits, self._question)
        with self._changed:
            if self._result:
                return
            pages = self._pages_by_provider[key]
            for hit in hits[: MAX_PAGES_PER_PROVIDER - len(pages)]:
                pages.append(hit.page)
                if hit.page not in self._page_failures:
                    self._page_failures[hit.page] = too_late()
                    self._start_thread(partial(self._read_page, hit, provider))

    # A page's thread

    def _read_page(self, hit: Hit, provider: Provider) -> None:
        """Stores the page's places, or the provider's snippet if the page cannot be read."""
        from search.fetching import robots
        from search.sources.web.snippet_fallback import save_snippet

        if not provider.texts_may_be_stored:
            hit = Hit(hit.url, "", "")
        try:
            if self._is_retry:
                robots.forget_failure(hit.page)
            failure = self._visitor.visit(hit.page, archive_only=provider.local, title=hit.title)
        except FetchError as error:
            failure = error
        except Exception as error:  # One page never fails a search. The error may quote the page.
            failure = FetchError(Failure.OTHER, f"Reading it raised {type(error).__name__}.")
        metrics.PAGES.labels(failure.kind if failure else "read").inc()
        with self._changed:
            self._page_failures[hit.page] = failure
            self._pages_done += 1
        if failure and failure.kind is not Failure.GONE and not self._cancelled:
            with self._database("a snippet"):
                save_snippet(hit)

    def _store(self, addresses: set[str], listings: list[Listing]) -> None:
        """Stores all that a page lists. The visitor calls it, at times twice for one page."""
        from search.sources.web.snippet_fallback import delete_snippets

        keys = {listing.key for listing in listings}
        with self._changed:
            self._waiting_since.update(dict.fromkeys(keys, time.monotonic()))
        is_stored = False
        with self._database("a page's places"):
            remember_page(addresses, listings)
            is_stored = True
            delete_snippets(addresses)
        with self._changed:
            for key in keys:
                self._waiting_since.pop(key, None)
            if is_stored:
                self._refused -= keys
                self._pictures += [listing.image for listing in listings if listing.image]
            else:
                self._refused |= keys
            self._notify()

    @contextmanager
    def _database(self, subject: str) -> Iterator[None]:
        """Waits for a connection, and notes the database's error instead of raising it."""
        with _database_slots:
            try:
                yield
            except DatabaseError as error:
                self._storage_fault = describe_fault(error)
                logger.error("Storing %s failed. %s", subject, self._storage_fault)
            finally:
                connection.close()

    # Any thread, while it holds `_changed`

    def _start_thread(self, work: Callable[[], None]) -> None:
        def run() -> None:
            try:
                work()
            finally:
                connection.close()
                with self._changed:
                    self._thread_count -= 1
                    self._notify()

        threading.Thread(target=run, name="web search", daemon=True).start()
        self._thread_count += 1

    def _progress(self) -> Progress:
        return self._result or Progress(self._pages_done, len(self._page_failures), finished=False)

    def _notify(self) -> None:
        self._change_count += 1
        self._changed.notify_all()
