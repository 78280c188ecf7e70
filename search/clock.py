"""A time of day as people say it: with a.m. and p.m. only in English, where that is the custom."""

from datetime import datetime

from django.utils import dateformat
from django.utils.translation import get_language

_TWELVE_HOUR_COUNTRIES = frozenset("US PR CA AU NZ IN PH".split())


def clock_time(moment: datetime, country_code: str | None, *, closing: bool = False) -> str:
    if country_code in _TWELVE_HOUR_COUNTRIES and get_language() == "en":
        return dateformat.format(moment, "f\N{NO-BREAK SPACE}a")
    written = dateformat.format(moment, "G:i")
    return "24:00" if closing and written == "0:00" else written
