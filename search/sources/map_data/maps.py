"""Keeps the drawn maps in step with the data sets, through background jobs."""

import logging
import sqlite3
import time
from datetime import timedelta

from django.utils import timezone

from gazetteer.current import gazetteer_folder
from gazetteer.datasets.catalogue import SOURCE, Dataset, read_catalogue
from gazetteer.errors import GazetteerError
from gazetteer.tiles import library
from search.jobs.models import Job, JobState, submit
from search.jobs.runner import SECONDS_BETWEEN_REPORTS, CancelledError, Reporter
from search.sources.map_data.models import Load

KIND = "map"
RETRY_INTERVAL = timedelta(hours=6)

logger = logging.getLogger(__name__)


def request_builds() -> None:
    """Deletes the maps of data sets that are gone, and queues a job for each missing one."""
    root = gazetteer_folder()
    try:
        datasets = read_catalogue(root)
    except GazetteerError:  # The doctor reports it, and the maps may be wanted again.
        return
    library.delete_unused(root, datasets)
    if not Job.objects.active().filter(kind=KIND).exists():
        library.delete_workspace(root)  # A build was killed too often.
    if _is_loading():
        return
    failed = Job.objects.filter(
        kind=KIND, state=JobState.FAILED, created__gt=timezone.now() - RETRY_INTERVAL
    )
    for dataset in library.unbuilt(root, datasets):
        if not failed.filter(arguments__dataset=dataset.id).exists():
            submit(KIND, f"Draw {dataset.name}", {"dataset": dataset.id})


def failures() -> list[str]:
    """Says, for each data set that lacks its map because the last build failed, what went wrong."""
    root = gazetteer_folder()
    try:
        datasets = read_catalogue(root)
    except GazetteerError:  # The doctor reports it.
        return []
    hours = RETRY_INTERVAL // timedelta(hours=1)
    messages = []
    for dataset in library.unbuilt(root, datasets):
        job = Job.objects.filter(kind=KIND, arguments__dataset=dataset.id).first()
        if job and job.state == JobState.FAILED:
            cause = " ".join(job.message.split()).rstrip(".")
            messages.append(
                f"The map of {dataset.name} could not be drawn: {cause}. Its places are still"
                f" found. It is tried again every {hours} hours, and when its file is loaded again."
            )
    return messages


def build(job: Job, reporter: Reporter) -> None:
    root = gazetteer_folder()
    for dataset in library.unbuilt(root, read_catalogue(root)):
        if dataset.id == job.arguments["dataset"]:
            try:
                _build(dataset, reporter)
            except (GazetteerError, OSError, RuntimeError, sqlite3.Error) as error:
                logger.warning("The map of %s could not be drawn: %s", dataset.name, error)
                raise GazetteerError(str(error)) from error
    library.delete_unused(root, read_catalogue(root))


def _build(dataset: Dataset, reporter: Reporter) -> None:
    from gazetteer.tiles.builder import build_map  # shapely and osmium are slow to import.

    root = gazetteer_folder()
    next_look = 0.0

    def progress(stage: str, done: int, total: int | None) -> None:
        nonlocal next_look
        reporter.progress(stage, done, total)
        if time.monotonic() >= next_look:
            next_look = time.monotonic() + SECONDS_BETWEEN_REPORTS
            # Jobs take turns, and places matter more. The map is asked for again afterwards.
            if _is_loading() or not source.exists():
                raise CancelledError

    source = dataset.path(root, SOURCE)
    with library.workspace(root) as workspace:
        build_map(source, workspace / "draft", workspace, progress)
        (workspace / "draft").replace(library.map_path(root, dataset))


def _is_loading() -> bool:
    return Load.objects.active().exists()
