"""Tells the dishes under a lunch list's day from its labels, notes and descriptions."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from extractors.items.amounts import Amount, Priced, first_amount, read_price, with_price
from extractors.items.columns import Block
from extractors.items.days import Day
from extractors.items.item import Item
from extractors.items.layout import Layout
from extractors.items.lunch_prices import Tariff
from extractors.items.names import (
    MAX_DESCRIPTION_CHARS,
    MAX_LABEL_WORDS,
    NUMBERING,
    continues,
    diets,
    ends_open,
    says_something,
    split_at_marks,
    split_name,
    tidy,
    without_marks,
)
from extractors.items.vocabulary import (
    COUNTERS,
    FOOD,
    LUNCH,
    NOT_EVENTS,
    NOTES,
    WHOLE_WEEK,
    WORD,
    food_share,
    has_only,
)
from extractors.items.written_dates import find_times
from gazetteer.folding import fold

MAX_DISH_CHARS = 300
MIN_PLAIN_PRICE = 40
"""A lower whole number without a currency may be an allergen's."""
_INLINE_NUMBER = re.compile(r"(?<=\S) (?=[2-9]\. ?[^\W\d_])")
_LABEL = re.compile(r"[^\W\d_]+(?: [^\W_]+){0,2} ?(?:: ?(?!\d)| [-–|] )")


@dataclass(slots=True)
class _Dish:
    written: str
    line: int
    stop: int
    label: str
    amount: Amount | None
    has_own_price: bool
    description: str = ""

    def extend(self, number: int, text: str, amount: Amount | None) -> None:
        self.description = f"{self.description} {text}".strip()
        self.stop = number + 1
        if amount and not self.has_own_price:
            self.amount, self.has_own_price = amount, True


