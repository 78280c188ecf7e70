"""Regroups the listings that an earlier release merged by its own rule."""

from django.db import transaction
from django.utils import timezone

from search.models import Listing, SourceName
from search.places.merging import merge_listings

BATCH_SIZE = 200


def regroup_earlier_listings() -> None:
    """Regroups the listings with no `first_seen` and sets it, so an interrupted run can resume."""
    sources = [SourceName.WEB, SourceName.DIRECTORY]
    earlier = Listing.objects.filter(source__in=sources, first_seen=None)
    keys = list(earlier.order_by("cell").values_list("key", flat=True))
    now = timezone.now()
    for start in range(0, len(keys), BATCH_SIZE):
        batch = keys[start : start + BATCH_SIZE]
        with transaction.atomic():
            merge_listings(batch)
            Listing.objects.filter(key__in=batch).update(first_seen=now)
