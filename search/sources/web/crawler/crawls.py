"""Queues crawls and counts their sites. Each crawl is a job with a queue of sites."""

from datetime import timedelta

from django.conf import settings
from django.core.cache import cache
from django.db import transaction
from django.db.models import F, QuerySet, Sum
from django.utils import timezone

from gazetteer.current import current_gazetteer
from search.jobs.models import UNFINISHED_STATES, JobState
from search.providers import configured_providers
from search.request import DEFAULT_RADIUS_M, MAX_RADIUS_M, check_range, locate
from search.sources.web.anchors import anchors
from search.sources.web.crawler.models import Crawl, CrawledPage, CrawledSite, QueuedSite
from search.sources.web.crawler.sites import SiteResult, forget_unlinked_sites
from search.sources.web.crawler.survey import (
    BUDGET_PERIOD,
    CrawlArea,
    due_sites,
    due_sites_by_urgency,
)
from search.sources.web.store import writing

BATCH_SIZE = 1000
MAX_CRAWL_AGE = timedelta(days=30)
SECONDS_BETWEEN_SURVEYS = 3600
"""The background looks this often for sites that are due. A new place makes it look at once."""


def area_around(near: str, radius_m: float | None) -> CrawlArea:
    """Returns the area around a named place. Raises ParameterError if either value is wrong."""
    check_range("radius", radius_m, 1, MAX_RADIUS_M)
    centre = locate(current_gazetteer(), near, None)[0]
    radius_m = radius_m or DEFAULT_RADIUS_M
    return CrawlArea(f"{radius_m / 1000:g} km around {centre.label}"[:255], centre.point, radius_m)


def request_crawl(area: CrawlArea | None = None, limit: int | None = None) -> Crawl:
    """Queues the sites that are due, in the area or everywhere."""
    forget_unlinked_sites()
    title = area.label if area else "Everywhere"
    return _submit(title, due_sites(area, limit))


def request_again(sites: QuerySet[CrawledSite]) -> Crawl:
    """Queues sites whether or not they are due. One that has asked for a rest still gets it."""
    hosts = list(sites.values_list("host", flat=True))
    CrawledPage.objects.filter(site__in=sites).update(due_at=timezone.now())
    return _submit("Chosen sites", hosts)


def daily_budget() -> int:
    """Returns how many sites a day the background may read.

    A server that asks no web provider does not crawl unless it is told to.
    """
    if not settings.MOPSI_CRAWL or all(provider.local for provider in configured_providers()):
        return 0
    return int(settings.MOPSI_CRAWL_SITES_A_DAY)


def request_background_crawl() -> Crawl | None:
    """Queues the sites that are due, if the day's budget has room for any."""
    day_ago = timezone.now() - BUDGET_PERIOD
    recent = Crawl.objects.filter(in_background=True, created__gt=day_ago)
    if recent.exclude(state=JobState.DONE).exists():  # A cancellation stops it for a day.
        return None
    spent = recent.aggregate(sites=Sum("total"))["sites"] or 0
    budget = daily_budget() - spent
    if budget <= 0:
        return None
    newest_place = anchors().order_by("pk").values_list("pk", flat=True).last()
    if not cache.add(f"crawler:surveyed:{newest_place}", True, SECONDS_BETWEEN_SURVEYS):
        return None
    hosts = due_sites_by_urgency(budget)
    if not hosts:
        return None
    return _submit("In the background", hosts, in_background=True)


def count_site(host: str, result: SiteResult | None) -> None:
    """Counts a site as done in every crawl that waits for it. None means that it had no room."""
    entries = QueuedSite.objects.filter(host=host)
    with writing, transaction.atomic():
        for crawl in Crawl.objects.select_for_update().filter(pk__in=entries.values("job")):
            _count(crawl, result)
            crawl.save()
        entries.delete()


def _count(crawl: Crawl, result: SiteResult | None) -> None:
    crawl.done += 1
    if result is None:
        crawl.counts["without_room"] = crawl.without_room + 1
    elif result.outcome:
        outcomes = crawl.outcomes
        outcomes[result.outcome] = outcomes.get(result.outcome, 0) + 1
        crawl.counts["outcomes"] = outcomes
        crawl.counts["pages"] = crawl.pages + result.pages
    if crawl.state == JobState.RUNNING and crawl.done >= (crawl.total or 0):
        crawl.state = JobState.DONE


def tidy() -> None:
    """Forgets old crawls, and the sites that no place links to any more."""
    forget_unlinked_sites()
    old = Crawl.objects.filter(created__lt=timezone.now() - MAX_CRAWL_AGE)
    old.exclude(state__in=UNFINISHED_STATES).delete()


def _submit(title: str, hosts: list[str], in_background: bool = False) -> Crawl:
    """Queues the hosts in short transactions.

    The crawl is consistent after each, so workers may begin at once, and a crash leaves no crawl
    waiting for sites that were never queued.
    """
    crawl = Crawl.objects.create(
        kind=Crawl.KIND, title=title, in_background=in_background, state=JobState.DONE, total=0
    )
    row = Crawl.objects.filter(pk=crawl.pk).exclude(state=JobState.CANCELLED)
    for start in range(0, len(hosts), BATCH_SIZE):
        batch = [QueuedSite(job=crawl, host=host) for host in hosts[start : start + BATCH_SIZE]]
        with writing, transaction.atomic():
            if row.update(state=JobState.RUNNING, total=F("total") + len(batch)):
                QueuedSite.objects.bulk_create(batch)
    crawl.refresh_from_db()
    return crawl
