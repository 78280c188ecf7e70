"""The background jobs that load map data."""

from django.db import transaction
from huey import crontab
from huey.contrib.djhuey import db_periodic_task, db_task, on_startup

from gazetteer.current import current_gazetteer
from gazetteer.datasets.area import USUAL_RADIUS_M, find_area
from gazetteer.geometry import Point
from gazetteer.models import Load
from search.sources.map_data import jobs
from search.sources.map_data.store import dataset_store


# A queued job is stored under its module's name, which must therefore never change.
@db_task(__module__="gazetteer.tasks")  # type: ignore[untyped-decorator]
def run_loads() -> None:
    jobs.run_unfinished()


def start_loading_around(place: str | Point, radius_m: int = USUAL_RADIUS_M) -> Load:
    """The row tells how the load goes. Raises GazetteerError if there is no such place."""
    load = jobs.request_area(find_area(current_gazetteer().geocode, place, radius_m))
    transaction.on_commit(run_loads)
    return load


@on_startup()  # type: ignore[untyped-decorator]
def resume_loads() -> None:
    run_loads()
    reread_datasets()


@db_task()  # type: ignore[untyped-decorator]
def reread_datasets() -> None:
    dataset_store().reread_outdated()


@db_periodic_task(crontab(minute="*"))  # type: ignore[untyped-decorator]
def look_after_loads() -> None:
    """Takes up what a worker on another machine dropped."""
    jobs.clear_leftovers()
    jobs.run_unfinished()
