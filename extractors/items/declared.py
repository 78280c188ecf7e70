"""Reads the dishes, services and events that a page declares in its markup or its scripts."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, time, timedelta

from extractors.items.amounts import read_price, with_price
from extractors.items.item import MAX_ITEMS, Item
from extractors.items.layout import Layout
from extractors.items.names import MAX_DESCRIPTION_CHARS, MAX_NAME_CHARS, words_of
from extractors.items.vocabulary import MIN_FOOD_SHARE, food_share
from extractors.markup import Thing
from extractors.script_data import priced_records

MAX_NIGHT_HOUR = 8
"""An event that ends before this hour belongs to the evening before."""
MAX_CHARS_WITHOUT_MENU = 3_000
"""The scripts of a longer page are read only if it calls itself a menu, since that is slow."""
_PRICED_TYPES = frozenset({"menuitem", "service"})
_DIETS = {
    "vegandiet": "vegan",
    "vegetariandiet": "vegetarian",
    "glutenfreediet": "gluten_free",
    "halaldiet": "halal",
    "kosherdiet": "kosher",
}
_MOMENT = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)(?:[T ](\d\d?):(\d\d)[\d:.]*(Z)?)?")
_PRICE_KEY = re.compile(r"price\\?[\"']? ?:")
_SMALL_CURRENCIES = frozenset("SEK NOK DKK CZK HUF INR JPY".split())
"""A dish costs hundreds of these. In others, such a whole number may count cents."""
_TAG = re.compile(r"<[^<>]*>|\\n")


def with_declared(shown: list[Item], things: Sequence[Thing], today: date) -> list[Item]:
    """Joins the markup's items to those that the text shows.

    The markup knows the name best. Its times are often in the wrong zone, so the text's win.
    """
    declared = _declared_items(things, today)[:MAX_ITEMS]
    if not declared:
        return shown
    joined = list(shown)
    places: dict[date | None, list[tuple[int, frozenset[str]]]] = {}
    for place, item in enumerate(shown):
        places.setdefault(item.date if item.event else None, []).append(
            (place, words_of(item.name))
        )
    counts = Counter(item.date for item in declared)
    for item in declared:
        words = words_of(item.name)
        same_day = places.get(item.date, [])
        matches = []
        for place, own in same_day:
            is_same_time = item.time == shown[place].time and counts[item.date] == 1
            if own == words or (item.event and (own < words or words < own or is_same_time)):
                matches.append(place)
        if item.event and len(same_day) == counts[item.date] == 1:
            matches = [same_day[0][0]]
        for place in matches:
            joined[place] = _joined(joined[place], item)
        if not matches:
            joined.append(item)
    return joined


def script_items(layout: Layout) -> list[Item]:
    """Returns the priced items in the data from which a page's scripts would draw its menu."""
    page = layout.page
    if not (layout.is_price_page or len(page.text) < MAX_CHARS_WITHOUT_MENU) or not any(
        _PRICE_KEY.search(tag.text or "") and "ld+json" not in tag.get("type", "")
        for tag in page.tags("script")
    ):
        return []
    items = []
    for name, price, description in priced_records(page):
        priced = read_price(price)
        if not priced:
            continue
        item = Item(name[:MAX_NAME_CHARS], description[:MAX_DESCRIPTION_CHARS])
        item = with_price(item, priced.amount, layout.country)
        may_be_cents = priced.amount.value >= 100 and not priced.amount.has_cents
        if not may_be_cents or item.currency in _SMALL_CURRENCIES:
            items.append(item)
    if food_share([f"{item.name} {item.description}" for item in items]) < MIN_FOOD_SHARE:
        return []  # A shop's scripts carry its fees and its other products.
    return items


def _joined(shown: Item, declared: Item) -> Item:
    priced = shown if shown.price else declared
    return replace(
        shown,
        name=declared.name,
        description=declared.description or shown.description,
        price=priced.price,
        currency=declared.currency or priced.currency,
        time=shown.time or declared.time,
        diets=shown.diets or declared.diets,
    )


def _declared_items(things: Sequence[Thing], today: date) -> list[Item]:
    items = []
    for thing in things:
        item = None
        if any(name.endswith(("event", "festival")) for name in thing.types):
            item = _event(thing, today)
        elif not _PRICED_TYPES.isdisjoint(thing.types):
            item = _offered(thing)
            if item.price is None and "menuitem" not in thing.types:
                continue
        if item and item.name:
            items.append(item)
    return items


def _offered(thing: Thing) -> Item:
    offers = [thing, *thing.things("offers")]
    if thing.role == "itemoffered" and thing.parent:
        offers.append(thing.parent)
    prices = []
    for offer in offers:
        for holder in (offer, *offer.things("pricespecification")):
            priced = _price(holder)
            if priced:
                prices.append(priced)
    price, currency = min(prices, default=(None, ""))
    section = ""
    if thing.parent and "menusection" in thing.parent.types:
        section = _plain(thing.parent.text("name"), MAX_NAME_CHARS)
    diets = set()
    for url in thing.texts("suitablefordiet"):
        diets.add(_DIETS.get(url.rpartition("/")[2].lower(), ""))
    return Item(
        _plain(thing.text("name"), MAX_NAME_CHARS),
        _plain(thing.text("description"), MAX_DESCRIPTION_CHARS),
        section,
        price,
        currency or None,
        diets=tuple(sorted(diets - {""})),
    )


def _price(offer: Thing) -> tuple[float, str] | None:
    written = (offer.text("price") or offer.text("lowprice") or "")[:20]
    priced = read_price(re.sub(r"(\.\d\d)0+$", r"\1", written))
    if not priced:
        return None
    currency = (offer.text("pricecurrency") or priced.amount.unit or "").upper()
    if not re.fullmatch("[A-Z]{3}", currency):
        currency = ""
    return priced.amount.value, currency


def _event(thing: Thing, today: date) -> Item | None:
    status = (thing.text("eventstatus") or "").lower()
    first, begins = _moment(thing.text("startdate"))
    if not first or status.endswith(("cancelled", "postponed")):
        return None
    last = last_day(first, *_moment(thing.text("enddate")))
    if (last or first) < today:
        return None
    if begins == time(0):  # This is how a whole day is often written.
        begins = None
    item = _offered(thing)
    return replace(
        item, date=first, end_date=last, weekday=first.weekday(), time=begins, event=True
    )


def last_day(first: date, last: date | None, ends: time | None) -> date | None:
    """Returns the last day of an event that takes several, and None for one day or night."""
    if last and ends and ends.hour < MAX_NIGHT_HOUR and last > first:
        last -= timedelta(days=1)
    if last and last > first:
        return last
    return None


def _moment(text: str | None) -> tuple[date | None, time | None]:
    """Returns the local day and time. UTC gives no time, and in its night not even the day."""
    match = _MOMENT.match(text or "")
    if not match:
        return None, None
    year, month, day, hour, minute, is_utc = match.groups()
    with suppress(ValueError):
        found = date(int(year), int(month), int(day))
        if hour and not is_utc:
            return found, time(int(hour), int(minute))
        if not hour or MAX_NIGHT_HOUR <= int(hour) < 22:
            return found, None
    return None, None


def _plain(text: str | None, max_chars: int) -> str:
    return " ".join(_TAG.sub(" ", (text or "")[: 4 * max_chars]).split())[:max_chars]
