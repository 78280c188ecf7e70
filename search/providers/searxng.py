"""The operator's own SearXNG."""

from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from extractors.html.urls import web_url
from search.fetching import FetchError
from search.fetching.guard import service_addresses
from search.providers import web_api
from search.providers.base import Fault, Hit, Provider, ProviderError, Question
from search.runtime.deadline import Deadline


class SearxngProvider(Provider):
    name = "searxng"

    def __init__(self) -> None:
        url = web_url(settings.MOPSI_SEARXNG_URL)
        if url is None:
            raise ImproperlyConfigured(
                "The searxng provider needs MOPSI_SEARXNG_URL, such as http://127.0.0.1:8888."
            )
        self._url = url.partition("?")[0].rstrip("/").removesuffix("/search") + "/search"

    @property
    def account(self) -> str:
        return self._url

    @property
    def works_offline(self) -> bool:
        try:
            return bool(service_addresses(urlsplit(self._url).hostname or "", 0))
        except FetchError:
            return False

    def search(self, question: Question, deadline: Deadline) -> list[Hit]:
        locale = "-".join(filter(None, (question.language, question.country_code)))
        # No timeout_limit is sent: an engine that misses it is suspended for all users.
        parameters = {
            "q": question.query,
            "format": "json",
            "language": locale,
            "categories": "general",
            "safesearch": 1,
        }
        # Its limiter turns away a client that does not accept HTML or name a language.
        headers = {"Accept": "application/json, text/html;q=0.9", "Accept-Language": locale}
        response = web_api.request(self._url, parameters, headers, deadline)
        if response.redirect:
            raise ProviderError(
                Fault.DENIED, "It answered with a redirect. Check its address and its limiter."
            )
        reply = web_api.read_json(response, "List json under search.formats in its settings.yml.")
        hits = []
        for result in web_api.json_objects(reply.get("results")):
            hits.append(Hit.of(result.get("url"), result.get("title"), result.get("content")))
        failed = reply.get("unresponsive_engines")
        if failed and not any(hit.url for hit in hits):
            raise ProviderError(Fault.ENGINES_FAILED, _describe_failed(failed))
        return hits


def _describe_failed(engines: object) -> str:
    reasons = []
    if isinstance(engines, list):
        for pair in engines:
            if isinstance(pair, list) and len(pair) == 2:
                reasons.append(f"{pair[0]} ({pair[1]})")
    return f"The search engines failed: {', '.join(reasons)[:300] or 'no reason given'}."
