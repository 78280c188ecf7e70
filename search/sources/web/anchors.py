"""Anchors are the listings whose links tie a site to a known place."""

from django.db.models import QuerySet

from gazetteer.current import current_gazetteer
from search.models import HiddenPlace, Listing, SourceName


def anchors() -> QuerySet[Listing]:
    """Returns the listings whose links are followed, which are from map data or the directory."""
    published = ["", *(dataset.id for dataset in current_gazetteer().datasets)]
    return (
        Listing.objects.filter(dataset__in=published, closed=False)
        .exclude(source__in=[SourceName.WEB, SourceName.POST])
        .exclude(site="")
        .exclude(place_id__in=HiddenPlace.objects.values("place_id"))
    )
