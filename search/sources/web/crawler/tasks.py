"""The crawler's background jobs."""

import threading

from huey import crontab
from huey.contrib.djhuey import db_periodic_task, db_task, on_startup

from search.sources.web.crawler import crawls
from search.sources.web.crawler.models import QueuedSite
from search.sources.web.crawler.runner import Runner

CALLS = 8
"""A job goes to one process, so several are queued to reach them all."""

_running = threading.Lock()


@db_task()  # type: ignore[untyped-decorator]
def run_crawls() -> None:
    """One to a process, which leaves its other threads to the other jobs."""
    if QueuedSite.objects.exists() and _running.acquire(blocking=False):
        try:
            Runner().run()
        finally:
            _running.release()


def call_workers() -> None:
    for _ in range(CALLS if QueuedSite.objects.exists() else 0):
        run_crawls()


@db_periodic_task(crontab(minute="*"))  # type: ignore[untyped-decorator]
def look_after_crawls() -> None:
    """Starts the day's work, and takes up what a killed process dropped."""
    crawls.request_background_crawl()
    call_workers()


@on_startup()  # type: ignore[untyped-decorator]
def resume_crawls() -> None:
    look_after_crawls()


@db_periodic_task(crontab(minute="17"))  # type: ignore[untyped-decorator]
def tidy_crawls() -> None:
    crawls.tidy()
