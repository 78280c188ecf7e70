"""The ddgs library, which reads several engines' result pages and needs no key."""

import math
from typing import Any

from search.fetching import FetchError
from search.fetching.waiting import within
from search.providers import web_api
from search.providers.base import Fault, Hit, Provider, ProviderError, Question
from search.runtime.deadline import Deadline

# Its default asks two encyclopedias first.
BACKENDS = "duckduckgo,brave,startpage,mojeek,yahoo"
# It asks two engines for this many. For more it would ask a third, and wait for the slowest.
MAX_RESULTS = 10
# It waits this long for one engine before it tries the next.
ENGINE_SHARE_OF_TIME = 0.4
# DuckDuckGo's names for these countries.
_REGIONS = {"GB": "uk", "": "wt"}


class DdgsProvider(Provider):
    name = "ddgs"

    def search(self, question: Question, deadline: Deadline) -> list[Hit]:
        try:
            results = within(deadline, lambda: _text_search(question, deadline))
        except FetchError:
            raise web_api.late() from None
        return [
            Hit.of(result.get("href"), result.get("title"), result.get("body"))
            for result in web_api.objects(results)
        ]


def _text_search(question: Question, deadline: Deadline) -> list[dict[str, Any]]:
    from ddgs import DDGS, exceptions

    country = _REGIONS.get(question.country_code, question.country_code.lower())
    engines = DDGS(timeout=math.ceil(deadline.remaining * ENGINE_SHARE_OF_TIME))
    try:
        return engines.text(
            question.query,
            region=f"{country}-{question.language}",
            max_results=MAX_RESULTS,
            backend=BACKENDS,
        )
    except exceptions.TimeoutException:
        raise web_api.late() from None
    except exceptions.RatelimitException:
        raise ProviderError(Fault.RATE_LIMITED, "It has had too many requests.") from None
    except exceptions.DDGSException as error:
        if str(error) == "No results found.":  # The library says the same when it is blocked.
            message = "The search engines gave no results; they may be blocking this server."
            raise ProviderError(Fault.NO_ANSWER, message) from None
        raise ProviderError(Fault.ENGINES_FAILED, "The search engines failed.") from None
