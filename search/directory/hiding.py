"""Hides places and whole sites. Deleting the stored row shows them again."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import OuterRef, QuerySet

from extractors.html.urls import site_of, web_url
from search.directory.models import Report
from search.directory.reports import reports_about
from search.models import Audience, HiddenPlace, HiddenSite, Listing, SourceName
from search.places.ids import current_ids, latest_ids
from search.places.place import Place
from search.places.visibility import whole_places


def places_with(listings: QuerySet[Listing]) -> list[Place]:
    """Return the places of these listings, including hidden ones but only public posts."""
    groups: dict[str, list[Listing]] = {}
    all_listings = Listing.objects.filter(place_id__in=listings.values("place_id"))
    for listing in all_listings.filter(audience=Audience.PUBLIC):
        groups.setdefault(listing.place_id, []).append(listing)
    return whole_places(groups)


def listings_under(place_id: str) -> QuerySet[Listing]:
    """Return the listings of a place, given its current id or an earlier one."""
    return Listing.objects.filter(place_id__in=current_ids([place_id]).values())


def known_place(place_id: str) -> Place | None:
    """Return the place that has or had this id, even if it is hidden. A post is not a place."""
    if not (place_id.isascii() and place_id.isalnum()):
        return None
    for place in places_with(listings_under(place_id)):
        if not place.is_post:
            return place
    return None


@transaction.atomic
def hide_place(place_id: str, name: str) -> None:
    """Hide a place, given its current id or an earlier one, and close its reports."""
    current_id = latest_ids([place_id]).get(place_id, place_id)
    place = known_place(current_id)
    if place:  # If the place is split, its parts are told by the name that the sources use.
        name = place.local_name
    HiddenPlace.objects.get_or_create(place_id=current_id, defaults={"name": name})
    reports_about(current_id).update(status=Report.Status.HIDDEN)


def is_hidden(place_id: str) -> bool:
    current_id = latest_ids([place_id]).get(place_id, place_id)
    return HiddenPlace.objects.filter(place_id=current_id).exists()


def hiding_rows(key: str | OuterRef) -> QuerySet[HiddenPlace]:
    """Return the row, if any, that hides the place of the listing with this key."""
    return HiddenPlace.objects.filter(
        place_id__in=Listing.objects.filter(key=key).values("place_id")
    )


def hide_sites(listings: Iterable[Listing]) -> list[str]:
    """Hide the sites on which these listings were found, and return their names."""
    sites = sorted({listing.site for listing in listings if listing.source == SourceName.WEB})
    for site in sites:
        HiddenSite.objects.get_or_create(site=site)
    return sites


def parse_site(text: str) -> str | None:
    """Return the site of a host name or URL, in the form that `Listing.site` has."""
    url = text.strip().removeprefix("*.")
    if "://" not in url:
        url = f"https://{url}"
    site = site_of(web_url(url) or "").rstrip(".")
    if len(site.split()) != 1:
        return None
    try:
        return site.encode("idna").decode()
    except UnicodeError:
        return None
