"""Tells whether any known place has a lunch list for today, or an event tonight."""

from datetime import datetime, timedelta
from functools import lru_cache

from django.db.models import Q
from django.utils import timezone

from search.items.offers import local_time, next_offers, offer_at, rows_by_listing
from search.models import ListedItem, Listing
from search.places.revision import current_revision
from search.places.visibility import places_of
from search.query.when import Part, When
from search.viewer import ANONYMOUS

MAX_ROWS = 300
TODAY = When(days_ahead=0)
TONIGHT = When(days_ahead=0, part=Part.EVENING)
_MAX_ZONE_OFFSET = timedelta(days=1)


def has_lunch_today() -> bool:
    return _has_any(False, TODAY, _this_minute(), current_revision())


def has_events_tonight() -> bool:
    return _has_any(True, TONIGHT, _this_minute(), current_revision())


def _this_minute() -> datetime:
    return timezone.now().replace(second=0, microsecond=0)


@lru_cache(maxsize=4)
def _has_any(is_event: bool, when: When, now: datetime, _revision: str) -> bool:
    """Tries today by UTC, and then the days that it may be in other zones."""
    of_sort = ListedItem.objects.filter(Q(is_event=True) if is_event else Q(is_lunch=True))
    for day in (now.date(), now.date() + _MAX_ZONE_OFFSET, now.date() - _MAX_ZONE_OFFSET):
        on_weekday = Q(weekday=None) | Q(weekday=day.weekday())
        on_day = of_sort.filter(on_weekday, first_day__lte=day, last_day__gte=day)
        rows = rows_by_listing(on_day.order_by("last_day")[:MAX_ROWS])
        listings = Listing.objects.filter(pk__in=rows)
        for place_id in set(listings.values_list("place_id", flat=True)):
            for place in places_of([place_id], ANONYMOUS):
                there = local_time(place, now)
                if any(offer_at(offer, when, there) for offer in next_offers(place, rows, there)):
                    return True
    return False
