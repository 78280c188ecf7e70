"""Chooses which of a site's pages to read, and in what order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from extractors.likely_links import Topic
from search.sources.web.crawler.page_urls import page_key
from search.sources.web.record import PageRecord

MAX_PAGES = 10
MIN_FOLLOWED_LINKS = 4
"""However many branches have pages of their own, a chain's menu is read too."""
MAX_CLICKS = 2
MAX_GUESSES = 3
"""A guess is a link whose words tell nothing of its topic."""
CLICK_FACTOR = 0.85
SAME_TOPIC_FACTOR = 0.75
"""It applies for each page of the topic so far, so that nine menus leave room for the hours."""
TOP_PRIORITY = 10.0


@dataclass(frozen=True, slots=True)
class Candidate:
    url: str
    clicks: int = 0
    """The number of clicks from a page that a place links to."""
    topic: Topic | None = None
    priority: float = TOP_PRIORITY


class Frontier:
    """Yields the linked pages, and the likeliest of those that they lead to as they are read."""

    def __init__(self, linked_urls: Sequence[str]) -> None:
        first_count = MAX_PAGES - MIN_FOLLOWED_LINKS
        self._first_urls = linked_urls[:first_count]
        self._last_urls = linked_urls[first_count:]
        self._room = MAX_PAGES - len(self._first_urls)
        self._seen = set(map(page_key, linked_urls))
        self._waiting: dict[str, Candidate] = {}
        self._topic_counts: Counter[Topic | None] = Counter()

    def __iter__(self) -> Iterator[Candidate]:
        yield from map(Candidate, self._first_urls)
        while self._room > 0:
            candidate = self._take_likeliest()
            if candidate is None:
                break
            self._room -= 1
            self._topic_counts[candidate.topic] += 1
            yield candidate
        yield from map(Candidate, self._last_urls)

    def add(self, candidate: Candidate) -> None:
        key = page_key(candidate.url)
        if key in self._seen:
            return
        earlier = self._waiting.get(key)
        if earlier is None or earlier.priority < candidate.priority:
            self._waiting[key] = candidate

    def follow(self, candidate: Candidate, record: PageRecord) -> None:
        """Adds the frames and links of a page that has been read."""
        key = page_key(record.url)
        self._seen.add(key)
        self._waiting.pop(key, None)
        for url in record.inner_pages:
            self.add(Candidate(url, candidate.clicks))
        if candidate.clicks < MAX_CLICKS:
            for link in record.links:
                priority = link.score * CLICK_FACTOR**candidate.clicks
                self.add(Candidate(link.url, candidate.clicks + 1, link.topic, priority))

    def refund(self, candidate: Candidate) -> None:
        """Gives the room of a page that could not be asked for to another."""
        self._room += 1
        self._topic_counts[candidate.topic] -= 1

    def _take_likeliest(self) -> Candidate | None:
        key = max(self._waiting, key=self._score, default=None)
        if key is None or not self._score(key):
            return None
        self._seen.add(key)
        return self._waiting.pop(key)

    def _score(self, key: str) -> float:
        candidate = self._waiting[key]
        count = self._topic_counts[candidate.topic]
        if candidate.topic is Topic.OTHER and count >= MAX_GUESSES:
            return 0
        return candidate.priority * SAME_TOPIC_FACTOR**count
