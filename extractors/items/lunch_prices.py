"""Finds the prices that a page states once for its whole lunch list."""

import re

from extractors.items.amounts import Amount, first_amount
from extractors.items.layout import Layout
from extractors.items.vocabulary import COURSE, LUNCH, SOUP, WORD
from gazetteer.folding import fold
from gazetteer.locales import languages

REACHES = (20, 100)
"""Prices are looked for within so many lines of the list, and then farther off."""
MAX_LINES_IN_LAST_DAY = 10
MAX_CHARS = 600
MAX_SUBJECT_WORDS = 3
MAX_PRICE_RATIO = 3
"""A price this many times the lowest is that of a book of tickets."""

_PRICE_LABEL = re.compile(rf"\W*{languages.any_of('items.price_labels')}\W*")
_SENTENCE_END = re.compile(r"[.!] (?=[A-ZÀ-Þ])")


def stated_prices(layout: Layout, lines: set[int]) -> tuple[Amount | None, Amount | None]:
    """Returns the prices of the soup and of any dish. Either is None unless there is just one."""
    first, last = min(lines), max(lines)
    soups: list[Amount] = []
    others: list[Amount] = []
    for reach in REACHES:
        for number in range(max(0, first - reach), min(len(layout.lines), last + reach)):
            is_in_list = number in lines
            if is_in_list and number < last - MAX_LINES_IN_LAST_DAY:
                continue
            for label, amount in _labelled_amounts(layout, number):
                subject = " ".join(label.split()[:MAX_SUBJECT_WORDS])
                is_lunch = bool(LUNCH.search(label))
                if COURSE.search(subject) or (is_in_list and not LUNCH.search(subject)):
                    continue
                if SOUP.search(subject):
                    soups.append(amount)
                elif is_lunch or _PRICE_LABEL.fullmatch(label):
                    others.append(amount)
        if others:
            break
    return _only(soups), _only(others)


def _labelled_amounts(layout: Layout, number: int) -> list[tuple[str, Amount]]:
    """Returns each price on the line, with the folded words that say what it is for."""
    found: list[tuple[str, Amount]] = []
    text = layout.text(number)[:MAX_CHARS]
    while amount := first_amount(text):
        label = _SENTENCE_END.split(text[: amount.start])[-1]
        if not found and not WORD.search(label):
            label = _label_above(layout, number)
        found.append((fold(label.strip(" ,").partition(",")[0]), amount))
        text = text[amount.end :]
    return found


def _label_above(layout: Layout, number: int) -> str:
    """Returns the nearest line above that is more than a week's number or the hours."""
    for above in range(number - 1, max(-1, number - 4), -1):
        text = layout.text(above)
        if LUNCH.search(fold(text)) or not any(map(str.isdigit, text)):
            return text
    return ""


def _only(amounts: list[Amount]) -> Amount | None:
    lowest = min(amounts, key=lambda amount: amount.value, default=None)
    for amount in amounts:
        if lowest and lowest.value < amount.value < MAX_PRICE_RATIO * lowest.value:
            return None
    return lowest
