"""Stores posts. Signals in `search.apps` update their listings in the same transaction."""

import logging
from contextlib import suppress

from django.contrib.auth.models import User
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


def create_post(post: Post, photo: Photo | None, submission: str = "") -> None:
    """Store a post and its photo, either completely or not at all.

    A retry with the same `submission` key and photo, as after a lost reply, updates the same post.
    One with another photo makes a new post, which replaces any that has its `form_key`.
    """
    post.width, post.height = 0, 0
    photo_bytes = b""
    if photo:
        post.width, post.height = photo.width, photo.height
        photo_bytes = photo.full_size
    if submission:
        sent = f"{post.owner_id} {submission} ".encode() + photo_bytes
        post.id = salted_hmac("post", sent, algorithm="sha256").hexdigest()[:ID_LENGTH]
    try:
        if photo:
            photo_files.write_files(post.id, photo.full_size, photo.thumbnail)
        with transaction.atomic():
            _delete_earlier_attempts(post)
            earlier = post.owner.posts.filter(id=post.id).first()
            if earlier:
                post.created_at = earlier.created_at
                update_post(post)
            else:
                _insert(post)
    except (OSError, OperationalError) as error:
        logger.error("A post could not be stored: %s", error)
        message = _("The server could not store your post. Try again later.")
        raise StorageError(message) from error
    finally:
        with suppress(OSError, DatabaseError):
            photo_files.reconcile(post.id)


def _delete_earlier_attempts(post: Post) -> None:
    if post.form_key:
        # The lock makes two attempts that overlap take turns.
        owner = User.objects.select_for_update().get(pk=post.owner_id)
        owner.posts.filter(form_key=post.form_key).exclude(id=post.id).delete()


def _insert(post: Post) -> None:
    if post.owner.posts.count() >= limits.MAX_POSTS:
        message = _("You can have %(count)d posts. Delete one first.")
        raise QuotaError(message % {"count": limits.MAX_POSTS})
    post.save(force_insert=True)


@transaction.atomic
def update_post(post: Post) -> None:
    post.save(force_update=True)  # A post that was deleted meanwhile must not come back.
    erase_after_commit()


def clean_up_deleted_post(post: Post) -> None:
    """Remove what belongs to a post, in the transaction that deletes it."""
    for model in (Save, HiddenPlace):
        model.objects.filter(place_id=post.id).delete()
    erase_after_commit()
    with suppress(OSError):  # A full disk must not keep anyone from deleting.
        photo_files.mark_pending(post.id)
    post_id = post.id
    transaction.on_commit(lambda: photo_files.reconcile(post_id), robust=True)
