"""The forms that choose a town and start its loads."""

from typing import Any

from django import forms
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from gazetteer.current import current_gazetteer
from gazetteer.datasets.store import LARGEST_SOURCE
from gazetteer.lookup import Location
from gazetteer.models import Load
from search.people.account_forms import PlainLabels
from search.sources.map_data import jobs
from search.sources.map_data.tasks import run_loads, start_loading_around
from search.ui.setup.plan import SetupPlan

MOST_NAMESAKES = 4


class TownForm(PlainLabels, forms.Form):
    near = forms.CharField(
        label=_("Town or address"),
        max_length=100,
        widget=forms.TextInput({"autocomplete": "off", "enterkeyhint": "next"}),
    )

    def clean_near(self) -> list[Location]:
        """The likeliest first."""
        found = current_gazetteer().geocode(self.cleaned_data["near"], None, 1 + MOST_NAMESAKES)
        if not found:
            raise forms.ValidationError(_("Mopsi knows no such place. Try the nearest town."))
        return found


class DownloadForm(PlainLabels, forms.Form):
    businesses = forms.BooleanField(required=False)
    with_region = forms.BooleanField(required=False)
    region = forms.CharField(label=_("Region"), max_length=100, required=False)

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if given.get("with_region") and not given.get("region"):
            self.add_error("region", self.fields["region"].error_messages["required"])
        elif not given.get("businesses") and not given.get("with_region"):
            raise forms.ValidationError(_("Choose something to download."))
        return given

    @transaction.atomic
    def start(self, plan: SetupPlan) -> list[Load]:
        """The quick one first, since loads take turns."""
        loads = [start_loading_around(plan.around)] if self.cleaned_data["businesses"] else []
        if self.cleaned_data["with_region"]:
            loads.append(jobs.request_load(None, self.cleaned_data["region"], ""))
            transaction.on_commit(run_loads)
        return loads


class UploadForm(PlainLabels, forms.Form):
    file = forms.FileField(
        label=_("Map file"),
        max_length=255,
        help_text=_("An OpenStreetMap extract (.osm.pbf), or Overture’s places (.parquet)."),
    )

    def clean_file(self) -> Any:
        if self.cleaned_data["file"].size > LARGEST_SOURCE:
            message = _("The file is over %(count)d GB.") % {"count": LARGEST_SOURCE // 2**30}
            raise forms.ValidationError(message)
        return self.cleaned_data["file"]

    def start(self) -> Load:
        load = jobs.request_load(self.cleaned_data["file"], "", "")
        transaction.on_commit(run_loads)
        return load
