"""Finds the sites that are due, among the links of known places.

Places that searches found on the web are left out, and no order depends on a search. So what the
crawler reads is the same whoever has searched for what.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from extractors.portals import is_portal
from gazetteer.geometry import Box, Point
from search.models import HiddenSite, Listing
from search.places.cells import cell_ranges
from search.sources.web.anchors import anchors
from search.sources.web.crawler.models import CrawledSite


@dataclass(frozen=True, slots=True)
class CrawlArea:
    label: str
    centre: Point
    radius_m: float


def due_sites(area: CrawlArea | None = None, limit: int | None = None) -> list[str]:
    """Those that were read before come first, then new ones, then those that were out of reach.

    In an area each group goes from its centre outwards, and elsewhere in the order of loading.
    """
    now = timezone.now()
    up_to_date = Q(due_at__gt=now, newest_anchor__gte=OuterRef("pk"))
    waiting = anchors().exclude(
        Exists(CrawledSite.objects.filter(up_to_date, host=OuterRef("site")))
    )
    hosts = dict.fromkeys(_in_area(waiting, area) if area else _anywhere(waiting))
    visited = CrawledSite.objects.exclude(visited_at=None)
    read = set(visited.exclude(due_at=None).values_list("host", flat=True))
    tried = dict(visited.filter(due_at=None).values_list("host", "visited_at"))

    def turn(host: str) -> float:
        return -1 if host in read else when.timestamp() if (when := tried.get(host)) else 0

    return list(islice(without_shunned(sorted(hosts, key=turn)), limit))


def without_shunned(hosts: Iterable[str]) -> Iterator[str]:
    """Leaves out portals, and the sites that the operator has hidden."""
    hidden = tuple(f".{site}" for site in HiddenSite.objects.values_list("site", flat=True))
    for host in hosts:
        is_hidden = any(f".{name}".endswith(hidden) for name in (host, host.partition(":")[0]))
        if not (is_hidden or is_portal(f"//{host}")):
            yield host


def _anywhere(listings: QuerySet[Listing]) -> Iterator[str]:
    return listings.order_by("pk").values_list("site", flat=True).iterator()


def _in_area(listings: QuerySet[Listing], area: CrawlArea) -> Iterator[str]:
    ranges = cell_ranges(Box.around(area.centre, area.radius_m))
    around = listings.filter(Q(*(Q(cell__range=cells) for cells in ranges), _connector=Q.OR))
    rows = around.values_list("site", "lat", "lon").iterator()
    by_distance = sorted(
        (area.centre.distance_to(Point(lat, lon)), site) for site, lat, lon in rows
    )
    return (site for metres, site in by_distance if metres <= area.radius_m)
