"""Resolves the URLs found on pages, and splits their host names."""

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
"""These give a subdomain to anyone, under suffixes that the Public Suffix List lacks."""


class Domain(NamedTuple):
    """A host name in parts: "shop", "acme", "co.uk". An IP address or "localhost" has no suffix."""

    subdomain: str
    label: str
    suffix: str


def web_url(href: str, base: str = "") -> str | None:
    """Returns the absolute URL, or None unless it is http or https and has a host."""
    origin = _ORIGIN.match(href)
    if origin and _PATH.fullmatch(href, origin.end()):
        return href
    if href.startswith("/") and _PATH.fullmatch(href):
        origin = _ORIGIN.match(base)
        if origin:
            return origin[0] + href
    try:
        url = urljoin(base, href.strip())
        parts = urlsplit(url)
    except ValueError:
        return None
    if parts.scheme in ("http", "https") and parts.hostname:
        return url
    return None


def site_of(url: str) -> str:
    """Returns the host without "www.", and with its port if any. A site's pages share this."""
    origin = _ORIGIN.match(url)
    if origin:
        return origin[0].partition("//")[2].removeprefix("www.")
    try:
        return urlsplit(url).netloc.rpartition("@")[2].lower().removeprefix("www.")
    except ValueError:
        return ""


def domain_of(url: str) -> str:
    """Returns what one owner's hosts share: "acme.co.uk", "acme.wixsite.com", or an IP address."""
    _, label, suffix = split_host(site_of(url))
    if not suffix:
        return label
    return f"{label}.{suffix}"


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
