"""Posts and saves for map clients. Only a token signs in here, so no CSRF check is needed."""

from datetime import date, datetime
from typing import Annotated, Any, Literal

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from ninja import Field, File, Form, Path, Query, Router, Schema, Status, UploadedFile
from ninja.decorators import decorate_view
from ninja.errors import HttpError
from ninja.security import HttpBearer
from pydantic import ConfigDict, field_validator
from typing_extensions import TypedDict

from search.api.errors import errors
from search.api.replies import server_of
from search.errors import ParameterError
from search.formats.geojson import Geometry, PlaceFeature, place_feature
from search.models import Audience
from search.people import limits
from search.people.models import Post
from search.people.post_forms import NewPostForm, PostForm
from search.people.saves import save_place, saved_places, unlisted_saves, unsave_place
from search.people.tokens import user_with_token
from search.people.uploads import takes_photo
from search.people.viewers import viewer_for, viewer_of
from search.request import DEFAULT_LIMIT, MAX_LIMIT

Id = Annotated[str, Path(pattern=r"^[\w-]+$")]
MAX_OFFSET = limits.MAX_POSTS * limits.MAX_FOLLOWED
_IDEMPOTENCY_HEADER = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "Any text. Sent again with the same key and photo, it is the same post.",
    "schema": {"type": "string"},
}


class TokenRequest(HttpRequest):
    auth: User


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User:
        return user_with_token(token.strip())


def _optional(description: str) -> Any:
    """Returns a field with an empty example, so the docs' page does not fill in "string" or 0."""
    return Field(None, description=description, json_schema_extra={"example": ""})


class PostFields(Schema):
    audience: Audience | None = Field(None, description="A new post is private by default.")
    near: str | None = _optional("A business, address or town, around lat and lon or the photo.")
    lat: float | None = _optional("Latitude in WGS84 degrees")
    lon: float | None = _optional("Longitude in WGS84 degrees")
    taken_at: datetime | None = _optional("Without an offset, the place's own time.")

    @field_validator("audience", "lat", "lon", "taken_at", mode="before")
    @classmethod
    def _drop_blank(cls, given: object) -> object:
        """Treats an empty field as missing, since forms send those that have no value."""
        return None if given == "" else given


class NewPost(PostFields):
    description: str


class PostChanges(PostFields):
    model_config = ConfigDict(json_schema_extra={"examples": [{"audience": "followers"}]})

    description: str | None = None


class Paging(Schema):
    feed: bool = Field(False, description="Add the posts of the people whom the user follows.")
    limit: int = Field(DEFAULT_LIMIT, ge=1, le=MAX_LIMIT)
    offset: int = Field(0, ge=0, le=MAX_OFFSET)


class PostProperties(TypedDict):
    owner: str
    description: str
    audience: str
    place: str
    precision: str
    taken_at: datetime
    created_at: datetime
    url: str
    photo: str | None
    thumbnail: str | None


class PostFeature(TypedDict):
    type: Literal["Feature"]
    id: str
    geometry: Geometry
    properties: PostProperties


class Posts(TypedDict):
    type: Literal["FeatureCollection"]
    has_more: bool
    features: list[PostFeature]


class UnlistedSave(TypedDict):
    """A saved place that is no longer listed. It is among the features again if it comes back."""

    id: str
    name: str
    address: str
    since: date


class SavedPlaces(TypedDict):
    type: Literal["FeatureCollection"]
    features: list[PlaceFeature]
    no_longer_listed: list[UnlistedSave]


router = Router(auth=TokenAuth(), tags=["Account"])
router.add_decorator(never_cache, mode="view")


@router.get("/posts", response={200: Posts, **errors()})
def list_posts(request: TokenRequest, paging: Query[Paging]) -> Posts:
    """Lists the user's posts, the newest first."""
    viewer = viewer_for(request.auth)
    owners = {request.auth.pk}
    if paging.feed:
        owners.update(viewer.followed)
    posts = Post.objects.visible_to(viewer).filter(owner__in=owners)
    page = list(posts[paging.offset : paging.offset + paging.limit + 1])
    features = [_feature(request, post) for post in page[: paging.limit]]
    return {"type": "FeatureCollection", "has_more": len(page) > paging.limit, "features": features}


