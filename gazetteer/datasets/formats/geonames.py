"""Reads GeoNames' postcodes and towns, which are tab-separated with no header or quoting."""

import re
from collections.abc import Callable, Iterator
from typing import IO, TypeVar

from gazetteer.datasets.formats.base import (
    FileFormat,
    ParsedFile,
    RowError,
    clean,
)
from gazetteer.datasets.formats.coordinates import coordinate, to_degrees
from gazetteer.datasets.formats.districts import GeoNamesPlace, usual_names, with_districts
from gazetteer.datasets.formats.spreadsheet import text_lines
from gazetteer.index.records import PostcodeRecord, Record, Rejection, TownRecord
from gazetteer.locales.countries import with_leading_zeros
from gazetteer.names.countries import region_code, region_of_division

POSTCODES = FileFormat("GeoNames postcodes", "CC BY 4.0", "GeoNames (CC BY 4.0)")
TOWNS = FileFormat("GeoNames towns", "CC BY 4.0", "GeoNames (CC BY 4.0)")

POSTCODE_LINE = re.compile(
    rb"^(?:\xef\xbb\xbf)?[A-Z]{2}(?:\t[^\t\n]*){8}\t-?[\d.,]+\t-?[\d.,]+", re.M
)
RESAVED_POSTCODE_LINE = re.compile(
    rb'^"?[A-Z]{2}"?([,;\t])[^\n]{8,400}?\1"?-?\d+[.,]\d+"?\1"?-?\d+[.,]\d+'
)
TOWN_LINE = re.compile(rb"^(?:\xef\xbb\xbf)?\d+(?:\t[^\t\n]*){3}(?:\t-?[\d.]+){2}\t[A-Z]\t", re.M)

_FORMER_PLACE_CODES = (
    "PPLH",
    "PPLQ",
    "PPLW",
    "PPLCH",
)  # Historical, abandoned and destroyed places.

Parsed = TypeVar("Parsed")


def read_postcodes(file: IO[bytes]) -> ParsedFile:
    return ParsedFile(POSTCODES, _rows(file, 11, _postcode))


def read_towns(file: IO[bytes]) -> ParsedFile:
    return ParsedFile(TOWNS, _towns(file))


def _rows(
    file: IO[bytes], width: int, parse: Callable[[list[str]], Parsed]
) -> Iterator[Parsed | Rejection]:
    for number, line in enumerate(text_lines(file), 1):
        if not line.strip():
            continue
        cells = line.rstrip("\r\n").split("\t")
        try:
            if len(cells) < width:
                raise RowError(f"it has {len(cells)} columns, not {width + 1}")
            yield parse(cells)
        except RowError as error:
            yield Rejection(number, str(error))


def _postcode(cells: list[str]) -> PostcodeRecord:
    country, code, place, _, division = map(clean, cells[:5])
    if not code:
        raise RowError("it has no postcode")
    lat, lon = to_degrees(coordinate(cells[10]), coordinate(cells[9]), None)
    code = with_leading_zeros(re.sub(r" (CEDEX|SP|AIR|CITYSSIMO)\b.*", "", code), country)
    return PostcodeRecord(lat, lon, code, place, country, region_code(division, country) or "")


def _towns(file: IO[bytes]) -> Iterator[Record]:
    places = []
    for parsed in _rows(file, 18, _town):
        if isinstance(parsed, Rejection):
            yield parsed
        elif parsed:
            places.append(parsed)
    yield from with_districts(places)


def _town(cells: list[str]) -> GeoNamesPlace | None:
    """Parses a town. Returns None for the lakes, hills and ruins in a whole country's file."""
    if cells[6] != "P" or cells[7] in _FORMER_PLACE_CODES:
        return None
    name, country = clean(cells[1]), clean(cells[8])
    if not name:
        raise RowError("it has no name")
    population = int(cells[14]) if re.fullmatch("[0-9]{1,9}", cells[14]) else 0
    town = TownRecord(
        *to_degrees(coordinate(cells[5]), coordinate(cells[4]), None),
        name,
        country,
        region_of_division(country, cells[10]),
        clean(cells[17]) or "UTC",
        population,
        usual_names(cells[3].split(",")),
        name_only=population == 0,
    )
    return GeoNamesPlace(town, f"{country}.{cells[10]}", cells[7], tuple(cells[11:14]))