class DishReader:
    def __init__(
        self,
        layout: Layout,
        blocks: list[Block],
        prices: dict[int, Priced],
        lines: set[int],
    ) -> None:
        self._layout = layout
        self._prices = prices
        self._days = len(blocks)
        self._dates = sorted(day.first for day, _ in blocks if day.first)
        self._last_weekday = max(day.weekday or 0 for day, _ in blocks)
        self._repeats: Counter[str] = Counter()
        self._uses: Counter[int] = Counter()
        for _, block in blocks:
            self._repeats.update(set(map(layout.text, block)))
            self._uses.update(set(block))
        titles = []
        for number in self._uses:
            if layout.role(number) == "title" and not _is_counter(layout.text(number)):
                titles.append(layout.text(number))
        self._has_titles = len(set(titles)) >= max(2, self._days) and food_share(titles) > 0
        self._tariff = Tariff(layout, lines)

    def items(self, day: Day, block: list[int]) -> list[Item]:
        rows = [(day.lines.stop - 1, day.after)]
        for number in block:
            rows += [(number, text) for text in self._layout.typed_lines(number)]
        split = len(rows)
        for place, (_, text) in enumerate(rows):
            is_once = (
                self._repeats[text] == 1 and self._days > 1 and day.weekday == self._last_weekday
            )
            if is_once and WHOLE_WEEK.occur_in(" ".join(text.split()[:MAX_LABEL_WORDS])):
                split = place
                break
        items = []
        for dish in self._dishes(rows[:split]):
            items += self._split(day, dish)
        for dish in self._dishes(rows[split:]):
            items += map(self._for_whole_week, self._split(day, dish))
        return items

    def _for_whole_week(self, item: Item) -> Item:
        """Gives a dish that only follows some day's dishes to all the days of its week."""
        week = []
        for day in self._dates:
            if item.date and day.isocalendar()[:2] == item.date.isocalendar()[:2]:
                week.append(day)
        if not week:
            return replace(item, weekday=None)
        return replace(item, date=week[0], end_date=week[-1], weekday=None)

    def _dishes(self, rows: list[tuple[int, str]]) -> list[_Dish]:
        dishes: list[_Dish] = []
        label = ""
        shared: Amount | None = None  # This price came before its dishes.
        last: _Dish | None = None
        for number, written in rows:
            text, amount = self._without_price(number, written)
            if not says_something(without_marks(text)):
                if amount and last and not self._leads_next(number):
                    last.extend(number, "", amount)
                elif amount:
                    shared, last = amount, None
            elif self._is_label(number, text):
                label, shared, last = tidy(text), amount, None
            elif self._is_note(text):
                last = None
            elif last and self._describes(last, number, text, bool(amount)):
                last.extend(number, tidy(text), amount)
            elif not self._has_titles or self._layout.role(number) == "title":
                last = _Dish(text, number, number + 1, label, amount or shared, bool(amount))
                dishes.append(last)
        self._share_closing_price(dishes)
        return dishes

    def _share_closing_price(self, dishes: list[_Dish]) -> None:
        """Gives a day's only price to all its dishes, if it stands by itself after them."""
        if len(dishes) < 2 or any(dish.amount for dish in dishes[:-1]):
            return
        layout, last = self._layout, dishes[-1]
        number = last.stop - 1
        is_apart = layout.closeness(last.line, number) <= layout.closeness(dishes[0].line, number)
        if is_apart and not says_something(layout.text(number)):
            for dish in dishes:
                dish.amount = last.amount

    def _leads_next(self, number: int) -> bool:
        """Returns whether a price shares an element with the next line, and not the one before."""
        layout = self._layout
        is_closer = layout.closeness(number, number + 1) > layout.closeness(number - 1, number)
        return is_closer and says_something(layout.text(number + 1))

    def _without_price(self, number: int, text: str) -> tuple[str, Amount | None]:
        priced = read_price(text) if number in self._prices else None
        if not priced:
            return text, None
        amount = priced.amount
        is_code = amount.value < MIN_PLAIN_PRICE or re.search(r"\d\W*$", priced.before)
        if is_code and not amount.is_marked and not amount.has_cents:
            return text, None
        if says_something(priced.before) or not priced.after:
            return priced.before, amount
        return priced.after, amount

    def _is_label(self, number: int, text: str) -> bool:
        """Returns whether the line names a course or a counter, as "Soup of the day" does."""
        layout = self._layout
        text = without_marks(text)
        if self._uses[number] > 1 and not FOOD.search(fold(text)):
            return True
        words = len(WORD.findall(text))
        if words > MAX_LABEL_WORDS:
            return False
        if layout.role(number) == "group" or layout.text(number).endswith(":"):
            return True
        if has_only(COUNTERS, text) and len(FOOD.findall(fold(text))) < 2:  # Not "Fish soup".
            return True
        if words <= 2 and self._heads_every_day(number):
            return True
        if ": " in text or (self._has_titles and layout.role(number) == "title"):
            return False
        return bool(LUNCH.search(fold(text))) or WHOLE_WEEK.occur_in(text)

    def _heads_every_day(self, number: int) -> bool:
        """Returns whether the line comes on most days, above lines that change."""
        layout = self._layout
        repeats = self._repeats[layout.text(number)]
        is_set_off = layout.is_heading(number) or layout.emphasis(number)
        if repeats < max(2 if is_set_off else 3, 0.6 * self._days):
            return False
        following = layout.page.text_of(range(number + 1, number + 2))
        return len(following.split()) <= 3 or self._repeats[following] < repeats

    def _is_note(self, text: str) -> bool:
        if len(text) > MAX_DISH_CHARS or "=" in text or "@" in text or NOT_EVENTS.occur_in(text):
            return True
        if NOTES.occur_in(text[:40]) or (":" in text and find_times(text)):
            return True
        return text.endswith("!") and not FOOD.search(fold(text))

    def _describes(self, dish: _Dish, number: int, text: str, is_priced: bool) -> bool:
        layout = self._layout
        if self._has_titles:
            return layout.role(number) != "title"
        if NUMBERING.match(text) or (is_priced and dish.has_own_price):
            return False
        if (continues(text) and not continues(dish.written)) or ends_open(
            dish.description or dish.written
        ):
            return True
        if dish.has_own_price and dish.stop > dish.line + 1:
            return False
        if layout.role(number) == "detail":
            return layout.role(dish.line) != "detail"
        emphasis = layout.emphasis(dish.line)
        is_set_off = layout.is_heading(dish.line) or (emphasis and not _is_counter(emphasis))
        if is_set_off and dish.line != number and not dish.description:
            is_plain = not layout.is_heading(number) and not layout.emphasis(number)
            is_day = layout.text(dish.line) != dish.written and not dish.has_own_price
            if is_plain and not is_day:
                return True
        if dish.description or len(without_marks(dish.written).split()) > MAX_LABEL_WORDS:
            return False
        text = without_marks(text)
        following = layout.page.text_of(range(number + 1, number + 2))
        if text.count(",") >= 2 and "," not in dish.written and not dish.has_own_price:
            return number + 1 in self._prices and not says_something(following)
        is_long = len(text.split()) > MAX_LABEL_WORDS or dish.written.isupper()
        return is_long and (text.endswith(".") or (dish.written.isupper() and not text.isupper()))

    def _split(self, day: Day, dish: _Dish) -> list[Item]:
        """Returns the dish, or the several that one line numbers."""
        parts = split_at_marks(dish.written)
        if dish.written.startswith("1."):
            parts = _INLINE_NUMBER.split(dish.written)
        items = []
        for part in parts:
            item = self._item(day, replace(dish, written=part))
            if item.name:
                items.append(item)
        return items

    def _item(self, day: Day, dish: _Dish) -> Item:
        written, section = tidy(dish.written), dish.label
        emphasis = self._layout.emphasis(dish.line)
        label = _LABEL.match(written)
        lead = label[0] if label and (":" in label[0] or _is_counter(label[0])) else emphasis
        is_label = lead != emphasis or _is_counter(lead)
        if is_label and written.startswith(lead) and says_something(written[len(lead) :]):
            written, section = written[len(lead) :], tidy(lead)
        name, rest = split_name(written, emphasis)
        amount = dish.amount or first_amount(self._layout.column_head(dish.line))
        amount = amount or self._tariff.price_of(section, name)
        item = Item(
            name,
            f"{rest} {dish.description}".strip()[:MAX_DESCRIPTION_CHARS],
            section,
            date=day.first,
            end_date=day.last,
            weekday=day.first.weekday() if day.first and not day.last else day.weekday,
            lunch=True,
            diets=diets(self._layout, written, section),
            lines=range(dish.line, dish.stop),
        )
        return with_price(item, amount, self._layout.country)


def _is_counter(text: str) -> bool:
    """Returns whether the text names only a sort of dish, as "Fish" or "Lunch 2" do."""
    for word in WORD.findall(fold(text)):
        if word not in COUNTERS and not LUNCH.search(word) and not WHOLE_WEEK.occur_in(word):
            return False
    return bool(text)
