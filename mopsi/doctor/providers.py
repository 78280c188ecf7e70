"""Checks of the search providers, each of which is sent a real question."""

import shlex
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from queue import Empty

from django.conf import settings

from mopsi.doctor.findings import Finding, fault, ok, warning
from search.providers import Provider, Question, configured_providers, web_api
from search.providers.asking import clean_hits
from search.providers.base import ProviderError
from search.providers.ddgs import DdgsProvider, Outcome, start_engines
from search.runtime.deadline import Deadline

TEST_QUESTION = Question("pharmacy", "London", "GB", "en")
TEST_SECONDS = 10
MAX_SHARE_OF_DEADLINE = 0.75
"""A provider that takes more of a search's time than this leaves too little for reading pages."""


def check_providers(each_engine: bool = False) -> Iterator[Finding]:
    providers = configured_providers()
    web_providers = [provider for provider in providers if not provider.local]
    for provider in web_providers:
        if settings.MOPSI_OFFLINE and not provider.works_offline:
            yield warning(f"{provider.name} is not asked offline. Unset MOPSI_OFFLINE.")
        elif each_engine and isinstance(provider, DdgsProvider):
            yield from _try_ddgs_engines()
        else:
            yield _try_provider(provider)

    if not providers:
        yield ok("Only known places are searched.")
    elif not web_providers and settings.MOPSI_OFFLINE:
        yield ok("Offline, only known places and the archive are searched.")
    elif not web_providers:
        yield warning("The web is not searched. Add searxng, brave or ddgs to MOPSI_PROVIDERS.")


def _try_provider(provider: Provider) -> Finding:
    """Ignores the provider's backoff, so that a repair shows at once."""
    name = provider.name
    started = time.monotonic()
    try:
        hits = provider.search(TEST_QUESTION, Deadline(TEST_SECONDS))
    except ProviderError as error:
        return fault(f"{name}: {error} {_advice(name)}")
    seconds = time.monotonic() - started
    if not hits:
        return warning(f"{name} found nothing for “{TEST_QUESTION.query}”. {_advice(name)}")
    hits = clean_hits(hits)
    if not hits:
        return fault(f"{name}: {web_api.unusable_hits()} {_advice(name)}")
    if seconds > settings.MOPSI_DEADLINE * MAX_SHARE_OF_DEADLINE:
        return warning(f"{name} took {seconds:.1f} s, leaving little. Raise MOPSI_DEADLINE.")
    return ok(f"{name} answered in {seconds:.1f} s (results: {len(hits)}).")


def _try_ddgs_engines() -> Iterator[Finding]:
    """Reports on each engine, because a search hides a broken one while another works."""
    from search.providers.ddgs_engines import engine_names  # The library is slow to import.

    engines = engine_names()
    deadline = Deadline(TEST_SECONDS)
    arrivals = start_engines(engines, TEST_QUESTION, deadline)
    outcomes: dict[str, Outcome] = dict.fromkeys(engines, web_api.late())
    with suppress(Empty):
        for _ in engines:
            engine, outcome = arrivals.get(timeout=deadline.remaining)
            outcomes[engine] = outcome

    working = 0
    for engine, outcome in outcomes.items():
        if isinstance(outcome, ProviderError):
            yield warning(f"ddgs, {engine}: {outcome}")
        else:
            working += 1
            yield ok(f"ddgs, {engine}: It answered (results: {len(outcome)}).")
    if not working:
        yield fault(f"No engine of ddgs works. {_advice('ddgs')}")
    elif working < len(engines):
        yield warning(f"Engines of ddgs that work: {working} of {len(engines)}. {_advice('ddgs')}")


def _advice(provider: str) -> str:
    if provider == "searxng":
        return "Check MOPSI_SEARXNG_URL, and that SearXNG finds something in a browser."
    if provider == "brave":
        return "Check MOPSI_BRAVE_KEY and its quota."
    if provider == "ddgs":
        upgrade = shlex.join([sys.executable, "-m", "pip", "install", "--upgrade", "ddgs<10"])
        return (
            f"The scraper (ddgs {version('ddgs')}) may be stale. Run: {upgrade} and restart Mopsi."
            " If that does not help, set MOPSI_SEARXNG_URL or MOPSI_BRAVE_KEY instead."
        )
    return ""
