"""The jobs that nobody asks for: finishing a killed load, and rebuilding after an upgrade.

Searches go on meanwhile, and find each place as it was until its turn has come.
"""

from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from django.db import DatabaseError, transaction
from django.utils import timezone

from gazetteer.datasets.progress import Progress
from gazetteer.errors import GazetteerError
from search.jobs.models import Job, JobState, submit
from search.jobs.runner import Reporter
from search.places.reindexing import are_terms_current, bring_terms_up_to_date
from search.sources.map_data.store import dataset_store

KIND = "upkeep"


class Chore(NamedTuple):
    title: str
    symptom: str
    retry_interval: timedelta


FINISH = Chore(
    "Finish a load",
    "A load or removal was interrupted, and has left old listings behind or new ones unindexed.",
    timedelta(),
)
REBUILD = Chore(
    "Rebuild the index",
    "Searches use an index from before the last upgrade or removal.",
    timedelta(hours=1),
)


def due_chores() -> list[Chore]:
    store = dataset_store()
    chores = []
    with suppress(GazetteerError):  # The doctor and the admin tell of a damaged catalogue.
        if store.is_interrupted():
            chores.append(FINISH)
        if store.outdated() or not are_terms_current():
            chores.append(REBUILD)
    return chores


def latest_job(chore: Chore) -> Job | None:
    return Job.objects.filter(kind=KIND, title=chore.title).first()


def request_due_chores(at_start: bool = False) -> None:
    """Queues what is due. A chore that failed waits for its interval, or for the next start."""
    for chore in due_chores():
        last = latest_job(chore)
        if last and last.is_active:
            continue
        is_recent = last and abs(timezone.now() - last.created) < chore.retry_interval
        if last and last.state == JobState.FAILED and is_recent and not at_start:
            continue
        with suppress(DatabaseError), transaction.atomic():  # The disk may still be full.
            job = submit(KIND, chore.title, {"rebuilds": chore is REBUILD})
            Job.objects.filter(pk=job.pk).update(in_background=True)
            Job.objects.filter(kind=KIND, title=chore.title, pk__lt=job.pk).delete()


def run_chore(job: Job, reporter: Reporter) -> None:
    if job.arguments["rebuilds"]:
        rebuild(reporter.progress)
    else:
        dataset_store().finish_loads(reporter.progress)


def rebuild(progress: Progress) -> None:
    """Reads outdated data sets again, and derives the terms again if the words have changed."""
    dataset_store().refuse_wrong_folder()  # Its places would count as removed, and leave the index.
    try:
        dataset_store().reread_outdated(progress)
    except GazetteerError:  # One damaged data set must not hold back the others' terms.
        bring_terms_up_to_date(progress)
        raise
    bring_terms_up_to_date(progress)
