"""The wall clock: how far it can be trusted, and how people say a time of day."""

from datetime import datetime

from django.utils import dateformat
from django.utils.translation import get_language

MAX_CLOCK_SKEW_SECONDS = 5
"""A stored time that is further in the future than this means that the clock was set back."""
_TWELVE_HOUR_COUNTRIES = frozenset("US PR CA AU NZ IN PH".split())


def clock_time(moment: datetime, country_code: str | None, *, closing: bool = False) -> str:
    """Uses a.m. and p.m. only in English, and in countries where that is the custom."""
    if country_code in _TWELVE_HOUR_COUNTRIES and get_language() == "en":
        return dateformat.format(moment, "f\N{NO-BREAK SPACE}a")
    written = dateformat.format(moment, "G:i")
    return "24:00" if closing and written == "0:00" else written
