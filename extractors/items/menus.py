"""Reads a menu or a price list: finds each price, and then the name that it belongs to."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median_low

from extractors.items.amounts import (
    MAY_HAVE_PRICE,
    Amount,
    Priced,
    currency_code,
    read_price,
    with_price,
)
from extractors.items.item import Item
from extractors.items.layout import Layout
from extractors.items.names import (
    MAX_DESCRIPTION_CHARS,
    MAX_NAME_CHARS,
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
from extractors.items.vocabulary import LUNCH, MIN_FOOD_SHARE, NOTES, food_share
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
MAX_PROSE_CHARS_PER_ITEM = 1_800
MAX_LINES_TO_HEADING = 20
MAX_WORDS_BESIDE_PRICE = 25
MAX_VARIANTS = 5
MAX_LISTED_CHARS = 50
"""A longer line of an article is a sentence."""
MAX_SECTION_LINES = 80
MIN_DISHES_AT_ONE_PRICE = 3
MIN_UNMARKED_PRICES = 4
"""Numbers without a currency are prices only in a list of this many."""
MAX_PLAIN_NUMBER = 999
MIN_NAME_SCORE = -1.6
MIN_SCORE_BESIDE_PRICE = 0.1
"""Text beside a price that scores less may describe an item whose name stands above."""
SURE_NAME_SCORE = 2.0
USUAL_PLACE_BONUS = 0.8

_FROM = re.compile(rf"[ ,:]+{languages.any_as_written('items.price_prefixes')}\.?$", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_NUMBER_INSIDE = re.compile(r"(\D{3,60}) (\d{1,3}(?:[.,]\d)?) (\D+)")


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


def menu_items(layout: Layout, prices: dict[int, Priced], used: set[int]) -> list[Item]:
    """Returns the priced items that are on none of the `used` lines."""
    prices = {number: price for number, price in prices.items() if number not in used}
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
        items += [item for item in found if item.lines.start not in used]
        taken = max(run.lines.stop, *(item.lines.stop for item in found), 0)
    return _with_variants_named(layout, items, prices)


def _with_variants_named(
    layout: Layout, items: list[Item], prices: dict[int, Priced]
) -> list[Item]:
    """Names "Chicken" in full, as "Pad Thai: Chicken", where the heading is the dish itself."""
    sections: dict[str, set[str]] = {}
    for item in items:
        sections.setdefault(item.name, set()).add(item.section)
    named = []
    for section, grouped in groupby(items, key=lambda item: item.section):
        group = list(grouped)
        start = group[0].lines.start
        is_described = (
            start > 1
            and layout.text(start - 2) == section
            and len(layout.text(start - 1).split()) > 4
        )
        is_described = is_described and start - 1 not in prices
        is_repeated = all(len(sections[item.name]) > 1 for item in group)
        are_variants = section and len(group) <= MAX_VARIANTS and (is_described or is_repeated)
        for item in group:
            if are_variants and item.lines.start in prices:
                item = replace(item, name=f"{without_marks(section)}: {item.name}"[:MAX_NAME_CHARS])
            named.append(item)
    return named


def without_mentions(
    layout: Layout, items: list[Item], prices: dict[int, Priced], is_article: bool
) -> list[Item]:
    """Leaves out the prices that a page of prose only mentions. Its markup may say `is_article`."""
    prose = 0
    for line in layout.lines:
        if len(line.text) >= MIN_PROSE_LINE_CHARS:
            prose += len(line.text)
    if prose <= MAX_PROSE_CHARS or food_share([item.name for item in items]) >= MIN_FOOD_SHARE:
        return items
    if is_article:
        return []
    listed = []
    for item in items:
        lengths = [len(layout.text(number)) for number in item.lines if number in prices]
        if min(lengths, default=0) <= MAX_LISTED_CHARS:
            listed.append(item)
    if len(listed) < 2 or prose > MAX_PROSE_CHARS_PER_ITEM * len(listed):
        return []
    return listed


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
    return layout.is_price_page or food_share(texts) >= MIN_FOOD_SHARE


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
    if number is None or (number == run.lines.start and len(record) == len(run.lines)):
        number = _name_above(layout, run, free.start)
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
    bonus = USUAL_PLACE_BONUS
    for number in lines:
        text = run.text if number == run.lines.start else layout.text(number)
        if number in run.lines[1:] or not may_be_name(without_marks(text)):
            continue
        scores[number] = name_score(layout, number, text) + bonus
        if number > run.lines.start and not bonus:
            scores[number] -= USUAL_PLACE_BONUS
        if layout.role(number) not in ("detail", "group"):
            bonus = 0
    best = _best(scores)
    if best is None or scores.get(run.lines.start, -1) <= MIN_SCORE_BESIDE_PRICE:
        return best
    is_section = run.is_among_named or layout.rank(best) == 1 or run.lines.start - best > 2
    if layout.is_heading(best) and is_section and not _is_variant(run.text):
        return run.lines.start  # The heading is that of a section with one item.
    return best


def _is_variant(text: str) -> bool:
    return len(text.split()) <= 3 and bool(_DIGIT.search(text))


def _name_above(layout: Layout, run: _Run, earliest: int) -> int | None:
    """Returns the name's line where items only follow one another, looking up from the price."""
    scores = {}
    start = run.lines.start
    if run.text:
        scores[start] = name_score(layout, start, run.text)
        if (
            scores[start] >= MIN_SCORE_BESIDE_PRICE
            or (not run.usual_gap and scores[start] > -1)
            or (run.is_among_named and (start == earliest or layout.rank(start - 1) <= 2))
        ):
            return start
    for number in reversed(range(max(earliest, start - MAX_LINES_TO_NAME), start)):
        text = layout.text(number)
        if not may_be_name(without_marks(text)):
            continue
        score = name_score(layout, number, text)
        scores[number] = score - 0.2 * (start - number)
        if start - number == run.usual_gap:
            scores[number] += USUAL_PLACE_BONUS
        if score >= SURE_NAME_SCORE or (score > 0 and start - number >= run.usual_gap):
            break
    if run.usual_gap >= MAX_LINES_TO_NAME - 1 and max(scores.values(), default=0) < SURE_NAME_SCORE:
        for number in reversed(range(max(earliest, start - MAX_LINES_TO_HEADING), start)):
            if layout.is_heading(number):  # The lines between say what a package holds.
                return number
    best = _best(scores)
    if best is None and 0 < len(run.text.split()) <= MAX_WORDS_BESIDE_PRICE and run.is_among_named:
        return start
    return best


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
