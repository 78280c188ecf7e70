"""The directory as CSV that is safe to open in a spreadsheet, and that `importing` reads back."""

import csv
import io
from collections.abc import Iterable

from gazetteer.datasets.formats.spreadsheet import as_text
from search.directory.models import DETAILS, Service

FORMAT = 1
FIELDS = ("id", *DETAILS)


def export_services(services: Iterable[Service]) -> bytes:
    written = io.StringIO()
    rows = csv.writer(written, quoting=csv.QUOTE_NONNUMERIC)
    rows.writerow([*FIELDS, "mopsi_format"])
    for service in services:
        values = (getattr(service, field) for field in FIELDS)
        rows.writerow([*(as_text(one) if isinstance(one, str) else one for one in values), FORMAT])
    # Excel reads UTF-8 only after a byte order mark.
    return written.getvalue().encode("utf-8-sig")
