"""Reads Overture's places and addresses from GeoJSON or Parquet, in the old or new schema."""

import html
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date
from functools import lru_cache
from math import isfinite
from typing import Any

from gazetteer.datasets.formats import coordinates
from gazetteer.datasets.formats.base import (
    MAX_FIELD_CHARS,
    OVERTURE_ADDRESSES,
    OVERTURE_PLACES,
    FileFormat,
    ParsedFile,
    RowError,
    clean,
    translated_names,
)
from gazetteer.datasets.formats.geojson import FeatureRow
from gazetteer.datasets.formats.overture_kinds import map_tags
from gazetteer.datasets.formats.street_line import parse_street_line, without_repeats
from gazetteer.geometry import Point
from gazetteer.index.records import HouseRecord, Record, Rejection
from gazetteer.lookup import Address, PointOfInterest
from gazetteer.names.countries import region_code

LICENCE = "CDLA Permissive 2.0"
PLACES = FileFormat(OVERTURE_PLACES, LICENCE, f"Overture Maps Foundation ({LICENCE})", "overture")
ADDRESSES = FileFormat(OVERTURE_ADDRESSES, "Set by each source", "Overture Maps Foundation")

PLACE_COLUMNS = (
    "id names categories taxonomy basic_category confidence operating_status websites phones"
    " brand addresses sources"
).split()
ADDRESS_COLUMNS = "street number postcode postal_city address_levels country sources".split()
UNUSED_FIELDS = "record_id confidence between wikidata variant language perspectives side".split()
RELEASE_NOTE = "overture_release"
"""The key under which a downloaded file's metadata names its release."""

# Older releases do not state the licences of the places' suppliers.
SUPPLIER_LICENCES = {"foursquare": "Apache 2.0", "alltheplaces": "CC0 1.0"}
MAX_SUPPLIERS = 100
MAX_OTHER_NAMES = 20
MAX_SUPPLIER_CHARS = 32
FORMER_SUPPLIER_NAMES = {"msft": "microsoft"}
# The semicolon is required, or "Fish&notes" would lose its ampersand. Some are escaped twice.
_ENTITY = re.compile(r"&(?:amp;)*(#?\w+;)")

Properties = Mapping[str, Any]


def recognised_format(columns: Collection[str]) -> FileFormat | None:
    """Tells places from addresses by their columns. Overture's other themes give None."""
    of_places = ("categories", "taxonomy", "basic_category", "confidence", "addresses")
    if "names" in columns and any(column in columns for column in of_places):
        return PLACES
    if "address_levels" in columns or "postal_city" in columns:
        return ADDRESSES
    return None


def read_overture(
    form: FileFormat, features: Iterable[FeatureRow | Rejection], release: str = ""
) -> ParsedFile:
    suppliers: dict[str, str] = {}
    return ParsedFile(form, _records(form, features, suppliers), release, suppliers=suppliers)


def _records(
    form: FileFormat, features: Iterable[FeatureRow | Rejection], suppliers: dict[str, str]
) -> Iterator[Record]:
    read = _place if form == PLACES else _house
    for feature in features:
        if isinstance(feature, Rejection):
            yield feature
            continue
        try:
            yield read(feature.properties, _point(feature))
        except RowError as error:
            yield Rejection(feature.line, str(error))
            continue
        for source in map(_mapping, _list(feature.properties.get("sources"))):
            name, licence = _credit(
                form, _text(source.get("dataset")), _text(source.get("license"))
            )
            if name and len(suppliers) < MAX_SUPPLIERS:
                suppliers[name] = licence


@lru_cache(maxsize=1_000)
def _credit(form: FileFormat, supplier: str, stated: str) -> tuple[str, str]:
    """Returns a supplier's name and licence for the credits. Overture itself gives empty texts."""
    name, licence = _short_text(supplier).replace(";", ","), _short_text(stated).replace("-", " ")
    if name.lower().startswith("overture"):
        return "", ""
    if form == PLACES:
        licence = licence or SUPPLIER_LICENCES.get(name.lower(), LICENCE)
    return name[:1].upper() + name[1:], licence


def _point(feature: FeatureRow) -> Point:
    if feature.position is None:
        raise RowError("it is not a point")
    east, north = feature.position
    if not (type(east) is type(north) is float and isfinite(east + north)):
        east, north = coordinates.coordinate(str(east)), coordinates.coordinate(str(north))
    return Point(*coordinates.to_degrees(east, north, coordinates.system_named(feature.system)))


def _place(properties: Properties, point: Point) -> PointOfInterest:
    names = _mapping(properties.get("names"))
    name = clean(_unescaped(_text(names.get("primary"))))
    if not name:
        raise RowError("it has no name")
    categories, alternate_tags, facts = _kinds(properties)
    sources = _record_sources(properties)
    details = {
        "website": _first(properties.get("websites")),
        "phone": _first(properties.get("phones")),
        "brand": _short_text(
            _mapping(_mapping(properties.get("brand")).get("names")).get("primary")
        ),
    }
    tags = dict(facts)
    for key, value in details.items():
        if value:
            tags[key] = value
    place_id = _short_text(properties.get("id")) or f"{name}@{point.lat:.5f},{point.lon:.5f}"
    status = properties.get("operating_status")
    first_address = next(iter(_list(properties.get("addresses"))), None)
    return PointOfInterest(
        id=f"overture:{place_id}",
        name=name,
        point=point,
        categories=categories,
        address=_address(_mapping(first_address)),
        updated=_updated(sources),
        tags=tags,
        other_names=_other_names(names, name),
        closed=status == "permanently_closed",
        prominence=-1.0 if status == "temporarily_closed" else 0.0,
        translated_names=translated_names(_names_by_language(names), name),
        confidence=_confidence(properties.get("confidence")),
        supplier=_supplier(sources),
        alternate_tags=alternate_tags,
    )


