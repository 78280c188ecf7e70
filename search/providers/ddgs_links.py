"""Restores the URLs that the ddgs library damages.

The library decodes percent escapes, writes spaces as "+", and cuts a URL that DuckDuckGo wraps at
its first "&". So "Our%20Menu.html" becomes "Our+Menu.html", which leads nowhere. Each URL is
therefore looked up among the links of the result page. One that is not found there is kept.
"""

import re
from dataclasses import replace
from urllib.parse import unquote

from lxml import etree

from extractors.html.urls import web_url
from search.providers.base import Hit

# An engine's redirect holds its target as an encoded parameter or path segment.
_WRAPPED_URL = re.compile(r"=(https?%3A%2F%2F[^&/]+)", re.IGNORECASE)
# A URL is encoded once in itself and once by a redirect, and the library decodes up to three times.
_DECODING_ROUNDS = 5


def restore_urls(hits: list[Hit], page: bytes) -> list[Hit]:
    """Returns the hits with their URLs as the result page has them."""
    links_by_key: dict[str, list[str]] = {}
    for link in _links_in(page):
        cut_link = link.partition("&")[0]
        for key in {_match_key(link), _match_key(cut_link)}:
            links_by_key.setdefault(key, []).append(link)

    restored = []
    used: set[str] = set()
    for hit in hits:
        links = links_by_key.get(_match_key(hit.url), [hit.url])
        # Several links may be damaged into one URL. They are taken in the page's order.
        unused = [link for link in links if link not in used]
        url = (unused or links)[0]
        used.add(url)
        restored.append(replace(hit, url=url))
    return restored


def _links_in(page: bytes) -> list[str]:
    """Returns each web link of the page once, and after a redirect also its target."""
    root = etree.HTML(page, etree.HTMLParser(encoding="utf-8"))
    if root is None:
        return []
    links = []
    for anchor in root.iter("a"):
        href = anchor.get("href", "").strip()
        links.append(href)
        links.extend(map(unquote, _WRAPPED_URL.findall(href)))
    return list(filter(web_url, dict.fromkeys(links)))


def _match_key(url: str) -> str:
    """Returns a form that is the same for a URL and for its damaged copy."""
    for _ in range(_DECODING_ROUNDS):
        url = unquote(url)
    return url.replace(" ", "+")
