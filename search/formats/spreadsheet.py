"""An answer as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable

from gazetteer.datasets.formats.spreadsheet import as_text
from search.formats.geojson import Feature

_PROPERTIES = """name address precision distance_m url phone opening_hours open_now updated snippet
    sources beyond_radius hours_comment holiday""".split()


def spreadsheet(features: Iterable[Feature]) -> bytes:
    output = io.StringIO()
    # Quoted text stays one cell in a spreadsheet that parts cells at semicolons too.
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["id", "lat", "lon", *_PROPERTIES])
    for feature in features:
        lon, lat = feature["geometry"]["coordinates"]
        values = map(dict(feature["properties"]).get, _PROPERTIES)
        writer.writerow([feature["id"], lat, lon, *map(_cell, values)])
    # Excel reads UTF-8 only after a byte order mark.
    return output.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return " ".join(value)
    if isinstance(value, str):
        return as_text(value)
    return value
