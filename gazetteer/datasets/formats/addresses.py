"""Reads address lists: OpenAddresses, Finland's Ryhti file, and an operator's spreadsheet."""

import re
import string
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import IO

from gazetteer.datasets.formats import coordinates
from gazetteer.datasets.formats.base import (
    FileFormat,
    ParsedFile,
    RowError,
    UnreadableError,
    clean,
)
from gazetteer.datasets.formats.geojson import FeatureRow
from gazetteer.datasets.formats.spreadsheet import Row, Spreadsheet
from gazetteer.geocode.parser import street_and_number
from gazetteer.index.combined import CombinedIndex
from gazetteer.index.records import HouseRecord, Record, Rejection
from gazetteer.locales import languages
from gazetteer.locales.countries import with_leading_zeros
from gazetteer.names.countries import country_code

OPENADDRESSES = FileFormat("OpenAddresses", "Set by each source", "OpenAddresses")
RYHTI = FileFormat("Ryhti addresses", "CC BY 4.0", "Lähde: Syke Ryhti")
OWN = FileFormat("Address list", "The operator's own", "")
RYHTI_SYSTEM = 3067


def headings(*keys: str) -> list[str]:
    """Returns the headings that the language files list under these keys, the best first."""
    found: list[str] = []
    for key in keys:
        found += languages.phrases(f"columns.{key}")
    return found


COLUMNS = {
    "street": headings("street"),
    "number": headings("number"),
    "latitude": headings("latitude", "northing"),
    "longitude": headings("longitude", "easting"),
    "address": headings("address"),
    "postcode": headings("postcode"),
    "city": [*headings("city"), "postal_office_fin"],
    "country": headings("country"),
    "position": [
        "location_geometry_data",
        "wkt",
        "geometry",
        "geom",
        *headings("position", "location"),
    ],
    "epsg": ["location_srid", "srid", "crs", "srs", *headings("coordinate_system")],
    "hash": [],
    "address_name_fin": [],
    "address_name_swe": [],
    "postal_office_swe": [],
    "ryhti_number": ["number_part_of_address_number"],
    "ryhti_letter": ["subdivision_letter_of_address_number"],
    "ryhti_last_number": ["number_part_of_address_number2"],
}

Cells = dict[str, str]


def read_table(file: IO[bytes], known: CombinedIndex) -> ParsedFile:
    sheet = Spreadsheet(file, COLUMNS)
    if not sheet.columns & {"street", "address", "address_name_fin"}:
        raise UnreadableError("it has no column named street or address")
    if "position" not in sheet.columns and not sheet.columns >= {"latitude", "longitude"}:
        raise UnreadableError("it has no columns named latitude and longitude")
    if "address_name_fin" in sheet.columns:
        return ParsedFile(RYHTI, _records(sheet, _ryhti_house))
    system = next(filter(None, map(coordinates.system_named, sheet.headings)), None)
    houses = _Houses(known, system)
    form = OPENADDRESSES if "hash" in sheet.columns else OWN
    return ParsedFile(form, _records(sheet, houses.read))


def read_features(features: Iterable[FeatureRow | Rejection], known: CombinedIndex) -> ParsedFile:
    rows = map(_feature_row, features)
    return ParsedFile(OPENADDRESSES, _records(rows, _Houses(known, None).read))


def _records(rows: Iterable[Row], read: Callable[[Cells], HouseRecord]) -> Iterator[Record]:
    for line, cells, problem in rows:
        try:
            if problem:
                yield Rejection(line, problem)
            else:
                yield read(cells)
        except RowError as error:
            yield Rejection(line, str(error))


def _feature_row(feature: FeatureRow | Rejection) -> Row:
    if isinstance(feature, Rejection):
        return Row(feature.line, {}, feature.reason)
    given = feature.properties
    cells = {key: str(given.get(key) or "") for key in ("street", "number", "postcode", "city")}
    east, north = feature.position or ("", "")
    position = {"longitude": str(east), "latitude": str(north), "epsg": feature.system}
    return Row(feature.line, cells | position)


class _Houses:
    def __init__(self, known: CombinedIndex, system: int | None) -> None:
        self._plausibility = coordinates.Plausibility(known)
        self._system = system

    def read(self, cells: Cells) -> HouseRecord:
        street, number = cells.get("street", ""), clean(cells.get("number", ""))
        postcode, city = cells.get("postcode", ""), cells.get("city", "")
        if not street:
            street, _, town_line = cells.get("address", "").partition(",")
            town = re.fullmatch(r"\s*(\d[\d ]{2,5}\d)?\s*([^\d,]+)(?:,.*)?", town_line)
            if town:
                postcode, city = postcode or town[1] or "", city or town[2]
        if not number:
            street, number = street_and_number(clean(street))
        if not street:
            raise RowError("it has no street")
        lat, lon = _position(cells, self._system)
        stated, city = _country(cells.get("country", "")), _name(city)
        country = self._plausibility.country_at(lat, lon, city, stated)
        number = number.removesuffix(".0")
        return HouseRecord(
            lat, lon, _name(street), number, _postcode(postcode, country), city, stated
        )


def _ryhti_house(cells: Cells) -> HouseRecord:
    finnish, swedish = _name(cells["address_name_fin"]), _name(cells.get("address_name_swe", ""))
    if not finnish and not swedish:
        raise RowError("it has no street")
    lat, lon = _position(cells, RYHTI_SYSTEM)
    number = clean(cells.get("ryhti_number", "") + cells.get("ryhti_letter", ""))
    last = cells.get("ryhti_last_number")
    if number and last:
        number += f"-{clean(last)}"
    return HouseRecord(
        max(lat, lon),  # All of Finland is farther north than east, whichever comes first.
        min(lat, lon),
        finnish or swedish,
        number,
        _postcode(cells.get("postcode", ""), "FI"),
        _name(cells.get("city") or cells.get("postal_office_swe", "")),
        "FI",
        (swedish,) if finnish and swedish else (),
    )


def _position(cells: Cells, system: int | None) -> tuple[float, float]:
    system = coordinates.system_named(cells.get("epsg", "")) or system
    if "latitude" in cells and "longitude" in cells:
        east, north = map(coordinates.coordinate, (cells["longitude"], cells["latitude"]))
        return coordinates.to_degrees(east, north, system)
    east, north, own_system = coordinates.parse_position(cells["position"])
    return coordinates.to_degrees(east, north, own_system or system)


@lru_cache(maxsize=10_000)
def _name(text: str) -> str:
    """Cleans a name, and changes the all-capitals of registers to normal capitalisation."""
    text = clean(text)
    if not text.isupper():
        return text
    return "-".join(string.capwords(part) for part in text.split("-"))


@lru_cache(maxsize=1_000)
def _country(text: str) -> str:
    return country_code(text) or ""


@lru_cache(maxsize=10_000)
def _postcode(text: str, country: str) -> str:
    return with_leading_zeros(clean(text).removesuffix(".0").lstrip("'").upper(), country)
