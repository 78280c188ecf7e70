"""Finds the sites that are due, among the links of known places.

Places that searches found on the web are left out, and no order depends on a search. So what the
crawler reads is the same whoever has searched for what.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from extractors.portals import is_portal
from gazetteer.geometry import Box, Point
from search.models import HiddenSite, Listing
from search.places.cells import cell_ranges
from search.sources.web.anchors import anchors
from search.sources.web.crawler.models import CrawledSite

BUDGET_PERIOD = timedelta(days=1)
READINGS_PER_DAY = 2
"""A lunch list that is not new in the early morning is read again before lunch."""
LUNCH_AND_VENUE_TAGS = [
    f"amenity={value}"
    for value in """restaurant canteen cafe pub bar music_venue concert_hall nightclub theatre
        arts_centre events_venue""".split()
]


@dataclass(frozen=True, slots=True)
class CrawlArea:
    label: str
    centre: Point
    radius_m: float


def due_sites(area: CrawlArea | None = None, limit: int | None = None) -> list[str]:
    """Returns the hosts that were read before, then new ones, then those that were out of reach.

    In an area each group goes from its centre outwards, and elsewhere in the order of loading.
    """
    up_to_date = CrawledSite.objects.filter(
        host=OuterRef("site"), due_at__gt=timezone.now(), newest_anchor__gte=OuterRef("pk")
    )
    waiting = anchors().exclude(Exists(up_to_date))
    hosts = dict.fromkeys(_in_area(waiting, area) if area else _anywhere(waiting))
    visited = CrawledSite.objects.exclude(visited_at=None)
    read = set(visited.exclude(due_at=None).values_list("host", flat=True))
    out_of_reach = dict(visited.filter(due_at=None).values_list("host", "visited_at"))

    def order(host: str) -> float:
        if host in read:
            return -1
        tried_at = out_of_reach.get(host)
        return tried_at.timestamp() if tried_at else 0

    return list(islice(crawlable_hosts(sorted(hosts, key=order)), limit))


def due_sites_by_urgency(budget: int) -> list[str]:
    """Returns the sites for the background, with lunch lists and programmes first.

    The others leave room in the budget for those that come due within a day.
    """
    now = timezone.now()
    dated = CrawledSite.objects.filter(has_dated_items=True, due_at__lt=now + BUDGET_PERIOD)
    soon_due = set(dated.values_list("host", flat=True))
    is_likely = Q()
    for tag in LUNCH_AND_VENUE_TAGS:
        is_likely |= Q(categories__contains=tag)
    likely = set(anchors().filter(is_likely).values_list("site", flat=True))
    read = set(CrawledSite.objects.exclude(due_at=None).values_list("host", flat=True))
    tried = set(CrawledSite.objects.values_list("host", flat=True))

    def urgency(host: str) -> tuple[bool, bool]:
        is_out_of_reach = host in tried and host not in read
        return is_out_of_reach, host not in likely

    due = due_sites()
    urgent = [host for host in due if host in soon_due][:budget]
    others = sorted((host for host in due if host not in soon_due), key=urgency)
    coming = dated.filter(due_at__gt=now).count()
    room = budget - READINGS_PER_DAY * (len(urgent) + coming)
    return urgent + others[: max(room, 0)]


def crawlable_hosts(hosts: Iterable[str]) -> Iterator[str]:
    """Leaves out portals, and the sites that the operator has hidden."""
    hidden = tuple(f".{site}" for site in HiddenSite.objects.values_list("site", flat=True))
    for host in hosts:
        without_port = host.partition(":")[0]
        is_hidden = f".{host}".endswith(hidden) or f".{without_port}".endswith(hidden)
        if not (is_hidden or is_portal(f"//{host}")):
            yield host


def _anywhere(listings: QuerySet[Listing]) -> Iterator[str]:
    return listings.order_by("pk").values_list("site", flat=True).iterator()


def _in_area(listings: QuerySet[Listing], area: CrawlArea) -> Iterator[str]:
    in_cells = Q()
    for cells in cell_ranges(Box.around(area.centre, area.radius_m)):
        in_cells |= Q(cell__range=cells)
    within_radius = []
    for site, lat, lon in listings.filter(in_cells).values_list("site", "lat", "lon").iterator():
        metres = area.centre.distance_to(Point(lat, lon))
        if metres <= area.radius_m:
            within_radius.append((metres, site))
    for _, site in sorted(within_radius):
        yield site
