"""The operator's services, and users' reports of places that are wrong."""

import secrets
from operator import attrgetter
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from gazetteer.geometry import Point
from gazetteer.lookup import Address, Precision
from search.models import ID_LENGTH, Listing

DETAILS = """name kinds description street housenumber postcode city region country_code lat lon
    precision phone opening_hours url image""".split()
"""The fields that describe a service. Imports compare them, and exports write them."""
MAX_FORMER_VERSIONS = 20


def new_service_id() -> str:
    """Return a random id. It starts with a letter, so that spreadsheets keep it as text."""
    return f"s{secrets.token_hex(ID_LENGTH)}"[:ID_LENGTH]


class Service(models.Model):
    """A place in the directory.

    Saving or deleting it also updates its listing, whose key is the service's id.
    """

    id = models.CharField(
        primary_key=True, max_length=ID_LENGTH, default=new_service_id, editable=False
    )
    place_id = models.CharField(max_length=ID_LENGTH, blank=True, editable=False)
    """The id of the found place from which this service was made, if any."""
    name = models.CharField(_("name"), max_length=200)
    kinds = models.CharField(
        _("kinds"),
        max_length=500,
        blank=True,
        help_text=_("Words or map tags, the main one first: cafe, lunch, shop=books"),
    )
    description = models.TextField(_("description"), max_length=4000, blank=True)
    street = models.CharField(
        _("street"),
        max_length=200,
        blank=True,
        help_text=_("You can type the whole address here."),
    )
    housenumber = models.CharField(_("house number"), max_length=40, blank=True)
    postcode = models.CharField(_("postcode"), max_length=20, blank=True)
    city = models.CharField(_("town"), max_length=100, blank=True)
    region = models.CharField(_("state or province"), max_length=100, blank=True)
    country_code = models.CharField(_("country"), max_length=2, blank=True)
    lat = models.FloatField(
        _("latitude"), validators=[MinValueValidator(-90), MaxValueValidator(90)]
    )
    lon = models.FloatField(
        _("longitude"), validators=[MinValueValidator(-180), MaxValueValidator(180)]
    )
    precision = models.CharField(_("pinned at"), max_length=8, default=Precision.HOUSE.value)
    phone = models.CharField(_("phone"), max_length=40, blank=True)
    opening_hours = models.CharField(
        _("opening hours"),
        max_length=500,
        blank=True,
        help_text=_("Such as Mon-Fri 9-17, Sat 10-14, or in OpenStreetMap’s syntax."),
    )
    url = models.URLField(_("website"), max_length=2000, blank=True)
    image = models.URLField(_("picture’s address"), max_length=2000, blank=True)
    updated = models.DateField(_("updated"), auto_now=True)
    imported = models.JSONField(default=dict, editable=False)
    """The cells that spreadsheets last gave for it, by column."""
    former = models.JSONField(default=list, editable=False)
    """Its earlier names and addresses, under which a spreadsheet may still have it."""
    is_copy = models.BooleanField(default=False, db_default=False, editable=False)
    """It was copied from a reported place and never saved, so it overrules nothing."""

    class Meta:
        ordering = ["name", "id"]
        verbose_name = _("service")
        verbose_name_plural = _("services")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("ui:place", args=[self.id])

    @property
    def point(self) -> Point:
        return Point(self.lat, self.lon)

    @property
    def address(self) -> Address:
        return Address(*(getattr(self, part) or None for part in Address.__match_args__))

    @property
    def details(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in DETAILS}

    def move_to(self, point: Point, precision: Precision) -> None:
        self.lat, self.lon, self.precision = point.lat, point.lon, precision.value

    def returns_from(self, old: "Service") -> bool:
        """Return whether it goes from the old name and address back to earlier ones."""
        wording = attrgetter("name", "street", "housenumber", "city")
        earlier = [wording(Service(**former)) for former in self.former]
        return wording(self) != wording(old) and wording(self) in earlier

    def remember_if_changed(self, new: dict[str, Any]) -> None:
        """Add the current name and address to `former`, if the `new` details will change them."""
        fields = ("name", "street", "housenumber", "city", "lat", "lon")
        current = {name: getattr(self, name) for name in fields}
        is_changed = any(new[name] != current[name] for name in fields)
        if is_changed and current not in self.former:
            self.former = [*self.former, current][-MAX_FORMER_VERSIONS:]


class Import(models.Model):
    """The changes from one spreadsheet, either awaiting confirmation or applied last."""

    file_name = models.TextField()
    summary = models.TextField()
    changes = models.JSONField()
    """A list with the fields of each `changes.Change`."""
    is_confirmed = models.BooleanField(default=False)

    class Meta:
        ordering = ["-id"]
        default_permissions = ()

    def __str__(self) -> str:
        return self.file_name


class FoundPlace(Listing):
    """A listing from the web or from map data, as the admin shows it."""

    class Meta:
        proxy = True
        default_permissions = ["view"]
        verbose_name = _("found place")
        verbose_name_plural = _("found places")


class Report(models.Model):
    """A user's report that a place or post is wrong. Its sender is not stored."""

    class Reason(models.TextChoices):
        CLOSED = "closed", _("It has closed")
        MISPLACED = "misplaced", _("The address or the pin is wrong")
        WRONG = "wrong", _("The name, hours or other details are wrong")
        UNFIT = "unfit", _("It is not a real place, or is spam or abuse")

    class Status(models.TextChoices):
        OPEN = "open", _("Waiting")
        HIDDEN = "hidden", _("Hidden")
        CORRECTED = "corrected", _("Corrected")
        DISMISSED = "dismissed", _("Dismissed")

    place_id = models.CharField(max_length=ID_LENGTH, db_index=True)
    name = models.TextField(_("place"), blank=True)
    """It is empty for a post, so that no copy of the text remains once its owner removes it."""
    reason = models.CharField(_("reason"), max_length=9, choices=Reason)
    note = models.TextField(_("note"), max_length=1000, blank=True)
    status = models.CharField(_("status"), max_length=9, choices=Status, default=Status.OPEN)
    created_at = models.DateTimeField(_("reported"), auto_now_add=True)

    class Meta:
        ordering = ["created_at", "id"]
        verbose_name = _("report")
        verbose_name_plural = _("reports")

    def __str__(self) -> str:
        return self.name or str(_("post")).capitalize()


POST_REASONS = {
    Report.Reason.UNFIT.value: _("It is spam or abuse, or shows something private"),
    Report.Reason.MISPLACED.value: _("Its position is wrong"),
    Report.Reason.WRONG.value: _("It is untrue or out of date"),
}
"""These are the reasons for reporting a post, as they read of one."""
