"""Changes the gazetteer's folder: loads, removes, rebuilds and checks data sets.

A data set is built in a folder of its own, which nothing reads until the catalogue names it.
"""

import hashlib
import json
import os
import re
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from gazetteer.datasets import catalogue, folders, handover, undo
from gazetteer.datasets.catalogue import BUILDING, DESCRIPTION, INDEX, SETS, SOURCE, Dataset
from gazetteer.datasets.loading import LoadOptions, LoadResult, Provenance
from gazetteer.datasets.origin import Origin
from gazetteer.datasets.place_store import PlaceStore
from gazetteer.datasets.progress import Progress, quietly, without_cancelling
from gazetteer.datasets.replacement import DoubtfulReplacementError, Replacing, replacements
from gazetteer.errors import DamagedIndexError, GazetteerError
from gazetteer.index.file import IndexFile

if TYPE_CHECKING:
    from gazetteer.datasets.importer import SourceContents

MAX_SOURCE_BYTES = 16 * 2**30
CHUNK_BYTES = 2**20

DEFAULT_OPTIONS = LoadOptions()

_ENDINGS = re.compile(
    r"(\.(osm|pbf|xml|csv|tsv|txt|geojson[ls]?|[nd]*jsonl?|xlsx|(geo)?parquet|zip|gz|bz2))+$", re.I
)


