"""Writes and deletes listings, and keeps their places in step."""

from collections.abc import Collection, Iterable, Mapping

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from extractors.html.urls import site_of
from search.models import Listing, Ruling, SourceName
from search.places.bulk_writes import upsert
from search.places.cells import cell_of
from search.places.corrections import copy_corrections
from search.places.identity import address_code
from search.places.ids import remember_ids
from search.places.index import place_index
from search.places.indexing import refresh_places
from search.places.items import derive_item_terms, replace_items
from search.places.merging import merge_listings, regroup_places
from search.places.spelling import learn_words
from search.places.terms import derive_terms


def derive_fields(listing: Listing) -> Listing:
    """Fills in what the indexes need. It uses no database, so it can run in another process."""
    derive_terms(listing)
    if listing.new_items:
        derive_item_terms(listing, listing.new_items)
    listing.cell = cell_of(listing.point)
    listing.door = address_code(listing)
    listing.site = site_of(listing.page or listing.url)[:260]
    listing.place_id = listing.place_id or listing.key
    return listing


def save_listings(listings: Iterable[Listing]) -> None:
    """Adds the listings, or replaces those with the same keys. Call `derive_fields` first.

    Many at once cost little more than one. Each gets its `pk` and `place_id`.
    """
    by_key = {listing.key: listing for listing in listings}
    if not by_key:
        return
    now = timezone.now()
    service_keys = []
    texts = set()
    for listing in by_key.values():
        listing.first_seen = listing.first_seen or now
        if listing.source != SourceName.POST:
            service_keys.append(listing.key)
            texts.update(_texts(listing))
    with transaction.atomic():
        place_index().lock()
        changed = places_with_keys(by_key)
        upsert(by_key.values())
        merge_listings(service_keys)
        learn_words(texts)
        stored = Listing.objects.filter(key__in=by_key)
        for key, dataset, pk, place_id in stored.values_list("key", "dataset", "pk", "place_id"):
            changed.add(place_id)
            listing = by_key[key]
            if listing.dataset == dataset:
                listing.pk, listing.place_id = pk, place_id
        replace_items(by_key.values())
        refresh_places(changed)


def places_with_keys(keys: Collection[str]) -> set[str]:
    """Returns the ids of the places that have these listings."""
    return set(Listing.objects.filter(key__in=keys).values_list("place_id", flat=True))


@transaction.atomic
def delete_listings(listings: QuerySet[Listing]) -> None:
    """Deletes the listings. Their keys still lead to what remains of their places."""
    place_index().lock()
    places = dict(listings.values_list("key", "place_id"))
    listings.delete()
    joined = {key: place_id for key, place_id in places.items() if key != place_id}
    if joined:
        elsewhere = set(Listing.objects.filter(key__in=joined).values_list("key", flat=True))
        remember_ids({key: joined[key] for key in joined.keys() - elsewhere})
    regroup_places(set(places.values()))
    refresh_places(set(places.values()))


@transaction.atomic
def rename_keys(new_keys: Mapping[str, str]) -> None:
    """Changes stored keys, so that the listings about to replace them keep ids and rulings."""
    place_index().lock()
    for old, new in new_keys.items():
        Listing.objects.filter(key=old).update(key=new)
        copy_corrections(old, new)
        Ruling.objects.filter(Q(first=old) | Q(second=old)).delete()
    remember_ids(new_keys)


def _texts(listing: Listing) -> list[str]:
    texts = [listing.name, listing.other_names, listing.heading, *listing.passages.split("\n")]
    return texts + [item.name for item in listing.new_items or ()]
