"""Known places, stored as what each source says about them."""

from enum import StrEnum
from operator import attrgetter
from typing import Self

from django.conf import settings
from django.db import models

from gazetteer.geometry import Point
from gazetteer.lookup import Address, Precision

ID_LENGTH = 16
LINKS_MARK = "\t"
"""This character begins a passage that is mostly links."""
_address_parts = attrgetter(*Address.__match_args__)


class SourceName(StrEnum):
    """The sources that Mopsi itself keeps. A loaded data set brings a name of its own."""

    DIRECTORY = "directory"
    WEB = "web"
    POST = "post"
    GAZETTEER = "gazetteer"
    """This is the source of an address that was searched for. It is never stored."""


class Authority(models.IntegerChoices):
    """Says who is behind a listing. The higher one wins where listings of a place disagree."""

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
    """It is the same whenever this source names this place again."""
    place_id = models.CharField(max_length=ID_LENGTH, editable=False)
    """The listings of one real place share it. It is the key of the first of them."""
    source = models.CharField(max_length=32)
    authority = models.SmallIntegerField(choices=Authority)
    dataset = models.CharField(max_length=64, blank=True)
    """A listing from a data set shows only while the gazetteer has this data set."""
    record_id = models.TextField(blank=True, default="", db_default="")
    """It is the data set's own id for the place, such as OpenStreetMap's "n123"."""
    page = models.TextField(blank=True)
    """It is the URL where a web listing was found, or the path of a post."""
    anchor = models.CharField(max_length=ID_LENGTH, blank=True, default="", db_default="")
    """For a crawled site, it is the key of the listing whose link led there."""
    tied_to = models.CharField(max_length=ID_LENGTH, blank=True, default="", db_default="")
    """The listing always belongs to this place, from which its page says that it has moved."""
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True)
    audience = models.CharField(max_length=9, choices=Audience, default=Audience.PUBLIC)

    name = models.TextField(blank=True)
    other_names = models.TextField(blank=True)
    """It holds translated, shorter and former names, one on each line."""
    translated_names = models.JSONField(null=True, blank=True)
    """It holds the name in other languages, by their codes."""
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
    """It holds the west, south, east and north edges of the building or grounds."""
    url = models.TextField(blank=True)
    image = models.TextField(blank=True)
    logo = models.TextField(blank=True)
    phone = models.TextField(blank=True)
    opening_hours = models.TextField(blank=True)
    categories = models.TextField(blank=True)
    """It holds map tags such as "amenity=cafe", separated by spaces, the main one first."""
    facts = models.JSONField(default=dict, blank=True)
    """It holds all other details by name, such as  {"wifi": "yes", "price": "12 €"}."""
    lines = models.TextField(blank=True, default="", db_default="")
    """It holds the lines of public transport that call here, as `format_lines` writes them."""
    heading = models.TextField(blank=True)
    """It is the brand or the page's title, and counts as much as the name in a search."""
    passages = models.TextField(blank=True)
    """It is the text about the place, with one block on each line."""
    passage_pages = models.JSONField(null=True, blank=True)
    """If the text is from several pages, it holds each one's URL and number of passages."""
    language = models.CharField(max_length=2, blank=True)
    updated = models.DateField(null=True, blank=True)
    closed = models.BooleanField(default=False)
    """It is true if the place has closed for good, or has moved away."""
    prominence = models.FloatField(default=0)
    """It ranges from -1, where its source doubts that it exists, to 1 for a famous landmark."""
    confidence = models.FloatField(null=True, blank=True)
    """It is how sure the source says it is that the place exists, from 0 to 1."""
    supplier = models.CharField(max_length=32, blank=True, default="", db_default="")
    """It names who gave the record to a source that gathers many, as Overture does."""
    alternate_tags = models.TextField(blank=True, default="", db_default="")
    """It holds those of the categories that do not come from the record's main kind."""
    findings = models.TextField(blank=True, default="", db_default="")
    """It holds what a comparison with the map and the neighbours found, separated by spaces."""
    dead_url = models.TextField(blank=True, default="", db_default="")
    """The crawler found this link gone, parked or someone else's."""

    first_seen = models.DateTimeField(null=True, blank=True, editable=False)
    """It is when a page or the directory first named the place."""
    seen_at = models.DateTimeField(null=True, blank=True)
    """It is when the page last named the place."""
    checked_at = models.DateTimeField(null=True, blank=True)
    missing_since = models.DateTimeField(null=True, blank=True)

    # Derived from the above, for the indexes.
    cell = models.BigIntegerField(editable=False)
    door = models.CharField(max_length=ID_LENGTH, blank=True, editable=False)
    """It is a code for the street address, which listings at the same address share."""
    site = models.CharField(max_length=260, blank=True, editable=False)
    head_terms = models.TextField(blank=True, editable=False)
    passage_terms = models.TextField(blank=True, editable=False)
    item_terms = models.TextField(blank=True, editable=False, default="", db_default="")
    """It holds the terms of all its items, and is empty if it has none."""

    new_items: "list[ListedItem] | None" = None
    """Storing the listing replaces its items with these."""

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
        """Returns the URL of the page that the passage with this index is from."""
        for url, count in self.passage_pages or ():
            passage -= count
            if passage < 0:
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
        return Address(*[part or None for part in _address_parts(self)])

    @address.setter
    def address(self, address: Address) -> None:
        for part in Address.__match_args__:
            setattr(self, part, getattr(address, part) or "")


