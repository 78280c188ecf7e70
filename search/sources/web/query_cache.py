"""Notes that a provider was asked some words in some town, and when to ask it again.

A note holds neither the words nor the town: its key is a keyed hash of them.
"""

import time
from dataclasses import dataclass

from django.core.cache import cache
from django.utils.crypto import salted_hmac

from search import archive
from search.answer import Problem
from search.providers import Provider, Question

FRESH_SECONDS = 6 * 3600
RETRY_SECONDS = 600
"""How long pages that could not be read are left alone, once they have had a second try."""
KEPT_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True, slots=True)
class CachedQuery:
    fresh_until: float
    problems: tuple[Problem, ...]
    """With its pages. A provider that fails is not cached."""

    @property
    def stale(self) -> bool:
        return time.time() >= self.fresh_until


def query_key(provider: Provider, question: Question, edition: str) -> str:
    """New map data places more addresses, and new archive pages give more hits."""
    subject = [question.words, question.town, question.region, question.country_code]
    sources = [provider.name, provider.account, edition]
    if provider.local:
        sources.append(str(archive.version()))
    return f"asked:1:{salted_hmac('asked', repr([*subject, *sources])).hexdigest()}"


def recall(key: str) -> CachedQuery | None:
    stored = cache.get(key)
    return stored and CachedQuery(stored[0], tuple(Problem(*problem) for problem in stored[1]))


def note(key: str, fresh_seconds: float, problems: tuple[Problem, ...]) -> None:
    plain = [(problem.source, problem.message) for problem in problems]
    cache.set(key, (time.time() + fresh_seconds, plain), KEPT_SECONDS)
