"""The items of a menu or a price list: each one's name, description and price together."""

import re
from itertools import chain

from extractors.page import Page
from gazetteer.locales import languages

MAX_ITEM_LINES = 6
MAX_ITEM_CHARS = 400
MAX_LINES_BEFORE_PRICE = 3

_AMOUNT = r"\d{1,6}(?:[.,]\d\d?)?"
_SIGN = r"[$£€¥₹]"
_BEFORE = languages.any_as_written("prices.before")
_AFTER = rf"{languages.any_as_written('prices.after')}\b\.?"
PRICE = re.compile(
    rf"(?:{_SIGN}|\b{_BEFORE}) ?{_AMOUNT}"
    rf"|\b{_AMOUNT} ?(?:{_SIGN}|{_AFTER}|[,.:][-–](?!\w))"
    # Many menus leave the currency out. At the end of a span of time, it is the clock.
    r"|(?<![\d.,:–-])(?<![-–] )(?!0\d)\d{1,3}[.,]\d\d$",
    re.IGNORECASE,
)
_BARE_AMOUNT = re.compile(r"\d{1,3}(?:[.,]\d)?")
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"[^\W\d_]{4}")
_LISTS = frozenset("html body main ul ol dl table tbody".split())
_ITEM_HEADINGS = frozenset("h2 h3 h4 h5 h6 dt".split())


def is_bare_price(text: str) -> bool:
    """Whether the line gives a price, and does not say for what."""
    if _BARE_AMOUNT.fullmatch(text):
        return True
    rest, count = PRICE.subn("", text)
    return bool(count) and not _WORD.search(rest)


def priced_items(page: Page) -> list[range]:
    """Returns the line numbers of each item, in the page's order."""
    return _PriceList(page).items()


class _PriceList:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._priced: set[int] = set()
        self._bare: set[int] = set()
        """These lines give a price and nothing else."""
        for line in page.lines:
            if len(line.text) > MAX_ITEM_CHARS or not _DIGIT.search(line.text):
                continue
            # A number alone in a link turns a page.
            if not line.link_length and is_bare_price(line.text):
                self._bare.add(line.index)
                self._priced.add(line.index)
            elif PRICE.search(line.text):
                self._priced.add(line.index)

    def items(self) -> list[range]:
        items: list[range] = []
        first_free = 0
        for number in sorted(self._priced):
            if number >= first_free:
                item = self._by_element(number, first_free) or self._by_text(number, first_free)
                items.append(item)
                first_free = item.stop
        return items

    def _by_element(self, number: int, first_free: int) -> range | None:
        """Finds the largest element, such as a table's row or a card, that holds no other item."""
        page = self._page
        item = range(0)
        inner = page.lines[number].element
        for element in chain([inner], inner.iterancestors()):
            span = page.span(element)
            if element.tag in _LISTS or span.start < first_free or len(span) > MAX_ITEM_LINES:
                break
            others = self._priced.intersection(range(self._after_prices(number), span.stop))
            if others or len(page.text_of(span)) > MAX_ITEM_CHARS:
                break
            item = span
        if len(item) > 1 and not self._bare.issuperset(item):
            return item
        return None

    def _by_text(self, number: int, first_free: int) -> range:
        """Where items only follow one another, headings and capitals tell where each begins."""
        before = range(max(first_free, number - MAX_LINES_BEFORE_PRICE), number)
        start, stop = number, self._after_prices(number)
        if number in self._bare and before:
            start = max(filter(self._is_heading, before), default=before[-1])
            if start - 1 in before and self._is_description(start):
                start -= 1
        elif before and self._is_heading(before[-1]) and stop not in self._priced:
            start = before[-1]
        if self._continues_item(stop, start):
            stop += 1
        return range(start, stop)

    def _continues_item(self, number: int, start: int) -> bool:
        """Whether the line after the prices belongs to the item that begins at `start`."""
        lines = self._page.lines
        if number >= len(lines) or len(lines[number].text) > MAX_ITEM_CHARS:
            return False
        begins_next = number in self._priced or number + 1 in self._bare or self._is_heading(number)
        if begins_next:
            return False
        is_between_headings = self._is_heading(start) and self._is_heading(number + 1)
        return is_between_headings or self._is_description(number)

    def _after_prices(self, number: int) -> int:
        """Returns the line after an item's prices, of which it may have one for each size."""
        stop = number + 1
        while stop in self._bare and stop - number < MAX_ITEM_LINES:
            stop += 1
        return stop

    def _is_heading(self, number: int) -> bool:
        lines = self._page.lines
        return number < len(lines) and lines[number].element.tag in _ITEM_HEADINGS

    def _is_description(self, number: int) -> bool:
        text = self._page.lines[number].text
        return not self._is_heading(number) and (text[0].islower() or ", " in text)
