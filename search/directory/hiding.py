"""Hides a place or a whole site for good. Deleting the row that this makes shows it again."""

from collections.abc import Iterable
from contextlib import suppress

from django.db.models import QuerySet

from extractors.html.urls import site_of, web_url
from search.directory.models import Report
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
    HiddenPlace.objects.get_or_create(place_id=place_id, defaults={"name": name})
    close_reports(place_id, Report.Status.HIDDEN)


def close_reports(place_id: str, status: Report.Status) -> None:
    keys = Listing.objects.filter(place_id=place_id).values_list("key", flat=True)
    about_it = Report.objects.filter(place_id__in=[place_id, *keys], status=Report.Status.OPEN)
    about_it.update(status=status)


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
