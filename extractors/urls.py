"""Web addresses found on pages."""

from urllib.parse import urljoin, urlsplit


def web_url(href: str, base: str = "") -> str | None:
    """The absolute address, or None unless it is http or https with a host."""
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
