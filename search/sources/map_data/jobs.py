"""Runs the loads that were asked for in the admin, one at a time across all machines."""

import logging
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import OperationalError
from django.db.models import F
from filelock import FileLock, Timeout

from gazetteer.datasets.area import Area
from gazetteer.datasets.catalogue import Dataset
from gazetteer.datasets.loading import LoadOptions, LoadResult, Provenance
from gazetteer.datasets.replacement import DoubtfulReplacementError, Replacing
from gazetteer.datasets.store import DatasetStore
from gazetteer.errors import GazetteerError
from gazetteer.models import Load
from search.sources.map_data.store import dataset_store

MOST_ATTEMPTS = 3  # A load that keeps killing its worker must not be tried for ever.
SECONDS_BETWEEN_REPORTS = 0.5
ABANDONED_SECONDS = 24 * 3600

logger = logging.getLogger(__name__)


class CancelledError(Exception):
    pass


def request_load(file: "UploadedFile[Any] | None", region: str, replaces: str) -> Load:
    """The row is made only once the whole upload is on disk."""
    if file is None:
        same = Load.objects.filter(state__in=Load.UNFINISHED, region=region, replaces=replaces)
        return same.first() or Load.objects.create(region=region, replaces=replaces)
    path = dataset_store().incoming / uuid.uuid4().hex
    try:
        with path.open("wb") as kept:
            kept.writelines(file.chunks())
    except OSError as error:
        path.unlink(missing_ok=True)
        raise GazetteerError(f"{file.name} could not be stored: {error.strerror}.") from error
    return Load.objects.create(file_name=file.name or "", upload=path.name, replaces=replaces)


def request_area(area: Area, replaces: str = "") -> Load:
    """Asking again while it is under way gives the same load."""
    circle = {"lat": area.centre.lat, "lon": area.centre.lon, "radius_m": area.radius_m}
    same = Load.objects.filter(state__in=Load.UNFINISHED, replaces=replaces, **circle).first()
    return same or Load.objects.create(around=area.name, replaces=replaces, **circle)


def request_undo(dataset: Dataset) -> Load:
    same = Load.objects.filter(state__in=Load.UNFINISHED, undoes=dataset.id).first()
    return same or Load.objects.create(undoes=dataset.id, file_name=f"Undo {dataset.name}"[:255])


def answer(load_id: int, replace: bool) -> None:
    """Starts a load again that had stopped to ask whether to replace, or to keep both."""
    choice = (
        {"replacing": Replacing.ALWAYS}
        if replace
        else {"replacing": Replacing.NEVER, "replaces": ""}
    )
    asking = Load.objects.filter(pk=load_id, state=Load.State.ASKING)
    asking.update(state=Load.State.WAITING, attempts=0, message="", **choice)


def cancel(load_id: int) -> None:
    Load.objects.filter(pk=load_id, state__in=Load.PENDING).update(state=Load.State.CANCELLED)


def run_unfinished() -> None:
    """The lock dies with its process, so whoever gets it may take over a row that is "running"."""
    store = dataset_store()
    unfinished = Load.objects.filter(state__in=Load.UNFINISHED).order_by("id")
    with suppress(Timeout):
        while unfinished.exists():
            with FileLock(store.root / "jobs.lock", timeout=0):
                if load := unfinished.first():
                    _run(load, store)


def clear_leftovers() -> None:
    """Of replaced data sets, and of loads, uploads and downloads that were killed."""
    store = dataset_store()
    store.sweep()
    uploads = dict(Load.objects.exclude(upload="").values_list("upload", "state"))
    for path in store.incoming.iterdir():
        with suppress(FileNotFoundError):
            is_old = time.time() - path.stat().st_mtime > ABANDONED_SECONDS
            if path.name in uploads and uploads[path.name] not in Load.PENDING:
                path.unlink()
            elif path.name not in uploads and is_old:
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def _run(load: Load, store: DatasetStore) -> None:
    row = Load.objects.filter(pk=load.pk)
    unfinished = row.filter(state__in=Load.UNFINISHED)
    results: list[LoadResult | str] = []
    state = Load.State.FAILED
    try:
        if load.attempts >= MOST_ATTEMPTS:
            raise GazetteerError(f"It was interrupted {MOST_ATTEMPTS} times. Is memory short?")
        if not unfinished.update(state=Load.State.RUNNING, attempts=F("attempts") + 1):
            raise CancelledError
        for result in _results(load, store):
            results.append(result)
        state = Load.State.DONE
    except CancelledError:
        state = Load.State.CANCELLED
    except DoubtfulReplacementError as doubts:
        results.append(str(doubts))
        state = Load.State.ASKING
    except (GazetteerError, OSError) as error:
        results.append(str(error))
    except OperationalError:
        raise  # The database is locked or away. The next round takes the load up again.
    except Exception:
        logger.exception("Loading %s failed.", load)
        results.append("An unexpected error stopped it. The server's log has the details.")
    # A cancellation stands, unless it came too late to stop anything.
    ended = row if state in (Load.State.DONE, Load.State.CANCELLED) else unfinished
    ended.update(state=state, stage="", message="\n".join(map(str, results)))
    if load.upload and not row.filter(state__in=Load.PENDING).exists():
        (store.incoming / load.upload).unlink(missing_ok=True)


def _results(load: Load, store: DatasetStore) -> Iterator[LoadResult | str]:
    from gazetteer.datasets.area_download import load_area
    from gazetteer.datasets.downloads import load_region

    progress, options = _Reporter(load), LoadOptions(load.replaces, Replacing(load.replacing))
    if load.undoes:
        yield from store.undo(load.undoes, progress)
    elif load.area:
        yield from load_area(store, load.area, progress, options)
    elif load.region:
        yield from load_region(store, load.region, progress, options)
    else:
        upload = store.incoming / load.upload
        yield store.load(upload, Provenance(load.file_name), progress, options)


class _Reporter:
    """Writes progress to the row, and learns there of a cancellation."""

    def __init__(self, load: Load) -> None:
        self._running = Load.objects.filter(pk=load.pk, state=Load.State.RUNNING)
        self._stage, self._due = "", 0.0

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        if stage != self._stage or time.monotonic() >= self._due:
            self._stage, self._due = stage, time.monotonic() + SECONDS_BETWEEN_REPORTS
            with suppress(OperationalError):  # A busy database is no reason to lose the load.
                if not self._running.update(stage=stage, done=done, total=total):
                    raise CancelledError
