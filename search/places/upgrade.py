"""Regroups the listings that an earlier release merged by its own rule."""

from django.db import transaction
from django.utils import timezone

from search.models import Listing, SourceName
from search.places.merging import merge_listings

BATCH = 200


def regroup_earlier_listings() -> None:
    """They are those with no `first_seen`, so a run that is interrupted can go on."""
    sources = [SourceName.WEB, SourceName.DIRECTORY]
    earlier = Listing.objects.filter(source__in=sources, first_seen=None)
    now, keys = timezone.now(), list(earlier.order_by("cell").values_list("key", flat=True))
    for start in range(0, len(keys), BATCH):
        with transaction.atomic():
            merge_listings(keys[start : start + BATCH])
            Listing.objects.filter(key__in=keys[start : start + BATCH]).update(first_seen=now)
