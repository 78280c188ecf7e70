"""Web addresses found on pages."""

import re
from urllib.parse import urljoin, urlsplit

# Most links are this plain, and joining them properly would take a twentieth of a page's time.
_ORIGIN = re.compile(r"https?://[a-z0-9][a-z0-9.-]*(?=/|\Z)")
_PATH = re.compile(r"(?:/[\w%~,=+-][\w%~,=+.-]*)*/?(?:\?[\w%&~,=+./:-]+)?", re.ASCII)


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