class IndexedPlace(models.Model):
    """A place as searches find it. `search.places.indexing` derives it from its listings.

    A place that is hidden or has closed has no row. The short columns come first, since a search
    reads them of many more rows than it shows.
    """

    id = models.BigIntegerField(primary_key=True)
    """It has the cell in its high bits, so that neighbours lie together, and a listing's id."""
    place_id = models.CharField(max_length=ID_LENGTH)
    lat = models.FloatField()
    lon = models.FloatField()
    site = models.CharField(max_length=260)
    """It is the site of an unconfirmed or untrusted page that names the place."""
    country_code = models.CharField(max_length=2)
    opening_hours = models.TextField()
    updated_day = models.IntegerField()
    """It is the ordinal number of the date, or 0."""
    notability = models.FloatField()
    is_reliable = models.BooleanField()
    """It is true if the place is confirmed, believed and well pinned."""
    is_fading = models.BooleanField()
    """A page no longer names it, so that what it shows changes with time."""
    has_items = models.BooleanField()
    is_post = models.BooleanField()
    details = models.TextField()
    """It holds the listings and what was decided from them, as `search.places.packing` does."""
    head_terms = models.TextField()
    passage_terms = models.TextField()
    item_terms = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["place_id"], name="indexed_place_id")]

    def __str__(self) -> str:
        return self.place_id


class ListedItem(models.Model):
    """A dish, a priced service or an event that a listing's page offers."""

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="items")
    page = models.TextField()
    read_on = models.DateField()
    """Like the other days, it goes by the clock where the place is."""

    name = models.TextField()
    description = models.TextField(blank=True)
    section = models.TextField(blank=True)
    price = models.FloatField(null=True, blank=True)
    currency = models.CharField(max_length=3, blank=True)
    first_day = models.DateField(null=True, blank=True)
    last_day = models.DateField(null=True, blank=True)
    """An item without these two days stands for as long as its page lists it."""
    weekday = models.SmallIntegerField(null=True, blank=True)
    """Between the two days, it holds only on this one. Monday is 0."""
    unchanged_since = models.DateField(null=True, blank=True)
    """For a list of bare weekdays, it is the day on which the list first read as it does now."""
    time = models.TimeField(null=True, blank=True)
    is_event = models.BooleanField(default=False)
    is_lunch = models.BooleanField(default=False)
    diets = models.TextField(blank=True)
    """It holds the ids of facts, separated by spaces."""
    terms = models.TextField(blank=True, editable=False)
    """It has a line each for the name, the description and the section."""

    class Meta:
        indexes = [models.Index(fields=["last_day"], name="item_last_day")]

    def __str__(self) -> str:
        return self.name


class TermsVersion(models.Model):
    """Its one row says which rules and word lists the listings' terms were derived with."""

    version = models.CharField(max_length=32, primary_key=True)

    def __str__(self) -> str:
        return self.version


class Word(models.Model):
    """A word from a public listing, which a typo can be corrected to."""

    text = models.CharField(max_length=32, primary_key=True)

    def __str__(self) -> str:
        return self.text


class FormerId(models.Model):
    """An id that was given out, and is no longer any listing's key."""

    id = models.CharField(max_length=ID_LENGTH, primary_key=True)
    successor = models.CharField(max_length=ID_LENGTH)

    def __str__(self) -> str:
        return self.id


class UnlistedPlace(models.Model):
    """What is left of a listing that a newer release of its data set no longer has."""

    key = models.CharField(max_length=ID_LENGTH, primary_key=True)
    place_id = models.CharField(max_length=ID_LENGTH, db_index=True)
    name = models.TextField(blank=True)
    address = models.TextField(blank=True)
    lat = models.FloatField()
    lon = models.FloatField()
    dataset = models.CharField(max_length=64, db_index=True, default="")
    """The note lasts until this data set is removed, and passes on to one that replaces it."""
    since = models.DateField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name or self.place_id


class RemovedRecord(models.Model):
    """A record of a removed data set, whose corrections wait for it to return under any id."""

    key = models.CharField(max_length=ID_LENGTH, primary_key=True)
    place_id = models.CharField(max_length=ID_LENGTH)
    source = models.TextField()
    name = models.TextField()
    lat = models.FloatField()
    lon = models.FloatField()

    def __str__(self) -> str:
        return self.name

    @property
    def point(self) -> Point:
        return Point(self.lat, self.lon)


class Ruling(models.Model):
    """The operator's decision that two listings are one place, or two. The keys are sorted."""

    first = models.CharField(max_length=ID_LENGTH)
    second = models.CharField(max_length=ID_LENGTH, db_index=True)
    same = models.BooleanField()
    names = models.TextField(blank=True)
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="ruling_once")]

    def __str__(self) -> str:
        return self.names


class Tie(models.Model):
    """Says that a service of the directory corrects a listing, however much they now differ."""

    service = models.CharField(max_length=ID_LENGTH)
    key = models.CharField(max_length=ID_LENGTH, db_index=True)
    name = models.TextField(blank=True)
    """It is the listing's name then. Under an unlike name, the listing is another business."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["service", "key"], name="tie_once")]

    def __str__(self) -> str:
        return self.name


class CancelledValue(models.Model):
    """A value that is not shown for a place, whichever source gives it."""

    place_id = models.CharField(max_length=ID_LENGTH, db_index=True)
    name = models.TextField(blank=True)
    field = models.TextField()
    """It is the name of a listing's field, or of a fact."""
    value = models.TextField()
    cancelled_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.name}: {self.value}"


class HiddenPlace(models.Model):
    """A place that is never shown, whichever source names it."""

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
