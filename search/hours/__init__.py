"""Opening hours: whether a place is open, closed or unknown, by its own clock and holidays."""

from search.hours.free_text import to_osm_syntax
from search.hours.rules import is_valid
from search.hours.schedule import Period, Schedule, Status, schedule_at

__all__ = ["Period", "Schedule", "Status", "is_valid", "schedule_at", "to_osm_syntax"]
