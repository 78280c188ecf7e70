"""The search engines that the ddgs library can read without a key, asked side by side."""

import queue
import threading
import time
from collections.abc import Iterator

from search.fetching.waiting import GLANCE_SECONDS
from search.providers import web_api
from search.providers.backoff import Rest
from search.providers.base import Fault, Hit, Provider, ProviderError, Question
from search.runtime.deadline import Deadline

ENGINES = ("duckduckgo", "brave", "startpage", "mojeek", "yahoo")
STRAGGLER_SECONDS = 3.0
"""Once there are hits, no engine is awaited for longer than this, as in SearXNG."""
FOLLOWING_SECONDS = 0.5
"""But the others get at least this long after the first hits."""
STRAGGLER_REST_SECONDS = 60

Outcome = list[Hit] | ProviderError


class DdgsProvider(Provider):
    name = "ddgs"

    def search(self, question: Question, deadline: Deadline) -> list[Hit]:
        batches = self.search_in_batches(question, deadline)
        return list({hit.url: hit for batch in batches for hit in batch}.values())

    def search_in_batches(self, question: Question, deadline: Deadline) -> Iterator[list[Hit]]:
        """It fails only if no engine gives a hit."""
        if deadline.passed:
            raise web_api.late()
        failures = {name: reason for name in ENGINES if (reason := self._rest(name).reason)}
        awaited = {name for name in ENGINES if name not in failures}
        outcomes = self._start(awaited, question, deadline)
        straggling_at, has_hits = time.monotonic() + STRAGGLER_SECONDS, False
        while awaited and not deadline.passed:
            try:
                name, outcome = outcomes.get(timeout=min(GLANCE_SECONDS, deadline.remaining))
            except queue.Empty:
                if has_hits and time.monotonic() > straggling_at:
                    self._leave_behind(awaited)
                    return
                continue
            awaited.remove(name)
            if isinstance(outcome, ProviderError):
                self._rest(name).begin(outcome)
                failures[name] = str(outcome)
                continue
            if not has_hits:
                straggling_at = max(straggling_at, time.monotonic() + FOLLOWING_SECONDS)
            has_hits = True
            yield outcome
        if not has_hits:
            raise _no_hits(failures | dict.fromkeys(awaited, str(web_api.late())))

    def _rest(self, engine: str) -> Rest:
        return Rest(self.name, engine)

    def _leave_behind(self, engines: set[str]) -> None:
        """So that the next searches do not wait for them too."""
        for name in engines:
            late = ProviderError(Fault.LATE, str(web_api.late()), STRAGGLER_REST_SECONDS)
            self._rest(name).begin(late)

    def _start(
        self, engines: set[str], question: Question, deadline: Deadline
    ) -> queue.SimpleQueue[tuple[str, Outcome]]:
        from search.providers.ddgs_engines import ask_engine  # The library is slow to import.

        outcomes: queue.SimpleQueue[tuple[str, Outcome]] = queue.SimpleQueue()

        def run(name: str) -> None:
            try:
                outcomes.put((name, ask_engine(name, question, deadline.remaining)))
            except ProviderError as error:
                outcomes.put((name, error))

        for name in engines:
            threading.Thread(target=run, args=(name,), name="request", daemon=True).start()
        return outcomes


def _no_hits(failures: dict[str, str]) -> ProviderError:
    """Its engines rest one by one, so the provider as a whole does not."""
    if set(failures.values()) == {str(web_api.late())}:
        return web_api.late()
    reasons = " ".join(f"{name}: {failures[name]}" for name in ENGINES)
    return ProviderError(Fault.NO_ANSWER, f"No search engine gave results. {reasons}")
