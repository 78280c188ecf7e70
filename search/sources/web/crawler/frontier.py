"""Which of a site's pages to read, and in what order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from extractors.likely_links import Topic
from search.sources.web.crawler.notes import PageNotes, page_key

MOST_PAGES = 10
LEAST_FOLLOWED = 4
"""However many branches have pages of their own, a chain's menu is read too."""
MOST_CLICKS = 2
MOST_GUESSES = 3
"""Of links that promise nothing by their words."""
FARTHER_SHARE = 0.85
SAME_TOPIC_SHARE = 0.75
"""For each page of that topic before it, so that nine menus leave room for the hours."""
INNER_PROMISE = 10.0


@dataclass(frozen=True, slots=True)
class Lead:
    url: str
    clicks: int = 0
    """From a page that a place links to."""
    topic: Topic | None = None
    promise: float = INNER_PROMISE


class Frontier:
    """Gives the linked pages, and the likeliest of those that they lead to as they are read."""

    def __init__(self, linked: Sequence[str]) -> None:
        first = MOST_PAGES - LEAST_FOLLOWED
        self._first, self._last = linked[:first], linked[first:]
        self._room = MOST_PAGES - len(self._first)
        self._seen = set(map(page_key, linked))
        self._waiting: dict[str, Lead] = {}
        self._topics: Counter[Topic | None] = Counter()

    def __iter__(self) -> Iterator[Lead]:
        yield from map(Lead, self._first)
        while self._room > 0 and (lead := self._likeliest()):
            self._room -= 1
            self._topics[lead.topic] += 1
            yield lead
        yield from map(Lead, self._last)

    def add(self, lead: Lead) -> None:
        key = page_key(lead.url)
        earlier = self._waiting.get(key)
        if key not in self._seen and not (earlier and earlier.promise >= lead.promise):
            self._waiting[key] = lead

    def follow(self, lead: Lead, notes: PageNotes) -> None:
        self._seen.add(key := page_key(notes.url))
        self._waiting.pop(key, None)
        for url in notes.inner_pages:
            self.add(Lead(url, lead.clicks))
        for link in notes.links if lead.clicks < MOST_CLICKS else ():
            promise = link.promise * FARTHER_SHARE**lead.clicks
            self.add(Lead(link.url, lead.clicks + 1, link.topic, promise))

    def refund(self, lead: Lead) -> None:
        """The page could not be asked for, so another may have its room."""
        self._room += 1
        self._topics[lead.topic] -= 1

    def _likeliest(self) -> Lead | None:
        def worth(key: str) -> float:
            lead = self._waiting[key]
            if lead.topic is Topic.OTHER and self._topics[lead.topic] >= MOST_GUESSES:
                return 0
            return lead.promise * SAME_TOPIC_SHARE ** self._topics[lead.topic]

        key = max(self._waiting, key=worth, default=None)
        if key is None or not worth(key):
            return None
        self._seen.add(key)
        return self._waiting.pop(key)
