"""Reads a menu or a price list: finds each price, and then the name that it belongs to."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median_low
from urllib.parse import urlsplit

from extractors.items.amounts import Amount, Priced, currency_code, read_price, with_price
from extractors.items.item import Item
from extractors.items.layout import Layout
from extractors.items.names import (
    MAX_DESCRIPTION_CHARS,
    MAX_NAME_WORDS,
    NUMBERING,
    continues,
    diets,
    may_be_name,
    name_score,
    says_something,
    split_name,
    tidy,
    without_marks,
)
from extractors.items.vocabulary import LUNCH, NOTES, PRICE_PAGE, food_share
from extractors.items.written_dates import find_times
from gazetteer.folding import fold
from gazetteer.locales import languages

MAX_PRICED_CHARS = 600
MAX_PRICED_LINES = 1_500
MAX_RECORD_LINES = 10
MAX_LINES_TO_NAME = 5
MAX_SENTENCE_WORDS_AFTER = 4
MAX_LINES_OF_SIZES = 12
MIN_PROSE_LINE_CHARS = 160
MAX_PROSE_CHARS = 3_500
MAX_PROSE_CHARS_PER_ITEM = 600
MAX_SECTION_LINES = 80
MIN_DISHES_AT_ONE_PRICE = 3
MIN_UNMARKED_PRICES = 4
"""Numbers without a currency are prices only in a list of this many."""
MIN_FOOD_SHARE = 0.2
MAX_PLAIN_NUMBER = 999
MIN_NAME_SCORE = -1.6
MIN_SCORE_BESIDE_PRICE = 0.1
"""Text beside a price that scores less may describe an item whose name stands above."""
SURE_NAME_SCORE = 2.0
USUAL_PLACE_BONUS = 0.8

_FROM = re.compile(rf"[ ,:]+{languages.any_as_written('items.price_prefixes')}\.?$", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_NUMBER_INSIDE = re.compile(r"(\D{3,60}) (\d{1,3}(?:[.,]\d)?) (\D+)")
_MAY_HAVE_PRICE = re.compile(
    r"[€$£¥₹]|\d(?:[ *(),/VEGFDvegfd]*$|[.,]\d\d |[,.:][-–—]| ?[EeKkZzCcSsNnDdPp]\w{0,5}\b)", re.M
)


@dataclass(slots=True)
class _Run:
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
        if _MAY_HAVE_PRICE.search(line.text):
            priced = read_price(line.text)
        if not priced and line.text_nodes > 2:
            priced = _number_set_apart(layout, line.index)
        if priced and (priced.amount.is_marked or _may_be_price(layout, line.index, priced)):
            prices[line.index] = priced
            if len(prices) == MAX_PRICED_LINES:
                break
    return prices


def _number_set_apart(layout: Layout, number: int) -> Priced | None:
    """Reads a number that has an element to itself, between a name and a description."""
    match = _NUMBER_INSIDE.fullmatch(layout.text(number))
    if not match or not layout.sets_apart(number, match[2]):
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


def menu_items(layout: Layout, prices: dict[int, Priced]) -> list[Item]:
    runs = _runs(layout, _trusted(layout, prices))
    _mark_prices_first(layout, runs)
    starts = [run.lines.start for run in runs]
    items = []
    taken = 0
    for place, run in enumerate(runs):
        following = starts[place + 1] if place + 1 < len(runs) else len(layout.lines)
        found = _in_columns(layout, run, prices)
        if not found and len(run.lines) <= MAX_LINES_OF_SIZES:
            item = _item(layout, run, starts, range(taken, following))
            if item:
                found = _under_heading(layout, run, item, following)
                found = found or [item, *_further_on_line(layout, run, item)]
        items += found
        taken = max(run.lines.stop, *(item.lines.stop for item in found), 0)
    return items


def is_article(layout: Layout, items: list[Item], is_declared: bool) -> bool:
    """Returns whether the page is prose that only mentions these prices."""
    prose = 0
    for line in layout.lines:
        if len(line.text) >= MIN_PROSE_LINE_CHARS:
            prose += len(line.text)
    allowed = MAX_PROSE_CHARS
    if not is_declared:
        allowed = max(allowed, MAX_PROSE_CHARS_PER_ITEM * len(items))
    return prose > allowed and food_share([item.name for item in items]) < MIN_FOOD_SHARE


def _in_columns(layout: Layout, run: _Run, prices: dict[int, Priced]) -> list[Item]:
    """Pairs an element of prices with the element before it, if that has as many names."""
    count = len(run.lines)
    names = range(run.lines.start - count, run.lines.start)
    if count < 2 or run.text or names.start < 0:
        return []
    own, before = layout.holder(run.lines), layout.holder(names)
    if own is None or before is None or (count == 2 and own.tag != "tr"):
        return []
    if len(set(map(layout.style, names))) > 1 or any(number in prices for number in names):
        return []
    items = []
    for name, number in zip(names, run.lines, strict=True):
        if number in prices and may_be_name(layout.text(name)):
            item = Item(without_marks(layout.text(name)), lines=range(name, name + 1))
            items.append(with_price(item, prices[number].amount, layout.country))
    return items


def _under_heading(layout: Layout, run: _Run, heading: Item, limit: int) -> list[Item]:
    """Reads the dishes under a heading that states the price of them all."""
    top = heading.lines.start
    if not layout.is_heading(top) or run.lines.start > top + 1:
        return []
    items = []
    for number in range(run.lines.stop, min(limit, top + MAX_SECTION_LINES)):
        if layout.rank(number) <= layout.rank(top):
            break
        text = layout.text(number)
        if number + 1 == limit < len(layout.lines) and not layout.is_heading(limit):
            break  # The next price may be this line's.
        if NUMBERING.match(text) or layout.emphasis(number) or layout.is_heading(number):
            name, description = split_name(text, layout.emphasis(number))
            item = replace(heading, name=name, description=description, section=heading.name)
            lines = range(number, number + 1)
            items.append(replace(item, lines=lines, diets=diets(layout, text, heading.name)))
    texts = [f"{heading.name} {item.name} {item.description}" for item in items]
    if len(items) < MIN_DISHES_AT_ONE_PRICE or food_share(texts) < MIN_FOOD_SHARE:
        return []
    return items


def _mark_prices_first(layout: Layout, runs: list[_Run]) -> None:
    """Marks the runs of a list that begins with a price and ends with a name."""
    starts = [run.lines.start for run in runs]
    lists: dict[range, list[_Run]] = {}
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


def _further_on_line(layout: Layout, run: _Run, first: Item) -> list[Item]:
    """Reads the rest of a line such as "Tea 3 € / Coffee 4 €"."""
    items = []
    priced = read_price(run.after) if first.lines.start == run.lines.start else None
    while priced and priced.amount.is_marked and not priced.before.startswith("("):
        name = without_marks(priced.before)
        if not says_something(name) or not name[0].isupper() or len(name.split()) > MAX_NAME_WORDS:
            break
        item = replace(first, name=name, description="", diets=())
        items.append(with_price(item, priced.amount, layout.country))
        priced = read_price(priced.after)
    return items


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
    page = layout.page
    titles = f"{urlsplit(page.url).path} {page.title} {page.text_of(page.main_heading)}"
    return bool(PRICE_PAGE.search(fold(titles))) or food_share(texts) >= MIN_FOOD_SHARE


def _runs(layout: Layout, prices: dict[int, Priced]) -> list[_Run]:
    runs: list[_Run] = []
    for number, priced in prices.items():
        text, after = priced.before, priced.after
        if not says_something(without_marks(text)):
            text, after = after, ""
            if not says_something(without_marks(text)) or text.startswith(("(", "/")):
                text = ""
        if runs and not text and _is_another_size(layout, runs[-1], number):
            run = runs[-1]
            run.lines = range(run.lines.start, number + 1)
            if priced.amount.value < run.amount.value and priced.amount.unit == run.amount.unit:
                run.amount = priced.amount
        else:
            runs.append(_Run(range(number, number + 1), priced.amount, text, after))
    gaps: dict[bool, list[int]] = {True: [], False: []}
    adjacent: Counter[str] = Counter()
    for previous, run in pairwise(runs):
        if run.text and previous.text:
            adjacent[layout.style(run.lines.start)] += (
                1 if previous.lines.stop == run.lines.start else -1
            )
        gaps[bool(run.text)].append(run.lines.start - previous.lines.stop)
    for has_text, own in gaps.items():
        usual = median_low(own or [1])
        for run in runs:
            if bool(run.text) == has_text:
                run.usual_gap = usual
                run.is_among_named = has_text and adjacent[layout.style(run.lines.start)] > 1
    return runs


def _is_another_size(layout: Layout, run: _Run, number: int) -> bool:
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


def _item(layout: Layout, run: _Run, starts: list[int], free: range) -> Item | None:
    """Reads the item whose prices these are. Only the `free` lines are no other item's."""
    record, _ = layout.record(run.lines, starts, MAX_RECORD_LINES)
    record = range(max(record.start, free.start), record.stop)
    if run.is_first:
        record = range(record.start, min(free.stop, record.stop + 2))
    number = _name_in_record(layout, run, record)
    if (
        run.is_among_named
        and name_score(layout, run.lines.start, run.text) > MIN_SCORE_BESIDE_PRICE
    ):
        number = run.lines.start  # A heading above is that of a section with one item.
    if number is None or (number == run.lines.start and len(record) == len(run.lines)):
        above = range(max(free.start, run.lines.start - MAX_LINES_TO_NAME), run.lines.stop)
        number = _name_above(layout, run, above)
        if number is None:
            return None
        record = range(number, _flat_end(layout, run, number, free.stop))
    written = run.text if number == run.lines.start else layout.text(number)
    if _is_sentence(run):
        return None
    name, rest = split_name(written, layout.emphasis(number))
    name = _FROM.sub("", name)
    if not may_be_name(name) or NOTES.occur_in(name) or name.endswith("?"):
        return None
    parts = [rest]
    for line in range(number, record.stop):
        if line == run.lines.start:
            parts += [run.text * (line != number), run.after]
        elif line != number and line not in run.lines:
            parts.append(layout.text(line))
    description = " ".join(filter(says_something, map(tidy, parts)))
    section = layout.section(number)
    marks = "" if without_marks(run.after) else run.after
    return Item(
        name,
        description[:MAX_DESCRIPTION_CHARS],
        section,
        run.amount.value,
        currency_code(run.amount.unit, layout.country),
        lunch=bool(LUNCH.search(fold(f"{section} {name}"))),
        diets=diets(layout, f"{written} {marks}", section),
        lines=range(min(number, run.lines.start), record.stop),
    )


