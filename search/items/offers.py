"""Tells which of a place's stored items hold now or later. What is past is never offered."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from search.hours.locality import locality_at
from search.models import ListedItem, Listing
from search.places.items import MAX_LISTING_ITEMS, SATURDAY
from search.places.place import Place
from search.query.when import DAWN, Bound, When

EVENT_LENGTH = timedelta(hours=3)
"""An event is taken to be over this long after its doors or its start."""
MAX_UNDATED_LUNCH_AGE = timedelta(days=15)
"""A lunch with no day counts as a working day's for this long after it was read."""
MAX_EARLY_ARRIVAL = timedelta(hours=1)
MAX_DAYS_OF_AN_EVENING_RUN = 14
"""What lasts longer and has no time, as an exhibition does, is not on "tonight"."""
DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Offer:
    """An item, on one day on which it holds."""

    item: ListedItem
    listing: Listing
    day: date | None
    """It is None for an item that stands on every day."""
    today: date

    @property
    def is_later(self) -> bool:
        return self.day is not None and self.day > self.today

    @property
    def is_current_lunch(self) -> bool:
        is_fresh = self.today <= self.item.read_on + MAX_UNDATED_LUNCH_AGE
        return self.item.is_lunch and (is_fresh or self.day is not None)

    @property
    def last_day(self) -> date | None:
        """Returns the end of an unbroken run of days, if the offer is for more than one."""
        if self.item.weekday is None and self.item.last_day != self.day:
            return self.item.last_day
        return None


def local_time(place: Place, now: datetime) -> datetime:
    return locality_at(place.point, place.address.country_code).local_time(now)


def offering_listings(place: Place) -> list[Listing]:
    """Returns the listings that have items and may speak for the place, the last read first."""
    listings = []
    for listing in place.listings:
        if listing.item_terms and place.trust_level(listing) and not listing.missing_since:
            listings.append(listing)
    return sorted(listings, key=lambda listing: str(listing.seen_at), reverse=True)


def rows_by_listing(rows: Iterable[ListedItem]) -> dict[int, list[ListedItem]]:
    by_listing = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.pk):
        by_listing[row.listing_id].append(row)
    return by_listing


def current_offers(place: Place, now: datetime) -> list[Offer]:
    """Returns all that the place offers now or later, in the order of its pages."""
    listings = offering_listings(place)
    if place.closed or not listings:
        return []
    rows = ListedItem.objects.filter(listing__in=[listing.pk for listing in listings])
    offers = next_offers(place, rows_by_listing(rows), local_time(place, now))
    return offers[:MAX_LISTING_ITEMS]


def next_offers(place: Place, rows: dict[int, list[ListedItem]], now: datetime) -> list[Offer]:
    """Returns each of the place's items on its next day. `now` is by the place's clock.

    A page that both a search and the crawler have read counts as it was last read.
    """
    offers: dict[tuple[object, ...], Offer] = {}
    readers: dict[str, Listing] = {}
    for listing in offering_listings(place):
        for item in rows.get(listing.pk, ()):
            if readers.setdefault(item.page, listing) is not listing:
                continue
            day = next(_coming_days(item, now), None)
            if day or item.last_day is None:
                identity = (item.name.casefold(), day, item.time, item.price)
                offers.setdefault(identity, Offer(item, listing, day, now.date()))
    return list(offers.values())


def offer_at(offer: Offer, when: When, now: datetime) -> Offer | None:
    """Returns the offer on the day that was asked for, or None if it does not hold then."""
    item, days = offer.item, when.dates(now)
    if offer.day is None:
        is_fresh = max(days) <= item.read_on + MAX_UNDATED_LUNCH_AGE
        has_working_day = any(day.weekday() < SATURDAY for day in days)
        return offer if not item.is_lunch or (is_fresh and has_working_day) else None
    for day in days:
        if _holds_on(item, day, now) and _is_in_time(item, day, when, now):
            return Offer(item, offer.listing, day, offer.today)
    return None


def _coming_days(item: ListedItem, now: datetime) -> Iterator[date]:
    if item.first_day is None:
        return
    first = max(item.first_day, now.date() - DAY)  # Last night's event may still be on.
    for days_ahead in range(9):
        day = first + days_ahead * DAY
        if _holds_on(item, day, now):
            yield day


def _holds_on(item: ListedItem, day: date, now: datetime) -> bool:
    if not (item.first_day and item.last_day and item.first_day <= day <= item.last_day):
        return False
    if item.weekday not in (None, day.weekday()):
        return False
    if item.is_event and item.time:
        return _start(day, item.time) + EVENT_LENGTH > now
    is_run = item.first_day != item.last_day and item.weekday is None
    if item.is_lunch and is_run and day.weekday() >= SATURDAY:
        return False  # The dish of the week is for its working days.
    return day >= now.date()


def _start(day: date, clock: time) -> datetime:
    """A programme lists the small hours under the evening before."""
    return datetime.combine(day + DAY if clock < DAWN else day, clock)


def _is_in_time(item: ListedItem, day: date, when: When, now: datetime) -> bool:
    if not item.is_event or when.is_only_a_day or when.always:
        return True
    if item.time is None:
        length = (item.last_day or day) - (item.first_day or day)
        return length.days < MAX_DAYS_OF_AN_EVENING_RUN or not (when.part or when.clock)
    begins, ends = when.window(now)
    if not (when.part or when.end) and when.bound in (None, Bound.UNTIL):
        begins, ends = begins - EVENT_LENGTH, ends + MAX_EARLY_ARRIVAL
    return begins <= _start(day, item.time) < ends
