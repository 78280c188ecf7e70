"""The forms of the admin's pages for map data."""

from dataclasses import replace
from typing import Any

from django import forms

from gazetteer.current import current_gazetteer
from gazetteer.datasets.area import (
    DEFAULT_AREA_RADIUS_M,
    MAX_AREA_RADIUS_M,
    MIN_AREA_RADIUS_M,
    PLURALS,
    Area,
    area_of,
    find_area,
)
from gazetteer.datasets.catalogue import Dataset
from gazetteer.datasets.formats.base import OPENSTREETMAP_MAP, OVERTURE_PLACES
from gazetteer.datasets.store import MAX_SOURCE_BYTES
from gazetteer.errors import GazetteerError
from search.sources.map_data import loads

MAX_TEXT_CHARS = 20_000
SOURCES = {"around": "name a place", "region": "name a region", "file": "choose a file"}


class LoadForm(forms.Form):
    """Asks for a new data set or, given an old one, for what is to replace it."""

    around = forms.CharField(
        label="Around a place",
        required=False,
        max_length=100,
        help_text="A town, or a position such as 62.6, 29.76. Its businesses come from Overture"
        " Maps, and its addresses too in the countries that have them. This is the quickest start.",
    )
    radius_km = forms.FloatField(
        label="Radius in km",
        required=False,
        initial=DEFAULT_AREA_RADIUS_M // 1000,
        min_value=MIN_AREA_RADIUS_M / 1000,
        max_value=MAX_AREA_RADIUS_M // 1000,
    )
    region = forms.CharField(
        label="Or a region",
        required=False,
        max_length=100,
        help_text="Such as finland, berlin or us/oregon. Its map comes from Geofabrik, and its"
        " postcodes from GeoNames.",
    )
    file = forms.FileField(
        label="Or a file",
        required=False,
        max_length=255,
        help_text="OpenStreetMap PBF or XML, Overture's GeoParquet or GeoJSON, GeoNames postcodes"
        " or towns, OpenAddresses, Ryhti, or a sheet (.xlsx or CSV) with street, number, latitude"
        " and longitude. Zipped or gzipped alike.",
    )

    def __init__(self, old: Dataset | None, *args: Any) -> None:
        super().__init__(*args)
        self._replaces = ""
        self._subject = ""
        self._old_area: Area | None = None
        if old:
            self._offer_same_kind(old)

    def _offer_same_kind(self, old: Dataset) -> None:
        """Leaves only the download that gives the same kind of data, filled in as it was made."""
        self._replaces = old.id
        self._subject = _overture_subject(old)
        self._old_area = area_of(old)
        if self._old_area:
            self.initial = {
                "around": self._old_area.name,
                "radius_km": self._old_area.radius_m / 1000,
            }

        if self._subject:
            self.fields["around"].help_text = (
                f"A town, or a position such as 62.6, 29.76. Only its {PLURALS[self._subject]}"
                " are downloaded, from Overture Maps."
            )
        else:
            del self.fields["around"], self.fields["radius_km"]

        if old.kind == OPENSTREETMAP_MAP:
            self.fields["region"].label = "Region"
            self.initial = {"region": old.region}
        else:
            del self.fields["region"]

        if len(self.fields) == 1:
            self.fields["file"].label = "File"
            self.fields["file"].required = True

    def clean_file(self) -> Any:
        file = self.cleaned_data["file"]
        if file and file.size > MAX_SOURCE_BYTES:
            raise forms.ValidationError(f"The file is over {MAX_SOURCE_BYTES // 2**30} GB.")
        return file

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if self.errors:
            return given
        if given["file"]:
            # What Mopsi has filled in is no choice of the operator's.
            for name in ("around", "region"):
                if name not in self.changed_data:
                    given[name] = ""
        offered = [name for name in SOURCES if name in self.fields]
        if sum(bool(given[name]) for name in offered) != 1:
            choices = " or ".join(SOURCES[name] for name in offered)
            raise forms.ValidationError(f"Either {choices}: one only.")
        if given.get("around"):
            try:
                given["area"] = self._area(given["around"], given["radius_km"])
            except GazetteerError as error:
                self.add_error("around", str(error))
        return given

    def _area(self, around: str, radius_km: float | None) -> Area:
        radius_m = round(1000 * (radius_km or self["radius_km"].initial))
        if self._old_area and "around" not in self.changed_data:
            return replace(self._old_area, radius_m=radius_m)  # Its name may mean another town too.
        return find_area(current_gazetteer().geocode, around, radius_m)

    def request_load(self) -> None:
        given = self.cleaned_data
        if given.get("around"):
            loads.request_area(given["area"], self._replaces, self._subject)
        elif given.get("region"):
            loads.request_region(given["region"], self._replaces)
        else:
            loads.request_upload(given["file"], self._replaces)


def _overture_subject(dataset: Dataset) -> str:
    """Returns Overture's word for what a data set holds, or "" if Overture has no such thing."""
    if dataset.kind == OVERTURE_PLACES:
        return "place"
    if "addresses" in dataset.counts and dataset.kind != OPENSTREETMAP_MAP:
        return "address"
    return ""


class TryAddressesForm(forms.Form):
    text = forms.CharField(
        label="Text with addresses",
        max_length=MAX_TEXT_CHARS,
        widget=forms.Textarea({"rows": 5, "placeholder": "Visit us at 5 Pug Street, Mopsiville."}),
    )
