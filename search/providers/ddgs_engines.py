"""One engine of the ddgs library, which knows how to ask it and how to read its result page.

`DDGS.text` is of no use here: it waits for engines in turn, takes a refusal for an empty answer,
and rewrites addresses so that they lead nowhere.
"""

import math
import os
from dataclasses import dataclass
from typing import Any

from ddgs.engines import ENGINES
from ddgs.exceptions import DDGSException, TimeoutException

from search.fetching.challenges import is_challenge
from search.providers import web_api
from search.providers.base import Fault, Hit, ProviderError, Question
from search.responses import Response

# All that DuckDuckGo lists. A country's main language comes first.
DUCKDUCKGO_REGIONS = """ar-es at-de au-en be-nl be-fr bg-bg br-pt ca-en ca-fr ch-de ch-fr cl-es
    cn-zh co-es cz-cs de-de dk-da ee-et es-es es-ca fi-fi fr-fr gr-el hk-tzh hr-hr hu-hu id-en
    ie-en il-en in-en is-is it-it jp-jp kr-kr lt-lt lv-lv mx-es my-en nl-nl no-no nz-en pe-es
    ph-en pk-en pl-pl pt-pt ro-ro ru-ru se-sv sg-en sk-sk sl-sl th-en tr-tr tw-tzh ua-uk uk-en
    us-en us-es vn-en xa-ar za-en""".split()
_DUCKDUCKGO_COUNTRIES = {"GB": "uk", "SI": "sl", "SA": "xa", "AX": "fi", "SL": "wt"}
NO_REGION = "wt-wt"
_SLOW_DOWN = 202
"""DuckDuckGo's way to say 429."""


@dataclass
class _Result:
    """Unlike the library's own, it leaves the address as the engine wrote it."""

    title: str = ""
    href: str = ""
    body: str = ""


class _Candid:
    """Mixed into an engine, so that it tells why it has no results."""

    result_type = _Result
    http_client: Any
    page: Response

    def request(self, *arguments: Any, **options: Any) -> str:
        reply = self.http_client.request(*arguments, **options)
        self.page = Response("", reply.status_code, {}, reply.text.encode(errors="replace"))
        return str(reply.text) if reply.status_code == 200 else ""


_ENGINES = {name: type(name, (_Candid, kind), {}) for name, kind in ENGINES["text"].items()}


def ask_engine(name: str, question: Question, seconds: float) -> list[Hit]:
    """At least one hit, or else ProviderError."""
    try:
        engine = _ENGINES[name](os.environ.get("DDGS_PROXY"), math.ceil(seconds))
        results = engine.search(question.query, region=region_for(name, question))
    except TimeoutException:
        raise web_api.late() from None
    except DDGSException:  # Its text quotes the query.
        raise ProviderError(Fault.UNREACHABLE, "It could not be reached.") from None
    except Exception as error:
        message = f"Its answer could not be read ({type(error).__name__})."
        raise ProviderError(Fault.BAD_REPLY, message) from None
    if hits := [Hit.of(one.href, one.title, one.body) for one in results or () if one.href]:
        return hits
    raise _why_nothing(engine.page)


def region_for(engine: str, question: Question) -> str:
    """As the library wants it: the country, then the language."""
    country, language = question.country_code, question.language
    if engine != "duckduckgo":
        return f"{country.lower() or 'wt'}-{language}"
    prefix = f"{_DUCKDUCKGO_COUNTRIES.get(country, country.lower())}-"
    listed = [region for region in DUCKDUCKGO_REGIONS if region.startswith(prefix)]
    return prefix + language if prefix + language in listed else next(iter(listed), NO_REGION)


def _why_nothing(page: Response) -> ProviderError:
    if page.status == _SLOW_DOWN:
        return ProviderError(Fault.RATE_LIMITED, f"It has had too many requests ({page.status}).")
    if is_challenge(page):
        return web_api.captcha()
    if page.status != 200:
        return web_api.refusal(page)
    # A result page whose layout has changed looks the same, so this is never "nothing here".
    return ProviderError(Fault.NO_ANSWER, "It found nothing, or may be blocking this server.")
