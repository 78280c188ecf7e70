"""Follows a place to the new address that its page gives, so that its id and saves last."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping

from gazetteer.names.comparison import compare_addresses
from search.models import Listing, SourceName
from search.places.identity.names import name_words
from search.places.place import Place
from search.places.trust import Standing
from search.places.visibility import whole_places


def successors(earlier: list[Listing], listings: list[Listing]) -> dict[str, Listing]:
    """For each new key that takes the place of one that the page has lost: the lost listing.

    A chain that drops one branch and adds another has not moved, unless the phone came along.
    """
    stored, found = {one.key for one in earlier}, {one.key for one in listings}
    lost = [one for one in earlier if one.key not in found]
    if not lost:
        return {}
    present = [one for one in earlier if not one.missing_since]
    pairs: dict[str, Listing] = {}
    for trait in (_name_and_door, _name_and_phone, _name):
        before = _unique(earlier if trait is _name_and_door else present or earlier, trait)
        for value, new in _unique(listings, trait).items():
            old = before.get(value)
            if old in lost and new.key not in stored and new.key not in pairs:
                pairs[new.key] = old
                lost.remove(old)
    return pairs


def keep_ties(
    earlier: list[Listing], listings: list[Listing], replaced: Mapping[str, Listing]
) -> None:
    """An owner's page that gives a new address takes the whole place along."""
    stored = {one.key: one for one in earlier}
    for listing in listings:
        old = replaced.get(listing.key) or stored.get(listing.key)
        listing.tied_to = old.tied_to if old and _name(old) == _name(listing) else ""
        if old and _name(old) == _name(listing) and compare_addresses(old, listing).differs:
            listing.tied_to = listing.tied_to or _record_that_it_speaks_for(_place_of(old), old)


def tie_to_old_premises(new: Listing, old: Listing) -> bool:
    """Of a stored page that says it has moved. False if the tie stays as it is.

    A stranger's word moves no known place, so its new address is a place of its own.
    """
    place, before = _place_of(old), new.tied_to
    own_find = old.key if place.standing(old) is Standing.FINDER else ""
    new.tied_to = _record_that_it_speaks_for(place, old) or own_find
    return new.tied_to != before


def _record_that_it_speaks_for(place: Place, page: Listing) -> str:
    records = (one.key for one in place.listings if one.source != SourceName.WEB)
    return next(records, "") if place.is_owners(page) else ""


def _place_of(listing: Listing) -> Place:
    [place] = whole_places(
        {listing.place_id: list(Listing.objects.filter(place_id=listing.place_id))}
    )
    return place


def _unique(
    listings: Iterable[Listing], trait: Callable[[Listing], Hashable]
) -> dict[Hashable, Listing]:
    having = defaultdict(list)
    for listing in listings:
        having[trait(listing)].append(listing)
    return {value: some[0] for value, some in having.items() if value and len(some) == 1}


def _name_and_door(listing: Listing) -> Hashable:
    return _name(listing), listing.street, listing.housenumber, listing.city


def _name_and_phone(listing: Listing) -> Hashable:
    return listing.phone and (_name(listing), listing.phone)


def _name(listing: Listing) -> Hashable:
    return name_words(listing.name)
