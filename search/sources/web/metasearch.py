"""One question put to the providers, and their pages read, under one deadline."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from django.db import DatabaseError, connection

from search.answer import Problem, Progress
from search.fetching import Failure, FetchError
from search.fetching.errors import too_late
from search.models import Listing
from search.places.revision import is_being_written
from search.providers import Hit, Provider, Question, ask
from search.runtime import metrics
from search.runtime.database import LOCKED, describe_fault
from search.runtime.deadline import Deadline
from search.sources.web import query_cache
from search.sources.web.hits import likeliest_first
from search.sources.web.relay import HEARTBEAT_SECONDS, Relay, Snapshot
from search.sources.web.result_pages import ResultPages
from search.sources.web.stand_ins import forget_stand_ins, remember_stand_in
from search.sources.web.store import remember_page
from search.sources.web.visitor import Visitor

logger = logging.getLogger(__name__)

LATE = "It did not answer in time."
NOT_STORED = "The places found could not be stored."
STUCK_SECONDS = 2
"""A write is only taking its turn if it has waited less, or while Mopsi itself is writing."""
MOST_PAGES = 40
"""From each provider."""
WINDING_UP_SECONDS = 0.25
"""Past the deadline, for the snippets of the pages that it cut off."""

# A thread's connection to the database is several open files.
_using_database = threading.Semaphore(16)


class Metasearch:
    """Its threads report to it under one lock. Any number of searches may watch it."""

    def __init__(self, question: Question, providers: dict[str, Provider], seconds: float) -> None:
        """`providers` are by the keys of their query_cache."""
        self.deadline = Deadline(seconds)
        self._seconds = seconds
        self._question = question
        self._providers = providers
        self._visitor = Visitor(self.deadline, question.centre, self._publish, in_a_hurry=True)
        self._changed = threading.Condition()
        self._changes = 0
        self._failures: dict[str, str] = {provider.name: LATE for provider in providers.values()}
        self._hits: dict[str, list[str]] = {key: [] for key in providers}
        self._pages: dict[str, FetchError | None] = {}
        """Each counts as late until its visit has ended."""
        self._visited = 0
        self._storing: dict[str, tuple[float, Listing]] = {}
        """Each with when its storing began."""
        self._refused: dict[str, Listing] = {}
        self._storage_fault = LOCKED
        self._pictures: list[str] = []
        self._running = 0
        self._abandoned = self._finished = False

    def run(self, relay: Relay, retry_seconds: float) -> list[str]:
        """Works until done or out of time, and gives the pictures of the places found."""
        with self._changed:
            for key, provider in self._providers.items():
                self._start(self._ask, key, provider)
            end = Deadline(self.deadline.remaining + WINDING_UP_SECONDS)
            while self._running and not end.passed:
                relay.tell(self._changes, self._snapshot())
                self._changed.wait(min(HEARTBEAT_SECONDS, end.remaining))
            try:
                if not self._abandoned:
                    ResultPages(self._pages).log()
                self._cache_queries(retry_seconds)
            finally:
                self._finished = True
                relay.end(None if self._abandoned else self._snapshot())
                self._announce()
            return list(self._pictures)

    def abandon(self) -> None:
        self._abandoned = True
        self.deadline.cancel()

    def watch(self, seen: int, patience: float) -> tuple[int, Snapshot]:
        """The state once there have been more than `seen` changes, or after `patience` seconds."""
        with self._changed:
            self._changed.wait_for(lambda: self._changes > seen, patience)
            return self._changes, self._snapshot()

    def wait_for_end(self, patience: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._finished, patience)

    def _snapshot(self) -> Snapshot:
        progress = Progress(self._visited, len(self._pages), self._finished)
        if self._finished:
            unread = ResultPages(self._pages).unread
            progress = replace(progress, problems=self._problems(), unread=unread)
        return Snapshot(progress, self._unsaved())

    def _start(self, work: Callable[..., None], *arguments: object) -> None:
        def counted() -> None:
            try:
                work(*arguments)
            finally:
                connection.close()
                with self._changed:
                    self._running -= 1
                    self._announce()

        self._running += 1
        threading.Thread(target=counted, name="metasearch", daemon=True).start()

    def _ask(self, key: str, provider: Provider) -> None:
        with metrics.PROVIDER_SECONDS.labels(provider.name).time(), metrics.timed("ask"):
            reply = ask(provider, self._question, self.deadline, partial(self._read, key, provider))
        metrics.PROVIDER_REPLIES.labels(provider.name, "failed" if reply.problem else "ok").inc()
        with self._changed:
            if self._finished:
                return
            if reply.problem:
                self._failures[provider.name] = reply.problem
            else:
                del self._failures[provider.name]

    def _read(self, key: str, provider: Provider, hits: list[Hit]) -> None:
        if not provider.local:  # Those have ranked by the pages' whole text.
            hits = likeliest_first(hits, self._question)
        with self._changed:
            for hit in [] if self._finished else hits[: MOST_PAGES - len(self._hits[key])]:
                self._hits[key].append(hit.page)
                if hit.page not in self._pages:
                    self._pages[hit.page] = too_late()
                    usable = hit if provider.texts_may_be_stored else Hit(hit.url, "", "")
                    self._start(self._visit, usable, provider.local)

    def _visit(self, hit: Hit, archive_only: bool) -> None:
        try:
            failure = self._visitor.visit(hit.page, archive_only, hit.title)
        except FetchError as error:
            failure = error
        except Exception as error:  # One page never fails a search. Its text may quote the page.
            failure = FetchError(Failure.OTHER, f"Reading it raised {type(error).__name__}.")
        metrics.PAGES.labels(failure.kind if failure else "read").inc()
        with self._changed:
            if not self._finished:
                self._pages[hit.page] = failure
                self._visited += 1
        if failure and failure.kind is not Failure.GONE and not self._abandoned:
            with self._database("a snippet"):
                remember_stand_in(hit)

    def _publish(self, addresses: set[str], listings: list[Listing]) -> None:
        by_key, is_stored = {listing.key: listing for listing in listings}, False
        with self._changed:
            self._storing |= {key: (time.monotonic(), one) for key, one in by_key.items()}
        with self._database("a page's places"):
            remember_page(addresses, listings)
            is_stored = True
            forget_stand_ins(addresses)
        with self._changed:
            for key in by_key:
                self._storing.pop(key, None)
                self._refused.pop(key, None)
            if is_stored:
                self._pictures += [listing.image for listing in listings if listing.image]
            else:
                self._refused |= by_key
            self._announce()

    def _unsaved(self) -> list[Listing]:
        """The deadline may come while the database waits, and must cost no result."""
        waiting = (listing for _, listing in self._storing.values() if self._finished)
        return [*self._refused.values(), *waiting]

    def _cannot_store(self) -> bool:
        patience = min(STUCK_SECONDS, self._seconds / 2)
        waits = (time.monotonic() - began for began, _ in self._storing.values())
        is_stuck = max(waits, default=0) > patience and not is_being_written()
        return bool(self._refused) or is_stuck

    def _announce(self) -> None:
        self._changes += 1
        self._changed.notify_all()

    def _problems(self) -> tuple[Problem, ...]:
        not_stored = Problem("storage", f"{NOT_STORED} {self._storage_fault}")
        return (
            *(Problem(name, message) for name, message in self._failures.items()),
            *ResultPages(self._pages).problems,
            *([not_stored] if self._cannot_store() else []),
        )

    def _cache_queries(self, retry_seconds: float) -> None:
        """A failure is never noted as "nothing here"."""
        if self._abandoned or self._storing or self._refused:
            return
        for key, urls in self._hits.items():
            pages = ResultPages({url: self._pages[url] for url in urls})
            if self._providers[key].name in self._failures:
                continue
            if not pages.problems:
                query_cache.note(key, query_cache.FRESH_SECONDS, pages)
            elif pages.has_read:
                query_cache.note(key, retry_seconds, pages)

    @contextmanager
    def _database(self, stored: str) -> Iterator[None]:
        with _using_database:
            try:
                yield
            except DatabaseError as error:
                self._storage_fault = describe_fault(error)
                logger.error("Storing %s failed. %s", stored, self._storage_fault)
            finally:
                connection.close()