class DatasetStore:
    def __init__(self, root: Path, places: PlaceStore) -> None:
        self.root = root
        self._places = places
        self.incoming = root / "incoming"
        """Uploads and downloads wait in this folder until they are loaded."""
        for folder in (root / SETS, self.incoming):
            folder.mkdir(parents=True, exist_ok=True)

    def datasets(self) -> list[Dataset]:
        return catalogue.read_catalogue(self.root)

    def get(self, dataset_id: str) -> Dataset | None:
        for dataset in self.datasets():
            if dataset.id == dataset_id:
                return dataset
        return None

    def set_origin(self, dataset_id: str, origin: Origin) -> None:
        with self._catalogue_lock():
            datasets = []
            for dataset in self.datasets():
                if dataset.id == dataset_id:
                    datasets.append(self._with_origin(dataset, origin))
                else:
                    datasets.append(self._superseded_by(origin, dataset))
            catalogue.write_catalogue(self.root, datasets)

    def find(self, name: str) -> Dataset:
        """Returns the data set with this id, name or file name."""
        found = []
        for dataset in self.datasets():
            if name.lower() in (dataset.id, dataset.name.lower(), dataset.file_name.lower()):
                found.append(dataset)
        if len(found) > 1:
            ids = ", ".join(dataset.id for dataset in found)
            raise GazetteerError(f"Several data sets are named {name}. Give one id: {ids}.")
        if not found:
            raise GazetteerError(f"There is no data set {name}. See `mopsi gazetteer list`.")
        return found[0]

    def load(
        self,
        path: Path,
        provenance: Provenance | None = None,
        progress: Progress = quietly,
        options: LoadOptions = DEFAULT_OPTIONS,
    ) -> LoadResult:
        """Loads a file atomically. Loads run one at a time, but block no search or removal."""
        provenance = provenance or Provenance(path.name)
        self.refuse_wrong_folder()
        with self._load_lock(progress), self._draft_folder(provenance.file_name) as folder:
            dataset_id = _copy(path, folder / SOURCE, progress)
            provenance = _with_schedule_of(self.get(options.replaces), provenance)
            loaded = self.datasets()
            for dataset in loaded:
                if dataset.id == dataset_id and not self._damage(dataset):
                    if any(other.id == options.replaces for other in loaded if other != dataset):
                        raise GazetteerError(f"it is already loaded, as {dataset.name}")
                    if provenance.origin and not options.dry_run:
                        self.set_origin(dataset.id, provenance.origin)
                    return LoadResult(dataset, is_new=False)
            return self._build(folder, dataset_id, provenance, progress, options)

    def replaced_by(self, dataset: Dataset) -> list[Dataset]:
        """Returns the data sets that `undo` would bring back."""
        return [old for old, _ in undo.replaced_by(self.root, dataset)]

    def undo(self, name: str = "", progress: Progress = quietly) -> list[LoadResult]:
        """Restores what the named data set replaced or, with no name, the latest replacement."""
        candidates = [self.find(name)] if name else self.datasets()
        replacers = [dataset for dataset in candidates if self.replaced_by(dataset)]
        if not replacers:
            raise GazetteerError(f"{name or 'What is loaded'} has replaced nothing.")
        new = max(replacers, key=lambda dataset: dataset.loaded)
        sources = undo.replaced_by(self.root, new)
        results = []
        for old, source in sources:
            # The sources are deleted with `new`, so only the last one may replace it.
            replaces = new.id if old == sources[-1][0] else ""
            options = LoadOptions(replaces, Replacing.NEVER)
            provenance = Provenance(old.file_name, old.region, _origin_after_undo(old, new))
            results.append(self.load(source, provenance, progress, options))
        return results

    def remove(self, name: str) -> Dataset:
        """Removes a data set. Those that were corrected by it become due to be read again."""
        with self._catalogue_lock():
            dataset = self.find(name)
            corrected_ids = self._places.corrected_by(dataset)
            kept = []
            for other in self.datasets():
                if other.id == dataset.id:
                    continue
                if other.id in corrected_ids:
                    kept.append(replace(other, reading=0))
                else:
                    kept.append(other)
            catalogue.write_catalogue(self.root, kept)
            handover.retire(self.root, dataset)
        self._drop_places(dataset.id)
        return dataset

    def check(self) -> list[str]:
        """Verifies every index, and returns a message for each one that is damaged."""
        try:
            datasets = self.datasets()
        except DamagedIndexError as error:
            return [str(error)]
        messages = []
        for dataset in datasets:
            damage = self._damage(dataset)
            if damage:
                messages.append(str(damage))
        return messages

    def rebuild(self, progress: Progress = quietly) -> Iterator[Dataset]:
        """Rebuilds each damaged data set from its kept source, and yields it."""
        with self._load_lock(progress):
            yield from self._rebuild_each(
                filter(self._damage, self._recovered_datasets()), progress
            )

    def outdated(self) -> list[Dataset]:
        return [dataset for dataset in self.datasets() if dataset.is_outdated]

    def reread_outdated(self, progress: Progress = quietly) -> list[Dataset]:
        """Reads the outdated data sets again. Each stays in use as it was meanwhile."""
        with self._load_lock(progress):
            return list(self._rebuild_each(self.outdated(), progress))

    def _rebuild_each(self, datasets: Iterable[Dataset], progress: Progress) -> Iterator[Dataset]:
        refusals = []
        for dataset in datasets:
            try:
                yield self._rebuilt(dataset, progress)
            except GazetteerError as error:
                refusals.append(str(error))
            self._finish_loads(progress)
        if refusals:
            raise GazetteerError(" ".join(refusals))

    def is_loading(self) -> bool:
        with suppress(Timeout), FileLock(self.root / "load.lock", timeout=0):
            return False
        return True

    def refuse_wrong_folder(self) -> None:
        """Raises GazetteerError if the stored places may have been loaded in another folder."""
        if self.has_unknown_places():
            raise GazetteerError(
                f"The database has places of data sets, but {self.root} has no catalogue of them."
                " Mount the data folder that they were loaded in. If this is that folder, run"
                " `mopsi gazetteer rebuild`, which drops the places of any data set that is gone."
            )

    def has_unknown_places(self) -> bool:
        # A load writes the catalogue before any place, so they are looked at in the other order.
        return bool(self._places.dataset_ids()) and not (self.root / catalogue.CATALOGUE).exists()

    def is_interrupted(self) -> bool:
        """Says whether a load or removal has stopped with work left for `finish_loads`."""
        if folders.is_catalogue_lost(self.root) or self.is_loading() or self.has_unknown_places():
            return False
        unwanted_ids = self._places.dataset_ids() - {dataset.id for dataset in self.datasets()}
        return bool(unwanted_ids or folders.unfinished(self.root))

    def finish_loads(self, progress: Progress = quietly) -> None:
        """Finishes what killed or failed loads and removals have left undone."""
        with self._load_lock(progress):
            pass  # Releasing the lock does it.

    def sweep(self) -> None:
        """Deletes the files of replaced data sets and of killed loads, unless a load is running."""
        with suppress(Timeout), FileLock(self.root / "load.lock", timeout=0):
            folders.sweep(self.root)

    def _rebuilt(self, dataset: Dataset, progress: Progress) -> Dataset:
        with self._draft_folder(dataset.file_name) as folder:
            source = dataset.path(self.root, SOURCE)
            if not source.exists() or _copy(source, folder / SOURCE, progress) != dataset.id:
                raise GazetteerError("its kept copy is damaged too: load it again")
            provenance = Provenance(dataset.file_name, dataset.region, dataset.origin)
            options = LoadOptions(replacing=Replacing.NEVER)
            return self._build(
                folder, dataset.id, provenance, progress, options, is_rebuild=True
            ).dataset

    def _build(
        self,
        folder: Path,
        dataset_id: str,
        provenance: Provenance,
        progress: Progress,
        options: LoadOptions,
        is_rebuild: bool = False,
    ) -> LoadResult:
        from gazetteer.datasets.importer import Importer  # numpy and osmium are slow to import.

        importer = Importer(folder / SOURCE, progress)
        if options.dry_run:
            contents = importer.run(lambda _, points: sum(1 for _ in points))
            return self._result(
                _describe(folder, dataset_id, provenance, contents), contents, options
            )
        if not (self.root / catalogue.CATALOGUE).exists():
            self._recovered_datasets()  # A catalogue marks this as the folder of the new places.
        (folder / BUILDING).write_text(dataset_id, encoding="ascii")
        contents = importer.run(partial(self._places.add, dataset_id))
        self._places.drop_unread(dataset_id)
        dataset = _describe(folder, dataset_id, provenance, contents)
        progress("Publishing", 0, None)
        with self._catalogue_lock():
            if is_rebuild:
                dataset = self._as_rebuilt(dataset)
            result = self._result(dataset, contents, options)
            if result.doubts and options.replacing == Replacing.IF_SURE:
                raise DoubtfulReplacementError(" ".join(result.doubts))
            self._publish(dataset, result.replaced)
        return result

    def _as_rebuilt(self, dataset: Dataset) -> Dataset:
        """Keeps the day of loading, and what the operator has changed during the rebuild."""
        earlier = self.get(dataset.id)
        if earlier is None:
            raise GazetteerError("it has been removed meanwhile")
        return replace(dataset, loaded=earlier.loaded, origin=earlier.origin)

    def _finish_loads(self, progress: Progress) -> None:
        """Shows the new places before it drops the old, so that no list is ever short."""
        unfinished = folders.unfinished(self.root)
        progress = without_cancelling(progress)
        for dataset in unfinished:
            self._places.activate(dataset, progress)
        for dataset_id in self._leftover_ids():
            progress("Clearing old places", 0, None)
            self._drop_places(dataset_id)
        with self._catalogue_lock():  # A backup must have either the note, or the finished rows.
            for dataset in unfinished:
                handover.finish(self.root, dataset)

    def _leftover_ids(self) -> set[str]:
        """Returns the ids of the data sets that have places stored, but are in no use."""
        if folders.is_catalogue_lost(self.root) or self.has_unknown_places():
            return set()  # Nobody can tell which are wanted until it has been rebuilt.
        stored_ids = self._places.dataset_ids()
        return stored_ids - self._ids_in_use()

    def _drop_places(self, dataset_id: str) -> None:
        successor = None
        for dataset in self.datasets():
            if any(old.id == dataset_id for old in self.replaced_by(dataset)):
                successor = dataset
        # A removal takes no lock, so the same file may be loaded again before it has ended.
        while dataset_id not in self._ids_in_use():
            if not self._places.drop_some(dataset_id, successor):
                break

    def _ids_in_use(self) -> set[str]:
        return {*folders.being_built(self.root), *(dataset.id for dataset in self.datasets())}

    def _result(self, new: Dataset, contents: "SourceContents", options: LoadOptions) -> LoadResult:
        others = [dataset for dataset in self.datasets() if dataset.id != new.id]
        guess = options.guess_editions and options.replacing != Replacing.NEVER
        replaced: list[Dataset] = []
        doubts: list[str] = []
        for each in replacements(
            self.root, new, contents.share_of, others, options.replaces, guess
        ):
            if each.doubts and options.replacing == Replacing.KEEP_DOUBTED:
                continue
            replaced.append(each.old)
            doubts += each.doubts
        return LoadResult(new, True, replaced, doubts, options.dry_run)

    def _publish(self, dataset: Dataset, replaced: Sequence[Dataset]) -> None:
        older, kept = [], []
        for other in self.datasets():
            if other.id == dataset.id or other in replaced:
                older.append(other)
            else:
                kept.append(self._superseded_by(dataset.origin, other))
        self._write_description(dataset)
        handover.begin(self.root, dataset, older)
        catalogue.write_catalogue(self.root, [*kept, dataset])
        with suppress(OSError):  # It is published now, and the next sweep tries this again.
            handover.move_files(self.root, dataset)

    def _superseded_by(self, origin: Origin | None, dataset: Dataset) -> Dataset:
        """An older download that is kept beside a newer one of the same source is not updated."""
        if origin and dataset.origin and origin.is_same_source(dataset.origin):
            return self._with_origin(dataset, None)
        return dataset

    def _with_origin(self, dataset: Dataset, origin: Origin | None) -> Dataset:
        changed = replace(dataset, origin=origin)
        self._write_description(changed)
        return changed

    def _write_description(self, dataset: Dataset) -> None:
        catalogue.write_json(dataset.path(self.root, DESCRIPTION), {"dataset": dataset.to_json()})

    def _damage(self, dataset: Dataset) -> DamagedIndexError | None:
        try:
            IndexFile(dataset.path(self.root, INDEX)).verify()
        except DamagedIndexError as error:
            return error
        return None

    def _recovered_datasets(self) -> list[Dataset]:
        """Returns the data sets. A lost catalogue is first rebuilt from their descriptions."""
        with self._catalogue_lock():
            with suppress(DamagedIndexError):
                if (self.root / catalogue.CATALOGUE).exists():
                    return self.datasets()
            datasets = []
            for path in folders.descriptions(self.root):
                with suppress(ValueError, KeyError, TypeError):
                    datasets += catalogue.parse_entries([json.loads(path.read_bytes())["dataset"]])
            catalogue.write_catalogue(self.root, sorted(datasets, key=lambda d: d.loaded))
            return datasets

    def _catalogue_lock(self) -> FileLock:
        return FileLock(self.root / "catalogue.lock")

    @contextmanager
    def _load_lock(self, progress: Progress) -> Iterator[None]:
        """Holds the load lock, and finishes what the block or an earlier one has left undone."""
        lock = FileLock(self.root / "load.lock")
        while not lock.is_locked:
            try:
                lock.acquire(timeout=1)
            except Timeout:
                progress("Waiting for another load", 0, None)
        try:
            folders.sweep(self.root)
            if folders.unfinished(self.root):
                self._finish_loads(progress)
            try:
                yield
            finally:
                self._finish_loads(progress)
        finally:
            lock.release()

    @contextmanager
    def _draft_folder(self, file_name: str) -> Iterator[Path]:
        """Yields a new folder, which is deleted unless published. Errors gain the file's name."""
        folder = self.root / SETS / uuid.uuid4().hex[:12]
        try:
            folder.mkdir()
            yield folder
        except (DamagedIndexError, DoubtfulReplacementError):
            raise
        except (GazetteerError, OSError) as error:
            cause = str(error)
            if isinstance(error, OSError) and error.strerror:
                cause = error.strerror
            raise GazetteerError(f"{file_name} was not loaded: {cause}.") from error
        finally:
            folders.sweep(self.root)


