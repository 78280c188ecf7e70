"""Fetching for the crawler, which keeps its own table of pages and has time to wait its turn."""

from collections.abc import Mapping
from typing import Protocol

from search.fetching.client import Client
from search.fetching.fetch import ANY_READABLE, download, follow, saved
from search.fetching.robots import check_robots
from search.responses import Response
from search.runtime.deadline import Deadline


class Politeness(Protocol):
    def arrive(self, url: str) -> None:
        """Comes before anything is asked of the address's site. It may wait, or raise."""

    def pause(self, crawl_delay: float) -> None:
        """Comes before each request, with the seconds that robots.txt asks for."""


def fetch_as_guest(
    url: str,
    deadline: Deadline,
    politeness: Politeness,
    conditions: Mapping[str, Mapping[str, str]],
) -> Response:
    """Returns a page, a PDF, a calendar, or "not modified" from an address that has `conditions`.

    It leaves the page cache alone: a crawl would push out what searches need, and a request that
    was left out would tell that someone had searched for the page.
    """

    def ask(address: str, client: Client) -> Response:
        with deadline.paused():
            politeness.arrive(address)
        response = saved(address, archive_only=False)
        if response:
            return response
        crawl_delay = check_robots(address, client)
        with deadline.paused():
            politeness.pause(crawl_delay)
        return download(address, client, ANY_READABLE, conditions.get(address, {}))

    return follow(url, deadline, ANY_READABLE, ask)
