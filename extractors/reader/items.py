"""Sets a menu or a programme as its items, each under the name of its dish or its act.

An item is made of the page's own lines, so a misread price or date is never shown.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from itertools import islice

from extractors.html.lines import Element
from extractors.items import find_items
from extractors.items.item import Item
from extractors.items.lunches import SURE_FOOD_SHARE
from extractors.items.vocabulary import EVENTS, MIN_FOOD_SHARE, PRICE_PAGE, food_share
from extractors.page import Page
from extractors.prices import PRICE, is_bare_price
from extractors.reader.card import ContactCard
from extractors.reader.item_markup import ItemMarkup
from extractors.reader.layout import Layout, Mask
from extractors.reader.tree import HEADINGS, Node
from extractors.reader.vocabulary import Part
from gazetteer.folding import fold

MIN_ITEMS = 3
MAX_LIST_LINE_CHARS = 70
"""A text whose lines are longer on average is prose, and is searched only if it has prices."""
PAST_EVENTS = timedelta(days=550)
"""Events that are over are set like the rest of their programme."""
MAX_ADDED_LINE_CHARS = 200
"""A longer line that is not main text stays out of its item too."""
MAX_ROW_LINES = 12
"""A table with a longer row is there for layout."""

_BETWEEN_WORDS = r"(?: ?[(\[][^)\]]{0,20}[)\]])? ?"
"""The allergens' codes have been taken out of a name."""
_NOT_ITEMS = (Part.ADVERT, Part.CONSENT, Part.COMMENT, Part.RELATED, Part.FOOTER)
_CONTROLS = (Part.BUTTON, Part.SOCIAL, Part.OVERLAY, Part.HIDDEN, Part.FORM)


@dataclass(frozen=True, slots=True)
class _Placed:
    item: Item
    lines: range
    name_line: int
    name: re.Match[str]


def item_nodes(layout: Layout, keep: Mask, card: ContactCard) -> dict[int, Node]:
    """Returns, for each line of an item, the node that shows the whole item."""
    page = layout.page
    placed = _placed(page, _listed_items(layout, keep, card))
    if len(placed) < MIN_ITEMS:
        return {}
    is_shown = keep | (~layout.within(*_CONTROLS) & (layout.lengths <= MAX_ADDED_LINE_CHARS))
    prices = _prices_in_a_column(page, placed)
    markup = ItemMarkup(page)
    nodes: dict[int, Node] = {}
    rank, done = 1, 0
    for one in placed:
        for line in page.lines[done : one.lines.start]:
            if keep[line.index] and line.element.tag in HEADINGS:
                rank = int(str(line.element.tag)[1])
        done = one.lines.stop
        lines = [*one.lines, *prices.get(one.name_line, ())]
        others = [number for number in lines if is_shown[number] and number != one.name_line]
        node = markup.node(one.name_line, one.name, others, min(rank + 1, 6), one.item.event)
        nodes.update(dict.fromkeys(lines, node))
    return nodes


def _listed_items(layout: Layout, keep: Mask, card: ContactCard) -> list[Item]:
    """Returns the items of a menu or a programme, but not a shop's goods or a forum's posts."""
    page = layout.page
    is_service = bool(card.contacts)
    is_prose = bool(layout.lengths[keep].sum() > MAX_LIST_LINE_CHARS * keep.sum())
    speaks_of_events = EVENTS.occur_in(f"{page.url} {page.title}")
    if is_prose and not (is_service and speaks_of_events) and not _has_prices(page):
        return []
    today = datetime.now(UTC).date()
    found = find_items(page, (), today, card.country_code, events_since=today - PAST_EVENTS).items
    is_aside = layout.within(*_NOT_ITEMS) & ~keep
    events, dishes = [], []
    for item in found:
        if not item.lines or is_aside[item.lines.start] or item.name.startswith("("):
            continue
        if not item.event:
            dishes.append(item)
        elif not layout.roles[Part.FORUM, item.lines.start] or speaks_of_events:
            events.append(item)

    is_timed = 2 * sum(event.time is not None for event in events) > len(events)
    is_programme = is_service or (not is_prose and (is_timed or speaks_of_events))
    if not is_programme or _are_news(events, today):
        events = []
    dishes = _of_a_menu(page, dishes, keep, is_prose, is_service)
    return sorted(dishes + events, key=lambda item: item.lines.start)


def _of_a_menu(
    page: Page, priced: list[Item], keep: Mask, is_prose: bool, is_service: bool
) -> list[Item]:
    """Returns all of a menu, and as much of a price list as is main text."""
    share = food_share([f"{item.name} {item.description}" for item in priced])
    file_name = page.url.rstrip("/").rpartition("/")[2]
    is_price_page = PRICE_PAGE.search(fold(f"{file_name} {page.title}"))
    is_article = is_prose and not is_service
    is_lunch = 2 * sum(item.lunch for item in priced) > len(priced)
    if is_lunch or (share >= MIN_FOOD_SHARE and is_price_page):
        return priced
    if share >= SURE_FOOD_SHARE and not is_article:
        return priced
    if (is_price_page and not is_article) or (share >= MIN_FOOD_SHARE and not is_prose):
        return [item for item in priced if keep[item.lines.start : item.lines.stop].all()]
    return []


