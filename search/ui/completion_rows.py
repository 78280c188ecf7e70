"""What a row under the search box or the place field says of a place, to tell it from others."""

from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from gazetteer.geometry import Point
from gazetteer.lookup import Location, Precision
from search.formats.address import address_line
from search.locating.user_context import UserContext
from search.matching.landmarks import Landmark
from search.places.place import Place
from search.ui.cards import is_approximate, street_line
from search.ui.labels import landmark_label, shown_label
from search.ui.measures import measures_in
from search.ui.wording import short_kind_label


@dataclass(frozen=True, slots=True)
class Completion:
    """It leads to a page, or else fills the form with `q` and, if it has one, `near`."""

    icon: str
    label: str
    detail: str = ""
    distance: str = ""
    path: str = ""
    q: str = ""
    near: str = ""


def origin_row(found: Location | Landmark, context: UserContext) -> Completion:
    """Returns a row that makes exactly this the place to search from."""
    if isinstance(found, Location):
        return replace(location_row(found, context), near=found.label)
    place = found.place
    address = place.address
    if not address.street:
        address = context.gazetteer.reverse(place.point).address
    return replace(place_row(place, context), near=landmark_label(place.name, address, place.point))


def place_row(place: Place, context: UserContext) -> Completion:
    town = None
    if context.location:
        town = context.location.address.city
    details = [short_kind_label(place), street_line(address_line(place), town)]
    row = Completion(place.icon, place.name, " · ".join(filter(None, details)))
    if is_approximate(place):
        return row
    return replace(row, distance=_distance(place.point, context))


def location_row(location: Location, context: UserContext) -> Completion:
    name, _comma, detail = shown_label(location.label).partition(", ")
    if location.unknown_number:
        detail = _("Number %(number)s is not known") % {"number": location.unknown_number}
    row = Completion("place", name, detail)
    if location.precision in (Precision.HOUSE, Precision.STREET):
        return replace(row, distance=_distance(location.point, context))
    return row


def distinct(rows: list[Completion]) -> list[Completion]:
    """Keeps the first of rows that read the same, such as a stop's two platforms."""
    by_text: dict[tuple[str, str, str], Completion] = {}
    for row in rows:
        by_text.setdefault((row.label, row.detail, row.distance), row)
    return list(by_text.values())


def _distance(point: Point, context: UserContext) -> str:
    if context.point is None:
        return ""
    return measures_in(context.country_code).distance(context.point.distance_to(point))
