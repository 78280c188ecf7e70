"""Writes the directory as CSV that is safe to open in a spreadsheet and can be imported again."""

import csv
import io
from collections.abc import Iterable

from gazetteer.datasets.formats.spreadsheet import as_text
from search.directory.models import DETAILS, Service
from search.models import Tie

FORMAT = 1
FIELDS = ("id", *DETAILS)


def export_services(services: Iterable[Service]) -> bytes:
    output = io.StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([*FIELDS, "mopsi_format", "mopsi_place"])
    places = dict(Tie.objects.order_by("-pk").values_list("service", "key"))
    for service in services:
        cells = []
        for field in FIELDS:
            value = getattr(service, field)
            if isinstance(value, str):
                value = as_text(value)
            cells.append(value)
        writer.writerow([*cells, FORMAT, places.get(service.id, "")])
    # Excel reads UTF-8 only after a byte order mark.
    return output.getvalue().encode("utf-8-sig")
