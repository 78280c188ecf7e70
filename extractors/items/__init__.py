"""Reads a page's dishes, priced services and events."""

from collections.abc import Sequence
from datetime import date
from urllib.parse import urlsplit

from extractors.items.days import find_days
from extractors.items.declared import script_items, with_declared
from extractors.items.events import event_items
from extractors.items.item import MAX_ITEMS, Item, Reading
from extractors.items.layout import Layout
from extractors.items.lunches import for_their_week, lunch_items
from extractors.items.menus import menu_items, without_mentions
from extractors.items.names import words_of
from extractors.items.price_lines import find_prices
from extractors.items.vocabulary import LUNCH
from extractors.markup import Thing
from extractors.page import Page
from gazetteer.folding import fold
from gazetteer.locales.countries import languages_of
from gazetteer.names.countries import countries

_ARTICLE_TYPES = frozenset("blogposting newsarticle discussionforumposting recipe".split())
_BORROWED_DOMAINS = frozenset("AI CC CO FM IO LY ME NU TO TV WS".split())
"""Sites anywhere use these countries' domains."""


def find_items(
    page: Page,
    things: Sequence[Thing],
    today: date,
    country: str | None = None,
    modified: date | None = None,
    events_since: date | None = None,
) -> Reading:
    """Returns the page's items in order, without the events that ended before `today`.

    A date without a year is read from the day on which the page was `modified`, or from today.
    With `events_since`, the events that have ended since that day are given too.
    """
    country = (country or _country_of(page.url) or "").upper() or None
    language = page.language or next(iter(languages_of(country)), None)
    layout = Layout(page, country, language)
    days = find_days(layout, min(today, modified or today))
    prices = find_prices(layout)
    for day in days:
        priced = prices.get(day.lines.start)
        if priced and not (priced.amount.is_marked or day.after):
            del prices[day.lines.start]  # The number is the date's.

    lunches = lunch_items(layout, days, prices, today)
    other_days = [day for day in days if day.lines.start not in lunches.lines]
    events = event_items(layout, other_days, prices, events_since or today)
    used = lunches.lines | events.lines
    dishes = for_their_week(layout, other_days, menu_items(layout, prices, used))
    is_article = any(thing.types & _ARTICLE_TYPES for thing in things)
    dishes = without_mentions(layout, dishes, prices, is_article)
    if lunches.items:  # The price of the lunch has gone to its dishes.
        dishes = [dish for dish in dishes if not LUNCH.search(fold(dish.name))]
    elif len(dishes) < 2:
        dishes += script_items(layout)

    shown = sorted([*lunches.items, *events.items, *dishes], key=lambda item: item.lines.start)
    items = _distinct(with_declared(shown, things, today))[:MAX_ITEMS]
    return Reading(items, used, lunches.dated_lines | events.dated_lines)


def _country_of(url: str) -> str | None:
    ending = (urlsplit(url).hostname or "").rpartition(".")[2].upper().replace("UK", "GB")
    if ending in countries() and ending not in _BORROWED_DOMAINS:
        return ending
    return None


def _distinct(items: list[Item]) -> list[Item]:
    """Leaves out repeats, as of a page that has one layout for phones and one for desks."""
    kept: dict[object, Item] = {}
    for item in items:
        key = (
            words_of(item.name),
            item.date,
            item.weekday,
            item.time if item.event else item.price,
        )
        kept.setdefault(key, item)
    return list(kept.values())
