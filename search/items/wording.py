"""Puts an offer's price and day into words."""

from datetime import date, datetime
from functools import cache

from babel import Locale, UnknownLocaleError
from babel.dates import format_skeleton
from babel.numbers import format_currency
from django.utils.text import capfirst
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from search.clock import clock_time
from search.items.offers import Offer

MAX_DAYS_WITHOUT_YEAR = 300


def price_text(offer: Offer) -> str:
    """Returns the price as the place's country writes it, and so as the place's own list does."""
    price, currency = offer.item.price, offer.item.currency
    if price is None:
        return ""
    locale = _locale_of(offer.listing.country_code)
    pattern = "#,##0.00"
    if currency:
        pattern = locale.currency_formats["standard"].pattern
    if price.is_integer():
        pattern = pattern.replace(".00", "")
    text = format_currency(price, currency, pattern, locale, currency_digits=False)
    return " ".join(text.split())


@cache
def _locale_of(country_code: str) -> Locale:
    try:
        return Locale.parse(f"und_{country_code}")
    except (ValueError, UnknownLocaleError):
        return Locale("en")


def day_name(day: date, today: date) -> str:
    days_ahead = (day - today).days
    if days_ahead <= 0:  # Last night's event is still on.
        return _("Today")
    if days_ahead == 1:
        return _("Tomorrow")
    return str(capfirst(_date_text(day, today, "MMMEd")))


def when_text(offer: Offer) -> str:
    """Returns the day and the time, such as "Today 19:30", or "" for a standing item."""
    if offer.day is None:
        return ""
    text = day_name(offer.day, offer.today)
    if offer.last_day and offer.item.is_event:
        text += f" – {_date_text(offer.last_day, offer.today, 'MMMd')}"
    if offer.item.time:
        start = datetime.combine(offer.day, offer.item.time)
        text += f" {clock_time(start, offer.listing.country_code)}"
    return text


def _date_text(day: date, today: date, skeleton: str) -> str:
    if (day - today).days > MAX_DAYS_WITHOUT_YEAR:
        skeleton = f"y{skeleton}"
    return format_skeleton(skeleton, day, locale=(get_language() or "en").partition("-")[0])
