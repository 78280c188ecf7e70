"""robots.txt, as RFC 9309 has it."""

from functools import lru_cache, partial
from urllib.parse import urlsplit

from django.core.cache import caches
from protego import Protego
from urllib3.util import parse_url

from search.fetching.cache import cache_key
from search.fetching.challenges import is_challenge
from search.fetching.client import Client
from search.fetching.directives import AGENT
from search.fetching.errors import Failure, FetchError, too_late
from search.fetching.waiting import Turns
from search.responses import MAX_REDIRECTS
from search.runtime.deadline import Deadline
from search.runtime.workers import OverLimitError, WorkerLostError, page_workers

MAX_ROBOTS_BYTES = 512_000
MAX_CHARS_WITHOUT_WORKER = 4_000
"""Parsing takes the number of agents times that of rules, so longer files go to a page worker."""
KEEP_RULES_SECONDS = 24 * 3600
KEEP_FAILURE_SECONDS = 60

# One thread asks a site; the others wait, and then find its answer in the cache.
_asking = Turns(1)


def check_robots(url: str, client: Client) -> float:
    """Raises unless the site lets Mopsi fetch the address. Gives its Crawl-delay, in seconds."""
    origin = origin_of(url)
    key = cache_key("robots", origin)
    with _asking.take(origin, client.deadline):
        rules: str | FetchError | None = caches["pages"].get(key)
        if rules is None:
            rules = _download(origin, client)
            keep = KEEP_RULES_SECONDS if isinstance(rules, str) else KEEP_FAILURE_SECONDS
            caches["pages"].set(key, rules, keep)
    if isinstance(rules, FetchError):
        raise rules
    try:
        delay = _delay_in_time(rules, url, client.deadline)
    except OverLimitError:
        unreadable = FetchError(Failure.TOO_LARGE, "The site's robots.txt takes too long to read.")
        caches["pages"].set(key, unreadable, KEEP_RULES_SECONDS)
        raise unreadable from None
    except WorkerLostError:
        raise too_late() from None
    if delay is None:
        raise FetchError(Failure.ROBOTS, "The site's robots.txt does not let Mopsi fetch this.")
    return delay


def forget_failure(url: str) -> None:
    """Lets a site whose robots.txt failed be asked at once, unless it has said to wait."""
    key = cache_key("robots", origin_of(url))
    kept = caches["pages"].get(key)
    if isinstance(kept, FetchError) and kept.kind is Failure.OTHER and not kept.retry_after:
        caches["pages"].delete(key)


def _delay_in_time(rules: str, url: str, deadline: Deadline) -> float | None:
    if len(rules) <= MAX_CHARS_WITHOUT_WORKER:
        return _delay(rules, url)
    return page_workers.run(partial(_delay, rules), url, deadline=deadline)


def _delay(rules: str, url: str) -> float | None:
    """Returns the Crawl-delay in seconds, or None if the address is forbidden."""
    if not rules:
        return 0
    if not allows(rules, url):
        return None
    return _parse(rules).crawl_delay(AGENT) or 0


def allows(rules: str, url: str) -> bool:
    # The address is checked as it will be sent: "/open/../closed" is "/closed".
    return _parse(rules).can_fetch(parse_url(url).url, AGENT)


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.lower()}"


def _download(origin: str, client: Client) -> str | FetchError:
    """Returns the rules, or the error that the site answered with. It raises if none came."""
    url = f"{origin}/robots.txt"
    for _ in range(MAX_REDIRECTS + 1):
        response = client.get(url, {"Accept": "text/plain, */*;q=0.5"}, MAX_ROBOTS_BYTES)
        if response.ok and is_challenge(response):  # Read as rules, it would allow all for a day.
            return FetchError(Failure.BLOCKED, "The site's robots.txt is behind a test for robots.")
        if response.ok:
            text = response.body.decode("utf-8-sig", "replace")
            if len(response.body) > MAX_ROBOTS_BYTES:
                return text.rpartition("\n")[0]  # Half a rule would cover more than the whole one.
            return text
        if response.status >= 500 or response.status == 429:
            # Not Failure.ROBOTS: the site has forbidden nothing, and may be well again soon.
            message = f"The site answered {response.status} for its robots.txt."
            return FetchError(Failure.OTHER, message, response.retry_after)
        if not response.redirect:
            break
        url = response.redirect
    return ""


@lru_cache(maxsize=32)
def _parse(rules: str) -> Protego:
    return Protego.parse(rules)
