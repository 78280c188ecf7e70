"""Reads places as one viewer may see them. Every route to a listing goes through here."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from gazetteer.current import current_gazetteer
from search.models import HiddenSite, Listing, SourceName
from search.places.fast_reads import (
    HIDDEN,
    listings_of_places,
    overrides_of,
    packed_places,
    read_texts,
)
from search.places.ids import current_ids
from search.places.packing import unpack
from search.places.place import Place, presence
from search.places.terms import HeadTerms
from search.viewer import ANONYMOUS, Viewer


def place_by_id(place_id: str, viewer: Viewer = ANONYMOUS) -> Place | None:
    """Returns the place that has or has had this id, even if it has closed."""
    if not (place_id.isascii() and place_id.isalnum()):
        return None
    return places_by_ids([place_id], viewer).get(place_id)


def places_by_ids(ids: Iterable[str], viewer: Viewer) -> dict[str, Place]:
    """Returns the places by the ids given, leaving out the deleted, hidden and unshared ones."""
    current = current_ids(ids)
    listings = Listing.objects.filter(place_id__in=set(current.values()))
    places = {place.id: place for place in visible_places(listings, viewer)}
    found = {}
    for given_id, current_id in current.items():
        if current_id in places:
            found[given_id] = places[current_id]
    return found


def places_of(place_ids: Collection[str], viewer: Viewer) -> list[Place]:
    """Returns these places as they are indexed, in no order. Those that have closed are not."""
    if not place_ids:
        return []
    places = []
    changing = []
    with_pages: list[Listing] = []
    for place_id, is_fading, details, head_terms in packed_places(place_ids):
        place = None if is_fading else unpack(place_id, details)
        if place is None:
            changing.append(place_id)
        elif viewer.may_see(place.listings[0]):  # Only a post is not public, and it stands alone.
            vars(place)["head_terms"] = HeadTerms.parse(head_terms)
            places.append(place)
            if SourceName.WEB in place.sources:
                with_pages += place.listings
    if with_pages:
        read_texts(with_pages)
    if changing:
        for place in visible_places(listings_of_places(changing), viewer):
            if not place.closed:
                places.append(place)
    return places


def visible_places(listings: Iterable[Listing], viewer: Viewer) -> list[Place]:
    """Groups the listings that the viewer may see into places, and leaves out hidden places."""
    return published_places(filter(viewer.may_see, listings))


def published_places(listings: Iterable[Listing]) -> list[Place]:
    """Works like `visible_places`, but includes the posts of every audience."""
    published = published_datasets()
    visible = []
    for listing in listings:
        if listing.dataset in published and presence(listing):
            visible.append(listing)

    visible_keys = {listing.key for listing in visible}
    hidden_sites = _hidden_sites(visible)
    by_place = defaultdict(list)
    for listing in visible:
        if listing.source == SourceName.WEB and listing.site in hidden_sites:
            continue
        if not listing.anchor or listing.anchor in visible_keys:
            by_place[listing.place_id].append(listing)

    overrides = overrides_of(by_place)
    places = []
    for place_id, group in by_place.items():
        place_overrides = overrides.get(place_id, ())
        if HIDDEN not in place_overrides:
            places.append(Place.of(group, place_overrides))
    return places


def published_datasets() -> set[str]:
    """Returns the values of `Listing.dataset` that may be shown."""
    return {"", *(dataset.id for dataset in current_gazetteer().datasets)}


def whole_places(listings: dict[str, list[Listing]]) -> list[Place]:
    """Makes a place of each id's listings, even a hidden one. Cancelled values are left out."""
    overrides = overrides_of(listings)
    places = []
    for place_id, group in listings.items():
        cancelled = [override for override in overrides.get(place_id, ()) if override != HIDDEN]
        places.append(Place.of(group, cancelled))
    return places


def _hidden_sites(listings: list[Listing]) -> set[str]:
    """Returns the web listings' sites that are hidden, or that lie under a hidden domain."""
    domains = {}
    for listing in listings:
        if listing.source == SourceName.WEB:
            domains[listing.site] = _domains(listing.site)
    if not domains:
        return set()
    rows = HiddenSite.objects.filter(site__in=set().union(*domains.values()))
    hidden = set(rows.values_list("site", flat=True))
    return {site for site in domains if domains[site] & hidden}


def _domains(site: str) -> set[str]:
    """Returns the site and every domain above it."""
    labels = site.partition(":")[0].split(".")
    domains = {site}
    for start in range(len(labels)):
        domains.add(".".join(labels[start:]))
    return domains
