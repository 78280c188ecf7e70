"""An answer as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable

from gazetteer.datasets.formats.spreadsheet import as_text
from search.formats.geojson import Feature

_PROPERTIES = """name address precision distance_m url phone opening_hours open_now updated snippet
    sources beyond_radius hours_comment holiday""".split()


def spreadsheet(features: Iterable[Feature]) -> bytes:
    written = io.StringIO()
    # Quoted text stays one cell in a spreadsheet that parts cells at semicolons too.
    rows = csv.writer(written, quoting=csv.QUOTE_NONNUMERIC)
    rows.writerow(["id", "lat", "lon", *_PROPERTIES])
    for feature in features:
        lon, lat = feature["geometry"]["coordinates"]
        values = map(dict(feature["properties"]).get, _PROPERTIES)
        rows.writerow([feature["id"], lat, lon, *map(_cell, values)])
    # Excel reads UTF-8 only after a byte order mark.
    return written.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return " ".join(value)
    return as_text(value) if isinstance(value, str) else value
