"""A post as the pages and the API take it."""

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
from search.people import limits
from search.people.account_forms import PlainLabels
from search.people.models import AUDIENCES, Post
from search.people.photos import FORMATS, Photo, PhotoError, position_of, read_photo
from search.people.place_choices import PlaceChoice, exactly_at, location_of, place_choices
from search.people.posts import publish, revise
from search.people.uploads import too_large_message
from search.request import MAX_TEXT_CHARS, clean_text, parse_position

ACCEPTED_TYPES = (*(f"image/{kind.lower()}" for kind in FORMATS), "image/heic", ".heic")
EARLIEST = datetime(1826, 1, 1, tzinfo=UTC)
CLOCK_SLACK = timedelta(days=1)
"""A camera may still keep the time of another zone."""


class WallClockField(forms.DateTimeField):
    """Leaves a time without a zone as it is, where Django would take it for the server's."""

    def to_python(self, value: Any) -> datetime | None:
        if value in self.empty_values:
            return None
        try:
            return datetime.fromisoformat(str(value).strip())
        except ValueError as error:
            raise ValidationError(self.error_messages["invalid"], code="invalid") from error


class LinesField(forms.CharField):
    """Text whose line breaks count as one character, as browsers count them."""

    def to_python(self, value: Any) -> str:
        lines = (super().to_python(value) or "").splitlines()
        return "\n".join(" ".join(line.split()) for line in lines)


class PostForm(PlainLabels, forms.Form):
    """Changes a post. Its place and time stay as they are unless others are given."""

    description = LinesField(
        label=_("Description"),
        max_length=limits.DESCRIPTION_LENGTH,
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
    """The `ticket` of one of the choices."""
    lat = forms.FloatField(widget=forms.HiddenInput, required=False)
    lon = forms.FloatField(widget=forms.HiddenInput, required=False)
    taken_at = WallClockField(
        label=_("Time"),
        help_text=_("By the clock of that place. Leave it empty to keep the time."),
        widget=forms.DateTimeInput({"type": "datetime-local"}),
        required=False,
    )

    def __init__(self, post: Post, *args: Any, can_ask: bool = False) -> None:
        """A page `can_ask` which place was meant, and so guesses less than the API."""
        super().__init__(*args)
        self.initial = {"description": post.description, "audience": post.audience}
        self.fields["near"].widget.attrs["autocomplete"] = "off"
        self.post = post
        self.choices: list[PlaceChoice] = []
        """What to choose from, when the typed place was refused."""
        self._can_ask = can_ask

    def clean(self) -> None:
        if self.errors:
            return
        given = self.cleaned_data
        self.post.description = given["description"]
        self.post.audience = given["audience"] or self.post.audience
        try:
            if location := self._location():
                self.post.move_to(location)
            if taken_at := self._time():
                self.post.taken_at = taken_at
        except ParameterError as error:
            self.add_error(error.parameter, error.message)

    def save(self) -> None:
        revise(self.post)

    def _location(self) -> Location | None:
        given = self.cleaned_data
        position = parse_position(given["lat"], given["lon"])
        if chosen := location_of(given["place"]):
            return chosen
        if near := clean_text("near", given["near"]):
            return self._place_called(near, exactly_at(position) if position else self._origin())
        return exactly_at(position) if position else None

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
        given = self.cleaned_data["taken_at"]
        if given and not self._plausible(given):
            raise ParameterError("taken_at", str(_("No photo can have been taken at that time.")))
        return self._plausible(given)

    def _plausible(self, time: datetime | None) -> datetime | None:
        if time and time.tzinfo is None:
            time = time.replace(tzinfo=ZoneInfo(self.post.timezone))
        return time if time and EARLIEST <= time <= timezone.now() + CLOCK_SLACK else None


class NewPostForm(PostForm):
    """What is not given comes from the photo, if there is one. Without a time, it is now."""

    photo = forms.FileField(
        label=_("Photo"),
        help_text=_("Without one, the post is a note."),
        widget=forms.FileInput({"accept": ",".join(ACCEPTED_TYPES)}),
        required=False,
    )
    field_order = ["photo"]

    def __init__(self, post: Post, *args: Any, **options: Any) -> None:
        super().__init__(post, *args, **options)
        self.fields["near"].help_text = _(
            "A business, an address or a town. Leave it empty to take the place from the photo."
        )
        self.fields["taken_at"].help_text = _("Leave it empty for the photo’s time, or else now.")
        self.fields["photo"].widget.attrs |= {
            "data-most-bytes": limits.PHOTO_BYTES,
            "data-too-large": too_large_message(),
        }

    def clean_photo(self) -> Photo | None:
        try:
            return read_photo(file) if (file := self.cleaned_data["photo"]) else None
        except PhotoError as error:
            raise ValidationError(str(error)) from error

    def save(self, submission: str = "") -> None:
        publish(self.post, self._photo, submission)

    @property
    def _photo(self) -> Photo | None:
        photo: Photo | None = self.cleaned_data["photo"]
        return photo

    def _location(self) -> Location:
        if location := super()._location() or self._origin():
            return location
        if self._photo:
            message = _("This photo does not say where it was taken. Give the place.")
        else:
            message = _("Give the place that the note is about.")
        raise ParameterError("near", str(message))

    def _origin(self) -> Location | None:
        return exactly_at(self._photo.point) if self._photo and self._photo.point else None

    def _time(self) -> datetime:
        by_camera = self._plausible(self._photo.taken_at) if self._photo else None
        return super()._time() or by_camera or timezone.now()


class PlaceQuestionForm(forms.Form):
    """What the post's form knows of the place so far."""

    near = forms.CharField(max_length=MAX_TEXT_CHARS, required=False)
    lat = forms.FloatField(min_value=-90, max_value=90, required=False)
    lon = forms.FloatField(min_value=-180, max_value=180, required=False)
    photo = forms.FileField(required=False)

    def position(self) -> Point | None:
        given = self.cleaned_data
        if given["lat"] is not None and given["lon"] is not None:
            return Point(given["lat"], given["lon"])
        return position_of(given["photo"]) if given["photo"] else None
