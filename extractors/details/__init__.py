"""Finds a service's phone and opening hours, and its page's date."""

from extractors.details.dates import find_date
from extractors.details.hours import find_opening_hours
from extractors.details.phones import find_phone

__all__ = ["find_date", "find_opening_hours", "find_phone"]
