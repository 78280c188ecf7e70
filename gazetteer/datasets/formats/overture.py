"""Overture's places and addresses, from features in any container, in either layout of kinds."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date
from functools import lru_cache
from math import isfinite
from typing import Any

from gazetteer.datasets.formats import coordinates
from gazetteer.datasets.formats.base import (
    LONGEST_FIELD,
    OVERTURE_ADDRESSES,
    OVERTURE_PLACES,
    FileFormat,
    ParsedFile,
    RowError,
    clean,
)
from gazetteer.datasets.formats.geojson import FeatureRow
from gazetteer.datasets.formats.overture_kinds import map_tags
from gazetteer.datasets.formats.street_line import street_and_door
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
MOST_SUPPLIERS = 100
# Microsoft gives all of its places 0.77, so doubt begins just below that.
TRUSTED_CONFIDENCE, JUNK_CONFIDENCE = 0.75, 0.25
MOST_OTHER_NAMES = 20

Properties = Mapping[str, Any]


def recognised_format(columns: Collection[str]) -> FileFormat | None:
    """Overture's other themes have names and sources too, but no column of a place's."""
    of_places = ("categories", "taxonomy", "basic_category", "confidence", "addresses")
    if "names" in columns and any(column in columns for column in of_places):
        return PLACES
    return ADDRESSES if "address_levels" in columns or "postal_city" in columns else None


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
        for source in map(_record, _list(feature.properties.get("sources"))):
            name, licence = _credit(
                form, _text(source.get("dataset")), _text(source.get("license"))
            )
            if name and len(suppliers) < MOST_SUPPLIERS:
                suppliers[name] = licence


@lru_cache(maxsize=1_000)
def _credit(form: FileFormat, supplier: str, stated: str) -> tuple[str, str]:
    name, licence = _short(supplier).replace(";", ","), _short(stated).replace("-", " ")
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


def _place(given: Properties, point: Point) -> PointOfInterest:
    names = _record(given.get("names"))
    if not (name := clean(_text(names.get("primary")))):
        raise RowError("it has no name")
    categories, facts = _kinds(given)
    details = {
        "website": _first(given.get("websites")),
        "phone": _first(given.get("phones")),
        "brand": _short(_record(_record(given.get("brand")).get("names")).get("primary")),
    }
    return PointOfInterest(
        id=f"overture:{_short(given.get('id')) or f'{name}@{point.lat:.5f},{point.lon:.5f}'}",
        name=name,
        point=point,
        categories=categories,
        address=_address(_record(next(iter(_list(given.get("addresses"))), None))),
        updated=_updated(_list(given.get("sources"))),
        tags={**facts, **{key: value for key, value in details.items() if value}},
        other_names=_other_names(names, name),
        closed=given.get("operating_status") == "permanently_closed",
        prominence=_prominence(given.get("confidence"), given.get("operating_status")),
    )


def _kinds(given: Properties) -> tuple[tuple[str, ...], Mapping[str, str]]:
    new, old = _record(given.get("taxonomy")), _record(given.get("categories"))
    broader = [*reversed(_list(new.get("hierarchy"))), given.get("basic_category")]
    main = [new.get("primary"), old.get("primary"), *broader]
    others = _list(new.get("alternates") or new.get("alternate") or old.get("alternate"))
    return map_tags(tuple(filter(None, map(_text, main))), tuple(map(_text, others)))


def _other_names(names: Properties, name: str) -> tuple[str, ...]:
    if not (names.get("common") or names.get("rules")):
        return ()
    common = _nested(names.get("common"))
    if isinstance(common, list):  # Parquet's maps come as pairs.
        others = [pair[-1] for pair in common if isinstance(pair, tuple | list) and pair]
    else:
        others = list(_record(common).values())
    others += [_record(rule).get("value") for rule in _list(names.get("rules"))]
    distinct = dict.fromkeys(other for other in map(_short, others) if other and other != name)
    return tuple(distinct)[:MOST_OTHER_NAMES]


def _address(given: Properties) -> Address:
    country = _short(given.get("country")).upper()
    street, number = street_and_door(_short(given.get("freeform")))
    postcode = _short(given.get("postcode"))
    return Address(
        street or None,
        number or None,
        (postcode.partition("-")[0] if country == "US" else postcode) or None,
        _short(given.get("locality")) or None,
        _region(_short(given.get("region")), country),
        country if len(country) == 2 else None,
    )


@lru_cache(maxsize=1_000)
def _region(name: str, country: str) -> str | None:
    """Only where postal addresses have one."""
    return region_code(name.removeprefix(f"{country}-"), country) if country else None


def _updated(sources: list[Any]) -> date | None:
    """A source that names a property, such as the confidence, says nothing of the place's age."""
    times = (str(s.get("update_time")) for s in map(_record, sources) if not s.get("property"))
    return max(filter(None, (_day(time[:10]) for time in times)), default=None)


@lru_cache(maxsize=10_000)
def _day(text: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text)
    return None


def _prominence(confidence: Any, status: Any) -> float:
    if status == "temporarily_closed":
        return -1.0
    if not isinstance(confidence, int | float) or not confidence < TRUSTED_CONFIDENCE:
        return 0.0
    doubt = (TRUSTED_CONFIDENCE - confidence) / (TRUSTED_CONFIDENCE - JUNK_CONFIDENCE)
    return -round(min(doubt, 1.0), 2)


def _house(given: Properties, point: Point) -> HouseRecord:
    if not (street := _short(given.get("street"))):
        raise RowError("it has no street")
    levels = [_short(_record(level).get("value")) for level in _list(given.get("address_levels"))]
    city = _short(given.get("postal_city")) or next(filter(None, reversed(levels)), "")
    number, postcode, country = (_short(given.get(k)) for k in ("number", "postcode", "country"))
    return HouseRecord(point.lat, point.lon, street, number, postcode, city, country.upper())


def _nested(value: Any) -> Any:
    """GDAL and DuckDB write a nested column as a text of JSON."""
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _record(value: Any) -> Properties:
    if type(value) is str:
        value = _nested(value)
    return value if type(value) is dict else {}


def _list(value: Any) -> list[Any]:
    if type(value) is str:
        value = _nested(value)
    return value if type(value) is list else []


def _text(value: Any) -> str:
    return value if type(value) is str else str(value) if type(value) is int else ""


def _short(value: Any) -> str:
    """A detail that runs on is dropped, and the place is kept."""
    text = _text(value)
    return clean(text) if 0 < len(text) <= LONGEST_FIELD else ""


def _first(values: Any) -> str:
    return next(filter(None, map(_short, _list(values))), "")
