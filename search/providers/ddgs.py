"""Asks the search engines that the ddgs library can read without a key, side by side."""

import queue
import threading
import time
from collections.abc import Iterable, Iterator

from search.fetching.waiting import POLL_SECONDS
from search.providers import web_api
from search.providers.backoff import Backoff
from search.providers.base import Fault, Hit, Provider, ProviderError, Question
from search.runtime.deadline import Deadline

STRAGGLER_SECONDS = 3.0
"""Once there are hits, no engine is awaited for longer than this, as in SearXNG."""
MIN_SECONDS_AFTER_HITS = 0.5
"""The other engines get at least this long after the first hits."""
STRAGGLER_BACKOFF_SECONDS = 60

Outcome = list[Hit] | ProviderError


class DdgsProvider(Provider):
    name = "ddgs"

    @property
    def seconds_until_ready(self) -> int:
        from search.providers.ddgs_engines import engine_names  # The library is slow to import.

        waits = [Backoff(self.name, engine).seconds_left for engine in engine_names()]
        return min(waits, default=0)

    def search(self, question: Question, deadline: Deadline) -> list[Hit]:
        hits_by_url = {}
        for batch in self.search_in_batches(question, deadline):
            for hit in batch:
                hits_by_url[hit.url] = hit
        return list(hits_by_url.values())

    def search_in_batches(self, question: Question, deadline: Deadline) -> Iterator[list[Hit]]:
        """Yields each engine's hits as they come, and fails only if no engine gives any."""
        if deadline.passed:
            raise web_api.late()
        pending, failures = self._choose_engines()
        outcomes = start_engines(pending, question, deadline)
        cutoff = time.monotonic() + STRAGGLER_SECONDS
        has_hits = False
        while pending and not deadline.passed:
            try:
                engine, outcome = outcomes.get(timeout=min(POLL_SECONDS, deadline.remaining))
            except queue.Empty:
                if has_hits and time.monotonic() > cutoff:
                    self._back_off_stragglers(pending)
                    return
                continue
            pending.remove(engine)
            if isinstance(outcome, ProviderError):
                Backoff(self.name, engine).begin(outcome)
                failures[engine] = str(outcome)
                continue
            if not has_hits:
                cutoff = max(cutoff, time.monotonic() + MIN_SECONDS_AFTER_HITS)
            has_hits = True
            yield outcome

        if not has_hits:
            for engine in pending:
                failures[engine] = str(web_api.late())
            raise _no_hits(failures)

    def _choose_engines(self) -> tuple[set[str], dict[str, str]]:
        """Returns the engines to ask, and for each of the others the reason why it is skipped."""
        from search.providers.ddgs_engines import engine_names  # The library is slow to import.

        ready = set()
        skipped = {}
        for engine in engine_names():
            reason = Backoff(self.name, engine).reason
            if reason:
                skipped[engine] = reason
            else:
                ready.add(engine)
        return ready, skipped

    def _back_off_stragglers(self, engines: set[str]) -> None:
        """Keeps the next searches from waiting for the same slow engines."""
        late = ProviderError(Fault.LATE, str(web_api.late()), STRAGGLER_BACKOFF_SECONDS)
        for engine in engines:
            Backoff(self.name, engine).begin(late)


def start_engines(
    engines: Iterable[str], question: Question, deadline: Deadline
) -> queue.SimpleQueue[tuple[str, Outcome]]:
    """Asks each engine in a thread, which puts the engine's name and outcome in the queue."""
    from search.providers.ddgs_engines import ask_engine

    outcomes: queue.SimpleQueue[tuple[str, Outcome]] = queue.SimpleQueue()

    def run(engine: str) -> None:
        try:
            outcomes.put((engine, ask_engine(engine, question, deadline.remaining)))
        except ProviderError as error:
            outcomes.put((engine, error))

    for engine in engines:
        threading.Thread(target=run, args=(engine,), name="request", daemon=True).start()
    return outcomes


def _no_hits(failures: dict[str, str]) -> ProviderError:
    """Returns an error that starts no backoff, because each engine has its own."""
    if set(failures.values()) == {str(web_api.late())}:
        return web_api.late()
    message = "No search engine gave results."
    for engine, reason in sorted(failures.items()):
        message += f" {engine}: {reason}"
    return ProviderError(Fault.NO_ANSWER, message)
