"""A post as the pages and the API take it."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from gazetteer.current import current_gazetteer
from gazetteer.geometry import Point
from gazetteer.lookup import Location, Precision
from search.errors import ParameterError
from search.people import limits
from search.people.account_forms import PlainLabels
from search.people.models import AUDIENCES, Post
from search.people.photos import FORMATS, Photo, PhotoError, read_photo
from search.people.posts import publish, revise
from search.people.uploads import too_large_message
from search.request import LONGEST_TEXT, clean_text, locate, parse_position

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
        help_text=_("An address or a town. Leave it empty to keep the place."),
        max_length=LONGEST_TEXT,
        required=False,
    )
    lat = forms.FloatField(widget=forms.HiddenInput, required=False)
    lon = forms.FloatField(widget=forms.HiddenInput, required=False)
    taken_at = WallClockField(
        label=_("Time"),
        help_text=_("By the clock of that place. Leave it empty to keep the time."),
        widget=forms.DateTimeInput({"type": "datetime-local"}),
        required=False,
    )

    def __init__(self, post: Post, *args: Any) -> None:
        super().__init__(*args)
        self.initial = {"description": post.description, "audience": post.audience}
        self.post = post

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
        position = parse_position(self.cleaned_data["lat"], self.cleaned_data["lon"])
        if near := clean_text("near", self.cleaned_data["near"]):
            found = locate(current_gazetteer(), near, position or self._known_position())[0]
            return replace(found, precision=found.precision or Precision.TOWN)
        return _exactly_at(position) if position else None

    def _known_position(self) -> Point | None:
        return self.post.point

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
    """What is not given comes from the photo. A photo without a time was taken now."""

    photo = forms.FileField(
        label=_("Photo"),
        widget=forms.FileInput({"accept": ",".join(f"image/{kind.lower()}" for kind in FORMATS)}),
    )
    field_order = ["photo"]

    def __init__(self, post: Post, *args: Any) -> None:
        super().__init__(post, *args)
        self.fields["near"].help_text = _("Leave it empty to take the place from the photo.")
        self.fields["taken_at"].help_text = _("Leave it empty to take the time from the photo.")
        self.fields["photo"].widget.attrs |= {
            "data-most-bytes": limits.PHOTO_BYTES,
            "data-too-large": too_large_message(),
        }

    def clean_photo(self) -> Photo:
        try:
            return read_photo(self.cleaned_data["photo"])
        except PhotoError as error:
            raise ValidationError(str(error)) from error

    def save(self) -> None:
        publish(self.post, self._photo)

    @property
    def _photo(self) -> Photo:
        photo: Photo = self.cleaned_data["photo"]
        return photo

    def _location(self) -> Location:
        if given := super()._location():
            return given
        if self._photo.point:
            return _exactly_at(self._photo.point)
        message = _("This photo does not say where it was taken. Give the place.")
        raise ParameterError("near", str(message))

    def _known_position(self) -> Point | None:
        return self._photo.point

    def _time(self) -> datetime:
        return super()._time() or self._plausible(self._photo.taken_at) or timezone.now()


def _exactly_at(point: Point) -> Location:
    """A measured position is exact, even where the gazetteer knows only the town."""
    return replace(current_gazetteer().reverse(point), precision=Precision.HOUSE)
