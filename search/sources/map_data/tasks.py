"""The background tasks that load map data."""

from huey import crontab
from huey.contrib.djhuey import db_periodic_task, db_task, on_startup

from search.jobs.runner import run_in_order, settle_cancelled
from search.jobs.tasks import job_task, wake_workers
from search.sources.map_data import loads, maps, upkeep
from search.sources.map_data.models import Load


# A queued message is stored under its module's name, which must therefore never change.
@job_task(Load.KIND, __module__="gazetteer.tasks")
def run_loads() -> None:
    loads.run_queued()
    look_after_maps_soon()


@db_periodic_task(crontab(minute="*"))  # type: ignore[untyped-decorator]
def look_after_loads() -> None:
    settle_cancelled(Load.KIND)
    loads.clear_leftovers()
    loads.request_due_updates()
    wake_workers(Load.KIND)
    upkeep.request_due_chores()
    wake_workers(upkeep.KIND)


@job_task(upkeep.KIND)
def run_upkeep() -> None:
    run_in_order(upkeep.KIND, upkeep.run_chore)


# A message of this name may wait in the queue of an upgraded installation.
@db_task(name="reread_datasets")  # type: ignore[untyped-decorator]
def request_upkeep() -> None:
    upkeep.request_due_chores(at_start=True)
    wake_workers(upkeep.KIND)


@on_startup()  # type: ignore[untyped-decorator]
def request_upkeep_at_start() -> None:
    request_upkeep()
    look_after_maps_soon()


@job_task(maps.KIND)
def run_map_builds() -> None:
    run_in_order(maps.KIND, maps.build)


@db_periodic_task(crontab(minute="*"))  # type: ignore[untyped-decorator]
def look_after_maps() -> None:
    maps.request_builds()
    wake_workers(maps.KIND)


def look_after_maps_soon() -> None:
    """Has the job runner look before the minute is up, but after a load that may follow at once."""
    look_after_maps.schedule(delay=2)
