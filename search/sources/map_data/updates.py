"""Decides when the server looks for newer releases of the downloaded data sets."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from gazetteer.datasets.catalogue import Dataset
from search.jobs.models import JobState
from search.sources.map_data.models import Load

UPDATE_INTERVAL = timedelta(days=30)
RETRY_INTERVAL = timedelta(days=3)
"""A failed update is tried again this much later. It may have downloaded a whole country."""


def updates_are_on() -> bool:
    """Says whether the server may fetch newer releases by itself."""
    return bool(settings.MOPSI_UPDATE and not settings.MOPSI_OFFLINE)


def is_due(dataset: Dataset) -> bool:
    origin = dataset.origin
    if not (updates_are_on() and origin and origin.is_automatic):
        return False
    now = timezone.now()
    # A time far in the future was stored under a wrong clock, and must not stop the updates.
    if abs(now - origin.checked) < UPDATE_INTERVAL:
        return False
    if Load.objects.unfinished().filter(arguments__updates=dataset.id).exists():
        return False
    last = Load.objects.filter(arguments__updates=dataset.id).first()
    if last is None:
        return True
    wait = RETRY_INTERVAL if last.state == JobState.FAILED else UPDATE_INTERVAL
    return abs(now - last.created) >= wait
