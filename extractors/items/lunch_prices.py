"""Finds the prices that a page states once for its whole lunch list."""

import re

from extractors.items.amounts import Amount, first_amount
from extractors.items.layout import Layout
from extractors.items.vocabulary import COURSE, LUNCH, PRICE_LABEL, SOUP, WORD
from gazetteer.folding import fold
from gazetteer.locales import languages

REACHES = (20, 100)
"""Prices are looked for within so many lines of the list, and then farther off."""
MAX_LINES_IN_LAST_DAY = 10
MAX_CHARS = 600
MAX_SUBJECT_WORDS = 3
MAX_PRICE_RATIO = 3
"""A price this many times the lowest is that of a book of tickets."""

_INCLUSION = re.compile(rf"\b{languages.any_of('items.inclusions')}\b")
_SENTENCE_END = re.compile(r"[.!] (?=[A-ZÀ-Þ])")


def stated_prices(layout: Layout, lines: set[int]) -> tuple[Amount | None, Amount | None]:
    """Returns the prices of the soup and of any dish. Either is None unless one stands out."""
    first, last = min(lines), max(lines)
    soups: list[tuple[int, Amount]] = []
    others: list[tuple[int, Amount]] = []
    for reach in REACHES:
        for number in range(max(0, first - reach), min(len(layout.lines), last + reach)):
            is_in_list = number in lines
            if is_in_list and number < last - MAX_LINES_IN_LAST_DAY:
                continue
            for label, amount in _labelled_amounts(layout, number):
                subject = _INCLUSION.split(label)[0]
                is_general = LUNCH.search(subject) or PRICE_LABEL.match(subject.lstrip("*•- "))
                if COURSE.search(subject) or (is_in_list and not is_general):
                    continue
                words = len(subject.split())
                if SOUP.search(subject) and words <= MAX_SUBJECT_WORDS:
                    soups.append((words, amount))
                elif is_general or LUNCH.search(label):
                    others.append((words, amount))
        if others:
            break
    return _plainest(soups), _plainest(others)


def _labelled_amounts(layout: Layout, number: int) -> list[tuple[str, Amount]]:
    """Returns each price on the line, with the folded words that say what it is for."""
    found: list[tuple[str, Amount]] = []
    text = layout.text(number)[:MAX_CHARS]
    while amount := first_amount(text):
        label = _SENTENCE_END.split(text[: amount.start])[-1]
        if not found and not WORD.search(label):
            after = text[amount.end :]
            label = (
                after
                if LUNCH.search(fold(after)) and not first_amount(after)
                else _label_above(layout, number)
            )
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


def _plainest(amounts: list[tuple[int, Amount]]) -> Amount | None:
    """Returns the price with the fewest words to it, as "Lunch" beside "Lunch with wine" has."""
    if not amounts:
        return None
    limit = MAX_PRICE_RATIO * min(amount.value for _, amount in amounts)
    likely = [(words, amount) for words, amount in amounts if amount.value < limit]
    fewest = min(words for words, _ in likely)
    plain = [amount for words, amount in likely if words == fewest]
    if len({amount.value for amount in plain}) > 1:
        return None
    return plain[0]
