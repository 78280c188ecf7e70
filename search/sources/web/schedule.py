"""When a page is read again, and how long its text outlasts a site that does not answer.

The crawler and the refresh of pages that searches found both go by these rules. Each keeps its own
queue, so that no search steers the crawler.
"""

from datetime import date, datetime, time, timedelta, tzinfo

from django.utils import timezone

FIRST_INTERVAL = timedelta(days=14)
MIN_INTERVAL = timedelta(days=3)
MAX_INTERVAL = timedelta(days=60)
FOUND_PAGE_INTERVAL = timedelta(days=7)
"""The record of a page that a search found is not kept, so its interval cannot adapt."""
MISSING_PLACE_INTERVAL = timedelta(days=1)
"""A page that has stopped listing a place is read this often, until the place has faded."""
REFUSED_INTERVAL = timedelta(days=30)
"""This is for a crawled page that is gone, forbidden or unreadable."""

PROGRAMME_INTERVAL = timedelta(days=7)
"""A programme gains and loses events long before its last one is past."""
EARLY_READING, LATE_READING = time(6, 30), time(9, 30)
"""These are local times. The background may take an hour more, and is still in time for lunch."""
MAX_WEEKS_WAITED = 7
"""A lunch list that stays out of date for longer is read no more often than other pages."""
SATURDAY = 5

FIRST_RETRY = timedelta(hours=6)
RETRY_FACTOR = 3
MAX_COUNTED_FAILURES = 4
MAX_SILENCE = timedelta(days=30)


def adapted_interval(last_interval: timedelta, has_changed: bool) -> timedelta:
    """Returns half the last interval for a page that has changed, and twice it otherwise."""
    interval = last_interval / 2 if has_changed else last_interval * 2
    return min(max(interval, MIN_INTERVAL), MAX_INTERVAL)


def next_lunch_reading(last_day: date, zone: tzinfo) -> datetime | None:
    """Returns when to read a list whose last dish is for that day.

    That is on the next working day before lunch. While the list is not renewed, it is read again
    later that morning, on the next morning, and then weekly.
    """
    first_day = _next_working_day(last_day)
    readings = [(first_day, EARLY_READING), (first_day, LATE_READING)]
    readings.append((_next_working_day(first_day), LATE_READING))
    for weeks in range(1, MAX_WEEKS_WAITED + 1):
        readings.append((first_day + timedelta(weeks=weeks), LATE_READING))
    for day, clock in readings:
        moment = datetime.combine(day, clock, zone)
        if moment > timezone.now():
            return moment
    return None


def next_programme_reading(last_day: date, zone: tzinfo) -> datetime:
    """Returns when to read a programme whose last event is on that day."""
    now = timezone.now()
    run_out = datetime.combine(last_day + timedelta(days=1), LATE_READING, zone)
    if now < run_out < now + PROGRAMME_INTERVAL:
        return run_out
    return now + PROGRAMME_INTERVAL


def _next_working_day(day: date) -> date:
    day += timedelta(days=1)
    while day.weekday() >= SATURDAY:
        day += timedelta(days=1)
    return day


def retry_time(earlier_failures: int, retry_after: datetime | None) -> datetime:
    """Returns when to try a page that has just failed. `retry_after` is the site's own wish."""
    backoff: datetime = timezone.now() + FIRST_RETRY * RETRY_FACTOR**earlier_failures
    if retry_after is None:
        return backoff
    if earlier_failures:  # A site that keeps saying "in a minute" is not taken at its word.
        return max(retry_after, backoff)
    return retry_after


def is_given_up(last_read: datetime | None) -> bool:
    """Returns whether a page has not answered for so long that it counts as gone."""
    return last_read is not None and last_read + MAX_SILENCE < timezone.now()
