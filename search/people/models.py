"""The data of an account. All of it is deleted with the user."""

import secrets
from dataclasses import asdict
from datetime import datetime
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from gazetteer.current import current_gazetteer
from gazetteer.geometry import Point
from gazetteer.lookup import Address, Location, Precision
from search.models import ID_LENGTH, Audience, HiddenPlace
from search.people import limits
from search.viewer import Viewer

MAX_TITLE_CHARS = 60
MAX_FORM_KEY_CHARS = 64
AUDIENCES = {
    Audience.PRIVATE: _("Only me"),
    Audience.FOLLOWERS: _("My followers"),
    Audience.PUBLIC: _("Everyone"),
}


def new_post_id() -> str:
    return secrets.token_hex(ID_LENGTH // 2)


class PostQuerySet(models.QuerySet["Post"]):
    def with_photos(self) -> "PostQuerySet":
        return self.exclude(width=0)

    def visible_to(self, viewer: Viewer) -> "PostQuerySet":
        """Filter as `Viewer.may_see` does. Only its owner sees a post that the operator hid."""
        shared = Q(audience=Audience.PUBLIC) | Q(
            audience=Audience.FOLLOWERS, owner__in=viewer.followed
        )
        hidden = Q(id__in=HiddenPlace.objects.values("place_id"))
        return self.filter((shared & ~hidden) | Q(owner=viewer.user_id)).select_related("owner")


class Post(models.Model):
    """A photo or note at a place. Its id is also its place id in search, and names its files."""

    id = models.CharField(
        primary_key=True, max_length=ID_LENGTH, default=new_post_id, editable=False
    )
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="posts")
    audience = models.CharField(max_length=9, choices=Audience, default=Audience.PRIVATE)
    description = models.TextField()
    lat = models.FloatField()
    lon = models.FloatField()
    precision = models.CharField(max_length=8)
    place = models.TextField(blank=True)
    """The label of the post's position, such as an address."""
    address_parts = models.JSONField(default=dict)
    timezone = models.CharField(max_length=64, default="UTC")
    taken_at = models.DateTimeField()
    created_at = models.DateTimeField(auto_now_add=True)
    width = models.PositiveSmallIntegerField()
    """The photo's width in pixels. It is 0 for a note, which has no photo."""
    height = models.PositiveSmallIntegerField()
    form_key = models.CharField(max_length=MAX_FORM_KEY_CHARS, blank=True, editable=False)
    """The random key of the form that sent the post. One form makes one post."""

    objects = PostQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at", "id"]
        indexes = [models.Index(fields=["owner", "-created_at"], name="post_owner")]

    def __str__(self) -> str:
        # The admin writes this in its log, so it must not include the post's text.
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("people:post", args=[self.id])

    @property
    def has_photo(self) -> bool:
        return bool(self.width)

    @property
    def photo_url(self) -> str:
        return reverse("people:photo", args=[self.id])

    @property
    def thumbnail_url(self) -> str:
        return reverse("people:thumbnail", args=[self.id])

    @property
    def title(self) -> str:
        return Truncator(self.description.partition("\n")[0]).chars(MAX_TITLE_CHARS)

    @property
    def audience_label(self) -> str:
        return str(AUDIENCES[Audience(self.audience)])

    @property
    def point(self) -> Point:
        return Point(self.lat, self.lon)

    @property
    def address(self) -> Address:
        return Address(**self.address_parts)

    @property
    def local_time(self) -> datetime:
        """Return when the photo was taken, in the time zone of its place."""
        return self.taken_at.astimezone(ZoneInfo(self.timezone))

    @property
    def location(self) -> Location:
        town = current_gazetteer().reverse(self.point).town
        return Location(self.point, self.place, self.address, town, Precision(self.precision))

    def move_to(self, location: Location) -> None:
        self.lat, self.lon = location.point.lat, location.point.lon
        self.precision = (location.precision or Precision.HOUSE).value
        self.place, self.address_parts = location.label, asdict(location.address)
        self.timezone = (location.town and location.town.timezone) or "UTC"


class Follow(models.Model):
    """One user following another. It is only a request until it is approved."""

    follower = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="following")
    followed = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="followers")
    approved = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["follower", "followed"], name="follow_once"),
            models.CheckConstraint(condition=~Q(follower=F("followed")), name="follow_another"),
        ]

    def __str__(self) -> str:
        return f"{self.follower} → {self.followed}"


class Save(models.Model):
    """A saved place. Only its id is stored, so nothing remains of a post that is made private."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="saves")
    place_id = models.CharField(max_length=ID_LENGTH)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "place_id"], name="save_once")]

    def __str__(self) -> str:
        return self.place_id


class Interest(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="interests")
    words = models.CharField(max_length=limits.MAX_INTEREST_CHARS)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.words


class Token(models.Model):
    """An API token, with which an app acts as the user. Only a hash of its secret is stored."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used = models.DateField(null=True, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name
