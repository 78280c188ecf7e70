"""Makes a backup. Searches, posts and loads go on meanwhile."""

import errno
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from filelock import FileLock

from gazetteer.datasets.catalogue import CATALOGUE
from mopsi import __version__
from mopsi.backup.manifest import FILES, TABLES, BackupError, Manifest
from mopsi.backup.tables import snapshot, stored_models, write_rows
from search.archive.index import stored_files
from search.people.models import Post
from search.people.photo_files import photo_path, thumbnail_path
from search.sources.map_data.loads import needed_uploads
from search.sources.map_data.store import dataset_store

DRAFT_SUFFIX = ".partial"


def back_up(target: Path) -> Manifest:
    if target.exists():
        raise BackupError(f"{target} exists already. Name a new file, or a folder.")
    try:
        with (
            _atomic_file(target) as file,
            ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as backup,
        ):
            return _write_contents(backup)
    except OSError as error:
        is_source = error.filename and not str(error.filename).endswith(DRAFT_SUFFIX)
        path = error.filename if is_source else target
        raise BackupError(f"No backup was made: {path}: {error.strerror}.") from None


@contextmanager
def _atomic_file(target: Path) -> Iterator[IO[bytes]]:
    """Opens a draft that becomes the target once it is complete.

    Only its owner can read it, since it holds the secret and private posts.
    """
    _clear_abandoned_drafts(target.parent)
    descriptor, draft = tempfile.mkstemp(DRAFT_SUFFIX, f"{target.name}.", target.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            _lock(file)
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(target)
    finally:
        Path(draft).unlink(missing_ok=True)


def _clear_abandoned_drafts(folder: Path) -> None:
    """Deletes the drafts of backups that were killed, and leaves other programs' files alone."""
    for draft in folder.glob(f"*.{'[a-z0-9_]' * 8}{DRAFT_SUFFIX}"):
        with suppress(OSError):
            with draft.open("r+b") as file:
                _lock(file)
                start = file.read(64)
            if not start or (start.startswith(b"PK") and f"{TABLES}/".encode() in start):
                draft.unlink()


def _lock(draft: IO[bytes]) -> None:
    """Locks a draft, or raises if it is locked. Windows deletes no open file, so needs none."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(draft, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if error.errno not in (errno.ENOLCK, errno.ENOTSUP):  # A share that has no locks.
                raise


def _write_contents(backup: ZipFile) -> Manifest:
    store, rows = dataset_store(), {}
    # A data set's places are stored before it is published, so these rows fit these files.
    with FileLock(store.root / "catalogue.lock"):
        with snapshot():
            for model in stored_models(apps):
                table = model._meta.db_table
                with backup.open(f"{TABLES}/{table}.jsonl", "w", force_zip64=True) as file:
                    rows[table] = write_rows(model, file)
            posts = list(Post.objects.values_list("id", flat=True))
            uploads = needed_uploads()
        paths = [settings.MOPSI_HOME / "secret", store.root / CATALOGUE]
        for dataset in store.datasets():
            paths += dataset.path(store.root).glob("*")
        for path in paths + uploads:
            _add_file(backup, path)
    deleted_posts = []
    for post in posts:
        has_photo = _add_file(backup, photo_path(post))
        has_thumbnail = _add_file(backup, thumbnail_path(post))
        if not (has_photo and has_thumbnail) and not Post.objects.filter(id=post).exists():
            deleted_posts.append(post)
    for path in stored_files():  # They never change, and the archive's index is made from them.
        _add_file(backup, path)
    migrations = dict(MigrationLoader(connection).graph.leaf_nodes())
    manifest = Manifest(__version__, timezone.now().isoformat(), migrations, rows, deleted_posts)
    manifest.write(backup)
    return manifest


def _add_file(backup: ZipFile, path: Path) -> bool:
    """Returns False if the file is gone. It is not compressed, since nearly all already are."""
    with suppress(FileNotFoundError):
        backup.write(path, f"{FILES}/{path.relative_to(settings.MOPSI_HOME)}", ZIP_STORED)
        return True
    return False
