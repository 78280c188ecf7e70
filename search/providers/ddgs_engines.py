"""Asks one engine of the ddgs library, which builds the request and reads the result page.

This is the only module that imports the library. It does not call `DDGS.text`, which waits for the
engines in turn and takes a refusal for an empty answer. Instead it relies on three things: the
registry `ENGINES`, an engine's `search`, and the replies that pass through its `http_client`.
"""

import math
import os
from typing import Any

from ddgs.engines import ENGINES
from ddgs.exceptions import DDGSException, TimeoutException

from extractors.html.urls import web_url
from search.fetching.challenges import is_challenge
from search.providers import web_api
from search.providers.base import Fault, Hit, ProviderError, Question
from search.providers.ddgs_links import restore_urls
from search.responses import Response

ENCYCLOPEDIAS = ("wikipedia", "grokipedia")

# These are all the regions that DuckDuckGo lists. A country's main language comes first.
DUCKDUCKGO_REGIONS = """ar-es at-de au-en be-nl be-fr bg-bg br-pt ca-en ca-fr ch-de ch-fr cl-es
    cn-zh co-es cz-cs de-de dk-da ee-et es-es es-ca fi-fi fr-fr gr-el hk-tzh hr-hr hu-hu id-en
    ie-en il-en in-en is-is it-it jp-jp kr-kr lt-lt lv-lv mx-es my-en nl-nl no-no nz-en pe-es
    ph-en pk-en pl-pl pt-pt ro-ro ru-ru se-sv sg-en sk-sk sl-sl th-en tr-tr tw-tzh ua-uk uk-en
    us-en us-es vn-en xa-ar za-en""".split()
DUCKDUCKGO_COUNTRIES = {"GB": "uk", "SI": "sl", "SA": "xa", "AX": "fi", "SL": "wt"}
NO_REGION = "wt-wt"
# DuckDuckGo answers with this status where others answer 429.
DUCKDUCKGO_RATE_LIMITED = 202
# The library misses an advertisement whose link is wrapped in a redirect.
DUCKDUCKGO_AD_URL = "https://duckduckgo.com/y.js?"


def engine_names() -> list[str]:
    """Returns the web search engines that the installed release of the library enables."""
    return [name for name in ENGINES["text"] if name not in ENCYCLOPEDIAS]


def ask_engine(name: str, question: Question, seconds: float) -> list[Hit]:
    """Returns at least one usable hit, or raises ProviderError."""
    pages: list[Response] = []
    try:
        engine = ENGINES["text"][name](os.environ.get("DDGS_PROXY"), math.ceil(seconds))
        _record_replies(engine.http_client, pages)
        results = engine.search(question.query, region=region_for(name, question)) or []
        hits = [Hit.of(result.href, result.title, result.body) for result in results]
        page = pages[-1]
    except TimeoutException:
        raise web_api.late() from None
    except DDGSException:  # Its text quotes the query.
        raise ProviderError(Fault.UNREACHABLE, "It could not be reached.") from None
    except Exception as error:
        if pages and pages[-1].status != 200:
            raise _explain_no_hits(pages[-1]) from None
        message = f"Its answer could not be read ({type(error).__name__})."
        raise ProviderError(Fault.BAD_REPLY, message) from None

    hits = [hit for hit in hits if hit.url and not hit.url.startswith(DUCKDUCKGO_AD_URL)]
    if not hits:
        raise _explain_no_hits(page)
    usable = [hit for hit in hits if web_url(hit.url)]
    if not usable:
        raise web_api.unusable_hits()
    return restore_urls(usable, page.body)


def region_for(engine: str, question: Question) -> str:
    """Returns the region in the library's form: the country, then the language."""
    country = question.country_code
    if engine != "duckduckgo":
        return f"{country.lower() or 'wt'}-{question.language}"
    prefix = DUCKDUCKGO_COUNTRIES.get(country, country.lower()) + "-"
    if prefix + question.language in DUCKDUCKGO_REGIONS:
        return prefix + question.language
    for region in DUCKDUCKGO_REGIONS:
        if region.startswith(prefix):
            return region
    return NO_REGION


def _record_replies(http_client: Any, pages: list[Response]) -> None:
    """Makes the client add each reply to `pages`, because the library hides their statuses."""
    send = http_client.request

    def send_and_record(*arguments: Any, **options: Any) -> Any:
        reply = send(*arguments, **options)
        pages.append(Response("", reply.status_code, {}, reply.text.encode(errors="replace")))
        return reply

    http_client.request = send_and_record


def _explain_no_hits(page: Response) -> ProviderError:
    if page.status == DUCKDUCKGO_RATE_LIMITED:
        return ProviderError(Fault.RATE_LIMITED, f"It has had too many requests ({page.status}).")
    if is_challenge(page):
        return web_api.captcha()
    if page.status != 200:
        return web_api.refusal(page)
    # A result page whose layout has changed looks the same, so this is never "nothing here".
    return ProviderError(Fault.NO_ANSWER, "It found nothing, or may be blocking this server.")
