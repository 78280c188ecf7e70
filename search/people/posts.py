"""Stores posts. `search.apps` keeps their listings in step, in the same transaction."""

import logging
from contextlib import suppress

from django.db import DatabaseError, OperationalError, transaction
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from search.models import ID_LENGTH, HiddenPlace
from search.people import limits, photo_files
from search.people.erasure import erase_after_commit
from search.people.errors import QuotaError, StorageError
from search.people.models import Post, Save
from search.people.photos import Photo

logger = logging.getLogger(__name__)


def publish(post: Post, photo: Photo | None, submission: str = "") -> None:
    """All of it is stored, or none.

    Sent again with the same `submission` key and photo, as after a lost reply, it is the same post.
    """
    post.width, post.height = (photo.width, photo.height) if photo else (0, 0)
    if submission:
        sent = f"{post.owner_id} {submission} ".encode() + (photo.whole if photo else b"")
        post.id = salted_hmac("post", sent, algorithm="sha256").hexdigest()[:ID_LENGTH]
    try:
        if photo:
            photo_files.write_files(post.id, photo.whole, photo.thumbnail)
        with transaction.atomic():
            if earlier := post.owner.posts.filter(id=post.id).first():
                post.created_at = earlier.created_at
                revise(post)
            else:
                _add(post)
    except (OSError, OperationalError) as error:
        logger.error("A post could not be stored: %s", error)
        message = _("The server could not store your post. Try again later.")
        raise StorageError(message) from error
    finally:
        with suppress(OSError, DatabaseError):
            photo_files.settle(post.id)


def _add(post: Post) -> None:
    if post.owner.posts.count() >= limits.POSTS:
        message = _("You can have %(count)d posts. Delete one first.")
        raise QuotaError(message % {"count": limits.POSTS})
    post.save(force_insert=True)


@transaction.atomic
def revise(post: Post) -> None:
    post.save(force_update=True)  # One that was deleted meanwhile must not come back.
    erase_after_commit()


def withdraw(post: Post) -> None:
    """Remove what belongs to a post, in the transaction that deletes it."""
    for model in (Save, HiddenPlace):
        model.objects.filter(place_id=post.id).delete()
    erase_after_commit()
    with suppress(OSError):  # A full disk must not keep anyone from deleting.
        photo_files.mark_unsettled(post.id)
    post_id = post.id
    transaction.on_commit(lambda: photo_files.settle(post_id), robust=True)
