"""Writes the directory as CSV that is safe to open in a spreadsheet and can be imported again."""

import csv
import io
from collections.abc import Iterable

from django.db.models import Exists, OuterRef

from gazetteer.datasets.formats.spreadsheet import as_text
from search.directory.models import DETAILS, Service
from search.models import Listing, Tie

FORMAT = 1
FIELDS = ("id", *DETAILS)


def export_services(services: Iterable[Service]) -> bytes:
    output = io.StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([*FIELDS, "mopsi_format", "mopsi_place"])
    places = _corrected_places()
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


def _corrected_places() -> dict[str, str]:
    """Return a tied listing's key for each service, unless the two have been parted since."""
    own_place = Listing.objects.filter(key=OuterRef(OuterRef("service"))).values("place_id")
    elsewhere = Listing.objects.filter(key=OuterRef("key")).exclude(place_id__in=own_place)
    ties = Tie.objects.exclude(Exists(elsewhere)).order_by("-pk")
    return dict(ties.values_list("service", "key"))
