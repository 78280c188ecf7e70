"""The operator's lasting corrections: which listings are one place, and which values are wrong."""

from collections.abc import Collection, Iterable
from itertools import chain, combinations, product

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from search.models import CancelledValue, Listing, Ruling, SourceName, Tie
from search.places.merging import merge_listings
from search.places.place import DETAILS, Place
from search.places.votes import normalise_value

MAX_RULED_LISTINGS = 10
"""Rulings cover this many of a place's listings. The rest follow those that they match."""


@transaction.atomic
def join_places(places: Collection[Place]) -> None:
    keys = []
    for place in places:
        keys += _keys(place.listings)
    Ruling.objects.filter(first__in=keys, second__in=keys, same=False).delete()
    _store_rulings([list(place.listings) for place in places], same=True)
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
    _store_rulings(sides, same=False)
    merge_listings(_keys(place.listings))
    return True


@transaction.atomic
def undo_rulings(rulings: Iterable[Ruling]) -> None:
    """Takes back the decisions that these rulings are part of. Any one left would uphold it."""
    keys: set[str] = set()
    for made_at in {ruling.made_at for ruling in rulings}:
        decision = Ruling.objects.filter(made_at=made_at)
        keys.update(chain.from_iterable(decision.values_list("first", "second")))
        decision.delete()
    merge_listings(keys)


def tie_service(service_id: str, listings: Iterable[Listing]) -> None:
    """Keeps these listings in one place with the service, from the next time they are merged."""
    others = [listing for listing in listings if listing.source != SourceName.DIRECTORY]
    ties = []
    for listing in _representatives(others):
        ties.append(Tie(service=service_id, key=listing.key, name=listing.name))
    Tie.objects.bulk_create(
        ties, update_conflicts=True, update_fields=["name"], unique_fields=["service", "key"]
    )


def pass_on_corrections(dropped: QuerySet[Listing], published_ids: Collection[str]) -> None:
    """Passes on the rulings and ties of records that only have a new id in a newer release.

    A point that is redrawn as a building gets one, for example.
    """
    corrected = (
        Q(key__in=Ruling.objects.values("first"))
        | Q(key__in=Ruling.objects.values("second"))
        | Q(key__in=Tie.objects.values("key"))
    )
    new_keys = {}
    for listing in dropped.filter(corrected):
        successor = _under_new_id(listing, published_ids)
        if successor:
            new_keys[listing.key] = successor.key
    if new_keys:
        with transaction.atomic():
            for old, new in new_keys.items():
                copy_corrections(old, new)
            merge_listings(set(new_keys.values()))


def copy_corrections(old_key: str, new_key: str) -> None:
    """Makes the rulings and ties on one listing hold for another too."""
    for ruling in list(Ruling.objects.filter(Q(first=old_key) | Q(second=old_key))):
        other = ruling.second if ruling.first == old_key else ruling.first
        if other != new_key:
            first, second = sorted((new_key, other))
            copied = {"same": ruling.same, "names": ruling.names}
            Ruling.objects.get_or_create(first=first, second=second, defaults=copied)
    for tie in list(Tie.objects.filter(key=old_key)):
        Tie.objects.get_or_create(service=tie.service, key=new_key, defaults={"name": tie.name})


def _under_new_id(old: Listing, published_ids: Collection[str]) -> Listing | None:
    """Returns the nearest record of the same name and source in a newer data set.

    Merging has put it in the old one's place, or in a place that the old one was parted from.
    """
    partings = Ruling.objects.filter(Q(first=old.key) | Q(second=old.key), same=False)
    parted_keys = set(chain.from_iterable(partings.values_list("first", "second")))
    places = Listing.objects.filter(key__in={old.key, *parted_keys}).values("place_id")
    candidates = []
    for listing in Listing.objects.filter(place_id__in=places, name=old.name):
        is_newer = listing.dataset != old.dataset and listing.dataset in published_ids
        if is_newer and listing.source == old.source and listing.key not in parted_keys:
            candidates.append(listing)
    return min(candidates, key=lambda listing: listing.point.distance_to(old.point), default=None)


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


def restore_value(place_id: str, field: str, value: str) -> None:
    """Takes back the cancelling of a value, which the operator now gives as the right one."""
    for cancelled in CancelledValue.objects.filter(place_id=place_id, field=field):
        if normalise_value(field, cancelled.value) == normalise_value(field, value):
            cancelled.delete()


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


def _store_rulings(sides: list[list[Listing]], same: bool) -> None:
    """Stores a ruling on every pair, so that the decision outlasts any one of the listings.

    The rulings of one decision share their time.
    """
    now = timezone.now()
    for some, others in combinations(map(_representatives, sides), 2):
        for pair in product(some, others):
            first, second = sorted(pair, key=lambda listing: listing.key)
            ruling, _is_new = Ruling.objects.get_or_create(
                first=first.key, second=second.key, defaults={"same": same}
            )
            names = f"{_label(first)} | {_label(second)}"
            Ruling.objects.filter(pk=ruling.pk).update(same=same, names=names, made_at=now)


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
