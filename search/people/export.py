"""All of a user's data, as a zip file that is sent while it is made."""

import json
import zipfile
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from django.contrib.auth.models import User
from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone

from search.people.models import Post
from search.people.photo_files import photo_path
from search.people.viewers import viewer_for
from search.places.visibility import place_by_id

FORMAT = 1


class _Pipe:
    """A file without `seek`, which makes zipfile write each byte once."""

    def __init__(self) -> None:
        self._waiting = BytesIO()

    def write(self, data: bytes, /) -> int:
        return self._waiting.write(data)

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass

    def drain(self) -> bytes:
        waiting, self._waiting = self._waiting, BytesIO()
        return waiting.getvalue()


def export_zip(user: User) -> Iterator[bytes]:
    posts = list(user.posts.all())
    text = json.dumps(_account(user, posts), cls=DjangoJSONEncoder, ensure_ascii=False, indent=2)
    return _zipped(text, posts)


def _zipped(account: str, posts: list[Post]) -> Iterator[bytes]:
    pipe = _Pipe()
    # Some readers cannot find the end of a streamed entry unless it is deflated.
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("account.json", account)
        for post in posts:
            if name := _photo_name(post):
                archive.write(photo_path(post.id), name)
                yield pipe.drain()
    yield pipe.drain()


def _account(user: User, posts: list[Post]) -> dict[str, Any]:
    follow = ("approved", "created_at")
    following = user.following.values_list("followed__username", *follow)
    followers = user.followers.values_list("follower__username", *follow)
    return {
        "format": FORMAT,
        "exported_at": timezone.now(),
        "username": user.username,
        "email": user.email or None,
        "full_name": user.get_full_name() or None,
        "joined_at": user.date_joined,
        "signed_in_at": user.last_login,
        "interests": [interest.words for interest in user.interests.all()],
        "following": [dict(zip(("username", *follow), row, strict=True)) for row in following],
        "followers": [dict(zip(("username", *follow), row, strict=True)) for row in followers],
        "tokens": list(user.tokens.values("name", "created_at", "last_used")),
        "saves": list(_saves(user)),
        "posts": [_post(post) for post in posts],
    }


def _saves(user: User) -> Iterator[dict[str, Any]]:
    viewer = viewer_for(user)
    for save in user.saves.order_by("id"):
        place = place_by_id(save.place_id, viewer)
        yield {
            "place_id": save.place_id,
            "created_at": save.created_at,
            "name": place and place.name,
            "address": place and place.address_text,
            "lat": place and place.point.lat,
            "lon": place and place.point.lon,
        }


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
    return f"photos/{post.id}.jpg" if photo_path(post.id).exists() else None
