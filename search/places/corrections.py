"""The operator's lasting corrections: which listings are one place, and which values are wrong."""

from collections.abc import Collection, Iterable
from itertools import combinations, product

from django.db import transaction

from search.models import CancelledValue, Listing, Ruling, SourceName
from search.places.merging import merge_listings
from search.places.place import DETAILS, Place

MAX_RULED_LISTINGS = 10
"""Rulings cover this many of a place's listings. The rest follow those that they match."""


@transaction.atomic
def join_places(places: Collection[Place]) -> None:
    keys = []
    for place in places:
        keys += _keys(place.listings)
    Ruling.objects.filter(first__in=keys, second__in=keys, same=False).delete()
    for first, second in combinations(places, 2):
        _store_rulings(
            _representatives(first.listings), _representatives(second.listings), same=True
        )
    merge_listings(keys)


@transaction.atomic
def part_place(place: Place, keys: Collection[str]) -> bool:
    """Splits these listings off as a new place. Returns False if there is nothing to split.

    A page takes the rest of its site along. If all listings are given, each becomes a place.
    """
    own = [listing for listing in place.listings if not listing.anchor]
    leaving = _leaving(own, keys)
    staying = [listing for listing in own if listing not in leaving]
    if len(own) < 2 or not leaving:
        return False
    sides = [leaving, staying]
    if not staying:
        sides = [[listing] for listing in own[:MAX_RULED_LISTINGS]]
    for first, second in combinations(sides, 2):
        for one, other in ((first, second), (second, first)):
            Ruling.objects.filter(first__in=_keys(one), second__in=_keys(other)).delete()
        _store_rulings(_representatives(first), _representatives(second), same=False)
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
    """Returns the values that can be cancelled, by the names of their fields and facts."""
    values = dict(place.facts)
    for name in DETAILS:
        value = getattr(place, name)
        if value:
            values[name] = value
    if place.closed:
        values["closed"] = "yes"
    return values


def cancel_value(place: Place, field: str, value: str) -> None:
    """Hides the value, so that another source's may show. A cancelled link's site loses trust."""
    CancelledValue.objects.get_or_create(
        place_id=place.id, field=field, value=value, defaults={"name": place.name}
    )


def _leaving(listings: list[Listing], keys: Collection[str]) -> list[Listing]:
    """Returns the chosen listings with the rest of their sites, unless that would leave none."""
    chosen = []
    sites = set()
    for listing in listings:
        if listing.key in keys:
            chosen.append(listing)
            if listing.source == SourceName.WEB:
                sites.add(listing.site)
    with_sites = []
    for listing in listings:
        if listing.key in keys or _site_or_key(listing) in sites:
            with_sites.append(listing)
    if len(with_sites) == len(listings):
        return chosen
    return with_sites


def _store_rulings(some: list[Listing], others: list[Listing], same: bool) -> None:
    """Stores a ruling on every pair, so that the decision outlasts any one of the listings."""
    for pair in product(some, others):
        first, second = sorted(pair, key=lambda listing: listing.key)
        names = f"{_label(first)} | {_label(second)}"
        Ruling.objects.update_or_create(
            first=first.key, second=second.key, defaults={"same": same, "names": names}
        )


def _representatives(listings: Iterable[Listing]) -> list[Listing]:
    """Returns each data record, and one page for each name that a site gives."""
    firsts: dict[tuple[str, str], Listing] = {}
    for listing in listings:
        if not listing.anchor:
            firsts.setdefault((_site_or_key(listing), listing.name), listing)
    return list(firsts.values())[:MAX_RULED_LISTINGS]


def _label(listing: Listing) -> str:
    return f"{listing.name} ({listing.site or listing.source})"


def _site_or_key(listing: Listing) -> str:
    if listing.source == SourceName.WEB:
        return listing.site
    return listing.key


def _keys(listings: Iterable[Listing]) -> list[str]:
    return [listing.key for listing in listings]
