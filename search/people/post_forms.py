"""The forms that create and edit posts, for both the pages and the API."""

from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from gazetteer.geometry import Point
from gazetteer.lookup import Location
from search.errors import ParameterError
from search.models import Audience
from search.people import limits
from search.people.account_forms import PlainLabels
from search.people.models import AUDIENCES, MAX_FORM_KEY_CHARS, Post
from search.people.photos import FORMATS, Photo, PhotoError, read_photo, read_position
from search.people.place_choices import (
    PlaceChoice,
    exact_location,
    parse_signed_location,
    place_choices,
)
from search.people.posts import create_post, update_post
from search.people.uploads import too_large_message
from search.request import MAX_TEXT_CHARS, clean_text, parse_position

ACCEPTED_TYPES = (*(f"image/{kind.lower()}" for kind in FORMATS), "image/heic", ".heic")
MIN_PHOTO_TIME = datetime(1826, 1, 1, tzinfo=UTC)
MAX_CLOCK_SKEW = timedelta(days=1)
"""A time may be this far in the future, because a camera may be set to another time zone."""


class WallClockField(forms.DateTimeField):
    """A time that stays naive if it has no offset. Django would assume the server's time zone."""

    def to_python(self, value: Any) -> datetime | None:
        if value in self.empty_values:
            return None
        try:
            return datetime.fromisoformat(str(value).strip())
        except ValueError as error:
            raise ValidationError(self.error_messages["invalid"], code="invalid") from error


class LinesField(forms.CharField):
    """A text in which a line break counts as one character, as it does in browsers."""

    def to_python(self, value: Any) -> str:
        lines = (super().to_python(value) or "").splitlines()
        return "\n".join(" ".join(line.split()) for line in lines)


class PostForm(PlainLabels, forms.Form):
    """Changes a post. Its place and time stay as they are unless others are given."""

    description = LinesField(
        label=_("Description"),
        max_length=limits.MAX_DESCRIPTION_CHARS,
        widget=forms.Textarea({"rows": 3}),
    )
    audience = forms.ChoiceField(
        label=_("Who can see it"), choices=AUDIENCES, widget=forms.RadioSelect, required=False
    )
    near = forms.CharField(
        label=_("Place"),
        help_text=_("A business, an address or a town. Leave it empty to keep the place."),
        max_length=MAX_TEXT_CHARS,
        required=False,
    )
    place = forms.CharField(required=False)
    """This is the `signed_value` of the `PlaceChoice` that the user picked."""
    choices_for = forms.CharField(required=False)
    """Without a script, this is the text that the choices were listed for."""
    only_picked = forms.BooleanField(required=False)
    """The page's script sets this, so that the post goes to no place that it has not shown."""
    lat = forms.FloatField(widget=forms.HiddenInput, required=False)
    lon = forms.FloatField(widget=forms.HiddenInput, required=False)
    taken_at = WallClockField(
        label=_("Time"),
        help_text=_("By the clock of that place. Leave it empty to keep the time."),
        widget=forms.DateTimeInput({"type": "datetime-local"}),
        required=False,
    )

    def __init__(self, post: Post, *args: Any, can_ask: bool = False) -> None:
        """Set `can_ask` if the user can be asked which place was meant. The API cannot ask."""
        super().__init__(*args)
        self.initial = {"description": post.description, "audience": post.audience}
        self.fields["near"].widget.attrs["autocomplete"] = "off"
        self.post = post
        self.choices: list[PlaceChoice] = []
        """These are offered to the user when the typed place is unknown or ambiguous."""
        self._can_ask = can_ask

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        self.post.description = data["description"]
        self.post.audience = data["audience"] or self.post.audience
        try:
            location = self._location()
            if location:
                self._check_seen(location)
                self.post.move_to(location)
            taken_at = self._time()
            if taken_at:
                self.post.taken_at = taken_at
        except ParameterError as error:
            self.add_error(error.parameter, error.message)

    def save(self) -> None:
        update_post(self.post)

    def _check_seen(self, location: Location) -> None:
        """Ask before a post goes to a place that the page has not shown."""
        data = self.cleaned_data
        is_from_photo = not clean_text("near", data["near"]) and data["lat"] is None
        shares_photos_spot = is_from_photo and self.post.audience != Audience.PRIVATE
        must_be_picked = data["only_picked"] or (self._can_ask and shares_photos_spot)
        if must_be_picked and not data["place"]:
            self.choices = place_choices("", location)
            message = _("Check where the post will be shown, then send it again.")
            raise ParameterError("near", str(message))

    def _location(self) -> Location | None:
        """Return the place that was picked, or else typed, or else given as coordinates."""
        data = self.cleaned_data
        position = parse_position(data["lat"], data["lon"])
        name = clean_text("near", data["near"])
        is_retyped = name and "choices_for" in self.data and data["choices_for"] != data["near"]
        if data["place"] and not is_retyped:
            picked = parse_signed_location(data["place"])
            if picked is None:
                raise ParameterError("near", str(_("Choose the place again.")))
            return picked
        if position is None:
            return self._place_called(name, self._origin()) if name else None
        origin = exact_location(position)
        if name:
            return self._place_called(name, origin)
        return origin

    def _place_called(self, name: str, origin: Location | None) -> Location:
        choices = place_choices(name, origin)
        named = [choice for choice in choices if choice.is_named]
        for choice in named:
            if choice.is_sure or (choice.is_plausible and not self._can_ask):
                return choice.location
        self.choices = choices
        if not named:
            message = _("No place called “%(name)s” is known. Try its address, or a nearby town.")
        elif self._can_ask:
            message = _("Which place is “%(name)s”? Choose it below.")
        else:
            message = _("“%(name)s” may be %(label)s. Give it in full, or give lat and lon.")
        label = named[0].location.label if named else ""
        raise ParameterError("near", message % {"name": name, "label": label})

    def _origin(self) -> Location | None:
        return self.post.location

    def _time(self) -> datetime | None:
        typed = self.cleaned_data["taken_at"]
        time = self._valid_time(typed)
        if typed and not time:
            raise ParameterError("taken_at", str(_("No photo can have been taken at that time.")))
        return time

    def _valid_time(self, time: datetime | None) -> datetime | None:
        """Return the time with a time zone, or None if no photo can have been taken then."""
        if time is None:
            return None
        if time.tzinfo is None:
            time = time.replace(tzinfo=ZoneInfo(self.post.timezone))
        if MIN_PHOTO_TIME <= time <= timezone.now() + MAX_CLOCK_SKEW:
            return time
        return None


