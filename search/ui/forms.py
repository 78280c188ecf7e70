"""Reads and writes the page's query string, which has the same parameters as the API."""

from dataclasses import asdict
from typing import NamedTuple
from urllib.parse import urlencode

from django import forms
from django.http import QueryDict
from django.urls import reverse

from search.errors import ParameterError
from search.formats.hours import time_label
from search.query.when import NOW
from search.request import Parameters, Sort, parse_time
from search.ui.labels import shown_label

RETRY = "retry"
"""This parameter is the page's own. It asks to read again the pages that failed."""
_DEFAULTS = asdict(Parameters(q=""))


class KeptTime(NamedTuple):
    parameter: str
    value: str
    label: str


class SearchForm(forms.Form):
    """Converts the parameters' types. `make_request` checks the values, as for the API."""

    q = forms.CharField(required=False)
    near = forms.CharField(required=False)
    lat = forms.FloatField(required=False)
    lon = forms.FloatField(required=False)
    bbox = forms.CharField(required=False)
    radius = forms.FloatField(required=False)
    sort = forms.TypedChoiceField(
        required=False, choices=[(sort.value, sort.value) for sort in Sort], coerce=Sort
    )
    # A checkbox would take "0" for yes.
    open_now = forms.BooleanField(required=False, widget=forms.TextInput)
    open_at = forms.CharField(required=False)
    with_ = forms.CharField(required=False)
    without = forms.CharField(required=False)
    max_price = forms.FloatField(required=False)
    limit = forms.IntegerField(required=False)
    offset = forms.IntegerField(required=False)


def read_parameters(query: QueryDict) -> Parameters:
    # The page has one control for the day, and another for the hour.
    joined = {"with_": ",".join(query.getlist("with")), "open_at": _day_and_hour(query)}
    form = SearchForm(query.dict() | joined | {"near": place_in(query)})
    for name, errors in form.errors.items():
        raise ParameterError(name, str(errors[0]))
    values = dict(_DEFAULTS)
    for name, value in form.cleaned_data.items():
        if value not in ("", None):
            values[name] = value
    return Parameters(**values)


def place_in(query: QueryDict) -> str:
    """The place field shows a label without its position, and a hidden field keeps it whole."""
    near, picked = query.get("near", ""), query.get("picked", "")
    if shown_label(picked) == near:
        return picked
    return near


def kept_time(query: QueryDict) -> KeptTime | None:
    """Returns the time of a search that has no words yet."""
    if "q" in query:
        return None
    try:
        given = read_parameters(query)
        if given.open_at:
            return KeptTime("open_at", given.open_at, time_label(parse_time(given.open_at), None))
    except ParameterError:
        return None
    if given.open_now:
        return KeptTime("open_now", "1", time_label(NOW, None))
    return None


def _day_and_hour(query: QueryDict) -> str:
    day, *hour = query.getlist("open_at") or [""]
    if day in ("", "always"):
        return day
    return " ".join([day, *hour])


def search_url(given: Parameters, **changes: object) -> str:
    """Returns the URL of the search with some parameters changed. Paging is reset unless given."""
    values = asdict(given) | {"limit": None, "offset": None} | changes
    kept = {}
    for name, value in values.items():
        if value in (None, _DEFAULTS[name]):
            continue
        kept[name.removesuffix("_")] = int(value) if isinstance(value, bool) else value
    return f"{reverse('ui:search')}?{urlencode(kept)}"
