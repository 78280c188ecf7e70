"""Makes links to searches. They get copied and shared, so they hold no position."""

from dataclasses import dataclass

from gazetteer.geometry import Point
from search.request import Parameters, SearchRequest
from search.ui.forms import search_url


@dataclass(frozen=True, slots=True)
class SearchLink:
    label: str
    url: str
    keeps: str = ""
    """search.js adds these parameters of the search that is shown: "lat lon"."""


def search_link(label: str, given: Parameters, request: SearchRequest) -> SearchLink:
    """Returns a link in which the user's town stands in for the position and the map's area."""
    keeps = ["lat", "lon"]
    if given.bbox:
        keeps.append("bbox")
    near = given.near
    if not near:
        near = _town(given, request)
        keeps.append("town")
    paging = {"limit": given.limit, "offset": given.offset}
    url = search_url(given, near=near, lat=None, lon=None, bbox=None, **paging)
    return SearchLink(label, url, " ".join(keeps))


def _town(given: Parameters, request: SearchRequest) -> str | None:
    """Returns the town in which a browser without JavaScript goes on searching."""
    if given.lat is not None and given.lon is not None and not given.bbox:
        point = Point(given.lat, given.lon)
    elif request.box:
        point = request.box.centre
    else:
        return None
    town = request.gazetteer.reverse(point).town
    if town is None:
        return None
    return f"{town.name}, {town.country_code}"
