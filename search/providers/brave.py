"""The Brave Search API."""

import html

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from search.providers import web_api
from search.providers.base import Fault, Hit, Provider, ProviderError, Question
from search.responses import Response
from search.runtime.deadline import Deadline

ENDPOINT = "https://api.search.brave.com/res/v1/web/search"
MAX_QUERY_WORDS = 50
MAX_QUERY_CHARS = 400
# Brave rejects a request that names a country or a language outside its lists.
COUNTRIES = frozenset(
    """AR AT AU BE BR CA CH CL CN DE DK ES FI FR GB HK ID IN IT JP KR MX MY NL NO NZ PH PL PT RU SA
    SE TR TW US ZA""".split()
)
LANGUAGES = frozenset(
    """ar bg bn ca cs da de en es et eu fi fr gl gu he hi hr hu is it kn ko lt lv ml mr ms nb nl pa
    pl ro ru sk sl sr sv ta te th tr uk vi""".split()
)
IRREGULAR_LANGUAGES = {"ja": "jp", "no": "nb", "pt": "pt-pt", "zh": "zh-hans"}
REGIONAL_LANGUAGES = {
    ("en", "GB"): "en-gb",
    ("pt", "BR"): "pt-br",
    ("zh", "HK"): "zh-hant",
    ("zh", "TW"): "zh-hant",
}


class BraveProvider(Provider):
    name = "brave"
    texts_may_be_stored = False

    def __init__(self) -> None:
        self._key: str = settings.MOPSI_BRAVE_KEY
        if not self._key:
            raise ImproperlyConfigured("The brave provider needs MOPSI_BRAVE_KEY.")

    @property
    def account(self) -> str:
        return self._key

    def search(self, question: Question, deadline: Deadline) -> list[Hit]:
        response = web_api.request(
            ENDPOINT, _parameters(question), self._headers(question), deadline
        )
        if response.status == 422 and b"SUBSCRIPTION_TOKEN_INVALID" in response.body:
            raise ProviderError(Fault.DENIED, "It does not accept MOPSI_BRAVE_KEY.")
        wait = _seconds_until_reset(response)
        if response.status == 429 and wait:
            raise ProviderError(Fault.RATE_LIMITED, "Its quota is used up for now (429).", wait)
        reply = web_api.read_json(response, "Check the key and its spending cap.")
        web = reply.get("web") or {}  # It is missing or null when nothing was found.
        if not isinstance(web, dict) or "error" in reply:
            raise web_api.bad_reply()
        hits = []
        for result in web_api.json_objects(web.get("results") or []):
            hit = Hit.of(result.get("url"), result.get("title"), result.get("description"))
            hits.append(Hit(hit.url, html.unescape(hit.title), html.unescape(hit.snippet)))
        return hits

    def _headers(self, question: Question) -> dict[str, str]:
        headers = {"Accept": "application/json", "X-Subscription-Token": self._key}
        centre = question.centre
        if centre:
            headers |= {"X-Loc-Lat": f"{centre.lat:.2f}", "X-Loc-Long": f"{centre.lon:.2f}"}
        return headers


def _parameters(question: Question) -> dict[str, object]:
    # A long query is cut from the front, because the town comes last.
    words = question.query.split()[-MAX_QUERY_WORDS:]
    country = question.country_code
    return {
        "q": " ".join(words)[-MAX_QUERY_CHARS:],
        "country": country if country in COUNTRIES else "ALL",
        "search_lang": _search_language(question.language, country),
        "count": 20,
        "result_filter": "web",
        "text_decorations": "false",
        "operators": "false",
    }


def _search_language(language: str, country: str) -> str:
    if (language, country) in REGIONAL_LANGUAGES:
        return REGIONAL_LANGUAGES[language, country]
    if language in LANGUAGES:
        return language
    return IRREGULAR_LANGUAGES.get(language, "en")


def _seconds_until_reset(response: Response) -> int | None:
    """Returns how long it takes for every spent quota to be renewed, if any is spent."""
    limits = _quota_header(response, "limit")
    remainders = _quota_header(response, "remaining")
    resets = _quota_header(response, "reset")
    waits = []
    for limit, remaining, reset in zip(limits, remainders, resets, strict=False):
        if limit and remaining == 0:  # A limit of 0 means that there is none.
            waits.append(reset or 1)
    return max(waits, default=None)


def _quota_header(response: Response, name: str) -> list[int | None]:
    """Returns the header's numbers: one for the second, and one for the month."""
    header = response.headers.get(f"x-ratelimit-{name}", "")
    return [web_api.parse_count(number) for number in header.split(",")]
