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
"""Called once for each record."""


def add(paths: Sequence[Path], progress: Progress = lambda: None) -> list[ArchivedFile | None]:
    """For each file, what it brought; None if the archive already held the same content."""
    with _alone():
        if not exists():
            with new_index():
                pass
        with open_index() as index, index:
            drafts: dict[str, Path] = {}
            numbers = [_add_file(index, path, drafts, progress) for path in paths]
            described = {file.number: file for file in describe_files(index)}
            for name, draft in drafts.items():
                draft.replace(folder() / name)
    return [described[number] if number else None for number in numbers]


def remove(names: Sequence[str]) -> list[ArchivedFile]:
    """Takes files by the numbers or the names that the list gives."""
    if not exists():
        raise ArchiveError("The archive is empty.")
    with _alone(), open_index() as index:
        files = describe_files(index)
        chosen = list(dict.fromkeys(_choose(files, name) for name in names))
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
    with _alone(), new_index() as index:
        for path in stored_files():
            try:
                _index_file(index, path.name, path, progress)
            except WarcError as error:
                raise ArchiveError(f"{path} {error}. Delete it, and rebuild again.") from None
        return describe_files(index)


@contextmanager
def _alone() -> Iterator[None]:
    """Writers take turns, and clear away their own drafts and those of one that was killed."""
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
        if row := held.fetchone():
            drafts[row[0]] = draft  # Adding a file again mends a damaged copy.
            return None
        name = _stored_name(index, path, digest)
        drafts[name] = draft
        return _index_file(index, name, draft, progress)
    except WarcError as error:
        raise ArchiveError(f"{path} {error}. Nothing was added.") from None
    except OSError as error:
        culprit = path if error.filename == str(path) else f"Writing to {folder()} failed"
        raise ArchiveError(f"{culprit}: {error.strerror}. Nothing was added.") from None


def _stored_name(index: sqlite3.Connection, original: Path, digest: str) -> str:
    if left := next(folder().glob(f"*-{digest}-*"), None):
        return left.name  # By a command that was killed just before it committed.
    [indexed] = index.execute("SELECT coalesce(max(number), 0) FROM files").fetchone()
    number = max([indexed, *(_number(file.name) for file in stored_files())]) + 1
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


def _choose(files: list[ArchivedFile], name: str) -> ArchivedFile:
    spellings = {Path(name).name + ending for ending in ("", ".gz", ".warc.gz")}
    matches = [file for file in files if name == str(file.number)] or [
        file for file in files if file.name in spellings
    ]
    if len(matches) != 1:
        fault = "several files" if matches else "no file"
        raise ArchiveError(f"The archive has {fault} named {name}. See: mopsi archive list")
    return matches[0]
