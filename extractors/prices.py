"""The items of a menu or a price list: each one's name, description and price together."""

import re
from itertools import chain

from extractors.page import Page
from gazetteer.locales import languages

MOST_ITEM_LINES, LONGEST_ITEM = 6, 400
MOST_LINES_BEFORE_PRICE = 3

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
    """The lines of each, in order."""
    return _PriceList(page).items()


class _PriceList:
    def __init__(self, page: Page) -> None:
        self._page = page
        with_digits = [
            line
            for line in page.lines
            if len(line.text) <= LONGEST_ITEM and _DIGIT.search(line.text)
        ]
        # A number alone in a link turns a page.
        self._bare = {n.index for n in with_digits if not n.link_length and is_bare_price(n.text)}
        self._priced = self._bare | {n.index for n in with_digits if PRICE.search(n.text)}

    def items(self) -> list[range]:
        items: list[range] = []
        for number in sorted(self._priced):
            if number >= (free := items[-1].stop if items else 0):
                items.append(self._boxed(number, free) or self._flowing(number, free))
        return items

    def _boxed(self, number: int, free: int) -> range | None:
        """The largest element, such as a table's row or a card, that holds no other item."""
        page, box = self._page, None
        inner = page.lines[number].element
        for element in chain([inner], inner.iterancestors()):
            span = page.span(element)
            if element.tag in _LISTS or span.start < free or len(span) > MOST_ITEM_LINES:
                break
            others = self._priced.intersection(range(self._after_prices(number), span.stop))
            if others or len(page.text_of(span)) > LONGEST_ITEM:
                break
            box = span
        return box if box and len(box) > 1 and not self._bare.issuperset(box) else None

    def _flowing(self, number: int, free: int) -> range:
        """Where items only follow one another, headings and capitals tell where each begins."""
        lines = self._page.lines
        before = range(max(free, number - MOST_LINES_BEFORE_PRICE), number)
        start, stop = number, self._after_prices(number)
        if number in self._bare and before:
            start = max(filter(self._is_heading, before), default=before[-1])
            if start - 1 in before and self._describes(start):
                start -= 1
        elif before and self._is_heading(before[-1]) and stop not in self._priced:
            start = before[-1]
        if stop < len(lines) and stop not in self._priced and len(lines[stop].text) <= LONGEST_ITEM:
            is_last_of_item = self._is_heading(start) and self._is_heading(stop + 1)
            is_followed = stop + 1 in self._bare or self._is_heading(stop)
            stop += not is_followed and (is_last_of_item or self._describes(stop))
        return range(start, stop)

    def _after_prices(self, number: int) -> int:
        """An item may have a price for each size."""
        stop = number + 1
        while stop in self._bare and stop - number < MOST_ITEM_LINES:
            stop += 1
        return stop

    def _is_heading(self, number: int) -> bool:
        lines = self._page.lines
        return number < len(lines) and lines[number].element.tag in _ITEM_HEADINGS

    def _describes(self, number: int) -> bool:
        text = self._page.lines[number].text
        return not self._is_heading(number) and (text[0].islower() or ", " in text)
