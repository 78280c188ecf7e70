"""Compares the URLs of a site's pages."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl, unquote, urlsplit

from extractors.html.urls import site_of
from search.places.identity import digest

_TRACKING_PARAMETERS = ("utm_", "fbclid", "gclid", "y_source", "phpsessid")
_INDEX_FILES = ("/index.html", "/index.htm", "/index.php")
_HOME_PATH = re.compile(
    r"(?:/[a-z]{2}(?:[-_][a-z]{2})?)?(?:/(?:index|default|home)(?:\.\w+)?)?/?", re.I
)


@lru_cache(maxsize=10_000)
def page_key(url: str) -> str:
    """Returns a key that ignores scheme, www, last slash, index file and tracking parameters."""
    parts = urlsplit(url)
    path = unquote(parts.path)
    path = path.rpartition("/")[0] if path.endswith(_INDEX_FILES) else path.rstrip("/")
    query = []
    for name, value in parse_qsl(parts.query, keep_blank_values=True):
        if not name.lower().startswith(_TRACKING_PARAMETERS):
            query.append(f"{name}={value}")
    return digest(site_of(url), path, *query)


def is_home_url(url: str) -> bool:
    """Returns whether the path is a home page's, such as "/", "/fi/" or "/index.php"."""
    return bool(_HOME_PATH.fullmatch(urlsplit(url).path))


def is_under(url: str, folder: str) -> bool:
    """Returns whether the URL is the folder's own, or lies below it."""
    if urlsplit(folder).query:
        return page_key(url) == page_key(folder)
    return _as_folder(url).startswith(_as_folder(folder))


def _as_folder(url: str) -> str:
    return f"{site_of(url)}{urlsplit(url).path.rstrip('/')}/"
