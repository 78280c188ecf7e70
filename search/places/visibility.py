"""Reads places as one viewer may see them. Every route to a listing goes through here."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from copy import copy

from gazetteer.current import current_gazetteer
from search.models import HiddenSite, Listing, SourceName
from search.places.identity.comparison import shipped_comparison
from search.places.identity.profile import Profile
from search.places.ids import current_ids
from search.places.place import Place, presence
from search.places.selects import HIDDEN, listings_beside, rulings_on
from search.viewer import ANONYMOUS, Viewer


def place_by_id(place_id: str, viewer: Viewer = ANONYMOUS) -> Place | None:
    """Any id that the place has had leads to it, also when it has closed."""
    if not (place_id.isascii() and place_id.isalnum()):
        return None
    return places_by_ids([place_id], viewer).get(place_id)


def places_by_ids(ids: Iterable[str], viewer: Viewer) -> dict[str, Place]:
    """Closed ones too. Those that are gone, hidden or not shared are left out."""
    current = current_ids(ids)
    listings = Listing.objects.filter(place_id__in=set(current.values()))
    places = {place.id: place for place in visible_places(listings, viewer)}
    return {one: places[now] for one, now in current.items() if now in places}


def places_of(
    listing_ids: Collection[int], viewer: Viewer, unsaved: Collection[Listing] = ()
) -> list[Place]:
    """For a search: the whole places that these listings belong to, unless they have closed."""
    known = listings_beside(listing_ids)
    stored_keys = {listing.key for listing in known}
    for listing in unsaved:
        if listing.key not in stored_keys:
            known.append(_joined(listing, known))
    return [place for place in visible_places(known, viewer) if not place.closed]


def _joined(unsaved: Listing, known: list[Listing]) -> Listing:
    """A copy in the place that storing it would have given it to."""
    joined, profile, comparison = copy(unsaved), Profile.of(unsaved), shipped_comparison()
    near = (one for one in known if one.door == unsaved.door or not (one.door and unsaved.door))
    scores = (
        (comparison.score(profile, Profile.of(one)), one.place_id)
        for one in near
        if one.source != SourceName.POST
    )
    score, place_id = max(scores, default=(0, ""))
    joined.place_id = place_id if score > 0 else unsaved.place_id
    return joined


def visible_places(listings: Iterable[Listing], viewer: Viewer) -> list[Place]:
    published = {"", *(dataset.id for dataset in current_gazetteer().datasets)}
    shown = [
        listing
        for listing in listings
        if listing.dataset in published and viewer.may_see(listing) and presence(listing)
    ]
    hidden_sites = _hidden_sites({one.site for one in shown if one.source == SourceName.WEB})
    anchors = {"", *(listing.key for listing in shown)}
    by_place = defaultdict(list)
    for listing in shown:
        is_hidden = listing.source == SourceName.WEB and listing.site in hidden_sites
        if not is_hidden and listing.anchor in anchors:
            by_place[listing.place_id].append(listing)
    rulings = rulings_on(by_place)
    return [
        Place.of(group, rulings.get(place_id, ()))
        for place_id, group in by_place.items()
        if HIDDEN not in rulings.get(place_id, ())
    ]


def whole_places(listings: dict[str, list[Listing]]) -> list[Place]:
    """From each id's listings, without the values that the operator has cancelled."""
    rulings = rulings_on(listings)
    return [
        Place.of(group, [one for one in rulings.get(place_id, ()) if one != HIDDEN])
        for place_id, group in listings.items()
    ]


def _hidden_sites(sites: set[str]) -> set[str]:
    """Those that are hidden themselves, or lie under a domain that is."""
    if not sites:
        return sites
    domains = {site: _domains(site) for site in sites}
    rows = HiddenSite.objects.filter(site__in=set().union(*domains.values()))
    hidden = set(rows.values_list("site", flat=True))
    return {site for site in sites if domains[site] & hidden}


def _domains(site: str) -> set[str]:
    labels = site.partition(":")[0].split(".")
    return {site, *(".".join(labels[start:]) for start in range(len(labels)))}
