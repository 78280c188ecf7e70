"""The background tasks that load map data."""

from huey import crontab
from huey.contrib.djhuey import db_periodic_task, db_task, on_startup

from search.jobs.runner import settle_cancelled
from search.jobs.tasks import job_task, wake_workers
from search.sources.map_data import loads
from search.sources.map_data.models import Load
from search.sources.map_data.store import dataset_store


# A queued message is stored under its module's name, which must therefore never change.
@job_task(Load.KIND, __module__="gazetteer.tasks")
def run_loads() -> None:
    loads.run_queued()


@db_periodic_task(crontab(minute="*"))  # type: ignore[untyped-decorator]
def look_after_loads() -> None:
    settle_cancelled(Load.KIND)
    loads.clear_leftovers()
    loads.request_due_updates()
    wake_workers(Load.KIND)


@db_task()  # type: ignore[untyped-decorator]
def reread_datasets() -> None:
    dataset_store().reread_outdated()


@on_startup()  # type: ignore[untyped-decorator]
def reread_datasets_at_start() -> None:
    reread_datasets()
