"""Finds the lines that give a price, and groups those of one item's sizes."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median_low

from extractors.items.amounts import (
    MAY_HAVE_PRICE,
    Amount,
    Priced,
    read_price,
)
from extractors.items.layout import Layout
from extractors.items.names import (
    says_something,
    without_marks,
)
from extractors.items.vocabulary import MIN_FOOD_SHARE, food_share
from extractors.items.written_dates import find_times
from gazetteer.folding import fold
from gazetteer.locales import languages

MAX_PRICED_CHARS = 600
MAX_PRICED_LINES = 1_500
MAX_RECORD_LINES = 10
MIN_UNMARKED_PRICES = 4
"""Numbers without a currency are prices only in a list of this many."""
MAX_PLAIN_NUMBER = 999
_NUMBER_INSIDE = re.compile(r"(\D{3,60}) (\d{1,3}(?:[.,]\d)?) (\D+)")
_PRICE_NOUNS = tuple(languages.words("items.price_labels"))
_DIGIT = re.compile(r"\d")


@dataclass(slots=True)
class Run:
    """The lines that give one item's prices, of which it may have one for each size."""

    lines: range
    amount: Amount
    text: str
    """This is what the first line says besides, if it is more than a size."""
    after: str
    usual_gap: int = 0
    """This many lines mostly stand between such prices."""
    is_first: bool = False
    """The name follows the price."""
    is_among_named: bool = False
    """Lines of its style mostly follow one another, each with a name and a price."""


def find_prices(layout: Layout) -> dict[int, Priced]:
    """Returns each line's price, by the line's number."""
    prices = {}
    for line in layout.lines:
        if len(line.text) > MAX_PRICED_CHARS or not _DIGIT.search(line.text):
            continue
        priced = None
        if MAY_HAVE_PRICE.search(line.text):
            priced = read_price(line.text)
        if not priced and (line.text_nodes > 2 or " · " in line.text):
            priced = _number_set_apart(layout, line.index)
        if priced and not priced.amount.is_marked:
            priced = _with_sign_apart(layout, line.index) or priced
        if priced and (priced.amount.is_marked or _may_be_price(layout, line.index, priced)):
            prices[line.index] = priced
            if len(prices) == MAX_PRICED_LINES:
                break
    return prices


def _with_sign_apart(layout: Layout, number: int) -> Priced | None:
    """Reads a price whose currency has the line before it, or the one after, to itself."""
    for lines in (range(max(0, number - 1), number + 1), range(number, number + 2)):
        texts = layout.page.text_of(lines).split("\n")
        sign = texts[0] if lines.start < number else texts[-1]
        priced = read_price(" ".join(texts)) if len(sign) <= 3 else None
        if priced and priced.amount.is_marked and not _DIGIT.search(sign):
            return priced
    return None


def _number_set_apart(layout: Layout, number: int) -> Priced | None:
    """Reads a number that has an element to itself, between a name and a description."""
    match = _NUMBER_INSIDE.fullmatch(layout.text(number))
    if not match or not (match[1].endswith("·") or layout.sets_apart(number, match[2])):
        return None
    priced = read_price(f"{match[1]} {match[2]}")
    return priced and replace(priced, after=match[3])


def _may_be_price(layout: Layout, number: int, priced: Priced) -> bool:
    amount = priced.amount
    if amount.value > MAX_PLAIN_NUMBER or priced.before.endswith(("©", "#", "+")):
        return False
    if not amount.has_cents and (layout.is_link(number) or re.search(r"\d,$", priced.before)):
        return False
    text = layout.text(number)
    return not any(time.end > amount.start for time in find_times(text))


def price_runs(layout: Layout, prices: dict[int, Priced]) -> list[Run]:
    """Returns the prices that can be trusted, item by item."""
    runs = _runs(layout, _trusted(layout, prices))
    _note_habits(layout, runs)
    _mark_prices_first(layout, runs)
    return runs


