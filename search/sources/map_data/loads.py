"""Queues and runs the loads that are asked for in the admin and the set-up."""

import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from gazetteer.current import current_gazetteer
from gazetteer.datasets.area import Area
from gazetteer.datasets.catalogue import Dataset
from gazetteer.datasets.loading import LoadOptions, LoadResult, Provenance
from gazetteer.datasets.progress import Progress
from gazetteer.datasets.replacement import DoubtfulReplacementError, Replacing
from gazetteer.errors import GazetteerError
from gazetteer.geometry import Point
from search.jobs.models import Job, JobState, submit
from search.jobs.runner import CancelledError, NeedsAnswerError, Reporter, run_in_order
from search.sources.map_data.models import Load
from search.sources.map_data.store import dataset_store
from search.sources.map_data.updates import is_due, updates_are_on

MAX_STRAY_FILE_SECONDS = 24 * 3600
"""A file in incoming/ that no load names is deleted at this age. It may still be arriving."""


@dataclass(frozen=True, slots=True)
class LoadRequest:
    """Names one of a region, an upload, an area, an update or an undoing. Jobs store its fields."""

    region: str = ""
    file_name: str = ""
    upload: str = ""
    """This is the uploaded file's name in incoming/."""
    around: str = ""
    lat: float | None = None
    lon: float | None = None
    radius_m: int | None = None
    subject: str = ""
    """With Overture's "place" or "address" here, nothing else of the area is loaded."""
    updates: str = ""
    """This is the id of the data set of which a newer release is to be fetched."""
    undoes: str = ""
    """This is the id of the data set whose replacement is to be undone."""
    replaces: str = ""
    """This is the id of the data set that is to be replaced."""
    replacing: str = Replacing.IF_SURE.value

    @property
    def area(self) -> Area | None:
        if self.lat is None or self.lon is None or self.radius_m is None:
            return None
        return Area(self.around, Point(self.lat, self.lon), self.radius_m)


def request_region(region: str, replaces: str = "") -> Job:
    return _submit(region, LoadRequest(region=region, replaces=replaces))


def request_area(area: Area, replaces: str = "", subject: str = "") -> Job:
    request = LoadRequest(
        around=area.name,
        lat=area.centre.lat,
        lon=area.centre.lon,
        radius_m=area.radius_m,
        subject=subject,
        replaces=replaces,
    )
    return _submit(str(area), request)


def request_upload(file: "UploadedFile[Any]", replaces: str = "") -> Job:
    """Stores the file, and queues its load once all of it is on disk."""
    path = dataset_store().incoming / uuid.uuid4().hex
    try:
        with path.open("wb") as kept:
            kept.writelines(file.chunks())
    except OSError as error:
        path.unlink(missing_ok=True)
        raise GazetteerError(f"{file.name} could not be stored: {error.strerror}.") from error
    file_name = file.name or ""
    return _submit(file_name, LoadRequest(file_name=file_name, upload=path.name, replaces=replaces))


def request_undo(dataset: Dataset) -> Job:
    return _submit(f"Undo {dataset.name}", LoadRequest(undoes=dataset.id))


def request_update(dataset: Dataset) -> Job:
    """Queues an update. It takes the place of an earlier one that still waits for an answer."""
    for earlier in Load.objects.filter(state=JobState.ASKING, arguments__updates=dataset.id):
        earlier.cancel()
    return _submit(f"Update {dataset.name}", LoadRequest(updates=dataset.id))


@transaction.atomic
def _request_monthly_update(dataset: Dataset) -> None:
    Load.objects.filter(pk=request_update(dataset).pk).update(in_background=True)


def request_due_updates() -> None:
    """Queues the monthly updates, and withdraws the questions about data sets that are gone."""
    for load in Load.objects.filter(state=JobState.ASKING):
        dataset_id = load.arguments.get("updates")
        if dataset_id and dataset_store().get(dataset_id) is None:
            load.cancel()
    for dataset in current_gazetteer().datasets:
        if is_due(dataset):
            _request_monthly_update(dataset)


def _submit(title: str, request: LoadRequest) -> Job:
    return submit(Load.KIND, title, asdict(request))


def answer(load: Job, replace: bool) -> None:
    """Queues a load again that had stopped to ask whether to replace a data set, or keep both."""
    if replace:
        load.answer(replacing=Replacing.ALWAYS.value)
    else:
        load.answer(replacing=Replacing.KEEP_DOUBTED.value, replaces="")


def run_queued() -> None:
    run_in_order(Load.KIND, _run)
    _delete_finished_uploads()


def _run(load: Job, reporter: Reporter) -> None:
    _delete_finished_uploads()  # Those of earlier loads make room for this one.
    request = LoadRequest(**load.arguments)
    is_unasked = load.in_background and request.replacing == Replacing.IF_SURE
    if is_unasked and not updates_are_on():
        raise CancelledError  # The settings have changed since it was queued.
    try:
        for result in _load(request, reporter.progress):
            if isinstance(result, str):
                reporter.warn(result)
            else:
                reporter.say(str(result))
                _note_loaded(load)
    except DoubtfulReplacementError as doubts:
        raise NeedsAnswerError(str(doubts)) from doubts


def _note_loaded(load: Job) -> None:
    """Counts a published data set at once, since it stays however the rest of the load ends."""
    load.counts["datasets"] = load.counts.get("datasets", 0) + 1
    load.save(update_fields=["counts"])


def _load(request: LoadRequest, progress: Progress) -> Iterator[LoadResult | str]:
    """Yields warnings, and each data set as it is published."""
    from gazetteer.datasets.area_download import load_area, load_subject
    from gazetteer.datasets.downloads import load_region
    from gazetteer.datasets.updates import update_dataset

    store = dataset_store()
    options = LoadOptions(request.replaces, Replacing(request.replacing))
    if request.undoes:
        yield from store.undo(request.undoes, progress)
    elif request.updates:
        dataset = store.get(request.updates)
        if dataset:
            yield from update_dataset(store, dataset, progress, options.replacing)
        else:
            yield "That data set has been removed or replaced meanwhile."
    elif request.area and request.subject:
        yield load_subject(store, request.area, request.subject, progress, options)
    elif request.area:
        yield from load_area(store, request.area, progress, options)
    elif request.region:
        yield from load_region(store, request.region, progress, options)
    else:
        upload = store.incoming / request.upload
        yield store.load(upload, Provenance(request.file_name), progress, options)


def needed_uploads() -> list[Path]:
    """Returns the uploaded files whose loads are not finished."""
    paths = []
    for load in Load.objects.unfinished():
        if load.arguments["upload"]:
            paths.append(dataset_store().incoming / load.arguments["upload"])
    return paths


def clear_leftovers() -> None:
    """Deletes what is left of replaced data sets, and of killed loads, uploads and downloads."""
    store = dataset_store()
    store.sweep()
    _delete_finished_uploads()
    needed = needed_uploads()
    for path in store.incoming.iterdir():
        with suppress(FileNotFoundError):
            age = time.time() - path.stat().st_mtime
            if path in needed or age <= MAX_STRAY_FILE_SECONDS:
                continue
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()


def _delete_finished_uploads() -> None:
    for path in dataset_store().incoming.iterdir():
        load = Load.objects.filter(arguments__upload=path.name).first()
        if load and not load.is_unfinished:
            path.unlink(missing_ok=True)