def _name_in_record(layout: Layout, run: _Run, lines: range) -> int | None:
    """Returns the line of an item's element that looks most like its name."""
    scores = {}
    for number in lines:
        if number == run.lines.start and run.text:
            scores[number] = name_score(layout, number, run.text)
        elif number not in run.lines and may_be_name(without_marks(layout.text(number))):
            scores[number] = name_score(layout, number, layout.text(number))
        else:
            continue
        if len(scores) == 1:
            scores[number] += USUAL_PLACE_BONUS
    return _best(scores)


def _name_above(layout: Layout, run: _Run, lines: range) -> int | None:
    """Returns the name's line where items only follow one another, looking up from the price."""
    scores = {}
    start = run.lines.start
    if run.text:
        scores[start] = name_score(layout, start, run.text)
        if scores[start] >= MIN_SCORE_BESIDE_PRICE or (not run.usual_gap and scores[start] > -1):
            return start
    for number in reversed(range(lines.start, start)):
        text = layout.text(number)
        if not may_be_name(without_marks(text)):
            continue
        score = name_score(layout, number, text)
        scores[number] = score - 0.2 * (start - number)
        if start - number == run.usual_gap:
            scores[number] += USUAL_PLACE_BONUS
        if score >= SURE_NAME_SCORE or (score > 0 and start - number >= run.usual_gap):
            break
    return _best(scores)


def _best(scores: dict[int, float]) -> int | None:
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or scores[best] < MIN_NAME_SCORE:
        return None
    return best


def _is_sentence(run: _Run) -> bool:
    """Returns whether the price stands inside running text."""
    after = run.after.lstrip(",. ")
    is_running = after[:1].islower() and len(after.split()) > MAX_SENTENCE_WORDS_AFTER
    return (is_running and len(run.text.split()) > 3) or ". " in run.text[30:]


def _flat_end(layout: Layout, run: _Run, name: int, limit: int) -> int:
    """Returns the line after the item, whose description may follow its price."""
    stop = run.lines.stop
    if run.lines.start - name > 1:
        return stop
    while stop < min(limit, run.lines.stop + 2) and not layout.is_link(stop):
        text = layout.text(stop)
        is_next_name = stop + 1 == limit and name != run.lines.start and not continues(text)
        if is_next_name or name_score(layout, stop, text) >= 0:
            break
        stop += 1
    return stop
