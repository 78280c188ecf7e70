"""Reads and checks the parameters of Photon's requests."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from babel import localedata
from django.http import HttpRequest, QueryDict

from gazetteer.geocode.features.feature import Scope
from gazetteer.geometry import Point
from search.errors import ParameterError
from search.photon.filters import Filters, parse_categories, parse_layer, parse_tag_filter
from search.query.languages import language_code, preferred_languages
from search.request import clean_text, parse_box, parse_position

DEFAULT_LIMIT = 15
DEFAULT_REVERSE_LIMIT = 1
MAX_LIMIT = 50
MAX_REPEATS = 50
DEFAULT_ZOOM = 12
MAX_ZOOM = 18
FOCUS_AT_MAX_ZOOM_M = 62.5
DEFAULT_BIAS_SCALE = 0.4
MAX_RADIUS_KM = 5_000
LOCAL_LANGUAGE = "default"


class AddressParts(NamedTuple):
    street: str
    housenumber: str
    district: str
    postcode: str
    city: str
    county: str
    state: str


_COMMON = frozenset(
    "lat lon lang limit osm_tag layer include exclude dedupe debug geometry".split()
)
_FORWARD = _COMMON | {"zoom", "location_bias_scale", "bbox", "countrycode", "suggest_addresses"}
SEARCH_PARAMETERS = _FORWARD | {"q"}
STRUCTURED_PARAMETERS = _FORWARD | set(AddressParts._fields)
REVERSE_PARAMETERS = _COMMON | {"radius", "distance_sort"}


@dataclass(frozen=True, slots=True)
class Options:
    """What all three kinds of request may say."""

    scope: Scope
    filters: Filters
    limit: int
    language: str
    """It is a code, `LOCAL_LANGUAGE`, or empty if the client names none."""
    dedupe: bool
    bias_scale: float
    """Near 0 only the distance counts, and the higher it is the more importance does."""


def parse_options(request: HttpRequest, allowed: frozenset[str], default_limit: int) -> Options:
    given = request.GET
    for name in given:
        if name not in allowed:
            known = ", ".join(sorted(allowed))
            raise ParameterError(name[:40], f"Unknown query parameter. These are allowed: {known}.")
    if _flag(given, "geometry", default=False):
        raise ParameterError("geometry", "Only points are available.")
    filters = _filters(given)
    zoom = _clamped(given, "zoom", DEFAULT_ZOOM, 0, MAX_ZOOM)
    scope = Scope(
        near=parse_position(_number(given, "lat"), _number(given, "lon")),
        focus_m=FOCUS_AT_MAX_ZOOM_M * 2 ** (MAX_ZOOM - zoom),
        box=parse_box(given["bbox"]) if given.get("bbox") else None,
        countries=_countries(given),
        wants=filters.wants,
    )
    return Options(
        scope=scope,
        filters=filters,
        limit=int(_clamped(given, "limit", default_limit, 1, MAX_LIMIT)),
        language=_language(request),
        dedupe=_flag(given, "dedupe", default=True),
        bias_scale=_clamped(given, "location_bias_scale", DEFAULT_BIAS_SCALE, 0, 1),
    )


def parse_text(given: QueryDict, options: Options) -> str:
    text = clean_text("q", given.get("q", "").replace("\n", ", "))
    if not given.get("q") and not options.filters.include:
        raise ParameterError("q", "Give a name or an address, or else categories to include.")
    return text


def parse_address(given: QueryDict, options: Options) -> AddressParts:
    parts = AddressParts(*(clean_text(name, given.get(name, "")) for name in AddressParts._fields))
    if not (any(parts) or options.scope.countries):
        names = ", ".join(AddressParts._fields)
        raise ParameterError("street", f"Give at least one of these: {names}, countrycode.")
    return parts


def parse_circle(given: QueryDict, options: Options) -> tuple[Point, float | None]:
    """Returns the point of a reverse request, and its radius in metres if it has one."""
    if options.scope.near is None:
        raise ParameterError("lat", "Give both lat and lon.")
    kilometres = _number(given, "radius")
    if kilometres is None:
        return options.scope.near, None
    if kilometres <= 0:
        raise ParameterError("radius", "Give a number of kilometres above 0.")
    return options.scope.near, 1000 * min(kilometres, MAX_RADIUS_KM)


def _filters(given: QueryDict) -> Filters:
    return Filters(
        layers=frozenset(map(parse_layer, _repeated(given, "layer"))),
        tags=tuple(map(parse_tag_filter, _repeated(given, "osm_tag"))),
        include=tuple(parse_categories("include", one) for one in _repeated(given, "include")),
        exclude=tuple(parse_categories("exclude", one) for one in _repeated(given, "exclude")),
    )


def _countries(given: QueryDict) -> frozenset[str]:
    codes = _repeated(given, "countrycode")
    for code in codes:
        if not (len(code) == 2 and code.isascii() and code.isalpha()):
            raise ParameterError("countrycode", "Give a code of two letters, such as FI.")
    return frozenset(map(str.upper, codes))


def _language(request: HttpRequest) -> str:
    asked = request.GET.get("lang")
    if not asked:
        return next(filter(_is_language, preferred_languages(request)), "")
    code = language_code(asked.replace("_", "-"))
    if code != LOCAL_LANGUAGE and not _is_language(code):
        message = f"Language is not supported. Give {LOCAL_LANGUAGE}, or a code such as en."
        raise ParameterError("lang", message)
    return code


def _is_language(code: str) -> bool:
    return len(code) <= 3 and code.isascii() and code.isalpha() and localedata.exists(code)


def _repeated(given: QueryDict, name: str) -> list[str]:
    values = given.getlist(name)
    if len(values) > MAX_REPEATS:
        raise ParameterError(name, f"Give it at most {MAX_REPEATS} times.")
    return [clean_text(name, value) for value in values if value]


def _clamped(given: QueryDict, name: str, default: float, least: float, most: float) -> float:
    number = _number(given, name)
    if number is None:
        return default
    return min(max(number, least), most)


def _number(given: QueryDict, name: str) -> float | None:
    text = given.get(name)
    if not text:
        return None
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ParameterError(name, "Give a number.")
    return number


def _flag(given: QueryDict, name: str, default: bool) -> bool:
    text = given.get(name, "").lower()
    if not text:
        return default
    if text not in ("true", "1", "false", "0"):
        raise ParameterError(name, "Give true or false.")
    return text in ("true", "1")
