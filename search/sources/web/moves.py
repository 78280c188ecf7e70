"""Follows a place to the new address that its page gives, so that its id and its saves last.

A page may announce the move, or just give another address than it did before.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import NamedTuple

from gazetteer.names.comparison import compare_addresses
from search.models import Listing, SourceName
from search.places.identity.names import name_words
from search.places.place import Place
from search.places.trust import TrustLevel
from search.places.visibility import whole_places
from search.sources.web.record import PageRecord, Premises


class Move(NamedTuple):
    old: Premises
    new: Premises


def announced_move(page: PageRecord) -> Move | None:
    """Returns the move, if the page has two addresses and says that it left one for the other."""
    if len(page.premises) != 2:
        return None
    first, second = page.premises
    for old, new in ((first, second), (second, first)):
        if old.moved and not new.details.closed:
            return Move(old, new)
    return None


def replaced_listings(earlier: list[Listing], listings: list[Listing]) -> dict[str, Listing]:
    """Returns the listings that a page has lost, by the keys of the new ones that replace them.

    A chain that drops one branch and adds another has not moved, unless the phone came along.
    """
    earlier_keys = {listing.key for listing in earlier}
    current_keys = {listing.key for listing in listings}
    lost_keys = earlier_keys - current_keys
    if not lost_keys:
        return {}
    last_listed = [listing for listing in earlier if not listing.missing_since] or earlier
    comparisons = [
        (_name_and_address, earlier),
        (_name_and_phone, last_listed),
        (_name, last_listed),
    ]
    replaced: dict[str, Listing] = {}
    for trait, candidates in comparisons:
        old_by_value = _unique_by(trait, candidates)
        for value, new in _unique_by(trait, listings).items():
            old = old_by_value.get(value)
            is_unpaired = new.key not in earlier_keys and new.key not in replaced
            if old and old.key in lost_keys and is_unpaired:
                replaced[new.key] = old
                lost_keys.remove(old.key)
    return replaced


def keep_ties(
    earlier: list[Listing], listings: list[Listing], replaced: Mapping[str, Listing]
) -> None:
    """Ties each listing to the place that its earlier version was tied to, or spoke for.

    So an owner's page that gives a new address takes the whole place along.
    """
    earlier_by_key = {listing.key: listing for listing in earlier}
    for listing in listings:
        old = replaced.get(listing.key) or earlier_by_key.get(listing.key)
        if old is None or _name(old) != _name(listing):
            listing.tied_to = ""
        elif not old.tied_to and compare_addresses(old, listing).differs:
            listing.tied_to = _known_listing_owned_by(old, _place_of(old))
        else:
            listing.tied_to = old.tied_to


def tie_announced_move(new: Listing, old: Listing) -> bool:
    """Ties the listing at the new address to the stored old one's place, if the page may move it.

    A stranger's page moves no known place, so its new address becomes a place of its own.
    Returns whether the tie has changed.
    """
    place = _place_of(old)
    earlier_tie = new.tied_to
    new.tied_to = _known_listing_owned_by(old, place)
    if not new.tied_to and place.trust_level(old) is TrustLevel.FIRST_SITE:
        new.tied_to = old.key
    return new.tied_to != earlier_tie


def _known_listing_owned_by(web_listing: Listing, place: Place) -> str:
    """Returns the key of the place's listing from another source, if the page is its owner's."""
    if place.is_owners(web_listing):
        for listing in place.listings:
            if listing.source != SourceName.WEB:
                return listing.key
    return ""


def _place_of(listing: Listing) -> Place:
    listings = list(Listing.objects.filter(place_id=listing.place_id))
    [place] = whole_places({listing.place_id: listings})
    return place


def _unique_by(
    trait: Callable[[Listing], Hashable], listings: Iterable[Listing]
) -> dict[Hashable, Listing]:
    """Returns the listings that share their value of the trait with no other, by that value."""
    groups = defaultdict(list)
    for listing in listings:
        groups[trait(listing)].append(listing)
    unique = {}
    for value, group in groups.items():
        if value and len(group) == 1:
            unique[value] = group[0]
    return unique


def _name_and_address(listing: Listing) -> Hashable:
    return _name(listing), listing.street, listing.housenumber, listing.city


def _name_and_phone(listing: Listing) -> Hashable:
    if not listing.phone:
        return None
    return _name(listing), listing.phone


def _name(listing: Listing) -> Hashable:
    return name_words(listing.name)
