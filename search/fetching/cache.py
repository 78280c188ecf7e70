"""Answers kept in the "pages" cache, and when to ask their site about them again."""

import re
import time
from dataclasses import dataclass, replace

from django.conf import settings
from django.core.cache import caches
from django.utils.crypto import salted_hmac

from search.responses import Response

FORMAT = 1
# This holds where the site does not say. It covers one person's searches and the reader after them.
FRESH_SECONDS = 600
MAX_FRESH_SECONDS = 24 * 3600
KEEP_SECONDS = 30 * 24 * 3600

_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_KEPT_HEADERS = frozenset({*_CONDITIONS, "cache-control", "content-type", "date", "location"})
_MAX_AGE = re.compile(r"\bmax-age=\"?(\d{1,12})")


@dataclass(frozen=True, slots=True)
class Copy:
    response: Response
    fresh_until: float

    @property
    def fresh(self) -> bool:
        return time.time() < self.fresh_until

    @property
    def conditions(self) -> dict[str, str]:
        return conditions_from(self.response)

    def confirmed_by(self, not_modified: Response) -> Response:
        headers = dict(self.response.headers)
        if "cache-control" in not_modified.headers:
            headers["cache-control"] = not_modified.headers["cache-control"]
        return replace(self.response, headers=headers)


def conditions_from(response: Response) -> dict[str, str]:
    """Returns the headers that let the site answer "not modified"."""
    headers = response.headers
    return {ask: headers[name] for name, ask in _CONDITIONS.items() if name in headers}


def recall(url: str) -> Copy | None:
    copy: Copy | None = caches["pages"].get(cache_key("page", url))
    return copy


def keep(response: Response) -> None:
    """Keeps a page, an image or a redirect that sets no cookie. Any other drops the old copy."""
    key = cache_key("page", response.url)
    control = response.headers.get("cache-control", "").lower()
    is_plain_redirect = response.redirect and "set-cookie" not in response.headers
    if "no-store" in control or not (response.ok or is_plain_redirect):
        caches["pages"].delete(key)
        return
    headers = {name: value for name, value in response.headers.items() if name in _KEPT_HEADERS}
    copy = Copy(replace(response, headers=headers), time.time() + _freshness(control))
    caches["pages"].set(key, copy, KEEP_SECONDS)


def cache_key(kind: str, url: str) -> str:
    # What was fetched from a network must not outlive the permission to fetch from it.
    subject = f"{settings.MOPSI_ALLOW_NETWORKS} {url}"
    return f"{kind}:{FORMAT}:{salted_hmac(kind, subject).hexdigest()}"


def _freshness(control: str) -> int:
    if "no-cache" in control:
        return 0
    stated = _MAX_AGE.search(control)
    if not stated:
        return FRESH_SECONDS
    return min(int(stated[1]), MAX_FRESH_SECONDS)
