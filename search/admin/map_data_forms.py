"""The admin's forms."""

from typing import Any

from django import forms

from gazetteer.current import current_gazetteer
from gazetteer.datasets.area import GREATEST_RADIUS_M, LEAST_RADIUS_M, USUAL_RADIUS_M, find_area
from gazetteer.datasets.store import LARGEST_SOURCE
from gazetteer.errors import GazetteerError

LONGEST_TRIAL = 20_000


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
        initial=USUAL_RADIUS_M // 1000,
        min_value=LEAST_RADIUS_M / 1000,
        max_value=GREATEST_RADIUS_M // 1000,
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

    def clean(self) -> dict[str, Any]:
        around, region, file = map(self.cleaned_data.get, ("around", "region", "file"))
        if not self.errors and sum(map(bool, (around, region, file))) != 1:
            raise forms.ValidationError("Name a place, name a region or choose a file: one only.")
        if around and not self.errors:
            radius_m = round(1000 * (self.cleaned_data["radius_km"] or 0)) or USUAL_RADIUS_M
            try:
                self.cleaned_data["area"] = find_area(current_gazetteer().geocode, around, radius_m)
            except GazetteerError as error:
                self.add_error("around", str(error))
        if file and file.size > LARGEST_SOURCE:
            raise forms.ValidationError(f"The file is over {LARGEST_SOURCE // 2**30} GB.")
        return self.cleaned_data


class TrialForm(forms.Form):
    text = forms.CharField(
        label="Text with addresses",
        max_length=LONGEST_TRIAL,
        widget=forms.Textarea({"rows": 5, "placeholder": "Visit us at 5 Pug Street, Mopsiville."}),
    )
