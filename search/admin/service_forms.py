"""The admin's form for a service, which shows the place as visitors see it."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from search.directory.forms import ServiceForm, fault_in
from search.directory.matching import exact_key
from search.directory.models import Service
from search.directory.services import VOTED_FIELDS, correction_of, service_of
from search.places.place import Place
from search.places.visibility import place_by_id

FOLLOWS_SOURCES = _(
    "This comes from the place’s other sources, and follows them unless you change it."
)


class AdminServiceForm(ServiceForm):
    """Fills the service's empty details from the other sources, and stores only those changed."""

    place: Place | None = None
    """A subclass names the found place that a new service corrects."""

    def __init__(self, *args: Any, instance: Service | None = None, **options: Any) -> None:
        if self.place and instance is None:
            instance = correction_of(self.place)
        super().__init__(*args, instance=instance, **options)
        self._before = self.instance.details
        shown = self.place or place_by_id(self.instance.id)
        for name in VOTED_FIELDS:
            if name in self.fields:  # Someone who may only look gets no fields.
                self._fill_from(shown, name)

    def _fill_from(self, place: Place | None, name: str) -> None:
        # The form brings back what it showed, since the sources may change while it is open.
        self.fields[f"shown_{name}"] = forms.CharField(required=False, widget=forms.HiddenInput)
        if place is None or self._before[name]:
            return
        value = getattr(place, name)
        if value and not fault_in(name, value):
            self.initial[name] = self.initial[f"shown_{name}"] = value
            self.fields[name].help_text = FOLLOWS_SOURCES

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if self.errors:
            return data
        for name in VOTED_FIELDS:
            shown = data[f"shown_{name}"]
            if shown and self.data.get(name, "").strip() == shown:
                data[name] = ""
        if self.instance._state.adding:
            self._refuse_needless(data)
        return data

    def _refuse_needless(self, data: dict[str, Any]) -> None:
        """Refuse a service that is there already, as when the form is sent twice."""
        new = Service(**{name: data[name] for name in ServiceForm.Meta.fields})
        existing = self.place and service_of(self.place)
        for other in Service.objects.filter(name__iexact=new.name):
            if exact_key(other) == exact_key(new):
                existing = other
        if existing:
            link = reverse("admin:directory_service_change", args=[existing.id])
            message = _("This service is in the directory already")
            raise ValidationError(format_html('<a href="{}">{}</a>.', link, message))
        if self.place and not self.edited_fields():
            raise ValidationError(_("Nothing has been changed, so there is nothing to correct."))

    def edited_fields(self) -> list[str]:
        """Return the fields in which the operator has changed more than white space.

        Django's `changed_data` will not do, because browsers rewrite line breaks in unedited text.
        """
        edited = []
        for name in ServiceForm.Meta.fields:
            before = self._before[name]
            if name in VOTED_FIELDS:
                before = self.cleaned_data[f"shown_{name}"] or before
            if str(self.data.get(name, "")).split() != str(before).split():
                edited.append(name)
        return edited

    def removed_values(self) -> dict[str, str]:
        """Return the details that the operator has emptied, with the values that they had."""
        removed = {}
        for name in VOTED_FIELDS:
            before = self.cleaned_data[f"shown_{name}"] or self._before[name]
            if before and not self.data.get(name, "").strip():
                removed[name] = before
        return removed

    def has_lost_postcode(self) -> bool:
        return bool(self.data.get("postcode")) and not self.cleaned_data["postcode"]
