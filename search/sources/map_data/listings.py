"""Keeps the listings in step with the gazetteer: its points of interest, and its better pins."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from django.db import transaction
from django.db.models import Q, QuerySet

from extractors.html.urls import web_url
from gazetteer.current import current_gazetteer
from gazetteer.lookup import PointOfInterest, Precision
from search.models import Authority, Listing, SourceName
from search.places.identity import digest, sameness
from search.places.index import listing_index
from search.places.revision import places_changed
from search.places.spelling import learn_words
from search.places.store import delete_listings, derive_fields, identify, save_listings

BATCH = 1000
"""Each is a transaction, short enough that searches can store their finds in between."""


def import_points(
    dataset_id: str, points: Iterable[PointOfInterest], progress: Callable[[int], object]
) -> None:
    """They show once the data set is published. Importing them again changes nothing."""
    first_keys: dict[int, str] = {}
    remaining = iter(points)
    while batch := [_listing(point, dataset_id) for point in islice(remaining, BATCH)]:
        _join_namesakes(batch, first_keys)
        same_keys = Listing.objects.filter(key__in=[listing.key for listing in batch])
        with transaction.atomic():
            earlier_ids = dict(same_keys.values_list("key", "place_id"))
            for listing in batch:
                listing.place_id = earlier_ids.get(listing.key, listing.place_id)
            Listing.objects.bulk_create(batch, ignore_conflicts=True)
            learn_words(f"{one.name} {one.heading} {one.passages}" for one in batch)
        progress(len(batch))
    for batch in _batches(
        Listing.objects.filter(source__in=[SourceName.WEB, SourceName.DIRECTORY])
    ):
        with transaction.atomic():
            for listing in batch:
                identify(listing)
    if first_keys:
        listing_index().tidy()
    places_changed()


def follow_datasets(kept_ids: Iterable[str]) -> None:
    """Drop the points of data sets that are gone, and pin addresses better where that is new."""
    dropped = Listing.objects.filter(source=SourceName.MAP).exclude(dataset__in=list(kept_ids))
    while ids := list(dropped.values_list("pk", flat=True)[:BATCH]):
        delete_listings(Listing.objects.filter(pk__in=ids))
    roughly_pinned = Q(source=SourceName.WEB) & ~Q(precision=Precision.HOUSE)
    for batch in _batches(Listing.objects.filter(roughly_pinned)):
        save_listings(filter(_pin_better, batch))


def _listing(point: PointOfInterest, dataset_id: str) -> Listing:
    tags = point.tags
    attributes = (
        f"{key}={value.strip().lower()}"
        for key in ("cuisine", "sport")
        for value in tags.get(key, "").split(";")
        if value.strip()
    )
    categories = dict.fromkeys(tag.replace(" ", "_") for tag in (*point.categories, *attributes))
    site = tags.get("website", "").partition(";")[0]
    listing = Listing(
        key=digest("map", point.id),
        source=SourceName.MAP,
        authority=Authority.MAP,
        dataset=dataset_id,
        name=point.name,
        url=web_url(site if ":" in site else f"https://{site}") or "",
        phone=_phone(tags.get("phone", ""), point.address.country_code),
        opening_hours=tags.get("opening_hours", ""),
        categories=" ".join(categories),
        heading=" ".join(filter(None, (tags.get("other_names"), tags.get("brand")))),
        passages=" ".join(tags.get("description", "").split()),
        updated=point.updated,
    )
    listing.point, listing.address = point.point, point.address
    return derive_fields(listing)


def _phone(written: str, country_code: str | None) -> str:
    import phonenumbers

    try:
        number = phonenumbers.parse(written.partition(";")[0], country_code)
    except phonenumbers.NumberParseException:
        return ""
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def _join_namesakes(batch: list[Listing], first_keys: dict[int, str]) -> None:
    """A map often has one place twice: as a point, and as its building.

    `first_keys` has the first listing of each name and area. A country's listings themselves would
    take gigabytes.
    """
    areas = [hash((listing.name.casefold(), listing.cell >> 4)) for listing in batch]
    earlier = [first_keys[area] for area in areas if area in first_keys]
    stored = Listing.objects.filter(dataset=batch[0].dataset, key__in=earlier)
    by_key = {listing.key: listing for listing in (*stored, *batch)}
    for listing, area in zip(batch, areas, strict=True):
        if (other := by_key.get(first_keys.get(area, ""))) and sameness(listing, other):
            listing.place_id = other.place_id
        else:
            first_keys[area] = listing.key


def _pin_better(listing: Listing) -> bool:
    pin = current_gazetteer().pin(listing.address, listing.point)
    if not pin or pin.precision.vagueness >= Precision(listing.precision).vagueness:
        return False
    listing.point, listing.precision = pin.point, pin.precision.value
    derive_fields(listing)
    return True


def _batches(listings: QuerySet[Listing]) -> Iterator[list[Listing]]:
    last = 0
    while batch := list(listings.filter(pk__gt=last).order_by("pk")[: BATCH // 10]):
        yield batch
        last = batch[-1].pk