def _with_schedule_of(old: Dataset | None, provenance: Provenance) -> Provenance:
    """Keeps the operator's choice about monthly updates when one download replaces another."""
    if not (old and old.origin and provenance.origin):
        return provenance
    origin = replace(provenance.origin, is_automatic=old.origin.is_automatic)
    return replace(provenance, origin=origin)


def _origin_after_undo(old: Dataset, new: Dataset) -> Origin | None:
    """Keeps the server from fetching again, within the month, what has just been undone."""
    if old.origin is None:
        return None
    is_automatic = (new.origin or old.origin).is_automatic
    return replace(old.origin, checked=datetime.now(UTC), is_automatic=is_automatic)


def _copy(source: Path, target: Path, progress: Progress) -> str:
    """Copies a source, and returns the id that its content gives."""
    size, digest = source.stat().st_size, hashlib.sha256()
    if not source.is_file():
        raise GazetteerError("it is not a file")
    if size > MAX_SOURCE_BYTES:
        raise GazetteerError(f"it is over {MAX_SOURCE_BYTES // 2**30} GB: load smaller regions")
    with source.open("rb") as original, target.open("wb") as copy:
        while chunk := original.read(CHUNK_BYTES):
            digest.update(chunk)
            copy.write(chunk)
            progress("Copying", copy.tell(), size)
        copy.flush()
        os.fsync(copy.fileno())
    return digest.hexdigest()[:12]


def _describe(
    folder: Path, dataset_id: str, provenance: Provenance, contents: "SourceContents"
) -> Dataset:
    assert contents.format
    return Dataset(
        id=dataset_id,
        name=_ENDINGS.sub("", provenance.file_name) or provenance.file_name,
        kind=contents.format.name,
        counts=dict(sorted((+contents.counts).items())),
        area=contents.area,
        licence=contents.licence,
        attribution=contents.attribution,
        loaded=datetime.now(UTC),
        edition=contents.edition,
        size=sum(file.stat().st_size for file in folder.iterdir()),
        rejected=contents.faults.total(),
        rejections=tuple(contents.rejections),
        file_name=provenance.file_name,
        region=provenance.region,
        origin=provenance.origin,
        last_edit=str(contents.last_edit or ""),
        folder=folder.name,
        reading=catalogue.READER_VERSION,
        index_written_ns=(folder / INDEX).stat().st_mtime_ns,
    )
