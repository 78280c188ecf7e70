"""Notes that a provider was asked some words in some town and language, and when to ask again.

A note holds neither the words nor the town: its key is a keyed hash of them.
"""

import time
from dataclasses import dataclass

from django.core.cache import cache
from django.utils.crypto import salted_hmac

from search import archive
from search.answer import Problem, UnreadPage
from search.fetching import Failure
from search.providers import Provider, Question
from search.sources.web.result_pages import ResultPages

FRESH_SECONDS = 6 * 3600
RETRY_SECONDS = 600
"""How long pages that could not be read are left alone, once they have had a second try."""
KEPT_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True, slots=True)
class CachedQuery:
    fresh_until: float
    problems: tuple[Problem, ...]
    """With its pages. A provider that fails is not cached."""
    unread: tuple[UnreadPage, ...]
    has_read: bool
    """Whether any of its pages was read."""

    @property
    def stale(self) -> bool:
        return time.time() >= self.fresh_until


def query_key(provider: Provider, question: Question, edition: str) -> str:
    """New map data places more addresses, and new archive pages give more hits."""
    subject = [
        question.words,
        question.town,
        question.region,
        question.country_code,
        question.language,
    ]
    sources = [provider.name, provider.account, edition]
    if provider.local:
        sources.append(str(archive.version()))
    return f"asked:2:{salted_hmac('asked', repr([*subject, *sources])).hexdigest()}"


def recall(key: str) -> CachedQuery | None:
    if not (stored := cache.get(key)):
        return None
    fresh_until, problems, unread, has_read = stored
    return CachedQuery(
        fresh_until,
        tuple(Problem(*problem) for problem in problems),
        tuple(UnreadPage(site, Failure(failure)) for site, failure in unread),
        has_read,
    )


def note(key: str, fresh_seconds: float, pages: ResultPages) -> None:
    problems = [(problem.source, problem.message) for problem in pages.problems]
    unread = [(page.site, page.failure.value) for page in pages.unread]
    cache.set(key, (time.time() + fresh_seconds, problems, unread, pages.has_read), KEPT_SECONDS)