def _kinds(properties: Properties) -> tuple[tuple[str, ...], tuple[str, ...], Mapping[str, str]]:
    """Returns the categories, those of them that only alternate kinds give, and other tags."""
    new, old = _mapping(properties.get("taxonomy")), _mapping(properties.get("categories"))
    broader = [*reversed(_list(new.get("hierarchy"))), properties.get("basic_category")]
    given = [new.get("primary"), old.get("primary"), old.get("main"), *broader]
    main = tuple(filter(None, map(_text, given)))
    others = _list(new.get("alternates") or new.get("alternate") or old.get("alternate"))
    categories, facts = map_tags(main, tuple(map(_text, others)))
    main_categories, _ = map_tags(main)
    alternate_tags = tuple([tag for tag in categories if tag not in main_categories])
    return categories, alternate_tags, facts


def _names_by_language(names: Properties) -> dict[str, str]:
    if not names.get("common"):
        return {}
    common = _nested(names["common"])
    pairs = common if isinstance(common, list) else _mapping(common).items()  # Parquet has pairs.
    found = {}
    for pair in pairs:
        if isinstance(pair, tuple | list) and pair:
            found[_text(pair[0])] = _short_text(pair[-1])
    return found


def _other_names(names: Properties, name: str) -> tuple[str, ...]:
    if not (names.get("common") or names.get("rules")):
        return ()
    others: list[Any] = list(_names_by_language(names).values())
    others += [_mapping(rule).get("value") for rule in _list(names.get("rules"))]
    distinct = dict.fromkeys(other for other in map(_short_text, others) if other and other != name)
    return tuple(distinct)[:MAX_OTHER_NAMES]


def _address(properties: Properties) -> Address:
    country = _short_text(properties.get("country")).upper()
    town = _short_text(properties.get("locality"))
    line = without_repeats(_short_text(properties.get("freeform")), town)
    street, number = parse_street_line(line)
    postcode = _short_text(properties.get("postcode"))
    if country == "US":  # ZIP+4 is cut to the ZIP code.
        postcode = postcode.partition("-")[0]
    return Address(
        street or None,
        number or None,
        postcode or None,
        town or None,
        _region(_short_text(properties.get("region")), country),
        country if len(country) == 2 else None,
    )


@lru_cache(maxsize=1_000)
def _region(name: str, country: str) -> str | None:
    """Returns the region's code, in countries whose postal addresses have one."""
    return region_code(name.removeprefix(f"{country}-"), country) if country else None


def _record_sources(properties: Properties) -> list[Properties]:
    """Leaves out the sources of single properties, such as the confidence."""
    sources = map(_mapping, _list(properties.get("sources")))
    return [source for source in sources if not source.get("property")]


def _supplier(sources: list[Properties]) -> str:
    if not sources:
        return ""
    name = _short_text(sources[0].get("dataset")).lower()[:MAX_SUPPLIER_CHARS]
    return FORMER_SUPPLIER_NAMES.get(name, name)


def _updated(sources: list[Properties]) -> date | None:
    """Returns the latest date among the sources."""
    days = []
    for source in sources:
        day = _day(str(source.get("update_time"))[:10])
        if day:
            days.append(day)
    return max(days, default=None)


@lru_cache(maxsize=10_000)
def _day(text: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text)
    return None


def _confidence(value: Any) -> float | None:
    if isinstance(value, int | float) and 0 <= value <= 1:
        return round(value, 3)
    return None


def _house(properties: Properties, point: Point) -> HouseRecord:
    street = _short_text(properties.get("street"))
    if not street:
        raise RowError("it has no street")
    levels = [
        _short_text(_mapping(level).get("value"))
        for level in _list(properties.get("address_levels"))
    ]
    city = _short_text(properties.get("postal_city")) or next(filter(None, reversed(levels)), "")
    number, postcode, country = (
        _short_text(properties.get(k)) for k in ("number", "postcode", "country")
    )
    return HouseRecord(point.lat, point.lon, street, number, postcode, city, country.upper())


def _nested(value: Any) -> Any:
    """Decodes a nested column that GDAL or DuckDB wrote as JSON text."""
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _mapping(value: Any) -> Properties:
    if type(value) is str:
        value = _nested(value)
    return value if type(value) is dict else {}


def _list(value: Any) -> list[Any]:
    if type(value) is str:
        value = _nested(value)
    return value if type(value) is list else []


def _text(value: Any) -> str:
    if type(value) is str:
        return value
    if type(value) is int:
        return str(value)
    return ""


def _short_text(value: Any) -> str:
    """Returns a value as clean text. One that is too long gives "", so that the place is kept."""
    text = _text(value)
    return clean(_unescaped(text)) if 0 < len(text) <= MAX_FIELD_CHARS else ""


def _unescaped(text: str) -> str:
    """Decodes the HTML entities that some suppliers leave in their texts."""
    if "&" not in text:
        return text
    return _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)


def _first(values: Any) -> str:
    return next(filter(None, map(_short_text, _list(values))), "")
