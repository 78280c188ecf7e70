"""What the operator settles for good: which listings are one place, and which values are wrong."""

from collections.abc import Collection, Iterable
from itertools import combinations, product

from django.db import transaction

from search.models import CancelledValue, Listing, Ruling, SourceName
from search.places.merging import merge_listings
from search.places.place import DETAILS, Place

MOST_RULED = 10
"""Of one place's listings. The rest follow those that they match."""


@transaction.atomic
def join_places(places: Collection[Place]) -> None:
    keys = [listing.key for place in places for listing in place.listings]
    Ruling.objects.filter(first__in=keys, second__in=keys, same=False).delete()
    for first, second in combinations(places, 2):
        _rule(_voices(first.listings), _voices(second.listings), same=True)
    merge_listings(keys)


@transaction.atomic
def part_place(place: Place, keys: Collection[str]) -> bool:
    """These listings become a place of their own, or each its own if they are all that it has.

    A page takes the rest of its site along. False if there is nothing to part.
    """
    own = [listing for listing in place.listings if not listing.anchor]
    leaving = [listing for listing in own if listing.key in keys]
    sites = {listing.site for listing in leaving if listing.source == SourceName.WEB}
    with_sites = [one for one in own if one.key in keys or _voice(one) in sites]
    leaving = with_sites if len(with_sites) < len(own) else leaving
    staying = [listing for listing in own if listing not in leaving]
    if len(own) < 2 or not leaving:
        return False
    sides = [leaving, staying] if staying else [[listing] for listing in own[:MOST_RULED]]
    for first, second in combinations(sides, 2):
        for one, other in ((first, second), (second, first)):
            Ruling.objects.filter(first__in=_keys(one), second__in=_keys(other)).delete()
        _rule(_voices(first), _voices(second), same=False)
    merge_listings(_keys(place.listings))
    return True


@transaction.atomic
def undo_rulings(rulings: Iterable[Ruling]) -> None:
    keys = set()
    for ruling in rulings:
        keys |= {ruling.first, ruling.second}
        ruling.delete()
    merge_listings(keys)


def shown_values(place: Place) -> dict[str, str]:
    """Those that can be cancelled, by the names of their fields and facts."""
    details = {name: value for name in DETAILS if (value := getattr(place, name))}
    return place.facts | details | ({"closed": "yes"} if place.closed else {})


def cancel_value(place: Place, field: str, value: str) -> None:
    """Another source's value may then show. Cancelling a link also silences that site."""
    CancelledValue.objects.get_or_create(
        place_id=place.id, field=field, value=value, defaults={"name": place.name}
    )


def _rule(some: list[Listing], others: list[Listing], same: bool) -> None:
    """On every pair, so that the ruling outlasts any one of the listings."""
    for pair in product(some, others):
        first, second = sorted(pair, key=lambda listing: listing.key)
        names = " | ".join(f"{one.name} ({one.site or one.source})" for one in (first, second))
        Ruling.objects.update_or_create(
            first=first.key, second=second.key, defaults={"same": same, "names": names}
        )


def _voices(listings: Iterable[Listing]) -> list[Listing]:
    """Each record, and one page for each name that a site gives."""
    firsts: dict[tuple[str, str], Listing] = {}
    for listing in listings:
        if not listing.anchor:
            firsts.setdefault((_voice(listing), listing.name), listing)
    return list(firsts.values())[:MOST_RULED]


def _voice(listing: Listing) -> str:
    return listing.site if listing.source == SourceName.WEB else listing.key


def _keys(listings: Iterable[Listing]) -> list[str]:
    return [listing.key for listing in listings]