class NewPostForm(PostForm):
    """Creates a post.

    A missing place or time comes from the photo, and the time defaults to now.
    """

    photo = forms.FileField(
        label=_("Photo"),
        help_text=_("Without one, the post is a note."),
        widget=forms.FileInput({"accept": ",".join(ACCEPTED_TYPES)}),
        required=False,
    )
    submission = forms.CharField(max_length=MAX_FORM_KEY_CHARS, required=False)
    """The page's script sends the same key with each attempt, whatever was changed between them."""
    field_order = ["photo"]

    def __init__(self, post: Post, *args: Any, **options: Any) -> None:
        super().__init__(post, *args, **options)
        self.fields["near"].help_text = _(
            "A business, an address or a town. Leave it empty to take the place from the photo."
        )
        self.fields["taken_at"].help_text = _("Leave it empty for the photo’s time, or else now.")
        self.fields["photo"].widget.attrs |= {
            "data-max-bytes": limits.MAX_PHOTO_BYTES,
            "data-too-large": too_large_message(),
        }

    def clean_photo(self) -> Photo | None:
        file = self.cleaned_data["photo"]
        if not file:
            return None
        try:
            return read_photo(file)
        except PhotoError as error:
            raise ValidationError(str(error)) from error

    def save(self, submission: str = "") -> None:
        self.post.form_key = self.cleaned_data["submission"]
        create_post(self.post, self._photo, self.post.form_key or submission)

    @property
    def _photo(self) -> Photo | None:
        photo: Photo | None = self.cleaned_data["photo"]
        return photo

    def _location(self) -> Location:
        location = super()._location() or self._origin()
        if location:
            return location
        if self._photo:
            message = _("This photo does not say where it was taken. Give the place.")
        else:
            message = _("Give the place that the note is about.")
        raise ParameterError("near", str(message))

    def _origin(self) -> Location | None:
        if self._photo and self._photo.point:
            return exact_location(self._photo.point)
        return None

    def _time(self) -> datetime:
        time = super()._time()
        if time is None and self._photo:
            time = self._valid_time(self._photo.taken_at)
        return time or timezone.now()


class PlaceLookupForm(forms.Form):
    """The fields from which places are suggested while a post is being written."""

    near = forms.CharField(max_length=MAX_TEXT_CHARS, required=False)
    lat = forms.FloatField(min_value=-90, max_value=90, required=False)
    lon = forms.FloatField(min_value=-180, max_value=180, required=False)
    photo = forms.FileField(required=False)

    def position(self) -> Point | None:
        data = self.cleaned_data
        if data["lat"] is not None and data["lon"] is not None:
            return Point(data["lat"], data["lon"])
        if data["photo"]:
            return read_position(data["photo"])
        return None
