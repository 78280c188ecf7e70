"""The admin's forms."""

from typing import Any

from django import forms

from gazetteer.datasets.store import LARGEST_SOURCE

LONGEST_TRIAL = 20_000


class LoadForm(forms.Form):
    region = forms.CharField(
        required=False,
        max_length=100,
        help_text="Such as finland, berlin or us/oregon. Its map comes from Geofabrik, and its"
        " postcodes from GeoNames.",
    )
    file = forms.FileField(
        label="Or a file",
        required=False,
        max_length=255,
        help_text="OpenStreetMap PBF or XML, GeoNames postcodes or towns, OpenAddresses, Ryhti, or"
        " CSV with street, number, latitude and longitude. Zipped or gzipped alike.",
    )

    def clean(self) -> dict[str, Any]:
        region, file = self.cleaned_data.get("region"), self.cleaned_data.get("file")
        if not self.errors and bool(region) == bool(file):
            raise forms.ValidationError("Name a region or choose a file, one of the two.")
        if file and file.size > LARGEST_SOURCE:
            raise forms.ValidationError(f"The file is over {LARGEST_SOURCE // 2**30} GB.")
        return self.cleaned_data


class TrialForm(forms.Form):
    text = forms.CharField(
        label="Text with addresses",
        max_length=LONGEST_TRIAL,
        widget=forms.Textarea({"rows": 5, "placeholder": "Visit us at 5 Pug Street, Mopsiville."}),
    )
