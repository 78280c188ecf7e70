"""Finds the prices that a page states once for its whole lunch list."""

import re
from dataclasses import dataclass

from extractors.items.amounts import Amount, first_amount
from extractors.items.layout import Layout
from extractors.items.names import MAX_LABEL_WORDS, words_of
from extractors.items.vocabulary import COURSE, LUNCH, PRICE_LABEL, SIDE_COURSE, SOUP, WORD
from gazetteer.folding import fold
from gazetteer.locales import languages

REACHES = (20, 100)
"""Prices are looked for within so many lines of the list, and then farther off."""
MAX_LINES_IN_LAST_DAY = 10
MAX_CHARS = 600
MIN_BOOK_RATIO = 4
"""A price this many times the first is that of a book of tickets."""

_INCLUSION = re.compile(rf"\b{languages.any_of('items.inclusions')}\b")
_SENTENCE_END = re.compile(r"[.!] (?=[A-ZÀ-Þ])")


@dataclass(slots=True)
class _Stated:
    subject: str
    """These folded words say what the price is for."""
    amount: Amount


class Tariff:
    """The prices around a list: of any dish, of the soup, and of each named course."""

    def __init__(self, layout: Layout, lines: set[int]) -> None:
        self._stated: list[_Stated] = []
        general: list[_Stated] = []
        for reach in REACHES:
            self._stated = _stated_near(layout, lines, reach)
            general = [stated for stated in self._stated if _is_general(stated.subject)]
            if general:
                break
        self._general = _plainest(general)
        self._soup = _plainest([stated for stated in self._stated if _is_soup(stated.subject)])

    def price_of(self, label: str, name: str) -> Amount | None:
        """Returns the price of a dish under that label, or None if it is in doubt."""
        words = words_of(label)
        named = [stated for stated in self._stated if words and words <= words_of(stated.subject)]
        if named:
            return _plainest(named)
        if self._soup and SOUP.search(fold(f"{label} {name}")):
            return self._soup
        if SIDE_COURSE.search(fold(label)):
            return None
        return self._general


def _is_general(subject: str) -> bool:
    if COURSE.search(subject) or SOUP.search(subject):
        return False
    return _is_tariff(subject)


def _is_soup(subject: str) -> bool:
    is_short = len(subject.split()) < MAX_LABEL_WORDS
    return is_short and bool(SOUP.search(subject)) and not COURSE.search(subject)


def _stated_near(layout: Layout, lines: set[int], reach: int) -> list[_Stated]:
    first, last = min(lines), max(lines)
    found = []
    for number in range(max(0, first - reach), min(len(layout.lines), last + reach)):
        if number not in lines:
            found += _stated_on(layout, number)
        elif number >= last - MAX_LINES_IN_LAST_DAY:  # The prices may follow without a break.
            found += [own for own in _stated_on(layout, number) if _is_tariff(own.subject)]
    return found


def _is_tariff(subject: str) -> bool:
    return bool(LUNCH.search(subject) or PRICE_LABEL.match(subject))


def _stated_on(layout: Layout, number: int) -> list[_Stated]:
    found: list[_Stated] = []
    text = layout.text(number)[:MAX_CHARS]
    while amount := first_amount(text):
        label = _SENTENCE_END.split(text[: amount.start])[-1]
        text = text[amount.end :]
        after = ""
        if not first_amount(text):
            after = _subject(_SENTENCE_END.split(text)[0])
        if not found and not WORD.search(label):
            label = after if LUNCH.search(after) else _label_above(layout, number)
        subject = _subject(label)
        if len(after.split()) < MAX_LABEL_WORDS and COURSE.search(after):
            subject += f" {after}"  # This is as in "Lunch 9 € to take away".
        found.append(_Stated(subject, amount))
    return found


def _subject(label: str) -> str:
    """Returns the words before what is included. Of a long sentence, the last clause counts."""
    clauses = fold(label).strip(" ,*•-|:").split(",")
    subject = _INCLUSION.split(clauses[0])[0]
    if len(subject.split()) > MAX_LABEL_WORDS:
        subject = _INCLUSION.split(clauses[-1])[0]
    return subject.strip()


def _label_above(layout: Layout, number: int) -> str:
    """Returns the nearest line above that is more than a week's number or the hours."""
    for above in range(number - 1, max(-1, number - 4), -1):
        text = layout.text(above)
        if first_amount(text):
            break
        if LUNCH.search(fold(text)) or not any(map(str.isdigit, text)):
            return text
    return ""


def _plainest(prices: list[_Stated]) -> Amount | None:
    """Returns the first price, if every other has more words to it, as "Lunch with wine" has."""
    if not prices:
        return None
    first = prices[0]
    for other in prices[1:]:
        ratio = other.amount.value / first.amount.value
        if ratio >= MIN_BOOK_RATIO:
            continue
        if ratio != 1 and len(other.subject.split()) <= len(first.subject.split()):
            return None
    return first.amount