@router.post(
    "/posts",
    response={201: PostFeature, **errors(409, 413, 507)},
    openapi_extra={"parameters": [_IDEMPOTENCY_HEADER]},
)
@decorate_view(takes_photo)
def create_post(
    request: TokenRequest,
    fields: Form[NewPost],
    photo: File[UploadedFile | None] = None,
) -> Status[PostFeature]:
    """Creates a post. A missing place or time comes from the photo. With no photo it is a note."""
    limits.UPLOADS.spend(request.auth.pk)
    form = NewPostForm(Post(owner=request.auth), fields.dict(), {"photo": photo})
    _raise_first_error(form)
    form.save(request.headers.get("Idempotency-Key", ""))
    return Status(201, _feature(request, form.post))


@router.get("/posts/{post_id}", response={200: PostFeature, **errors(404)}, auth=None)
def read_post(request: HttpRequest, post_id: Id) -> PostFeature:
    """Returns one post. A public post needs no token."""
    post = Post.objects.visible_to(viewer_of(request)).filter(id=post_id).first()
    return _feature(request, _post_or_404(post))


@router.patch("/posts/{post_id}", response={200: PostFeature, **errors(404)})
def change_post(request: TokenRequest, post_id: Id, changes: PostChanges) -> PostFeature:
    """Changes the fields that are given, and keeps the others."""
    post = _post_or_404(request.auth.posts.filter(id=post_id).first())
    fields = {"description": post.description} | changes.dict(exclude_none=True)
    form = PostForm(post, fields)
    _raise_first_error(form)
    form.save()
    return _feature(request, post)


@router.delete("/posts/{post_id}", response={204: None, **errors(404)})
def delete_post(request: TokenRequest, post_id: Id) -> HttpResponse:
    _post_or_404(request.auth.posts.filter(id=post_id).first()).delete()
    return HttpResponse(status=204)


@router.get("/saves", response={200: SavedPlaces, **errors()})
def list_saves(request: TokenRequest) -> SavedPlaces:
    """Lists the user's saved places, the last saved first."""
    features = [place_feature(place, server_of(request)) for place in saved_places(request.auth)]
    unlisted = []
    for saved_id, gone in unlisted_saves(request.auth).items():
        unlisted.append(
            UnlistedSave(id=saved_id, name=gone.name, address=gone.address, since=gone.since)
        )
    return {"type": "FeatureCollection", "features": features, "no_longer_listed": unlisted}


@router.put("/saves/{place_id}", response={204: None, **errors(404, 409)})
def save(request: TokenRequest, place_id: Id) -> HttpResponse:
    if save_place(request.auth, place_id) is None:
        raise HttpError(404, _("There is no such place."))
    return HttpResponse(status=204)


@router.delete("/saves/{place_id}", response={204: None, **errors(404)})
def unsave(request: TokenRequest, place_id: Id) -> HttpResponse:
    unsave_place(request.auth, place_id)
    return HttpResponse(status=204)


def _post_or_404(post: Post | None) -> Post:
    if post is None:
        raise HttpError(404, _("There is no such post."))
    return post


def _raise_first_error(form: PostForm) -> None:
    for parameter, problems in form.errors.items():
        raise ParameterError(parameter, str(problems[0]))


def _feature(request: HttpRequest, post: Post) -> PostFeature:
    server = server_of(request)
    return {
        "type": "Feature",
        "id": post.id,
        "geometry": {"type": "Point", "coordinates": (round(post.lon, 7), round(post.lat, 7))},
        "properties": {
            "owner": post.owner.username,
            "description": post.description,
            "audience": post.audience,
            "place": post.place,
            "precision": post.precision,
            "taken_at": post.local_time,
            "created_at": post.created_at,
            "url": server + post.get_absolute_url(),
            "photo": server + post.photo_url if post.has_photo else None,
            "thumbnail": server + post.thumbnail_url if post.has_photo else None,
        },
    }
