"""Remembers that a provider was asked some words in some town, and when to ask it again.

The places that it led to are in the database. An entry holds neither the words nor the town:
its key is a keyed hash of them.
"""

import time
from dataclasses import dataclass

from django.core.cache import cache
from django.utils.crypto import salted_hmac

from search import archive
from search.answer import Problem, UnreadPage
from search.fetching import Failure
from search.providers import Provider, Question
from search.sources.web.page_outcomes import PageOutcomes

FRESH_SECONDS = 6 * 3600
RETRY_SECONDS = 600
"""Pages that failed a second time are left alone for this long, unless a user retries."""
KEPT_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True, slots=True)
class CachedQuery:
    fresh_until: float
    problems: tuple[Problem, ...]
    """These are problems with the pages. A provider that fails is not cached."""
    unread: tuple[UnreadPage, ...]
    any_read: bool

    @property
    def stale(self) -> bool:
        return time.time() >= self.fresh_until


def query_key(provider: Provider, question: Question, gazetteer_version: str) -> str:
    """Returns a key that changes with the map data and the archive, as new data may find more."""
    subject = [
        question.words,
        question.town,
        question.region,
        question.country_code,
        question.language,
    ]
    sources = [provider.name, provider.account, gazetteer_version]
    if provider.local:
        sources.append(str(archive.version()))
    return f"asked:2:{salted_hmac('asked', repr([*subject, *sources])).hexdigest()}"


def load(key: str) -> CachedQuery | None:
    stored = cache.get(key)
    if not stored:
        return None
    fresh_until, problems, unread, any_read = stored
    return CachedQuery(
        fresh_until,
        tuple(Problem(*problem) for problem in problems),
        tuple(UnreadPage(site, Failure(failure)) for site, failure in unread),
        any_read,
    )


def save(key: str, fresh_seconds: float, pages: PageOutcomes) -> None:
    problems = [(problem.source, problem.message) for problem in pages.problems]
    unread = [(page.site, page.failure.value) for page in pages.unread]
    cache.set(key, (time.time() + fresh_seconds, problems, unread, pages.any_read), KEPT_SECONDS)
