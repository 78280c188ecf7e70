"""Exports all of a user's data as a zip file, which is streamed as it is written."""

import json
import zipfile
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from django.contrib.auth.models import User
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet
from django.utils import timezone

from search.people.models import Follow, Post
from search.people.photo_files import photo_path
from search.people.viewers import viewer_for
from search.places.unlisted import unlisted_place
from search.places.visibility import place_by_id

FORMAT = 1


class _Pipe:
    """A write-only buffer. It has no `seek`, so zipfile never goes back to change what it wrote."""

    def __init__(self) -> None:
        self._buffer = BytesIO()

    def write(self, data: bytes, /) -> int:
        return self._buffer.write(data)

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass

    def drain(self) -> bytes:
        buffer, self._buffer = self._buffer, BytesIO()
        return buffer.getvalue()


def export_zip(user: User) -> Iterator[bytes]:
    posts = list(user.posts.all())
    text = json.dumps(_account(user, posts), cls=DjangoJSONEncoder, ensure_ascii=False, indent=2)
    return _stream_zip(text, posts)


def _stream_zip(account: str, posts: list[Post]) -> Iterator[bytes]:
    pipe = _Pipe()
    # Some readers cannot find the end of a streamed entry unless it is deflated.
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("account.json", account)
        for post in posts:
            name = _photo_name(post)
            if name:
                archive.write(photo_path(post.id), name)
                yield pipe.drain()
    yield pipe.drain()


def _account(user: User, posts: list[Post]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "exported_at": timezone.now(),
        "username": user.username,
        "email": user.email or None,
        "full_name": user.get_full_name() or None,
        "joined_at": user.date_joined,
        "signed_in_at": user.last_login,
        "interests": list(user.interests.values_list("words", flat=True)),
        "following": _follows(user.following.all(), "followed__username"),
        "followers": _follows(user.followers.all(), "follower__username"),
        "tokens": list(user.tokens.values("name", "created_at", "last_used")),
        "saves": list(_saves(user)),
        "posts": [_post(post) for post in posts],
    }


def _follows(follows: QuerySet[Follow], username_field: str) -> list[dict[str, Any]]:
    entries = []
    for username, approved, created_at in follows.values_list(
        username_field, "approved", "created_at"
    ):
        entries.append({"username": username, "approved": approved, "created_at": created_at})
    return entries


def _saves(user: User) -> Iterator[dict[str, Any]]:
    viewer = viewer_for(user)
    for save in user.saves.order_by("id"):
        place = place_by_id(save.place_id, viewer)
        entry: dict[str, Any] = {
            "place_id": save.place_id,
            "created_at": save.created_at,
            "name": place and place.name,
            "address": place and place.address_text,
            "lat": place and place.point.lat,
            "lon": place and place.point.lon,
        }
        unlisted = None if place else unlisted_place(save.place_id)
        if unlisted:
            entry |= {"name": unlisted.name, "address": unlisted.address}
            entry |= {"lat": unlisted.lat, "lon": unlisted.lon, "unlisted_since": unlisted.since}
        yield entry


def _post(post: Post) -> dict[str, Any]:
    return {
        "id": post.id,
        "description": post.description,
        "audience": post.audience,
        "lat": post.lat,
        "lon": post.lon,
        "place": post.place,
        "taken_at": post.local_time,
        "created_at": post.created_at,
        "photo": _photo_name(post),
    }


def _photo_name(post: Post) -> str | None:
    """Return the photo's path inside the zip file, or None if the post has no photo."""
    if photo_path(post.id).exists():
        return f"photos/{post.id}.jpg"
    return None
