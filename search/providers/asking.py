"""Asks one provider, unless it is resting, and tidies what it gives."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from django.conf import settings

from extractors.html.urls import web_url
from search.providers.backoff import Rest
from search.providers.base import Hit, Provider, ProviderError, Question
from search.runtime.deadline import Deadline

logger = logging.getLogger(__name__)

MAX_BATCH = 200
MAX_TEXT_LENGTH = 500


@dataclass(frozen=True, slots=True)
class Reply:
    hits: list[Hit]
    problem: str | None = None
    """With a problem, having no hits does not mean that there is nothing to find."""


def ask(
    provider: Provider,
    question: Question,
    deadline: Deadline,
    on_hits: Callable[[list[Hit]], None] = lambda hits: None,
) -> Reply:
    """Returns by the deadline, and never raises. `on_hits` gets the new ones as they arrive."""
    if settings.MOPSI_OFFLINE and not provider.works_offline:
        return Reply([], "It is not asked while Mopsi is offline.")
    rest = Rest(provider.name, provider.account)
    if reason := rest.reason:
        return Reply([], reason)
    hits: dict[str, Hit] = {}
    try:
        for batch in provider.search_in_batches(question, deadline):
            new = {page: hit for page, hit in _tidy(batch).items() if page not in hits}
            hits |= new
            on_hits(list(new.values()))
    except ProviderError as error:
        rest.begin(error)
        return Reply(list(hits.values()), str(error))
    except Exception as error:  # Its text may quote the query.
        logger.error("The %s provider raised %s.", provider.name, type(error).__name__)
        return Reply(list(hits.values()), "It failed unexpectedly.")
    return Reply(list(hits.values()))


def _tidy(hits: list[Hit]) -> dict[str, Hit]:
    """Each web page once, with its texts on one line."""
    tidied: dict[str, Hit] = {}
    for hit in hits[:MAX_BATCH]:
        if url := web_url(hit.url):
            tidy = Hit(url, _one_line(hit.title), _one_line(hit.snippet))
            tidied.setdefault(tidy.page, tidy)
    return tidied


def _one_line(text: str) -> str:
    # JSON can carry half a surrogate pair, which nothing could store or print.
    return " ".join(text[:MAX_TEXT_LENGTH].encode(errors="replace").decode().split())
