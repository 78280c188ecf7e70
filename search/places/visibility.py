"""Reads places as one viewer may see them. Every route to a listing goes through here."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from copy import copy

from django.db.models import QuerySet

from gazetteer.current import current_gazetteer
from search.models import HiddenPlace, HiddenSite, Listing, SourceName
from search.places.identity import sameness
from search.places.place import Place, presence
from search.viewer import ANONYMOUS, Viewer


def place_by_id(place_id: str, viewer: Viewer = ANONYMOUS) -> Place | None:
    """An id from before two places were found to be one still leads to it."""
    if not (place_id.isascii() and place_id.isalnum()):
        return None
    found = visible_places(Listing.objects.filter(place_id=place_id), viewer)
    found = found or places_of(Listing.objects.filter(key=place_id), viewer)
    return found[0] if found else None


def places_of(
    listings: QuerySet[Listing], viewer: Viewer, unsaved: Collection[Listing] = ()
) -> list[Place]:
    """The whole places that these listings belong to."""
    known = list(Listing.objects.filter(place_id__in=listings.values("place_id")))
    stored_keys = {listing.key for listing in known}
    for listing in unsaved:
        if listing.key not in stored_keys:
            known.append(_joined(listing, known))
    return visible_places(known, viewer)


def _joined(unsaved: Listing, known: list[Listing]) -> Listing:
    """A copy in the place that storing it would have given it to."""
    joined = copy(unsaved)
    same = (other.place_id for other in known if sameness(unsaved, other))
    joined.place_id = next(same, unsaved.place_id)
    return joined


def visible_places(listings: Iterable[Listing], viewer: Viewer) -> list[Place]:
    published = {"", *(dataset.id for dataset in current_gazetteer().datasets)}
    shown = [
        listing
        for listing in listings
        if listing.dataset in published and viewer.may_see(listing) and presence(listing)
    ]
    hidden_sites = _hidden_sites({one.site for one in shown if one.source == SourceName.WEB})
    by_place = defaultdict(list)
    for listing in shown:
        if listing.source != SourceName.WEB or listing.site not in hidden_sites:
            by_place[listing.place_id].append(listing)
    hidden = HiddenPlace.objects.filter(place_id__in=list(by_place))
    for place_id in hidden.values_list("place_id", flat=True):
        del by_place[place_id]
    return [Place.of(group) for group in by_place.values()]


def _hidden_sites(sites: set[str]) -> set[str]:
    """Those that are hidden themselves, or lie under a domain that is."""
    domains = {site: _domains(site) for site in sites}
    rows = HiddenSite.objects.filter(site__in=set().union(*domains.values()))
    hidden = set(rows.values_list("site", flat=True))
    return {site for site in sites if domains[site] & hidden}


def _domains(site: str) -> set[str]:
    labels = site.partition(":")[0].split(".")
    return {site, *(".".join(labels[start:]) for start in range(len(labels)))}
