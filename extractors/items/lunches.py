"""Finds a page's lunch lists: days that are followed by dishes."""

from dataclasses import replace
from datetime import date
from itertools import pairwise
from statistics import median_low

from extractors.items.amounts import Priced
from extractors.items.columns import Block, day_blocks
from extractors.items.days import Day
from extractors.items.dishes import MAX_DISH_CHARS, DishReader
from extractors.items.item import Item, Reading
from extractors.items.layout import Layout
from extractors.items.names import (
    says_something,
)
from extractors.items.vocabulary import (
    EVENTS,
    FOOD,
    LUNCH,
    MIN_FOOD_SHARE,
    WHOLE_WEEK,
    food_share,
)
from extractors.items.weeks import a_year_earlier
from extractors.items.written_dates import find_times
from gazetteer.folding import fold

MAX_DAYS_AHEAD = 70
"""No kitchen plans farther ahead, so such a date belongs to a past year."""
MIN_FOOD_SHARE_WITHOUT_TITLE = 0.35
MIN_FOOD_SHARE_WITH_TITLE = 0.12
"""This is enough where the page speaks of lunch."""
MIN_DAYS = 3
MAX_LINES_TO_TITLE = 30
SURE_FOOD_SHARE = 0.5
MAX_EVENT_SHARE = 0.4


def lunch_items(layout: Layout, days: list[Day], prices: dict[int, Priced], today: date) -> Reading:
    """Returns the dishes of each day that can be worked out, past or not."""
    items: list[Item] = []
    used: set[int] = set()
    dated: set[int] = set()
    for group in _heading_groups(layout, days):
        group = [day for day in group if day.lines.start not in used]
        if len(group) < MIN_DAYS:  # "Sunday roast" heads no list.
            group = [day for day in group if not (day.is_bare and day.after[:1].isalpha())]
        if not _may_have_dishes(layout, group):
            continue
        blocks = day_blocks(layout, group, days)
        if not _is_lunch_list(layout, blocks, is_first=not used):
            continue
        _date_abandoned_weeks(blocks, today)
        lines: set[int] = set()
        for day, block in blocks:
            lines.update(day.lines, block)
        reader = DishReader(layout, blocks, prices, lines)
        served: set[int] = set()
        list_end = 0
        for day, block in blocks:
            if not day.is_known or (day.first and (day.first - today).days > MAX_DAYS_AHEAD):
                dated.update(day.lines, block)
                continue
            for dish in reader.items(day, block):
                items.append(dish)
                served.update(day.lines, block)
                list_end = max(list_end, dish.lines.stop)
        # The last day's block may run on into text that holds on any day.
        dated.update(number for number in served if number < list_end)
        used |= lines
    return Reading(items, used, dated)


def _heading_groups(layout: Layout, days: list[Day]) -> list[list[Day]]:
    """Returns the days that may head one list together, the largest group first."""
    groups: dict[str, list[Day]] = {}
    for day in days:
        if _is_day_heading(day):
            groups.setdefault(_heading_kind(layout, day), []).append(day)
    return sorted(groups.values(), key=len, reverse=True)


def _date_abandoned_weeks(blocks: list[Block], today: date) -> None:
    """Moves a list back a year if all its week numbers lie too far ahead to have been planned."""
    days = [day for day, _ in blocks if day.first]
    for day in days:
        if not (day.is_by_week_number and day.first) or (day.first - today).days <= MAX_DAYS_AHEAD:
            return
    for day in days:
        day.last = day.last and a_year_earlier(day.last)
        day.first = day.first and (a_year_earlier(day.first) or day.first)


def _is_day_heading(day: Day) -> bool:
    if (day.last and not day.is_bare) or day.others or len(day.before.split()) > 3:
        return False
    return day.is_known or not day.is_bare


def _heading_kind(layout: Layout, day: Day) -> str:
    """Lists typed by hand vary their styles, so all headings with a weekday go together."""
    if day.weekday is not None or day.is_bare or not day.is_known:
        return "link" if layout.is_link(day.lines.start) else ""
    return layout.style(day.lines.start)


def _may_have_dishes(layout: Layout, group: list[Day]) -> bool:
    """Looks quickly below a few of the days, since most dated lists are of other things."""
    texts = []
    for day in group[:: len(group) // MIN_DAYS + 1]:
        texts += [line.text[:80] for line in layout.lines[day.lines.start : day.lines.stop + 12]]
    return bool(FOOD.search(fold(" ".join(texts))))


def _is_lunch_list(layout: Layout, blocks: list[Block], is_first: bool) -> bool:
    """Tells days of dishes from a programme, and from a day that stands above a standing menu."""
    texts: dict[str, None] = {}
    filled = []
    like_events = 0
    for day, block in blocks:
        own = list(filter(says_something, [day.after, *map(layout.text, block)]))
        texts.update(dict.fromkeys(own))
        if own:
            filled.append(day)
            start = " ".join([day.after, *map(layout.text, block[:4])])
            like_events += _is_like_event(start[:MAX_DISH_CHARS])
    if not filled or len(filled) < len(blocks) / 3 or not _is_daily(filled):
        return False
    share = food_share(list(texts))
    if share < SURE_FOOD_SHARE and like_events > MAX_EVENT_SHARE * len(filled):
        return False
    page = layout.page
    first = filled[0].lines.start
    around = page.text_of(range(max(0, first - MAX_LINES_TO_TITLE), first + 10))
    if not LUNCH.search(fold(f"{page.url} {page.title} {around}")):
        return share >= MIN_FOOD_SHARE_WITHOUT_TITLE and len(filled) >= MIN_DAYS
    if len(filled) > 1:
        return share >= MIN_FOOD_SHARE_WITH_TITLE
    day = filled[0]
    is_plain = not says_something(day.after) and (layout.is_heading(first) or not day.is_bare)
    return is_first and is_plain and share >= MIN_FOOD_SHARE


def _is_daily(days: list[Day]) -> bool:
    """Returns whether at least half of the days are followed by the next."""
    dates = sorted({day.first for day in days if day.first})
    steps = [(later - earlier).days for earlier, later in pairwise(dates)]
    return not steps or median_low(steps) <= 2


def _is_like_event(text: str) -> bool:
    for time in find_times(text):
        if time.value and time.value.hour >= 15:
            return True
    return EVENTS.occur_in(text)


def for_their_week(layout: Layout, days: list[Day], dishes: list[Item]) -> list[Item]:
    """Dates the dishes of a lunch list that names its week, and no day."""
    weeks = {}
    for day in days:
        if not (day.first and day.last) or (day.last - day.first).days > 6:
            continue
        start = day.lines.start
        title = layout.page.text_of(range(max(0, start - 3), start + 2))
        if LUNCH.search(fold(title)) or WHOLE_WEEK.occur_in(title):
            weeks[start] = day
    dated = []
    week = None
    previous = 0
    for dish in dishes:
        for number in range(previous, dish.lines.start):
            if number in weeks:
                week = weeks[number]
            elif week and layout.rank(number) <= min(2, layout.rank(week.lines.start)):
                week = None
        previous = dish.lines.stop
        if week and week.first and not week.is_sure and week.first.weekday() > 1:
            continue  # Such a range is the week of some past year.
        if week:
            dish = replace(dish, date=week.first, end_date=week.last, lunch=True)
        dated.append(dish)
    return dated
