"""Tells which lines of a page are about each of its addresses, so none gets another's phone."""

import re
from collections.abc import Iterator
from functools import cached_property

from extractors.page import Page
from extractors.results import FoundAddress
from extractors.services.entries import Entry, find_entries

MAX_LINES_AFTER_ADDRESS = 12
MAX_MENTIONS = 6
MIN_SENTENCE_WORDS = 2
"""So many words in lower case beside an address make its line a sentence."""


class Branches:
    def __init__(self, page: Page, addresses: list[FoundAddress]) -> None:
        self._page = page
        self.addresses = addresses

    @cached_property
    def _entries(self) -> list[Entry]:
        return find_entries(self._page, self.addresses)

    def _entry_of(self, found: FoundAddress) -> Entry | None:
        return next((entry for entry in self._entries if entry.found is found), None)

    def is_in_frame(self, found: FoundAddress) -> bool:
        """Tells whether the address is in the site's header or footer."""
        entry = self._entry_of(found)
        return entry is not None and entry.in_frame

    def name_of(self, found: FoundAddress) -> str | None:
        """Returns the name on the address's own line. A heading above it may say anything."""
        entry = self._entry_of(found)
        if not (entry and entry.title):
            return None
        name = entry.title.text
        if re.match(rf"{re.escape(name)} ?[,:|·•–-]", self._page.lines[entry.mention.start].text):
            return name
        return None

    def is_only_mentioned(self, found: FoundAddress) -> bool:
        """Tells whether the address is written only in sentences of the page's own text."""
        if self.is_in_frame(found):
            return False
        own = (found.address.street or "").split()
        for mention in found.mentions:
            words = self._page.lines[mention.start].text.split()
            plain = [word for word in words if word.isalpha() and word.islower()]
            if len(set(plain).difference(own)) < MIN_SENTENCE_WORDS:
                return False
        return bool(found.mentions)

    def parts_about(self, found: FoundAddress) -> Iterator[tuple[range, int | None]]:
        """Yields runs of lines, the surest first, each with the line that has the address."""
        if len(self.addresses) == 1:
            line = found.mentions[0].start if found.mentions else None
            yield range(len(self._page.lines)), line
            return
        others: set[int] = set()
        for other in self.addresses:
            if other is not found:
                others.update(mention.start for mention in self._mentions(other))
        entry = self._entry_of(found)
        if entry and others.isdisjoint(entry.lines):
            yield entry.lines, entry.mention.start
        borders = others | {one.lines.start for one in self._entries if one.found is not found}
        for mention in self._mentions(found)[:MAX_MENTIONS]:
            if mention.start not in others:
                yield self._lines_below(mention, borders), mention.start
        yield range(0), None  # The markup may give details too.

    def _mentions(self, found: FoundAddress) -> list[range]:
        """Adds the labels that name a branch by its street alone, as "High Street:" does."""
        mentions = list(found.mentions)
        street = found.address.street
        if street:
            names = (street, f"{street} {found.address.housenumber}")
            for name in names:
                mentions += self._labels.get(name.casefold(), [])
        return mentions

    @cached_property
    def _labels(self) -> dict[str, list[range]]:
        labels: dict[str, list[range]] = {}
        for line in self._page.lines:
            if not line.link_length:
                key = line.text.removesuffix(":").casefold()
                labels.setdefault(key, []).append(range(line.index, line.index + 1))
        return labels

    def _lines_below(self, mention: range, borders: set[int]) -> range:
        """Returns the address and the next lines of its element, up to another address."""
        stop = mention.stop
        element = self._page.lines[mention.start].element
        for outer in (element, *element.iterancestors()):
            span = self._page.span(outer)
            stop = min(span.stop, mention.stop + MAX_LINES_AFTER_ADDRESS)
            if stop > mention.stop or not borders.isdisjoint(span):
                break
        for number in range(mention.start + 1, stop):
            if number in borders:
                return range(mention.start, number)
        return range(mention.start, stop)
