"""Hides a place or a whole site for good. Deleting the row that this makes shows it again."""

from collections.abc import Iterable
from contextlib import suppress

from django.db.models import OuterRef, QuerySet

from extractors.html.urls import site_of, web_url
from search.directory.models import Report
from search.directory.reports import reports_about
from search.models import Audience, HiddenPlace, HiddenSite, Listing, SourceName
from search.places.ids import current_ids
from search.places.place import Place
from search.places.visibility import whole_places


def places_with(listings: QuerySet[Listing]) -> list[Place]:
    """As the operator sees them: hidden ones too, but no post that is not public."""
    groups: dict[str, list[Listing]] = {}
    whole = Listing.objects.filter(place_id__in=listings.values("place_id"))
    for listing in whole.filter(audience=Audience.PUBLIC):
        groups.setdefault(listing.place_id, []).append(listing)
    return whole_places(groups)


def listings_under(place_id: str) -> QuerySet[Listing]:
    """Any id that a place has had leads to its listings."""
    return Listing.objects.filter(place_id__in=current_ids([place_id]).values())


def hide_place(place_id: str, name: str) -> None:
    """By any id that it has had."""
    present_id = current_ids([place_id]).get(place_id, place_id)
    HiddenPlace.objects.get_or_create(place_id=present_id, defaults={"name": name})
    reports_about(present_id).update(status=Report.Status.HIDDEN)


def hidings_of(key: str | OuterRef) -> QuerySet[HiddenPlace]:
    """The row, if any, that hides the place of the listing with this key."""
    return HiddenPlace.objects.filter(
        place_id__in=Listing.objects.filter(key=key).values("place_id")
    )


def hide_sites(listings: Iterable[Listing]) -> list[str]:
    """Those of the pages that these were found on."""
    sites = sorted({listing.site for listing in listings if listing.source == SourceName.WEB})
    for site in sites:
        HiddenSite.objects.get_or_create(site=site)
    return sites


def site_named(text: str) -> str | None:
    """From a host's name or any address on it, as a listing's `site` has it."""
    text = text.strip().removeprefix("*.")
    site = site_of(web_url(text if "://" in text else f"https://{text}") or "").rstrip(".")
    with suppress(UnicodeError):
        return site.encode("idna").decode() if site and len(site.split()) == 1 else None
    return None
