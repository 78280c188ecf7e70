"""Web addresses found on pages."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple
from urllib.parse import urljoin, urlsplit

# Most links are this plain, and joining them properly would take a twentieth of a page's time.
_ORIGIN = re.compile(r"https?://[a-z0-9][a-z0-9.-]*(?=/|\Z)")
_PATH = re.compile(r"(?:/[\w%~,=+-][\w%~,=+.-]*)*/?(?:\?[\w%&~,=+./:-]+)?", re.ASCII)
SITE_BUILDERS = frozenset(
    """blogspot business godaddysites jimdo jimdofree jimdosite kotisivukone squarespace substack
    tumblr webnode webs weebly wordpress""".split()
)
"""They lend a subdomain to anyone, under endings that the Public Suffix List lacks."""


class Domain(NamedTuple):
    """A host name in parts: "shop", "acme", "co.uk". An IP address or "localhost" has no suffix."""

    subdomain: str
    label: str
    suffix: str


def web_url(href: str, base: str = "") -> str | None:
    """The absolute address, or None unless it is http or https with a host."""
    if (origin := _ORIGIN.match(href)) and _PATH.fullmatch(href, origin.end()):
        return href
    if href.startswith("/") and _PATH.fullmatch(href) and (origin := _ORIGIN.match(base)):
        return origin[0] + href
    try:
        url = urljoin(base, href.strip())
        parts = urlsplit(url)
    except ValueError:
        return None
    return url if parts.scheme in ("http", "https") and parts.hostname else None


def site_of(url: str) -> str:
    """The host without "www.", and the port if one is named: what pages of one site share."""
    try:
        return urlsplit(url).netloc.rpartition("@")[2].lower().removeprefix("www.")
    except ValueError:
        return ""


def domain_of(url: str) -> str:
    """What one owner's hosts share: "acme.co.uk", "acme.wixsite.com", or an IP address."""
    _, label, suffix = split_host(site_of(url))
    return f"{label}.{suffix}" if suffix else label


@lru_cache(maxsize=10_000)
def split_host(host: str) -> Domain:
    parts = _suffix_list()(host.lower())
    subdomain, label, suffix = parts.subdomain, parts.domain, parts.suffix
    # The last label is a suffix even if the list does not know it.
    if subdomain and (not suffix or (label in SITE_BUILDERS and subdomain != "www")):
        suffix = f"{label}.{suffix}".rstrip(".")
        subdomain, _, label = subdomain.rpartition(".")
    return Domain(subdomain, label, suffix)


@cache
def _suffix_list() -> Callable[[str], Any]:
    from tldextract import TLDExtract  # It imports requests, which takes a while.

    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)
