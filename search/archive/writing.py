"""Adds files to the archive, removes them, and rebuilds the index. Each is all or nothing."""

import hashlib
import os
import re
import sqlite3
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from extractors.html.urls import site_of
from search.archive.entries import EntryType, make_entry, unreadable_entry
from search.archive.errors import ArchiveError, WarcError
from search.archive.index import exists, folder, new_index, open_index, stored_files
from search.archive.reading import ArchivedFile, describe_files
from search.archive.streams import BLOCK_BYTES, Unpacked, pack_block
from search.archive.warc import address_key, is_warc, read_records
from search.runtime.parallel import map_in_processes

Progress = Callable[[], object]
"""It is called once for each record."""


def add(paths: Sequence[Path], progress: Progress = lambda: None) -> list[ArchivedFile | None]:
    """Adds the files and describes each. None stands for content that the archive already had."""
    with _writing_lock():
        if not exists():
            with new_index():
                pass
        with open_index() as index, index:
            drafts: dict[str, Path] = {}
            numbers = [_add_file(index, path, drafts, progress) for path in paths]
            described = {file.number: file for file in describe_files(index)}
            for name, draft in drafts.items():
                draft.replace(folder() / name)
    added: list[ArchivedFile | None] = []
    for number in numbers:
        added.append(described[number] if number else None)
    return added


def remove(names: Sequence[str]) -> list[ArchivedFile]:
    """Removes the files with these numbers or names, as `mopsi archive list` shows them."""
    if not exists():
        raise ArchiveError("The archive is empty.")
    with _writing_lock(), open_index() as index:
        files = describe_files(index)
        chosen = list(dict.fromkeys(_file_named(files, name) for name in names))
        with index:
            for file in chosen:
                index.execute(
                    "DELETE FROM words WHERE rowid IN (SELECT id FROM records WHERE file = ?)",
                    [file.number],
                )
                index.execute("DELETE FROM records WHERE file = ?", [file.number])
                index.execute("DELETE FROM files WHERE number = ?", [file.number])
        for file in chosen:
            (folder() / file.stored_name).unlink(missing_ok=True)
    return chosen


def rebuild(progress: Progress = lambda: None) -> list[ArchivedFile]:
    with _writing_lock(), new_index() as index:
        for path in stored_files():
            try:
                _index_file(index, path.name, path, progress)
            except WarcError as error:
                raise ArchiveError(f"{path} {error}. Delete it, and rebuild again.") from None
        return describe_files(index)


@contextmanager
def _writing_lock() -> Iterator[None]:
    """Lets one writer in at a time, and deletes drafts, also those of a writer that was killed."""
    folder().mkdir(exist_ok=True)
    with FileLock(folder() / "writing.lock"):
        _discard_drafts()
        try:
            yield
        finally:
            _discard_drafts()


def _discard_drafts() -> None:
    for draft in folder().glob("draft-*"):
        draft.unlink()


def _add_file(
    index: sqlite3.Connection, path: Path, drafts: dict[str, Path], progress: Progress
) -> int | None:
    draft = folder() / f"draft-{uuid.uuid4().hex}"
    try:
        digest = _repack(path, draft)
        held = index.execute("SELECT name FROM files WHERE name GLOB ?", [f"*-{digest}-*"])
        row = held.fetchone()
        if row:
            drafts[row[0]] = draft  # Adding a file again mends a damaged copy.
            return None
        name = _stored_name(index, path, digest)
        drafts[name] = draft
        return _index_file(index, name, draft, progress)
    except WarcError as error:
        raise ArchiveError(f"{path} {error}. Nothing was added.") from None
    except OSError as error:
        subject = f"Writing to {folder()} failed"
        if error.filename == str(path):
            subject = str(path)
        raise ArchiveError(f"{subject}: {error.strerror}. Nothing was added.") from None


def _stored_name(index: sqlite3.Connection, original: Path, digest: str) -> str:
    # A command that was killed just before it committed may have left the file behind.
    leftover = next(folder().glob(f"*-{digest}-*"), None)
    if leftover:
        return leftover.name
    [highest] = index.execute("SELECT coalesce(max(number), 0) FROM files").fetchone()
    for file in stored_files():
        highest = max(highest, _number(file.name))
    number = highest + 1
    label = re.sub(r"[^\w.-]+", "_", original.name.removesuffix(".gz").removesuffix(".warc"))
    return f"{number:06}-{digest}-{label[:50]}.warc.gz"


def _number(stored_name: str) -> int:
    return int(stored_name.partition("-")[0])


def _repack(source: Path, target: Path) -> str:
    """Copies a WARC in blocks that unpack one by one, and returns the digest of its content."""
    digest = hashlib.sha256()
    with source.open("rb") as original, target.open("wb") as copy:
        stream = Unpacked(original)
        if not is_warc(stream):
            raise WarcError("is not a WARC file")
        while block := stream.read(BLOCK_BYTES):
            digest.update(block)
            copy.write(pack_block(block))
        copy.flush()
        os.fsync(copy.fileno())
    return digest.hexdigest()[:16]


def _index_file(index: sqlite3.Connection, name: str, path: Path, progress: Progress) -> int:
    number = _number(name)
    index.execute("INSERT INTO files VALUES (?, ?)", (number, name))
    with path.open("rb") as file:
        for entry in map_in_processes(make_entry, read_records(file), unreadable_entry):
            address = (entry.url, address_key(entry.url), site_of(entry.url))
            about = (entry.kind, entry.captured, entry.title, entry.summary)
            row = index.execute(
                "INSERT INTO records VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (number, *entry.position, *address, *about),
            )
            if entry.kind is EntryType.PAGE:
                index.execute(
                    "INSERT INTO words (rowid, heading, body) VALUES (?, ?, ?)",
                    (row.lastrowid, entry.heading_words, entry.body_words),
                )
            progress()
    return number


def _file_named(files: list[ArchivedFile], name: str) -> ArchivedFile:
    for file in files:
        if name == str(file.number):
            return file
    base = Path(name).name
    spellings = (base, f"{base}.gz", f"{base}.warc.gz")
    matches = [file for file in files if file.name in spellings]
    if not matches:
        raise ArchiveError(f"The archive has no file named {name}. See: mopsi archive list")
    if len(matches) > 1:
        raise ArchiveError(f"The archive has several files named {name}. See: mopsi archive list")
    return matches[0]
