"""Crawls as they are asked for, counted and ended. Each is a queue of sites in the database."""

from datetime import timedelta

from django.conf import settings
from django.core.cache import cache
from django.db import transaction
from django.db.models import F, QuerySet, Sum
from django.utils import timezone

from gazetteer.current import current_gazetteer
from search.providers import configured_providers
from search.request import DEFAULT_RADIUS_M, MAX_RADIUS_M, check_range, locate
from search.sources.web.anchors import anchors
from search.sources.web.crawler.models import Crawl, CrawledPage, CrawledSite, QueuedSite
from search.sources.web.crawler.sites import SiteResult, forget_unlinked_sites
from search.sources.web.crawler.survey import CrawlArea, due_sites
from search.sources.web.store import writing

BATCH = 1000
KEPT_FOR = timedelta(days=30)
SURVEY_SECONDS = 3600
"""How often the background looks for sites that are due. A new place makes it look at once."""


def area_around(near: str, radius_m: float | None) -> CrawlArea:
    """Raises ParameterError."""
    check_range("radius", radius_m, 1, MAX_RADIUS_M)
    centre = locate(current_gazetteer(), near, None)[0]
    radius_m = radius_m or DEFAULT_RADIUS_M
    return CrawlArea(f"{radius_m / 1000:g} km around {centre.label}"[:255], centre.point, radius_m)


def request_crawl(area: CrawlArea | None = None, limit: int | None = None) -> Crawl:
    forget_unlinked_sites()
    return _queue(Crawl(area=area.label if area else ""), due_sites(area, limit))


def request_again(sites: QuerySet[CrawledSite]) -> Crawl:
    """Whether or not they are due. One that has asked for a rest still gets it."""
    hosts = list(sites.values_list("host", flat=True))
    CrawledPage.objects.filter(site__in=sites).update(due_at=timezone.now())
    return _queue(Crawl(area="Chosen sites"), hosts)


def daily_budget() -> int:
    """Of sites in the background. A server that asks no web provider does not crawl unasked."""
    is_wanted = settings.MOPSI_CRAWL and not all(one.local for one in configured_providers())
    return int(settings.MOPSI_CRAWL_SITES_A_DAY) if is_wanted else 0


def request_background_crawl() -> None:
    today = Crawl.objects.filter(in_background=True, created__gt=timezone.now() - timedelta(days=1))
    if today.exclude(state=Crawl.State.DONE).exists():  # One that was cancelled stops it for a day.
        return
    budget = daily_budget() - (today.aggregate(all=Sum("total"))["all"] or 0)
    if budget <= 0:
        return
    newest = anchors().order_by("pk").values_list("pk", flat=True).last()
    is_time = cache.add(f"crawler:surveyed:{newest}", True, SURVEY_SECONDS)
    if is_time and (hosts := due_sites(limit=budget)):
        _queue(Crawl(in_background=True), hosts)


def cancel(crawl_id: int) -> None:
    with writing, transaction.atomic():
        Crawl.objects.filter(pk=crawl_id, state=Crawl.State.RUNNING).update(
            state=Crawl.State.CANCELLED
        )
        QueuedSite.objects.filter(crawl=crawl_id).delete()


def count_site(host: str, result: SiteResult | None) -> None:
    """For every crawl that waits for it. None is a site that there was no room for."""
    entries = QueuedSite.objects.filter(host=host)
    with writing, transaction.atomic():
        for crawl in Crawl.objects.select_for_update().filter(pk__in=entries.values("crawl")):
            crawl.done += 1
            crawl.without_room += result is None
            if result and result.outcome:
                crawl.pages += result.pages
                crawl.outcomes[result.outcome] = crawl.outcomes.get(result.outcome, 0) + 1
            if crawl.done >= crawl.total and crawl.state == Crawl.State.RUNNING:
                crawl.state = Crawl.State.DONE
            crawl.save()
        entries.delete()


def tidy() -> None:
    forget_unlinked_sites()
    old = Crawl.objects.filter(created__lt=timezone.now() - KEPT_FOR)
    old.exclude(state=Crawl.State.RUNNING).delete()


def _queue(crawl: Crawl, hosts: list[str]) -> Crawl:
    """In short transactions. The crawl is whole after each, and others may already work on it."""
    crawl.state = Crawl.State.DONE
    crawl.save()
    row = Crawl.objects.filter(pk=crawl.pk).exclude(state=Crawl.State.CANCELLED)
    for start in range(0, len(hosts), BATCH):
        batch = [QueuedSite(crawl=crawl, host=host) for host in hosts[start : start + BATCH]]
        with writing, transaction.atomic():
            if row.update(state=Crawl.State.RUNNING, total=F("total") + len(batch)):
                QueuedSite.objects.bulk_create(batch)
    crawl.refresh_from_db()
    return crawl
