"""The photos on disk, named after their posts.

Files and rows cannot change in one transaction. So a post's id is marked as unsettled before
either changes, and `settle` then keeps the files only if the row exists. What a crash leaves
marked is settled later. Unmarked files are never touched, whatever the database says.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from search.people.models import Post

ABANDONED_AFTER_SECONDS = 3600
"""Far longer than any upload or deletion that is still under way, on any machine."""


def photo_path(post_id: str) -> Path:
    return _folder() / post_id[:2] / f"{post_id}.jpg"


def thumbnail_path(post_id: str) -> Path:
    return photo_path(post_id).with_suffix(".small.jpg")


def write_files(post_id: str, whole: bytes, thumbnail: bytes) -> None:
    """Nothing serves them until the post exists, so they need no temporary names."""
    mark_unsettled(post_id)
    photo_path(post_id).parent.mkdir(exist_ok=True)
    for path, content in ((photo_path(post_id), whole), (thumbnail_path(post_id), thumbnail)):
        path.touch()
        # A post that is sent twice writes the same bytes again, and must not empty the file first.
        with path.open("r+b") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())


def mark_unsettled(post_id: str) -> None:
    _marks().mkdir(parents=True, exist_ok=True)
    (_marks() / post_id).touch()


def settle(post_id: str) -> None:
    if not Post.objects.filter(id=post_id).exists():
        photo_path(post_id).unlink(missing_ok=True)
        thumbnail_path(post_id).unlink(missing_ok=True)
    (_marks() / post_id).unlink(missing_ok=True)


def settle_abandoned() -> None:
    for mark in _marks().glob("*"):
        with suppress(FileNotFoundError):
            if time.time() - mark.stat().st_mtime > ABANDONED_AFTER_SECONDS:
                settle(mark.name)


def _folder() -> Path:
    return Path(settings.MOPSI_HOME, "photos")


def _marks() -> Path:
    return _folder() / "unsettled"