def _trusted(layout: Layout, prices: dict[int, Priced]) -> dict[int, Priced]:
    """Keeps numbers without a currency only where many stand alike, beside food or as "price"."""
    kept = {}
    groups: dict[tuple[str, bool], list[int]] = {}
    for number, priced in prices.items():
        if priced.amount.is_marked:
            kept[number] = priced
        else:
            groups.setdefault((layout.style(number), priced.amount.has_cents), []).append(number)
    marked = Counter(map(layout.style, kept))
    for (style, has_cents), numbers in groups.items():
        if layout.role(numbers[0]) == "price" or (has_cents and marked[style] > len(numbers)):
            is_trusted = True
        elif len(numbers) < MIN_UNMARKED_PRICES or (not has_cents and len(kept) > len(numbers)):
            is_trusted = False
        else:
            is_trusted = _is_menu(layout, numbers, prices)
        if is_trusted:
            kept.update((number, prices[number]) for number in numbers)
    return dict(sorted(kept.items()))


def _is_menu(layout: Layout, numbers: list[int], prices: dict[int, Priced]) -> bool:
    texts = []
    steps = 0
    for previous, number in zip([numbers[0], *numbers], numbers, strict=False):
        texts.append(layout.page.text_of(range(max(0, number - 1), number + 1)))
        steps += prices[number].amount.value == prices[previous].amount.value + 1
    is_numbering = steps > 0.6 * len(numbers)
    is_dense = numbers[-1] - numbers[0] < MAX_RECORD_LINES * len(numbers)
    if is_numbering or not is_dense:
        return False
    return layout.is_price_page or food_share(texts) >= MIN_FOOD_SHARE


def _runs(layout: Layout, prices: dict[int, Priced]) -> list[Run]:
    runs: list[Run] = []
    for number, priced in prices.items():
        text, after = priced.before, priced.after
        if not says_something(without_marks(text)) or _is_price_label(text):
            text, after = after, ""
            if not says_something(without_marks(text)) or text.startswith(("(", "/")):
                text = ""
        if runs and not text and _is_another_size(layout, runs[-1], number):
            run = runs[-1]
            run.lines = range(run.lines.start, number + 1)
            if priced.amount.value < run.amount.value and priced.amount.unit == run.amount.unit:
                run.amount = priced.amount
        else:
            runs.append(Run(range(number, number + 1), priced.amount, text, after))
    return runs


def _is_price_label(text: str) -> bool:
    """Returns whether the text is such as "Our price:", and names nothing."""
    words = fold(text).rstrip(": ").split()
    return len(words) <= 2 and bool(words) and words[-1].endswith(_PRICE_NOUNS)


def _note_habits(layout: Layout, runs: list[Run]) -> None:
    """Tells each run how the page's other items are laid out."""
    gaps: dict[bool, list[int]] = {True: [], False: []}
    adjacent: Counter[str] = Counter()
    for previous, run in pairwise(runs):
        gap = run.lines.start - previous.lines.stop
        gaps[bool(run.text)].append(gap)
        if run.text and previous.text:
            adjacent[layout.style(run.lines.start)] += -1 if gap else 1
    usual = {has_text: median_low(own or [1]) for has_text, own in gaps.items()}
    for run in runs:
        run.usual_gap = usual[bool(run.text)]
        run.is_among_named = bool(run.text) and adjacent[layout.style(run.lines.start)] > 1


def _is_another_size(layout: Layout, run: Run, number: int) -> bool:
    between = range(run.lines.stop, number)
    if len(between) > 2 or any(says_something(layout.text(line)) for line in between):
        return False
    if any(map(layout.is_heading, between)):
        return False
    # A price that lies closer to the next line than to this one begins the next record.
    own = layout.closeness(run.lines.start, number)
    return own >= layout.closeness(number, number + 1) or not says_something(
        layout.text(number + 1)
    )


def _mark_prices_first(layout: Layout, runs: list[Run]) -> None:
    """Marks the runs of a list that begins with a price and ends with a name."""
    starts = [run.lines.start for run in runs]
    lists: dict[range, list[Run]] = {}
    for run in runs:
        if not run.text:
            record, outer = layout.record(run.lines, starts, MAX_RECORD_LINES)
            if record == run.lines:
                lists.setdefault(outer, []).append(run)
    for outer, own in lists.items():
        if len(own) < 2 or own[-1].lines.stop >= outer.stop:
            continue
        first, second = own[0].lines.start, own[1].lines.start
        is_set_off = layout.is_heading(second - 1) or layout.emphasis(second - 1)
        has_no_name = first == outer.start or (
            first == outer.start + 1 and layout.is_heading(first - 1)
        )
        if has_no_name and (first == outer.start or not is_set_off):
            for run in own:
                run.is_first = True
