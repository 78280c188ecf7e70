"""Brings forward the next reading of the pages that give lunch lists and programmes."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import Max

from gazetteer.geometry import Point
from search.hours.locality import locality_at
from search.models import ListedItem
from search.sources.web import schedule
from search.sources.web.crawler import pages
from search.sources.web.crawler.page_urls import page_key
from search.sources.web.crawler.visit import SiteVisit


def schedule_dated_pages(host: str, visit: SiteVisit) -> bool:
    """Makes each page due when the items stored from it run out. Returns whether there are any."""
    has_any = False
    for url, due_at in _due_times(host):
        has_any = True
        for key in _keys_to_read(url, visit):
            pages.bring_forward(visit.pages[key], due_at)
    return has_any


def _due_times(host: str) -> Iterator[tuple[str, datetime]]:
    crawled = ListedItem.objects.filter(listing__site=host).exclude(listing__anchor="")
    lists = crawled.exclude(last_day=None).values_list(
        "page", "is_event", "listing__lat", "listing__lon", "listing__country_code"
    )
    for url, is_event, lat, lon, country_code, last_day in lists.annotate(Max("last_day")):
        zone = locality_at(Point(lat, lon), country_code).zone
        due_at: datetime | None
        if is_event:
            due_at = schedule.next_programme_reading(last_day, zone)
        else:
            due_at = schedule.next_lunch_reading(last_day, zone)
        if due_at:
            yield url, due_at


def _keys_to_read(url: str, visit: SiteVisit) -> Iterator[str]:
    """Yields the page's keys. Next week's PDF has another address, so its links count too."""
    own = {key: record for key, record in visit.records.items() if record.url == url}
    yield from own
    if not any(record.is_pdf for record in own.values()):
        return
    for key, record in visit.records.items():
        linked = [*record.inner_pages, *(link.url for link in record.links)]
        if not own.keys().isdisjoint(map(page_key, linked)):
            yield key
