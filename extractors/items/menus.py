"""Reads a menu or a price list, by finding the name that each price belongs to."""

import re
from dataclasses import replace
from itertools import groupby

from extractors.items.amounts import (
    Priced,
    currency_code,
    read_price,
    with_price,
)
from extractors.items.item import Item
from extractors.items.layout import Layout
from extractors.items.names import (
    MAX_DESCRIPTION_CHARS,
    MAX_LABEL_WORDS,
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
from extractors.items.price_lines import MAX_RECORD_LINES, Run, price_runs
from extractors.items.vocabulary import LUNCH, MIN_FOOD_SHARE, NOTES, food_share
from gazetteer.folding import fold
from gazetteer.locales import languages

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
MIN_NAME_SCORE = -1.6
MIN_SCORE_BESIDE_PRICE = 0.1
"""Text beside a price that scores less may describe an item whose name stands above."""
SURE_NAME_SCORE = 2.0
USUAL_PLACE_BONUS = 0.8

_FROM = re.compile(rf"[ ,:]+{languages.any_as_written('items.price_prefixes')}\.?$", re.IGNORECASE)
_DIGIT = re.compile(r"\d")


def menu_items(layout: Layout, prices: dict[int, Priced], used: set[int]) -> list[Item]:
    """Returns the priced items that are on none of the `used` lines."""
    prices = {number: price for number, price in prices.items() if number not in used}
    runs = price_runs(layout, prices)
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
        is_described = False
        if start > 1 and layout.text(start - 2) == section and start - 1 not in prices:
            is_described = len(layout.text(start - 1).split()) > MAX_LABEL_WORDS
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


def _in_columns(layout: Layout, run: Run, prices: dict[int, Priced]) -> list[Item]:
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


def _under_heading(layout: Layout, run: Run, heading: Item, limit: int) -> list[Item]:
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


def _further_on_line(layout: Layout, run: Run, first: Item) -> list[Item]:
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


def _item(layout: Layout, run: Run, starts: list[int], free: range) -> Item | None:
    """Reads the item whose prices these are. Only the `free` lines are no other item's."""
    record, _ = layout.record(run.lines, starts, MAX_RECORD_LINES)
    record = range(max(record.start, free.start), record.stop)
    if run.is_first:
        record = range(record.start, min(free.stop, record.stop + 2))
    number = _name_in_record(layout, run, record)
    if number is None or (number == run.lines.start and len(record) == len(run.lines)):
        number = _name_above(layout, run, free)
        if number is None:
            return None
        record = range(number, _flat_end(layout, run, number, free.stop))
    written = run.text if number == run.lines.start else layout.text(number)
    if _is_sentence(run, has_name_above=number < run.lines.start and layout.rank(number) > 1):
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


def _name_in_record(layout: Layout, run: Run, lines: range) -> int | None:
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
    if run.lines.start - best > 1 and scores[best] < SURE_NAME_SCORE + USUAL_PLACE_BONUS / 2:
        return run.lines.start  # The lines above are only the rest of a short page.
    return best


def _is_variant(text: str) -> bool:
    return len(text.split()) <= 3 and bool(_DIGIT.search(text))


def _name_above(layout: Layout, run: Run, free: range) -> int | None:
    """Returns the name's line where items only follow one another, looking up from the price."""
    scores = {}
    start, earliest = run.lines.start, free.start
    if run.text:
        scores[start] = name_score(layout, start, run.text)
        minimum = MIN_SCORE_BESIDE_PRICE if run.usual_gap else -1
        has_no_rival = start == earliest or layout.rank(start - 1) <= 2
        if scores[start] >= minimum or (run.is_among_named and has_no_rival):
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
    if max(scores.values(), default=0) < SURE_NAME_SCORE:
        heading = _package_heading(layout, run, free)
        if heading is not None:
            return heading
    best = _best(scores)
    if best is None and 0 < len(run.text.split()) <= MAX_WORDS_BESIDE_PRICE and run.is_among_named:
        return start
    return best


def _package_heading(layout: Layout, run: Run, free: range) -> int | None:
    """Returns a heading that has only this price, with lines between that say what it holds."""
    start = run.lines.start
    above = range(max(free.start, start - MAX_LINES_TO_HEADING), start)
    heading = next(filter(layout.is_heading, reversed(above)), None)
    if heading is None or not may_be_name(layout.text(heading)):
        return None
    below = range(run.lines.stop, min(free.stop, run.lines.stop + MAX_LINES_TO_HEADING))
    is_only_price = below.stop < free.stop or any(map(layout.is_heading, below))
    if run.usual_gap >= MAX_LINES_TO_NAME - 1 or (is_only_price and start - heading > 3):
        return heading
    return None


def _best(scores: dict[int, float]) -> int | None:
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or scores[best] < MIN_NAME_SCORE:
        return None
    return best


def _is_sentence(run: Run, has_name_above: bool) -> bool:
    """Returns whether the price stands inside running text, and in no list."""
    if run.is_among_named:
        return False
    after = run.after.lstrip(",. ")
    is_running = after[:1].islower() and len(after.split()) > MAX_SENTENCE_WORDS_AFTER
    if is_running and len(run.text.split()) > 3:
        return True
    return ". " in run.text[30:] and not (has_name_above and len(after.split()) <= 2)


def _flat_end(layout: Layout, run: Run, name: int, limit: int) -> int:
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
