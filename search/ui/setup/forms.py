"""The forms that choose a town and start its loads."""

from typing import Any

from django import forms
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from gazetteer.current import current_gazetteer
from gazetteer.datasets.area import find_area
from gazetteer.datasets.store import MAX_SOURCE_BYTES
from gazetteer.errors import GazetteerError
from gazetteer.lookup import Location
from search.jobs.models import Job
from search.jobs.tasks import wake_workers
from search.people.account_forms import PlainLabels
from search.sources.map_data import loads
from search.sources.map_data.models import Load
from search.ui.setup.capacity import max_upload_bytes, server_resources
from search.ui.setup.plan import SetupPlan
from search.ui.setup.region_offer import RegionOption, weigh_region

MAX_NAMESAKES = 4
PBF_MARK = b"OSMHeader"
PBF_HEAD_BYTES = 20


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
    region = forms.CharField(max_length=100, required=False)
    other_region = forms.CharField(
        label=_("Its name, as Geofabrik spells it"), max_length=100, required=False
    )

    def __init__(self, plan: SetupPlan, *args: Any) -> None:
        super().__init__(*args)
        self._plan = plan
        self.weighed: list[RegionOption] = []
        """The chosen region comes first, and any smaller ones follow."""

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        region = given.get("other_region") or given.get("region")
        if region:
            try:
                self.weighed = weigh_region(region, self._plan.location.point)
            except GazetteerError as error:
                raise forms.ValidationError(str(error)) from error
        elif not given.get("businesses"):
            raise forms.ValidationError(_("Choose something to download."))
        return given

    @property
    def fits(self) -> bool:
        return not self.weighed or self.weighed[0].fits

    @transaction.atomic
    def start(self) -> list[Job]:
        """Queues the chosen loads. They run one at a time, so the quick one comes first."""
        jobs = []
        if self.cleaned_data["businesses"]:
            area = find_area(current_gazetteer().geocode, self._plan.around)
            jobs.append(loads.request_area(area))
        if self.weighed:
            jobs.append(loads.request_region(self.weighed[0].id))
        wake_workers(Load.KIND)
        return jobs


class UploadForm(PlainLabels, forms.Form):
    file = forms.FileField(
        label=_("Map file"),
        max_length=255,
        help_text=_("An OpenStreetMap extract (.osm.pbf), or Overture’s places (.parquet)."),
    )

    def clean_file(self) -> Any:
        file = self.cleaned_data["file"]
        if file.size > MAX_SOURCE_BYTES:
            message = _("The file is over %(count)d GB.") % {"count": MAX_SOURCE_BYTES // 2**30}
            raise forms.ValidationError(message)
        is_map = PBF_MARK in file.read(PBF_HEAD_BYTES)
        if is_map and file.size > max_upload_bytes(server_resources()):
            raise forms.ValidationError(_("That map is too large for this server."), "too_large")
        return file

    def start(self) -> Job:
        job = loads.request_upload(self.cleaned_data["file"])
        wake_workers(Load.KIND)
        return job
