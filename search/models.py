"""Known places, stored as what each source says about them."""

from enum import StrEnum
from typing import Self

from django.conf import settings
from django.db import models

from gazetteer.geometry import Point
from gazetteer.lookup import Address, Precision

ID_LENGTH = 16
LINKS_MARK = "\t"
"""Begins a passage that is mostly links."""


class SourceName(StrEnum):
    """The sources that Mopsi itself keeps. A loaded data set brings a name of its own."""

    DIRECTORY = "directory"
    WEB = "web"
    POST = "post"
    GAZETTEER = "gazetteer"
    """An address that was searched for. It is never stored."""


class Authority(models.IntegerChoices):
    """Whose word it is. The higher one wins where listings of one place disagree."""

    THIRD_PARTY = 1
    MAP = 2
    OWNER = 3
    OPERATOR = 4


class Audience(models.TextChoices):
    PUBLIC = "public"
    FOLLOWERS = "followers"
    PRIVATE = "private"


class Listing(models.Model):
    """What one page, map entry, directory row or post says about one place.

    Write listings through `search.places.store`, which keeps the derived fields in step.
    """

    key = models.CharField(max_length=ID_LENGTH, editable=False)
    """The same whenever this source names this place again."""
    place_id = models.CharField(max_length=ID_LENGTH, editable=False)
    """Shared by the listings of one real place: the key of the first."""
    source = models.CharField(max_length=32)
    authority = models.SmallIntegerField(choices=Authority)
    dataset = models.CharField(max_length=64, blank=True)
    """A listing from a data set shows only while the gazetteer has this data set."""
    page = models.TextField(blank=True)
    """Where a web listing was found, or the path of a post."""
    anchor = models.CharField(max_length=ID_LENGTH, blank=True, default="", db_default="")
    """Of a crawled site: the key of the listing whose link led to it."""
    tied_to = models.CharField(max_length=ID_LENGTH, blank=True, default="", db_default="")
    """The place that it belongs to whatever it says: one that it corrects, or has moved from."""
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True)
    audience = models.CharField(max_length=9, choices=Audience, default=Audience.PUBLIC)

    name = models.TextField(blank=True)
    other_names = models.TextField(blank=True)
    """In other languages, shorter, or former: one a line."""
    street = models.TextField(blank=True)
    housenumber = models.TextField(blank=True)
    postcode = models.TextField(blank=True)
    city = models.TextField(blank=True)
    region = models.TextField(blank=True)
    country_code = models.CharField(max_length=2, blank=True)
    lat = models.FloatField()
    lon = models.FloatField()
    precision = models.CharField(max_length=8, default=Precision.HOUSE.value)
    outline = models.JSONField(null=True, blank=True)
    """West, south, east and north of its building or grounds."""
    url = models.TextField(blank=True)
    image = models.TextField(blank=True)
    logo = models.TextField(blank=True)
    phone = models.TextField(blank=True)
    opening_hours = models.TextField(blank=True)
    categories = models.TextField(blank=True)
    """Map tags such as "amenity=cafe", parted by spaces, the main one first."""
    facts = models.JSONField(default=dict, blank=True)
    """All else that it says, by name: {"wifi": "yes", "price": "12 €"}."""
    heading = models.TextField(blank=True)
    """What else counts as much as the name: its brand, or the page's title."""
    passages = models.TextField(blank=True)
    """The text about the place, one block a line."""
    passage_pages = models.JSONField(null=True, blank=True)
    """Where the text is from several pages: each one's address, and its number of passages."""
    language = models.CharField(max_length=2, blank=True)
    updated = models.DateField(null=True, blank=True)
    closed = models.BooleanField(default=False)
    """For good, or moved away."""
    prominence = models.FloatField(default=0)
    """From -1, where its source doubts that it exists, to 1 for a famous landmark."""

    first_seen = models.DateTimeField(null=True, blank=True, editable=False)
    """When a page or the directory first named the place."""
    seen_at = models.DateTimeField(null=True, blank=True)
    """When the page last named the place."""
    checked_at = models.DateTimeField(null=True, blank=True)
    missing_since = models.DateTimeField(null=True, blank=True)

    # Derived from the above, for the indexes.
    cell = models.BigIntegerField(editable=False)
    door = models.CharField(max_length=ID_LENGTH, blank=True, editable=False)
    site = models.CharField(max_length=260, blank=True, editable=False)
    head_terms = models.TextField(blank=True, editable=False)
    passage_terms = models.TextField(blank=True, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "dataset"], name="listing_key")]
        indexes = [
            models.Index(fields=["place_id"], name="listing_place"),
            models.Index(fields=["cell"], name="listing_cell"),
            models.Index(fields=["door"], name="listing_door"),
            models.Index(fields=["site"], name="listing_site"),
            models.Index(fields=["anchor"], name="listing_anchor", condition=~models.Q(anchor="")),
            models.Index(fields=["source", "dataset"], name="listing_source"),
            models.Index(
                fields=["page"],
                name="listing_page",
                condition=models.Q(source=SourceName.WEB.value),
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def page_of(self, passage: int) -> str:
        """The address of the page that this passage is from."""
        for url, count in self.passage_pages or ():
            if (passage := passage - count) < 0:
                return str(url)
        return self.page

    def at(self, point: Point, address: Address) -> Self:
        self.point, self.address = point, address
        return self

    @property
    def point(self) -> Point:
        return Point(self.lat, self.lon)

    @point.setter
    def point(self, point: Point) -> None:
        self.lat, self.lon = point.lat, point.lon

    @property
    def address(self) -> Address:
        return Address(*(getattr(self, part) or None for part in Address.__match_args__))

    @address.setter
    def address(self, address: Address) -> None:
        for part in Address.__match_args__:
            setattr(self, part, getattr(address, part) or "")


class TermsVersion(models.Model):
    """One row: by which rules and word lists the listings' terms were derived."""

    version = models.CharField(max_length=32, primary_key=True)

    def __str__(self) -> str:
        return self.version


class Word(models.Model):
    """A word that some public listing has: what a typing slip may have meant."""

    text = models.CharField(max_length=32, primary_key=True)

    def __str__(self) -> str:
        return self.text


class FormerId(models.Model):
    """An id that was given out, and is no longer any listing's key."""

    id = models.CharField(max_length=ID_LENGTH, primary_key=True)
    successor = models.CharField(max_length=ID_LENGTH)

    def __str__(self) -> str:
        return self.id


class Ruling(models.Model):
    """The operator's word on two listings, by their keys in order: one place, or two."""

    first = models.CharField(max_length=ID_LENGTH)
    second = models.CharField(max_length=ID_LENGTH, db_index=True)
    same = models.BooleanField()
    names = models.TextField(blank=True)
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="ruling_once")]

    def __str__(self) -> str:
        return self.names


class CancelledValue(models.Model):
    """What is not shown of a place, whichever source says it."""

    place_id = models.CharField(max_length=ID_LENGTH, db_index=True)
    name = models.TextField(blank=True)
    field = models.TextField()
    """A listing's field, or the name of a fact."""
    value = models.TextField()
    cancelled_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.name}: {self.value}"


class HiddenPlace(models.Model):
    """Never shown again, whichever source names it."""

    place_id = models.CharField(max_length=ID_LENGTH, unique=True)
    name = models.TextField(blank=True)
    hidden_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name or self.place_id


class HiddenSite(models.Model):
    """Nothing that this site or its subdomains say is shown."""

    site = models.CharField(max_length=260, unique=True, help_text="Such as example.com")
    hidden_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.site
