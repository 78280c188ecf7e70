"""Places with items, and a clock that stands on a Wednesday morning in Joensuu."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from extractors.items.item import Item
from search.models import SourceName
from search.places.items import listed_item
from search.places.store import derive_fields, save_listings
from tests.support.places import JOENSUU, add_place, make_listing, north_of

ZONE = ZoneInfo("Europe/Helsinki")
MONDAY = date(2027, 3, 8)
TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY = (
    MONDAY + timedelta(days) for days in range(1, 7)
)


def set_clock(monkeypatch, day=WEDNESDAY, hour=10, minute=0):
    moment = datetime(day.year, day.month, day.day, hour, minute, tzinfo=ZONE)
    monkeypatch.setattr("django.utils.timezone.now", lambda: moment.astimezone(ZoneInfo("UTC")))
    return moment


def dish(name, price=None, day=None, **fields):
    fields.setdefault("lunch", day is not None)
    return Item(name, price=price, currency=price and "EUR", date=day, **fields)


def event(name, day, time=None, **fields):
    return Item(name, date=day, time=time, event=True, **fields)


def add_page(name, point, url, items, read_on=MONDAY, **fields):
    rows = [listed_item(item, url, read_on) for item in items]
    listing = make_listing(name, point, SourceName.WEB, url=url, **fields)
    listing.new_items = rows
    save_listings([derive_fields(listing)])
    return listing


def add_offering(name, metres, categories, *items, read_on=MONDAY, **fields):
    """Adds a mapped place, and its own site's page with these items."""
    point, url = north_of(JOENSUU, metres), f"https://{name.split()[-1].lower()}.example/"
    place = add_place(name, point, categories=categories, url=url, **fields)
    add_page(name, point, url, items, read_on, anchor=place.key, place_id=place.place_id)
    return place
