"""Validates a service, whether it comes from the admin's form or from a row of a spreadsheet."""

import re
from collections.abc import Collection
from dataclasses import asdict, replace
from functools import cache
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator, URLValidator
from django.utils.translation import gettext_lazy as _

from gazetteer.current import current_gazetteer
from gazetteer.datasets.formats.base import RowError
from gazetteer.datasets.formats.coordinates import Plausibility, coordinate
from gazetteer.geometry import Point
from gazetteer.index.combined import CombinedIndex, built_in_tables
from gazetteer.locales.countries import with_leading_zeros
from gazetteer.lookup import Address, Lookup, Pin, Precision
from gazetteer.names.countries import country_code, region_code
from search.directory.addressing import revised_address, revised_pin, split_address
from search.directory.models import Service
from search.directory.normalising import (
    international_phone,
    osm_hours,
)

ADDRESS_FIELDS = Address.__match_args__
MAX_ROUNDING_M = 1
"""Coordinates this near to the old ones have only lost some of their decimals."""
_HAS_USER = re.compile(r"\w+://[^/?#]*@")
_ROUNDED_BY_A_SPREADSHEET = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


class DegreesField(forms.FloatField):
    widget = forms.TextInput

    def to_python(self, value: Any) -> Any:
        if value is None:
            return None
        text = str(value).strip()
        if not text:
            return None
        try:
            return coordinate(text)
        except RowError as error:
            raise ValidationError(_("Give degrees, such as 62.6010.")) from error


class LinkField(forms.URLField):
    default_validators = [URLValidator(["http", "https"])]

    def __init__(self, **options: Any) -> None:
        super().__init__(assume_scheme="https", **options)
        self.widget = forms.TextInput({"class": "vURLField", "inputmode": "url"})

    def validate(self, value: str) -> None:
        super().validate(value)
        if _HAS_USER.match(value):  # An email address would pass for a link with a user's name.
            raise ValidationError(self.error_messages["invalid"], code="invalid")


class ServiceForm(forms.ModelForm[Service]):
    """A form that also finds the pin from the address, or the town from the pin."""

    country_code = forms.CharField(label=_("Country"), max_length=100, required=False)
    lat = DegreesField(label=_("Latitude"), min_value=-90, max_value=90, required=False)
    lon = DegreesField(
        label=_("Longitude"),
        min_value=-180,
        max_value=180,
        required=False,
        help_text=_("Leave both empty to pin the service at its address."),
    )
    phone = forms.CharField(
        label=_("Phone"),
        max_length=40,
        required=False,
        validators=[RegexValidator(r"\d", _("Give a phone number."))],
    )
    url = LinkField(label=_("Website"), max_length=2000, required=False)
    image = LinkField(label=_("Picture’s address"), max_length=2000, required=False)

    class Meta:
        model = Service
        fields = [
            *("name", "kinds", "description", *ADDRESS_FIELDS),
            *("lat", "lon", "phone", "opening_hours", "url", "image"),
        ]

    def __init__(self, *args: Any, stated: Collection[str] = (), **options: Any) -> None:
        """Treat the `stated` fields as newly typed, even if their values have not changed."""
        super().__init__(*args, **options)
        self._stated = stated

    def clean_name(self) -> str:
        return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", self.cleaned_data["name"]).split())

    def clean_country_code(self) -> str:
        text: str = self.cleaned_data["country_code"]
        if not text:
            return text
        code = country_code(text)
        if code:
            return code
        raise ValidationError(_("Give a country’s name or its code, such as FI."))

    def clean_phone(self) -> str:
        text: str = self.cleaned_data["phone"]
        if _ROUNDED_BY_A_SPREADSHEET.fullmatch(text):
            raise ValidationError(_("A spreadsheet has rounded this. Format the column as text."))
        return text

    def clean_opening_hours(self) -> str:
        text = ", ".join(self.cleaned_data["opening_hours"].splitlines())
        return osm_hours(text) or text

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        if (data["lat"] is None) != (data["lon"] is None):
            raise ValidationError(_("Give both latitude and longitude, or neither."))
        point = None
        if data["lat"] is not None:
            point = Point(data["lat"], data["lon"])
        typed = Address(*(data[part] or None for part in ADDRESS_FIELDS))
        if not (point or typed.street or typed.city or typed.postcode):
            raise ValidationError(_("Give an address, or latitude and longitude."))

        gazetteer = current_gazetteer()
        if self.instance._state.adding and not self.instance.place_id:
            old = None
            is_placed = bool(point or typed.city or typed.postcode)
            address = split_address(gazetteer, typed, is_placed)
        else:
            old = self.instance
            address = revised_address(gazetteer, old, typed, {*self._stated, *self.changed_data})
        pin = _pin(gazetteer, _normalised(address), point, old)
        at_pin = gazetteer.reverse(pin.point).address
        city = address.city or at_pin.city
        country = address.country_code or at_pin.country_code
        address = _normalised(replace(address, city=city, country_code=country))

        for part, value in asdict(address).items():
            data[part] = value or ""
        data["lat"], data["lon"] = pin.point.lat, pin.point.lon
        data["phone"] = international_phone(data["phone"], country)
        if old:
            old.remember_if_changed(data)
        self.instance.precision = pin.precision.value
        return data


def fault_in(field: str, text: str) -> str:
    """Return why the form's field would refuse the text, or "" if it takes it."""
    try:
        ServiceForm.base_fields[field].clean(text)
    except ValidationError as error:
        return error.messages[0]
    return ""


def _pin(lookup: Lookup, address: Address, point: Point | None, old: Service | None) -> Pin:
    """Return the service's pin. Newly typed coordinates count as exact."""
    if point and (old is None or point.distance_to(old.point) > MAX_ROUNDING_M):
        _refuse_swapped(point, address)
        return Pin(point, Precision.HOUSE, address)
    if point and old:
        pin = revised_pin(lookup, old, address)
    elif old:
        pin = lookup.pin(address, old.point)
    else:
        pin = lookup.pin(address, None)
    if pin is None:
        raise ValidationError(
            _("This address was not found. Check the town, or give latitude and longitude.")
        )
    return pin


def _normalised(address: Address) -> Address:
    """Return the address with its region as a code and its postcode in the standard form."""
    country, region, postcode = address.country_code, address.region, address.postcode
    if region:
        region = region_code(region, country) or region
    if postcode:
        postcode = with_leading_zeros(postcode.upper(), country)
    return replace(address, region=region, postcode=postcode)


def _refuse_swapped(point: Point, address: Address) -> None:
    city, country = address.city or "", address.country_code or ""
    try:
        Plausibility(_towns()).country_at(point.lat, point.lon, city, country)
    except RowError as error:
        raise ValidationError(_("Latitude and longitude seem to be swapped.")) from error


@cache
def _towns() -> CombinedIndex:
    return CombinedIndex([built_in_tables()])
