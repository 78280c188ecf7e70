"""The forms of the admin's pages for map data."""

from typing import Any

from django import forms

from gazetteer.current import current_gazetteer
from gazetteer.datasets.area import (
    DEFAULT_AREA_RADIUS_M,
    MAX_AREA_RADIUS_M,
    MIN_AREA_RADIUS_M,
    find_area,
)
from gazetteer.datasets.store import MAX_SOURCE_BYTES
from gazetteer.errors import GazetteerError
from search.sources.map_data import loads

MAX_TEXT_CHARS = 20_000


class LoadForm(forms.Form):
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

    def clean_file(self) -> Any:
        file = self.cleaned_data["file"]
        if file and file.size > MAX_SOURCE_BYTES:
            raise forms.ValidationError(f"The file is over {MAX_SOURCE_BYTES // 2**30} GB.")
        return file

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if self.errors:
            return given
        sources = [name for name in ("around", "region", "file") if given[name]]
        if len(sources) != 1:
            raise forms.ValidationError("Name a place, name a region or choose a file: one only.")
        if given["around"]:
            radius_m = DEFAULT_AREA_RADIUS_M
            if given["radius_km"]:
                radius_m = round(1000 * given["radius_km"])
            try:
                given["area"] = find_area(current_gazetteer().geocode, given["around"], radius_m)
            except GazetteerError as error:
                self.add_error("around", str(error))
        return given

    def request_load(self, replaces: str) -> None:
        given = self.cleaned_data
        if given["around"]:
            loads.request_area(given["area"], replaces)
        elif given["region"]:
            loads.request_region(given["region"], replaces)
        else:
            loads.request_upload(given["file"], replaces)


class TryAddressesForm(forms.Form):
    text = forms.CharField(
        label="Text with addresses",
        max_length=MAX_TEXT_CHARS,
        widget=forms.Textarea({"rows": 5, "placeholder": "Visit us at 5 Pug Street, Mopsiville."}),
    )