def _has_prices(page: Page) -> bool:
    return len(list(islice(PRICE.finditer(page.text), MIN_ITEMS))) == MIN_ITEMS


def _are_news(events: list[Item], today: date) -> bool:
    """Tells whether the dates are past and run from new to old."""
    dates = [event.date for event in events if event.date]
    return bool(dates) and dates[-1] < dates[0] <= today


def _placed(page: Page, items: list[Item]) -> list[_Placed]:
    """Returns the items whose name is found on their lines. No two of them share a line."""
    placed: list[_Placed] = []
    name_counts = Counter(lines for lines, _ in {(item.lines, item.name) for item in items})
    for at, item in enumerate(items):
        one = _with_name(page, item)
        is_shared = name_counts[item.lines] > 1 and not item.event
        if one is None or is_shared or _reads_better_as_it_is(page, one):
            continue
        neighbours = items[max(0, at - 1) : at] + items[at + 1 : at + 2]
        lines = _own_lines(page, one, neighbours)
        if placed and lines.start < placed[-1].lines.stop:
            previous = placed[-1]
            if one.name_line <= previous.name_line:
                continue
            border = max(lines.start, previous.name_line + 1)
            placed[-1] = replace(previous, lines=range(previous.lines.start, border))
            lines = range(border, lines.stop)
        placed.append(replace(one, lines=lines))
    return placed


def _with_name(page: Page, item: Item) -> _Placed | None:
    """Finds the line that has the name and least else. A variant's name begins with its dish's."""
    lines = sorted(page.lines[item.lines.start : item.lines.stop], key=lambda line: len(line.text))
    for name in (item.name, item.name.rpartition(": ")[2]):
        pattern = re.compile(_BETWEEN_WORDS.join(map(re.escape, name.split())))
        for line in lines:
            found = pattern.search(line.text)
            if found and found[0]:
                return _Placed(item, item.lines, line.index, found)
    return None


def _own_lines(page: Page, one: _Placed, neighbours: list[Item]) -> range:
    """Leaves out a date that also heads other events, and the heading of what follows."""
    start, stop = one.lines.start, one.lines.stop
    if _has_own_element(page, one):
        return one.lines
    for other in neighbours:
        if one.item.event and other.date == one.item.date and other.name != one.item.name:
            start = one.name_line
    own_tag = str(page.lines[one.name_line].element.tag)
    for line in page.lines[one.name_line + 1 : stop]:
        tag = str(line.element.tag)
        if tag in HEADINGS and tag <= own_tag and not is_bare_price(line.text):
            return range(start, line.index)
    return range(start, stop)


def _has_own_element(page: Page, one: _Placed) -> bool:
    return any(page.span(element) == one.lines for element in _elements_around(page, one))


def _elements_around(page: Page, one: _Placed) -> list[Element]:
    element = page.lines[one.name_line].element
    return [element, *element.iterancestors()]


def _reads_better_as_it_is(page: Page, one: _Placed) -> bool:
    """Tells whether it is the page's title, or needs its table's columns or a struck-out price."""
    if page.main_heading and page.main_heading.start in one.lines:
        return True
    for line in page.lines[one.lines.start : one.lines.stop]:
        if next(line.element.iter("del", "s", "strike", "pre"), None) is not None:
            return True
    for row in _elements_around(page, one):
        span = page.span(row)
        if row.tag == "tr" and len(row) > 1 and len(span) <= MAX_ROW_LINES:
            table = next(row.iterancestors("table"), row)
            has_column_heads = len(next(table.iter("tr")).findall("th")) > 2
            return has_column_heads or span.start < one.lines.start or span.stop > one.lines.stop
    return False


def _prices_in_a_column(page: Page, placed: list[_Placed]) -> dict[int, list[int]]:
    """Pairs a run of bare names with the run of prices that a style sheet would set beside it."""
    prices = {}
    run: list[int] = []
    for at, one in enumerate(placed):
        is_bare = len(one.lines) == 1 and not PRICE.search(one.name.string)
        if not (is_bare and one.item.price) or (run and run[-1] != one.name_line - 1):
            run = []
        if not (is_bare and one.item.price):
            continue
        run.append(one.name_line)
        limit = placed[at + 1].lines.start if at + 1 < len(placed) else len(page.lines)
        below = page.lines[one.lines.stop : min(limit, one.lines.stop + len(run))]
        if len(below) == len(run) and all(is_bare_price(line.text) for line in below):
            for name_line, line in zip(run, below, strict=True):
                prices[name_line] = [line.index]
    return prices
