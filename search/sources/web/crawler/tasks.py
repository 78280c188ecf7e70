"""The crawler's background tasks."""

import threading

from huey import crontab
from huey.contrib.djhuey import db_periodic_task, on_startup

from search.jobs.tasks import job_task, wake_workers
from search.sources.web.crawler import crawls
from search.sources.web.crawler.models import Crawl, QueuedSite
from search.sources.web.crawler.runner import Runner

_running = threading.Lock()


@job_task(Crawl.KIND, copies=8)
def run_crawls() -> None:
    """Runs at most once in each process, which leaves the other threads to other tasks."""
    if QueuedSite.objects.exists() and _running.acquire(blocking=False):
        try:
            Runner().run()
        finally:
            _running.release()


@db_periodic_task(crontab(minute="*"))  # type: ignore[untyped-decorator]
def look_after_crawls() -> None:
    """Starts the day's background crawl."""
    if crawls.request_background_crawl():
        wake_workers(Crawl.KIND)


@on_startup()  # type: ignore[untyped-decorator]
def look_after_crawls_at_start() -> None:
    look_after_crawls()


@db_periodic_task(crontab(minute="17"))  # type: ignore[untyped-decorator]
def tidy_crawls() -> None:
    crawls.tidy()
