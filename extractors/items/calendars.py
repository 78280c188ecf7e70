"""Finds the iCalendar files that a page links to, and reads their coming events."""

import re
from datetime import date, datetime, timedelta, tzinfo
from typing import Any

from extractors.items.declared import last_day
from extractors.items.item import MAX_ITEMS, Item
from extractors.items.names import MAX_DESCRIPTION_CHARS, MAX_NAME_CHARS
from extractors.page import Page, PageError

MAX_CALENDAR_BYTES = 2_000_000
MAX_CALENDAR_LINKS = 2
MAX_DAYS_AHEAD = 180
MAX_YEARS_OF_REPEATS = 100

_CALENDAR_URL = re.compile(r"^webcal:|\.ics(?:$|[?#])|[?&](?:ical=1|format=ical)\b", re.IGNORECASE)
_FREQUENCIES = frozenset({"DAILY", "WEEKLY", "MONTHLY", "YEARLY"})
_FINER_THAN_DAYS = frozenset({"BYHOUR", "BYMINUTE", "BYSECOND"})


def calendar_links(page: Page) -> list[str]:
    """Returns the URLs of the page's calendars.

    Where each event has a file of its own, the page says as much as they do, and none is given.
    """
    declared = []
    for tag in page.tags("link"):
        if tag.get("type", "").lower() == "text/calendar":
            declared.append(tag.get("href", ""))
    linked = [link.href for link in page.links if _CALENDAR_URL.search(link.href)]
    urls: dict[str, None] = {}
    for href in declared or linked:
        url = page.resolve(re.sub(r"(?i)^webcal:", "https:", href))
        if url:
            urls[url] = None
    if len(urls) > MAX_CALENDAR_LINKS:
        return []
    return list(urls)


def is_calendar(content: bytes) -> bool:
    return content[:100].lstrip(b"\xef\xbb\xbf \r\n").upper().startswith(b"BEGIN:VCALENDAR")


def calendar_items(content: bytes, today: date, zone: tzinfo | None = None) -> list[Item]:
    """Returns the public events from today on, with repeats written out. Raises PageError.

    Times are given in the place's `zone`. Without it, events that are timed in UTC are left out.
    """
    import icalendar  # Few pages need these.
    import recurring_ical_events

    if len(content) > MAX_CALENDAR_BYTES:
        raise PageError(f"The calendar is larger than {MAX_CALENDAR_BYTES // 1_000_000} MB.")
    try:
        calendar = icalendar.Calendar.from_ical(content.decode("utf-8-sig", "replace").encode())
        parts = filter(_is_at_most_daily, calendar.subcomponents)
        calendar.subcomponents = [part for part in parts if not _repeats_for_ages(part, today)]
        query = recurring_ical_events.of(calendar, skip_bad_series=True)
        events = query.between(today - timedelta(days=1), today + timedelta(days=MAX_DAYS_AHEAD))
        found = [_item(event, zone) for event in events]
    except Exception as error:  # The libraries raise many kinds for a damaged file.
        raise PageError("The calendar is damaged.") from error
    items = []
    for item in found:
        if item and item.name and (item.end_date or item.date or today) >= today:
            items.append(item)
    items.sort(key=lambda item: (item.date, str(item.time)))
    return items[:MAX_ITEMS]


def _is_at_most_daily(component: Any) -> bool:
    """A rule for every second would take hours to write out."""
    for rule in component.rrules if component.name == "VEVENT" else ():
        if not _FREQUENCIES.issuperset(rule.get("FREQ", ())):
            return False
        if any(len(rule.get(part, ())) > 1 for part in _FINER_THAN_DAYS):
            return False
    return True


def _repeats_for_ages(component: Any, today: date) -> bool:
    """Every repeat since a mistyped year, such as 0026, would have to be worked out."""
    if component.name != "VEVENT" or not component.rrules:
        return False
    try:
        first_year: int = min(component.start.year, component.end.year)
    except ValueError:  # It has no usable dates, so the library decides what to make of it.
        return False
    return first_year < today.year - MAX_YEARS_OF_REPEATS


def _item(event: Any, zone: tzinfo | None) -> Item | None:
    is_public = str(event.get("CLASS", "PUBLIC")).upper() == "PUBLIC"
    if not is_public or str(event.get("STATUS", "")).upper() == "CANCELLED":
        return None
    start, end = event.start, event.end
    begins = None
    if isinstance(start, datetime):
        if start.tzinfo and zone:
            start, end = start.astimezone(zone), end.astimezone(zone)
        elif start.tzname() == "UTC":
            return None
        first, begins = start.date(), start.time()
        last = last_day(first, end.date(), end.time())
    else:
        first = start
        last = last_day(first, end - timedelta(days=1), None)  # The end is the day after.
    return Item(
        " ".join(str(event.get("SUMMARY", "")).split())[:MAX_NAME_CHARS],
        " ".join(str(event.get("DESCRIPTION", "")).split())[:MAX_DESCRIPTION_CHARS],
        date=first,
        end_date=last,
        weekday=first.weekday(),
        time=begins,
        event=True,
    )
