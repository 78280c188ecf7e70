"""Asks one provider, unless it has failed lately, and cleans its hits."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from django.conf import settings

from extractors.html.urls import web_url
from search.providers import web_api
from search.providers.backoff import Backoff
from search.providers.base import Hit, Provider, ProviderError, Question
from search.runtime.deadline import Deadline

logger = logging.getLogger(__name__)

MAX_BATCH_HITS = 200
MAX_TEXT_CHARS = 500


@dataclass(frozen=True, slots=True)
class Reply:
    hits: list[Hit]
    problem: str | None = None
    """With a problem, having no hits does not mean that there is nothing to find."""
    wait_seconds: int = 0
    """After a problem, the provider is not asked again for this long."""


def ask(
    provider: Provider,
    question: Question,
    deadline: Deadline,
    on_hits: Callable[[list[Hit]], None] = lambda hits: None,
) -> Reply:
    """Returns by the deadline, and never raises. `on_hits` gets the new hits as they arrive."""
    if settings.MOPSI_OFFLINE and not provider.works_offline:
        return Reply([], "It is not asked while Mopsi is offline.")
    backoff = Backoff(provider.name, provider.account)
    reason = backoff.reason
    if reason:
        return Reply([], reason, backoff.seconds_left)
    hits: dict[str, Hit] = {}
    received = 0
    try:
        for batch in provider.search_in_batches(question, deadline):
            received += len(batch)
            new_hits = []
            for hit in clean_hits(batch):
                if hit.page not in hits:
                    hits[hit.page] = hit
                    new_hits.append(hit)
            on_hits(new_hits)
        if received and not hits:
            raise web_api.unusable_hits()
    except ProviderError as error:
        backoff.begin(error)
        wait_seconds = max(backoff.seconds_left, provider.seconds_until_ready)
        return Reply(list(hits.values()), str(error), wait_seconds)
    except Exception as error:  # Its text may quote the query.
        logger.error("The %s provider raised %s.", provider.name, type(error).__name__)
        return Reply(list(hits.values()), "It failed unexpectedly.")
    return Reply(list(hits.values()))


def clean_hits(hits: list[Hit]) -> list[Hit]:
    """Returns the hits that are web pages, with their texts on one line."""
    cleaned = []
    for hit in hits[:MAX_BATCH_HITS]:
        url = web_url(hit.url)
        if url:
            cleaned.append(Hit(url, _one_line(hit.title), _one_line(hit.snippet)))
    return cleaned


def _one_line(text: str) -> str:
    # JSON can carry half a surrogate pair, which nothing could store or print.
    return " ".join(text[:MAX_TEXT_CHARS].encode(errors="replace").decode().split())
