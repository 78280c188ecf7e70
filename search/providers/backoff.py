"""Asks one provider, and leaves it alone for a while after it has failed."""

import logging
import math
import time
from dataclasses import dataclass

from django.conf import settings
from django.core.cache import cache
from django.utils.crypto import salted_hmac

from extractors.html.urls import web_url
from search.providers.base import Fault, Hit, Provider, ProviderError, Question
from search.runtime.deadline import Deadline

logger = logging.getLogger(__name__)

# Asking again makes a block last longer, so blocks rest for minutes, as in SearXNG. Other faults
# rest just long enough to spare a service that is restarting.
REST_SECONDS = {
    Fault.CAPTCHA: 900,
    Fault.DENIED: 180,
    Fault.RATE_LIMITED: 60,
    Fault.BAD_REPLY: 10,
    Fault.ENGINES_FAILED: 10,
    Fault.UNREACHABLE: 5,
}
MAX_REST_SECONDS = 3600
MAX_HITS = 40
MAX_TEXT_LENGTH = 500


@dataclass(frozen=True, slots=True)
class Reply:
    hits: list[Hit]
    problem: str | None = None
    """With a problem, having no hits does not mean that there is nothing to find."""


def ask(provider: Provider, question: Question, deadline: Deadline) -> Reply:
    """Returns by the deadline, and never raises."""
    try:
        return _ask(provider, question, deadline)
    except Exception as error:  # Its text may quote the query.
        logger.error("The %s provider raised %s.", provider.name, type(error).__name__)
        return Reply([], "It failed unexpectedly.")


def _ask(provider: Provider, question: Question, deadline: Deadline) -> Reply:
    if settings.MOPSI_OFFLINE and not provider.works_offline:
        return Reply([], "It is not asked while Mopsi is offline.")
    rest_key = f"rest:{provider.name}:{salted_hmac('rest', provider.account).hexdigest()}"
    message, rest_end = cache.get(rest_key) or ("", 0)
    if (left := math.ceil(rest_end - time.time())) > 0:
        return Reply([], f"{message} It will be asked again in {left} s.")
    try:
        return Reply(_tidy(provider.search(question, deadline)))
    except ProviderError as error:
        rest = min(error.retry_after or REST_SECONDS.get(error.fault, 0), MAX_REST_SECONDS)
        if rest:
            cache.set(rest_key, (str(error), time.time() + rest), rest)
        return Reply([], str(error))


def _tidy(hits: list[Hit]) -> list[Hit]:
    """Each web address once, with its texts on one line."""
    tidied: dict[str, Hit] = {}
    for hit in hits:
        if url := web_url(hit.url):
            tidy = Hit(url, _one_line(hit.title), _one_line(hit.snippet))
            tidied.setdefault(url.partition("#")[0], tidy)
    return list(tidied.values())[:MAX_HITS]


def _one_line(text: str) -> str:
    # JSON can carry half a surrogate pair, which nothing could store or print.
    return " ".join(text[:MAX_TEXT_LENGTH].encode(errors="replace").decode().split())
