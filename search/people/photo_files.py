"""Stores photos on disk, under the ids of their posts.

Files and database rows cannot change in one transaction. So a post's id is marked as pending before
either changes, and `reconcile` then keeps the files only if the row exists. Marks that a crash
leaves behind are reconciled later. Files without a mark are never deleted, whatever the database
says.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from search.people.models import Post

ABANDONED_AFTER_SECONDS = 3600
"""This is far longer than any upload or deletion takes, on any machine."""


def photo_path(post_id: str) -> Path:
    return _folder() / post_id[:2] / f"{post_id}.jpg"


def thumbnail_path(post_id: str) -> Path:
    return photo_path(post_id).with_suffix(".small.jpg")


def write_files(post_id: str, full_size: bytes, thumbnail: bytes) -> None:
    """Write a post's photo and thumbnail.

    They need no temporary names, because nothing serves them until the post exists.
    """
    mark_pending(post_id)
    photo_path(post_id).parent.mkdir(exist_ok=True)
    for path, content in ((photo_path(post_id), full_size), (thumbnail_path(post_id), thumbnail)):
        path.touch()
        # A post that is sent twice writes the same bytes again, and must not empty the file first.
        with path.open("r+b") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())


def mark_pending(post_id: str) -> None:
    _marks_folder().mkdir(parents=True, exist_ok=True)
    (_marks_folder() / post_id).touch()


def reconcile(post_id: str) -> None:
    """Delete the post's files if the post does not exist, and remove its pending mark."""
    if not Post.objects.filter(id=post_id).exists():
        photo_path(post_id).unlink(missing_ok=True)
        thumbnail_path(post_id).unlink(missing_ok=True)
    (_marks_folder() / post_id).unlink(missing_ok=True)


def reconcile_abandoned() -> None:
    """Reconcile the posts whose pending marks were left behind by a crash."""
    for mark in _marks_folder().glob("*"):
        with suppress(FileNotFoundError):
            if time.time() - mark.stat().st_mtime > ABANDONED_AFTER_SECONDS:
                reconcile(mark.name)


def _folder() -> Path:
    return Path(settings.MOPSI_HOME, "photos")


def _marks_folder() -> Path:
    return _folder() / "unsettled"
