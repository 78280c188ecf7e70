"""The forms that choose a town and start its loads."""

from typing import Any

from django import forms
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from gazetteer.current import current_gazetteer
from gazetteer.datasets.area import find_area
from gazetteer.datasets.store import MAX_SOURCE_BYTES
from gazetteer.lookup import Location
from search.jobs.models import Job
from search.jobs.tasks import wake_workers
from search.people.account_forms import PlainLabels
from search.sources.map_data import loads
from search.sources.map_data.models import Load
from search.ui.setup.plan import SetupPlan

MAX_NAMESAKES = 4


class TownForm(PlainLabels, forms.Form):
    near = forms.CharField(
        label=_("Town or address"),
        max_length=100,
        widget=forms.TextInput({"autocomplete": "off", "enterkeyhint": "next"}),
    )

    def clean_near(self) -> list[Location]:
        """Returns the places of that name, with the likeliest first."""
        found = current_gazetteer().geocode(self.cleaned_data["near"], None, 1 + MAX_NAMESAKES)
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
    def start(self, plan: SetupPlan) -> list[Job]:
        """Queues the chosen loads. They run one at a time, so the quick one comes first."""
        jobs = []
        if self.cleaned_data["businesses"]:
            area = find_area(current_gazetteer().geocode, plan.around)
            jobs.append(loads.request_area(area))
        if self.cleaned_data["with_region"]:
            jobs.append(loads.request_region(self.cleaned_data["region"]))
        wake_workers(Load.KIND)
        return jobs


class UploadForm(PlainLabels, forms.Form):
    file = forms.FileField(
        label=_("Map file"),
        max_length=255,
        help_text=_("An OpenStreetMap extract (.osm.pbf), or Overture’s places (.parquet)."),
    )

    def clean_file(self) -> Any:
        if self.cleaned_data["file"].size > MAX_SOURCE_BYTES:
            message = _("The file is over %(count)d GB.") % {"count": MAX_SOURCE_BYTES // 2**30}
            raise forms.ValidationError(message)
        return self.cleaned_data["file"]

    def start(self) -> Job:
        job = loads.request_upload(self.cleaned_data["file"])
        wake_workers(Load.KIND)
        return job
